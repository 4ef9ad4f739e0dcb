"""Counts the n-grams of token sequences, one length after another.

The n-grams that end at two neighbouring places make one that is a token longer, so sorting those
pairs gives the next length. N-grams with different first tokens never meet, so the places are dealt
by first token into cache-sized shards that threads work on apart.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import partial
from typing import NamedTuple

import numpy as np

from dorobeth.chain.arrays import (
    Floats,
    Ints,
    offsets_of,
    runs_of,
    sizes_of,
    sort_together,
    spans_of,
)
from dorobeth.chain.counts import START, Counts
from dorobeth.chain.parallel import in_parallel
from dorobeth.chain.sequences import BOUNDARY, Sequences
from dorobeth.errors import SourceError

SHARD = 1 << 17  # places
MOST = 2**31 - 2  # places, and nodes: their numbers have 32 bits


class Level(NamedTuple):
    """The n-grams of one length."""

    first: int  # node
    token: Ints

    @property
    def stop(self) -> int:
        return self.first + len(self.token)


@dataclass(frozen=True)
class Shard:
    """Consecutive n-grams of one length, and the places where they end."""

    first: int  # the first n-gram's node
    size: int
    places: list[Ints]


@dataclass(frozen=True)
class Nodes:
    """The n-grams that extend one shard's."""

    children: Ints  # per n-gram of the shard: how many extend it
    token: Ints
    suffix: Ints
    seen: Ints
    weight: Floats


def count(sequences: Sequences, order: int, weights: Floats | None = None) -> Counts:
    """Count n-grams of up to `order` + 1 tokens. `weights` holds one for each sequence."""
    return count_tokens(sequences.tokens, order, by_place(sequences, weights))


def by_place(sequences: Sequences, weights: Floats | None) -> Floats | None:
    return None if weights is None else weights.repeat(sequences.lengths + 1)


def count_tokens(tokens: Ints, order: int, weights: Floats | None) -> Counts:
    """As `count`, where an n-gram has the weight of the place where it ends.

    The tokens are read as a ring, so that the last boundary also starts the first sequence.
    """
    zero, size = np.zeros(1, np.int32), np.array([len(tokens)], np.int32)
    root = Nodes(zero[:0], zero, zero, size, np.array([] if weights is None else [weights.sum()]))
    levels = [[root], *count_levels(tokens, order, weights)]
    sizes = np.array([sum(len(nodes.token) for nodes in level) for level in levels])
    columns = {
        field.name: [getattr(nodes, field.name) for level in levels for nodes in level]
        for field in fields(Nodes)
    }
    del levels

    def joined(field: str) -> Ints:
        return np.concatenate(columns.pop(field))

    return Counts(
        offsets_of(sizes),
        offsets_of(joined("children"), START).astype(np.int32),
        joined("token"),
        joined("suffix"),
        joined("seen"),
        None if weights is None else joined("weight"),
    )


def count_levels(tokens: Ints, order: int, weights: Floats | None) -> Iterator[list[Nodes]]:
    """The nodes of each length from 1, in parts. No length is kept once it is handed over."""
    check_places(len(tokens))
    unigrams, node_at, shards = _unigrams(tokens, weights)
    yield [unigrams]
    shorter = Level(START, unigrams.token)
    for length in range(2, order + 2):
        more = length <= order
        extended = in_parallel(partial(_extend, shorter, weights, node_at, more), shards)
        level = [nodes for nodes, _ in extended]
        ids = offsets_of(np.array([len(nodes.token) for nodes in level]), shorter.stop)
        check_size(int(ids[-1]), "distinct n-grams", "Try a lower --order")
        shards = []
        if more:
            shards = in_parallel(partial(_record, node_at), zip(ids, extended, strict=False))
            shorter = Level(shorter.stop, np.concatenate([nodes.token for nodes in level]))
        del extended
        yield level
        del level


def check_places(places: int) -> None:
    check_size(places, "words and sentence ends", "Train on a part of it")


def check_size(size: int, what: str, way_out: str) -> None:
    if size > MOST:
        raise SourceError(
            f"a model holds at most {MOST:,} {what}, and this source has more. {way_out}."
        )


def _unigrams(tokens: Ints, weights: Floats | None) -> tuple[Nodes, Ints, list[Shard]]:
    """The single tokens, the node that each place has among them, and the first shards.

    The text is sorted by token a chunk at a time, and each shard takes its tokens from every chunk.
    """
    radix, step = int(tokens.max()) + 1, max(2 * SHARD, len(tokens) // 32)

    def by_token(start: int) -> tuple[Ints, Ints]:
        keys = tokens[start : start + step].astype(np.int64)
        places = sort_together(keys, np.arange(start, start + len(keys), dtype=np.int32))
        runs = runs_of(keys)
        return np.stack((keys.take(runs[:-1]), sizes_of(runs))).astype(np.int32), places

    chunks = in_parallel(by_token, range(0, len(tokens), step))
    seen = np.zeros(radix, np.int32)
    for (found, sizes), _ in chunks:
        seen[found] += sizes
    token = np.flatnonzero(seen).astype(np.int32)
    node_of = np.zeros(radix, np.int32)
    node_of[token] = np.arange(len(token)) + START
    weight = np.empty(0) if weights is None else np.bincount(tokens, weights)[token]
    nodes = Nodes(np.array([len(token)]), token, np.zeros_like(token), seen[token], weight)

    spans = spans_of(offsets_of(nodes.seen), SHARD)
    lowest = np.append(token[[span.start for span in spans]], [radix])
    dealt = [
        np.split(at, offsets_of(sizes)[found.searchsorted(lowest)]) for (found, sizes), at in chunks
    ]
    shards = [
        Shard(START + span.start, span.stop - span.start, [parts[number] for parts in dealt])
        for number, span in enumerate(spans, 1)
    ]
    return nodes, node_of[tokens], shards


def _extend(
    shorter: Level, weights: Floats | None, node_at: Ints, more: bool, shard: Shard
) -> tuple[Nodes, Ints]:
    """The n-grams one token longer than the shard's and, if `more` follow, their places."""
    places, bits = np.concatenate(shard.places, dtype=np.intp), len(shorter.token).bit_length()
    keys = node_at.take(places).astype(np.int64)
    keys -= shard.first
    keys <<= bits
    places += 1
    places[places == len(node_at)] = 0
    keys |= node_at.take(places) - shorter.first
    if more or weights is not None:
        places = places.take(sort_together(keys, np.arange(len(keys))))
    else:
        keys.sort()
    runs = runs_of(keys)
    keys = keys.take(runs[:-1])
    suffix = keys & (1 << bits) - 1
    nodes = Nodes(
        children=np.bincount(keys >> bits, minlength=shard.size).astype(np.int32),
        token=shorter.token.take(suffix),
        suffix=(suffix + shorter.first).astype(np.int32),
        seen=sizes_of(runs).astype(np.int32),
        weight=np.empty(0) if weights is None else np.add.reduceat(weights.take(places), runs[:-1]),
    )
    return nodes, places[: len(places) * more].astype(np.int32)


def _record(node_at: Ints, job: tuple[int, tuple[Nodes, Ints]]) -> Shard:
    """Note which n-gram ends at each place, and keep the places of those that can go on."""
    first, (nodes, places) = job
    ids = np.arange(first, first + len(nodes.token), dtype=np.int32)
    node_at[places.astype(np.intp)] = ids.repeat(nodes.seen)
    return Shard(first, len(ids), [places.compress((nodes.token != BOUNDARY).repeat(nodes.seen))])

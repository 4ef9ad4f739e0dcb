"""Stage 3: counts a few pieces at a time, and spills each tree of counts level by level."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from dorobeth.chain.arrays import Ints, distinct
from dorobeth.chain.counting import count_levels
from dorobeth.chain.fingerprints import Fingerprints
from dorobeth.chain.sequences import Sequences
from dorobeth.scaling.crew import Crew
from dorobeth.scaling.pieces import Piece
from dorobeth.scaling.scratch import Slab, discard, gather, put

BYTES_A_PLACE = 90  # of memory while counting, at any order

Job = list[tuple[Piece, list[Slab]]]  # pieces, with the ids of their words


@dataclass(frozen=True)
class Level:
    """A run's n-grams of one length, as in `Nodes`. Tokens have their ids in the model."""

    children: Slab
    token: Slab
    suffix: Slab  # counted from the start of the level before
    seen: Slab


@dataclass(frozen=True)
class Run:
    tokens: Slab
    copies: Slab
    levels: list[Level]  # from length 1


def count_runs(
    crew: Crew, pieces: Sequence[Piece], ids: Iterable[list[Slab]], order: int, max_copy: int
) -> list[Run]:
    places = sum(piece.tokens.size for piece in pieces)
    size = min(crew.share // BYTES_A_PLACE, places // crew.hands + 1)
    jobs = _jobs(zip(pieces, ids, strict=True), size)
    work = partial(_count, crew.folder, order, max_copy)
    runs = list(crew.map(work, jobs, "Counting", min(places // size + 1, len(pieces))))
    discard(slab for piece in pieces for slab in (piece.tokens, piece.words))
    return runs


def _jobs(pieces: Iterable[tuple[Piece, list[Slab]]], most: int) -> Iterator[Job]:
    job: Job = []
    size = 0
    for piece, ids in pieces:
        if job and size + piece.tokens.size > most:
            yield job
            job, size = [], 0
        job.append((piece, ids))
        size += piece.tokens.size
    yield job


def _count(folder: str, order: int, max_copy: int, job: Job) -> Run:
    tokens, ids, hashes = _tokens(job)
    source = put(folder, ids.take(tokens))
    copies = put(folder, Fingerprints.of(Sequences.split(tokens), hashes, max_copy).values)
    levels, start = list[Level](), 0
    for parts in count_levels(tokens, order, None):
        children, token, suffix, seen = (
            partial(np.concatenate, [getattr(nodes, name) for nodes in parts])
            for name in ("children", "token", "suffix", "seen")
        )
        level = Level(
            put(folder, children()),
            put(folder, ids.take(token())),
            put(folder, suffix()).plus(-start),
            put(folder, seen()),
        )
        start += levels[-1].token.size if levels else 1
        levels.append(level)
        del parts, children, token, suffix, seen
    return Run(source, copies, levels)


def _tokens(job: Job) -> tuple[Ints, Ints, Ints]:
    """The pieces' tokens, and per token: its id in the model and its hash.

    Tokens are numbered without gaps, in the order of those ids, so that n-grams sort alike in all
    runs and no array here is as long as the whole vocabulary.
    """
    found = [gather(replies) for _, replies in job]
    ids = distinct(np.concatenate(found))
    hashes, parts = np.empty(len(ids), np.uint64), []
    for (piece, _), own in zip(job, found, strict=True):
        words, order = piece.words.read(), own.argsort()
        words, places = words.take(order), ids.searchsorted(own.take(order))
        renumbered = np.empty(len(words), np.int32)
        renumbered[words["id"]], hashes[places] = places, words["key"]
        parts.append(renumbered.take(piece.tokens.read()))
    return np.concatenate(parts), ids, hashes

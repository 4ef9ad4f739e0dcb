"""Recognises what was copied from a source, without holding the source.

A fingerprint is a 64-bit polynomial hash of a run of tokens' own hashes, so it does not depend on
token ids and the fingerprints of different models can be pooled.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from dorobeth.chain.arrays import Ints, Mask, Offsets, SortedIndex, distinct, ranges
from dorobeth.chain.parallel import in_parallel
from dorobeth.chain.sequences import Sequences

BASE = 0x9E3779B97F4A7C15
INVERSE = pow(BASE, -1, 2**64)
HIGHEST = np.array([2**64 - 1], np.uint64)
NO_PROMPT = HIGHEST[:0]


@dataclass(frozen=True, eq=False)
class Fingerprints:
    """Those of every run of `max_copy` + 1 tokens, and of every whole sequence that is shorter."""

    values: Ints  # sorted and distinct; the last is HIGHEST, which stops every search
    max_copy: int
    bits: int = 64  # how many high bits of each are kept

    @classmethod
    def of(cls, sequences: Sequences, token_hashes: Ints, max_copy: int) -> "Fingerprints":
        def run_hashes(chunk: Sequences) -> Ints:
            return _runs(Sequences(token_hashes.take(chunk.tokens), chunk.offsets), max_copy)[1]

        return cls(_sorted_set(in_parallel(run_hashes, sequences.chunks(60_000))), max_copy)

    @classmethod
    def union(cls, sets: Sequence["Fingerprints"], bits: int = 64) -> "Fingerprints":
        """All the sets, which share a `max_copy`, at no more than `bits` bits."""
        bits = min(bits, *(each.bits for each in sets))
        parts = [_high(each.values[:-1], bits) for each in sets]
        return cls(_sorted_set(parts), sets[0].max_copy, bits)

    def copied(self, sequences: Sequences, token_hashes: Ints, prompt: Ints = NO_PROMPT) -> Mask:
        """Per sequence: whether it is a source sequence or copies too long a run of one.

        Each is taken to follow the tokens with the `prompt` hashes, which alone are not a copy.
        """
        hashes = Sequences(token_hashes.take(sequences.tokens), sequences.offsets)
        if len(prompt):
            hashes = hashes.after(prompt[-self.max_copy :])
        places, keys = _runs(hashes, self.max_copy)
        keys = np.maximum(_high(keys, self.bits), 1)
        found = self.values.take(self._index.first_above(keys - 1)) == keys
        return found if len(found) == len(hashes) else hashes.holding(places.compress(found))

    @cached_property
    def _index(self) -> SortedIndex:
        return SortedIndex(self.values)


def identities(sequences: Sequences) -> Ints:
    """A hash of each sequence's token ids, for telling apart those of one model."""
    hashes = _hash_spans(
        sequences.tokens.astype(np.uint64), sequences.starts, sequences.offsets[1:]
    )
    return (
        hashes if sequences.origins is None else hashes + mix(sequences.origins.astype(np.uint64))
    )


def first_of_each(sequences: Sequences) -> Mask:
    """Per sequence: whether no earlier one is the same."""
    hashes = np.concatenate([identities(chunk) for chunk in sequences.chunks(1 << 15)])
    first = np.full(len(hashes), len(distinct(hashes.copy())) == len(hashes))
    if not first.all():
        first[np.unique(hashes, return_index=True)[1]] = True
    return first


def hash_bytes(data: Ints, offsets: Offsets) -> Ints:
    """A well-mixed hash of each run of bytes."""
    starts = offsets[:-1]
    return mix(_hash_spans(data.astype(np.uint64) + 1, starts, offsets[1:]))


def mix(values: Ints) -> Ints:
    """Scatter 64-bit values evenly (the finaliser of SplitMix64)."""
    values = (values ^ values >> 30) * 0xBF58476D1CE4E5B9 + BASE
    values = (values ^ values >> 27) * 0x94D049BB133111EB
    return values ^ values >> 31


def _runs(hashes: Sequences, max_copy: int) -> tuple[Ints, Ints]:
    """Where each fingerprinted run begins, and its fingerprint."""
    if hashes.lengths.max(initial=0) <= max_copy:
        return hashes.starts, _hash_spans(hashes.tokens, hashes.starts, hashes.offsets[1:] - 1)
    widths = np.minimum(hashes.lengths, max_copy + 1)
    runs = hashes.lengths - widths + 1
    places = ranges(hashes.starts, runs)
    return places, _hash_spans(hashes.tokens, places, places + widths.repeat(runs))


def _hash_spans(values: Ints, starts: Ints, ends: Ints) -> Ints:
    """The sum of values[start + i] * BASE ** i over each span, from one running sum."""
    bits = len(values).bit_length()
    powers, inverses = (_powers if bits < 20 else _powers.__wrapped__)(bits)  # keep only small ones
    running = np.zeros(len(values) + 1, np.uint64)
    np.multiply(values, powers[: len(values)], out=running[1:])
    running.cumsum(out=running)
    return (running.take(ends) - running.take(starts)) * inverses.take(starts)


@cache
def _powers(bits: int) -> tuple[Ints, Ints]:
    powers, inverses = (np.full(1 << bits, each, np.uint64).cumprod() for each in (BASE, INVERSE))
    return powers, inverses


def _high(values: Ints, bits: int) -> Ints:
    return values if bits == 64 else values >> 64 - bits << 64 - bits


def _sorted_set(parts: Sequence[Ints]) -> Ints:
    return distinct(np.concatenate([*parts, HIGHEST]))

"""Many token sequences in one array."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from dorobeth.chain.arrays import Array, Ints, Mask, Offsets, offsets_of, ranges, sizes_of, spans_of

# Ends each sequence, and so stands before the next. No letter or word has this id.
BOUNDARY = 0


@dataclass(frozen=True, eq=False)
class Sequences:
    """Names or sentences as token ids: [[5, 6], [7]] is tokens [5, 6, 0, 7, 0]."""

    tokens: Ints
    offsets: Offsets  # per sequence: its tokens, boundary included
    origins: Ints | None = None  # per walk: which of several starts it had

    @classmethod
    def split(cls, tokens: Ints) -> "Sequences":
        return cls(tokens, np.concatenate(([0], np.flatnonzero(tokens == BOUNDARY) + 1)))

    @classmethod
    def from_lists(cls, lists: Iterable[Sequence[int]]) -> "Sequences":
        return cls.split(np.array([t for tokens in lists for t in (*tokens, BOUNDARY)], np.int32))

    @classmethod
    def from_rows(cls, rows: Ints, origins: Ints | None = None) -> "Sequences":
        """One sequence a row, up to its first boundary."""
        sizes = (rows == BOUNDARY).argmax(axis=1) + 1
        places = ranges(np.arange(len(rows)) * rows.shape[1], sizes)
        return cls(rows.take(places), offsets_of(sizes), origins)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[list[int]]:
        return (self.tokens[a : b - 1].tolist() for a, b in pairwise(self.offsets.tolist()))

    @cached_property
    def lengths(self) -> Ints:
        return sizes_of(self.offsets) - 1

    @property
    def starts(self) -> Ints:
        return self.offsets[:-1]

    @property
    def firsts(self) -> Ints:
        return self.tokens.take(self.starts)

    @property
    def lasts(self) -> Ints:
        return self.tokens.take(self.offsets[1:] - 2)

    def select(self, keep: Mask) -> "Sequences":
        if keep.all():
            return self
        sizes = self.lengths + 1
        tokens, origins = self.tokens[keep.repeat(sizes)], self.origins
        return Sequences(
            tokens, offsets_of(sizes.compress(keep)), None if origins is None else origins[keep]
        )

    def sums(self, values: Array) -> Array:
        """Per sequence: the sum of one value for each of its tokens."""
        return np.add.reduceat(values, self.starts)

    def holding(self, positions: Ints) -> Mask:
        """Per sequence: whether any of these positions falls in it."""
        held = np.zeros(len(self), bool)
        held[self.offsets.searchsorted(positions, "right") - 1] = True
        return held

    def after(self, prefix: Array) -> "Sequences":
        """Each sequence with the same prefix put before it."""
        at = self.starts.repeat(len(prefix))
        tokens = np.insert(self.tokens, at, np.tile(prefix, len(self)))
        return Sequences(tokens, self.offsets + np.arange(len(self.offsets)) * len(prefix))

    def chunks(self, size: int) -> Iterator["Sequences"]:
        """Consecutive parts of about `size` tokens."""
        for span in spans_of(self.offsets, size):
            offsets = self.offsets[span.start : span.stop + 1]
            yield Sequences(self.tokens[offsets[0] : offsets[-1]], offsets - offsets[0])

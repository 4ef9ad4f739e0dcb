"""The letters of a list of names. A letter is one code point."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from dorobeth.chain.arrays import Array, Ints
from dorobeth.chain.fingerprints import mix
from dorobeth.chain.sequences import BOUNDARY, Sequences

NEWLINE = ord("\n")


class Alphabet:
    def __init__(self, points: Ints) -> None:
        self.points = points  # per token: its code point, rising after the boundary's newline

    @classmethod
    def of(cls, lines: str) -> tuple["Alphabet", Sequences]:
        """The letters of names that each end a line, and the names in those letters."""
        points = code_points(lines)
        used = np.flatnonzero(np.bincount(points))
        alphabet = cls(np.append([NEWLINE], used[used != NEWLINE]).astype(np.uint32))
        return alphabet, Sequences.split(alphabet._ids_of(points))

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def hashes(self) -> Ints:
        return mix(self.points.astype(np.uint64))

    @property
    def syllabic(self) -> bool:
        """Whether most letters are Chinese, Japanese or Korean, and so stand for syllables."""
        return bool((self.points[1:] >= 0x3040).mean() > 0.5)

    def encode(self, lines: str) -> Sequences:
        return Sequences.split(self._ids_of(code_points(lines)))

    def ids(self, spellings: Sequence[str]) -> Ints:
        return self._ids_of(code_points("".join(spellings)))

    def spellings(self, tokens: Ints) -> list[str]:
        return [chr(self.points[token]) if token != BOUNDARY else "" for token in tokens.tolist()]

    def spell(self, sequences: Sequences) -> list[str]:
        return characters(self.points.take(sequences.tokens)).split("\n")[:-1]

    def arrays(self) -> dict[str, Array]:
        return {"points": self.points}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Alphabet":
        return cls(arrays["points"])

    @classmethod
    def union(cls, lexicons: Sequence["Alphabet"]) -> tuple["Alphabet", list[Ints]]:
        alphabet, _ = cls.of("".join(chr(point) for each in lexicons for point in each.points))
        return alphabet, [alphabet._ids_of(each.points) for each in lexicons]

    def _ids_of(self, points: Ints) -> Ints:
        return self._by_point.take(points, mode="clip")

    @cached_property
    def _by_point(self) -> Ints:
        ids = np.full(int(self.points.max()) + 2, len(self), np.int32)
        ids[self.points] = np.arange(len(self))
        return ids


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")


def characters(points: Ints) -> str:
    return str(points.astype("<u4", copy=False).data, "utf-32-le")

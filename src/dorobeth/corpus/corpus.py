"""Sources as token ids, with where each came from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dorobeth.chain.arrays import Floats, Ints, offsets_of
from dorobeth.chain.sequences import Sequences
from dorobeth.corpus.files import Skipped
from dorobeth.corpus.habits import Habits
from dorobeth.corpus.lexicon import Lexicon


@dataclass(frozen=True)
class FileReport:
    """What became of one file."""

    name: str
    read_as: str
    sequences: int = 0
    tokens: int = 0  # boundaries left out
    skipped: tuple[Skipped, ...] = ()


@dataclass(frozen=True, eq=False)
class Corpus:
    """The sequences of some files, file after file."""

    sequences: Sequences
    weights: Floats | None  # per sequence
    line_starts: Ints  # per line that was learned: the place of its first token
    line_numbers: Ints  # per such line: its number in its file, or 0 for a list of names

    @classmethod
    def unlined(cls, sequences: Sequences, weights: Floats | None = None) -> "Corpus":
        return cls(sequences, weights, np.zeros(1, np.int32), np.zeros(1, np.int32))

    @classmethod
    def joined(cls, parts: Sequence["Corpus"], token_ids: Sequence[Ints] | None = None) -> "Corpus":
        """One after another, with each part's tokens renumbered if `token_ids` are given."""
        if len(parts) == 1 and token_ids is None:
            return parts[0]
        shifts = offsets_of(np.array([len(part.sequences.tokens) for part in parts])).tolist()
        tokens = np.empty(shifts[-1], np.int32)
        for at, part in enumerate(parts):
            own = part.sequences.tokens
            tokens[shifts[at] : shifts[at + 1]] = token_ids[at].take(own) if token_ids else own
        weights = [np.ones(len(p.sequences)) if p.weights is None else p.weights for p in parts]
        return cls(
            Sequences.split(tokens),
            None if all(part.weights is None for part in parts) else np.concatenate(weights),
            np.concatenate(
                [p.line_starts + shift for p, shift in zip(parts, shifts, strict=False)]
            ),
            np.concatenate([part.line_numbers for part in parts]),
        )

    def line_at(self, place: int) -> int:
        return int(self.line_numbers[self.line_starts.searchsorted(place, "right") - 1])


@dataclass(frozen=True)
class Reading:
    """All that was made of some documents."""

    lexicon: Lexicon
    corpus: Corpus
    habits: Habits
    files: tuple[FileReport, ...]

"""A trained model, and the ways to reshape one."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from dorobeth.chain.arrays import Ints
from dorobeth.chain.counting import count
from dorobeth.chain.counts import Counts
from dorobeth.chain.fingerprints import Fingerprints
from dorobeth.chain.sequences import Sequences
from dorobeth.chain.smoothing import Smoothed, smooth
from dorobeth.corpus.corpus import Corpus, FileReport, Reading
from dorobeth.corpus.habits import Habits
from dorobeth.corpus.lexicon import Lexicon
from dorobeth.corpus.memory import check_room, release
from dorobeth.corpus.scripts import TOKENS_A_WORD
from dorobeth.errors import ImpossibleError
from dorobeth.limits import LONGEST
from dorobeth.notes import progress

Kind = Literal["names", "text"]
DEFAULT_MAX_COPY = 10  # words
BYTES_A_LEVEL = 20  # of memory, for each token counted and each token of context


@dataclass(frozen=True)
class Settings:
    kind: Kind
    max_copy: int  # words or letters in a row
    habits: Habits
    classic: bool = False
    weighted: bool = False  # a name counts as often as it is listed
    min_count: int = 1
    sees_copies: bool = True  # False if part of the counts came without their source

    @property
    def max_copy_tokens(self) -> int:
        return round(self.max_copy * TOKENS_A_WORD.get(self.habits.unspaced or "", 1))


@dataclass(frozen=True, eq=False)
class Model:
    settings: Settings
    lexicon: Lexicon
    counts: Counts
    copies: Fingerprints
    lengths: Ints  # per length, up to LONGEST: how many source sequences have it
    files: tuple[FileReport, ...]
    corpus: Corpus | None  # None in a counts-only model

    @classmethod
    def train(cls, reading: Reading, order: int, settings: Settings) -> "Model":
        corpus, lexicon = reading.corpus, reading.lexicon
        settings = replace(settings, habits=reading.habits)
        progress("Counting")
        counts = _counted(corpus, order)
        progress("Fingerprinting")
        copies = Fingerprints.of(corpus.sequences, lexicon.hashes, settings.max_copy_tokens)
        if len(counts) > 5_000_000:
            release()
        lengths = lengths_of(corpus.sequences)
        return cls(settings, lexicon, counts, copies, lengths, reading.files, corpus)

    @cached_property
    def smoothed(self) -> Smoothed:
        return smooth(self.counts)

    def length_at(self, share: float) -> int:
        """The length that this share of the source's sequences do not exceed."""
        below = self.lengths.cumsum()
        return int(below.searchsorted(share * below[-1]))

    def at_order(self, order: int) -> "Model":
        if order == self.counts.order:
            return self
        if order < self.counts.order:
            return replace(self, counts=self.counts.up_to(order))
        corpus = self.source_for(f"--order above {self.counts.order}", "order")
        recounted = replace(self, counts=_counted(corpus, order))
        return recounted.pruned(self.settings.min_count)

    def with_max_copy(self, max_copy: int) -> "Model":
        """A counts-only model keeps its own limit if that is the stricter one."""
        settings = replace(self.settings, max_copy=max_copy)
        limit = settings.max_copy_tokens
        if limit == self.copies.max_copy or len(self.copies.values) == 1:
            return replace(self, settings=settings, copies=replace(self.copies, max_copy=limit))
        if self.corpus is None and limit > self.copies.max_copy:
            return self
        corpus = self.source_for(f"--max-copy below {self.settings.max_copy}", "max_copy")
        copies = Fingerprints.of(corpus.sequences, self.lexicon.hashes, limit)
        return replace(self, settings=settings, copies=copies)

    def pruned(self, min_count: int) -> "Model":
        if min_count <= 1:
            return self
        settings = replace(self.settings, min_count=max(min_count, self.settings.min_count))
        return replace(self, settings=settings, counts=self.counts.pruned(min_count))

    def counts_only(self) -> "Model":
        """Without the source, or the examples of what was skipped in it."""
        return replace(self, corpus=None, files=without_examples(self.files))

    def origin(self, place: int) -> str:
        """The name of the file that a place in the corpus lies in."""
        ends = np.cumsum([each.tokens + each.sequences for each in self.files])
        return self.files[ends.searchsorted(place, "right")].name

    def source_for(self, wish: str, option: str) -> Corpus:
        if self.corpus is None:
            raise ImpossibleError(
                f"{wish} needs the source, and this model holds only counts. "
                "Leave the option out, or train on the source files.",
                option=option,
            )
        return self.corpus


def lengths_of(sequences: Sequences) -> Ints:
    return np.bincount(np.minimum(sequences.lengths, LONGEST), minlength=LONGEST + 1)


def without_examples(files: tuple[FileReport, ...]) -> tuple[FileReport, ...]:
    return tuple(
        replace(file, skipped=tuple(replace(each, example="") for each in file.skipped))
        for file in files
    )


def _counted(corpus: Corpus, order: int) -> Counts:
    check_room(
        f"this source at order {order}", BYTES_A_LEVEL * order * len(corpus.sequences.tokens)
    )
    return count(corpus.sequences, order, corpus.weights)

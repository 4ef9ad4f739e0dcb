"""Turns walks into strings: spaces where the script has them, and nothing that acts in a chat."""

import re
from functools import cached_property
from itertools import repeat

import numpy as np

from dorobeth.chain.arrays import Ints, Mask
from dorobeth.chain.sequences import BOUNDARY, Sequences
from dorobeth.corpus.arrow import ArrowArray, bytes_of
from dorobeth.corpus.habits import Habits
from dorobeth.corpus.scripts import NO_SPACE_AFTER, NO_SPACE_BEFORE, drop_spaces
from dorobeth.corpus.vocabulary import Vocabulary, join, matching
from dorobeth.text.prompts import Opening

MENTION = re.compile(r"(?<!\w)@(?=[!&]?\w)|@(?=everyone|here)|<!(?=\w)")
COMMAND = re.compile(r"[/!]\w")  # /kick, !ban


class Speller:
    def __init__(self, vocabulary: Vocabulary, habits: Habits) -> None:
        self._vocabulary, self._habits = vocabulary, habits

    def spell(
        self, sentences: Sequences, opening: Opening | None = None, mentions: bool = False
    ) -> list[str]:
        """Without `mentions`, a zero-width space keeps an @ from pinging and a / from acting."""
        spelled = self.joined(sentences).to_pylist()
        prompt = opening.text if opening else ""
        if opening and prompt:
            heads = [prompt + tail for tail in opening.tails]
            origins = repeat(0) if sentences.origins is None else sentences.origins.tolist()
            spelled = [
                f"{heads[n]} {each}".rstrip() for n, each in zip(origins, spelled, strict=False)
            ]
        if self._habits.unspaced:
            spelled = [drop_spaces(each) if " " in each else each for each in spelled]
        if not mentions and (self._has_mentions or MENTION.search(prompt)):
            spelled = [
                MENTION.sub("\\g<0>\u200b", s) if "@" in s or "<!" in s else s for s in spelled
            ]
        if not mentions and (self._has_commands or prompt):
            spelled = [f"\u200b{s}" if s[:1] in "/!" and COMMAND.match(s) else s for s in spelled]
        return spelled

    def joined(self, sentences: Sequences) -> ArrowArray:
        """The words alone. A word of a spaced script keeps its space, whatever comes next."""
        return join(self._padded, sentences)

    @cached_property
    def costs(self) -> Ints:
        """Per token: its characters, and the space that may go with it."""
        return self._vocabulary.widths + self._spaced(f"{NO_SPACE_AFTER}$|^{NO_SPACE_BEFORE}")

    @cached_property
    def _padded(self) -> ArrowArray:
        if not self._habits.unspaced:
            return self._vocabulary.spaced
        return self._vocabulary.padded(self._spaced(f"{NO_SPACE_AFTER}$"))

    def _spaced(self, unless: str) -> Mask:
        spaced = np.arange(len(self._vocabulary)) != BOUNDARY
        return (
            spaced & ~matching(self._vocabulary.words, unless) if self._habits.unspaced else spaced
        )

    @cached_property
    def _has_mentions(self) -> bool:
        data = bytes_of(self._vocabulary.words)[0].tobytes()
        return b"@" in data or b"<!" in data

    @cached_property
    def _has_commands(self) -> bool:
        data, offsets = bytes_of(self._vocabulary.words)
        initials = data.take(offsets[:-1], mode="clip").tobytes()
        return b"/" in initials or b"!" in initials

"""Works out how a text is laid out: where its paragraphs begin, and which are headings."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from dorobeth.chain.arrays import Ints, Mask, offsets_of, ranges, sizes_of
from dorobeth.chain.sequences import BOUNDARY, Sequences
from dorobeth.corpus.lines import Lines
from dorobeth.corpus.punctuation import Traits

Layout = Literal["hard-wrapped prose", "one paragraph a line", "one message a line"]
MESSAGES: Layout = "one message a line"

HEADING_WORDS = 14
DIVISION = re.compile(
    r"#+$|\[Illustration|(chapter|part|book|volume|act|scene|kapitel|teil|chapitre|partie|livre"
    r"|глава|часть)$",
    re.IGNORECASE,
)
NUMBER = re.compile(r"(\d+|[IVXLC]+|(?i:one|two|three|four|five|six|seven|eight|nine|ten))[.:]?")


@dataclass(frozen=True)
class Page:
    """What can be seen of each filled line at a glance."""

    words: Ints
    width: Ints
    after_gap: Mask  # it follows a blank line
    lower: Mask  # it starts in lower case
    stops: Mask  # it ends as a sentence does

    @classmethod
    def of(cls, lines: Lines, traits: Traits) -> "Page":
        lasts = lines.offsets[1:] - 1
        lasts -= traits.closes(lines.tokens[lasts]) & (lasts > 0)
        return cls(
            sizes_of(lines.offsets),
            lines.width[lines.filled],
            np.diff(lines.filled, prepend=-2) > 1,
            traits.lower(lines.tokens[lines.offsets[:-1]]),
            traits.stops(lines.tokens[lasts]),
        )

    @cached_property
    def margin(self) -> int:
        return int(np.sort(self.width)[len(self.width) * 9 // 10])

    @cached_property
    def runs_on(self) -> Mask:
        """It comes straight after a line that does not end a sentence."""
        return ~self.after_gap & ~np.append(True, self.stops[:-1])

    def layout(self, words_a_stop: float) -> Layout:
        runs_on, margin = self.runs_on, self.margin
        if runs_on.any() and words_a_stop < 60 and margin < 200:
            by_case = self.lower[runs_on].mean() - self.lower[~runs_on].mean() > 0.5
            full = self.width[np.roll(runs_on, -1)] > 0.75 * margin
            if by_case or (margin >= 50 and full.mean() > 0.75):
                return "hard-wrapped prose"
        closed = self.stops | (self.words > 100)
        unfinished = closed.mean() < 0.5 and np.average(closed, weights=self.words) < 0.8
        casual = self.lower.mean() > 0.3 and closed.mean() < 0.9
        return MESSAGES if unfinished or casual else "one paragraph a line"

    def wrapped_paragraphs(self) -> Mask:
        """The lines that begin one. A short line set right above a full one is a title."""
        short = self.width < 0.6 * self.margin
        opens_text = np.append((~short & ~self.lower)[1:], False)
        title = short & ~self.stops & ~self.lower & ~self.runs_on & opens_text
        return self.after_gap | title | np.roll(title, 1)


def headings(lines: Lines, page: Page, begins: Mask, traits: Traits) -> Mask:
    """The filled lines that belong to a heading or to a list of them."""
    paragraphs = np.append(np.flatnonzero(begins), [len(begins)])
    starts, words = lines.offsets[paragraphs[:-1]], sizes_of(lines.offsets[paragraphs])
    closed = page.stops[paragraphs[1:] - 1]
    like_text = np.logical_or.reduceat((page.words > HEADING_WORDS) | page.lower, paragraphs[:-1])
    short = np.flatnonzero(np.where(closed, words <= HEADING_WORDS, ~like_text))
    opener = traits.vocabulary.trait(lambda word: word == word.upper() or DIVISION.match(word))
    short = short[~closed[short] | opener(lines.tokens[starts[short]])]

    cased = traits.lower(lines.tokens[:: len(lines.tokens) // 200 + 1]).mean() > 0.3
    punctuated = np.average(closed, weights=words) >= 0.7
    apart = page.after_gap[paragraphs[short]] | (closed.mean() >= 0.97)
    tokens = lines.tokens[ranges(starts[short], words[short])]
    candidates = Sequences.split(np.insert(tokens, offsets_of(words[short])[1:], BOUNDARY))
    found = np.zeros(len(words), bool)
    found[short] = [
        _is_numbered(text)
        or (cased and text == text.upper() and text[-1] not in "!?\"'”’«»,:;")
        or (punctuated and (text[-1].isalnum() or text[-1] == "*") and (alone or text.istitle()))
        for text, alone in zip(traits.vocabulary.spell(candidates), apart.tolist(), strict=True)
    ]
    return (found & ~found.all()).repeat(sizes_of(paragraphs))


def _is_numbered(text: str) -> bool:
    """As "Chapter 3. The Storm" is and "Part 2 is long." is not. Markup counts too."""
    first, number, then, *_ = *text.split(), "", ""
    if not DIVISION.match(first):
        return False
    return not first.isalpha() or bool(NUMBER.fullmatch(number) and not then[:1].islower())

"""Finds the words of a message that look like a name and are none."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, permutations, product
from math import inf

from rapidfuzz import process
from rapidfuzz.distance import OSA

from dorobeth.codebook.contents import Contents
from dorobeth.codebook.guessing import LONGEST_TOKEN, Guess, Guesser
from dorobeth.codebook.pronouncing import pronounce

MOST_GUESSED = 50  # stretches of one message that are given guesses
SPOILT = 0.3  # the share of a word's letters, or of its sounds, that a slip may change

Token = re.Match[str]  # a word, and its place in the message


@dataclass(frozen=True)
class Doubt:
    """Words that stay in the message as they came."""

    heard: str
    guesses: list[Guess]

    def __str__(self) -> str:
        names = " or ".join(f"{g.entry.name} ({g.entry.definition})" for g in self.guesses)
        guess = f" A guess, to confirm with the sender: {names}." if names else ""
        return f'"{self.heard}" is not a name in this book, and was not decoded.{guess}'


class Doubter:
    def __init__(self, contents: Contents) -> None:
        self._contents, self._guesser = contents, Guesser(contents)
        self._used = sorted({word for name in contents.entries for word in name})
        self._sounds = [contents.vocabulary[word].sounds[0] for word in self._used]
        self._resembled = cache(self._resembled_by)
        self._guesses: dict[str, list[Guess]] = {}

    def doubts(self, stretches: Iterable[list[Token]]) -> list[Doubt]:
        """Each once. A stretch is words in a row, with no name or punctuation among them."""
        found = (doubt for words in stretches for doubt in self._near_misses(words))
        return list({doubt.heard: doubt for doubt in found}.values())

    def _near_misses(self, words: list[Token]) -> Iterator[Doubt]:
        """Names with slips in any of their words, and the strays between those."""
        said = [word[0].lower() for word in words]
        at = done = 0
        while at < len(words):
            end = self._end_of_near_miss(said, at, [])
            if end and end != self._end_of_near_miss(said, at + 1, []):  # no word too many
                yield from self._strays(words[done:at])
                yield self._doubt(words[at:end])
                done = end
            at = max(done, at + 1)
        yield from self._strays(words[done:])

    def _end_of_near_miss(self, said: list[str], at: int, pieces: list[str]) -> int | None:
        """Cuts pieces from `at` on, of one word or two: "stop watch" may be STOPWATCH."""
        if len(pieces) == self._contents.length:
            choices = product(*map(self._resembled, pieces))
            names = (name for choice in choices for name in permutations(choice))
            slipped = not all(piece in self._contents.vocabulary for piece in pieces)
            return at if slipped and any(name in self._contents.entries for name in names) else None
        for end in range(at + 1, min(at + 2, len(said)) + 1):
            if self._resembled(piece := " ".join(said[at:end])) and (
                found := self._end_of_near_miss(said, end, [*pieces, piece])
            ):
                return found
        return None

    def _resembled_by(self, piece: str) -> set[str]:
        """The words of the book's names that are spelt or said much like it."""
        if len(piece) > LONGEST_TOKEN:
            return set()
        ways = (piece.replace(" ", ""), self._used), (pronounce(piece).sounds[0], self._sounds)
        return {
            self._used[at]
            for heard, known in ways
            for _, _, at in process.extract(
                heard, known, scorer=OSA.normalized_distance, score_cutoff=SPOILT
            )
        }

    def _strays(self, words: list[Token]) -> Iterator[Doubt]:
        """Code words in no name. One alone and in lower case is plain English."""
        length = self._contents.length
        coded = [word[0].lower() in self._contents.vocabulary for word in words]
        for first, last in runs(coded):
            if words[first][0].isupper() or sum(coded[first : first + length]) > 1:
                starts = range(max(last - length, 0), min(first, len(words) - length) + 1)
                windows = [words[at : at + length] for at in starts] or [words[first:last]]
                yield min(map(self._doubt, windows), key=_best_distance)

    def _doubt(self, words: list[Token]) -> Doubt:
        heard = words[0].string[words[0].start() : words[-1].end()]
        if heard not in self._guesses and len(self._guesses) < MOST_GUESSED:
            self._guesses[heard] = self._guesser.guesses(heard, 2)
        found = self._guesses.get(heard, [])
        return Doubt(heard, [each for each in found if each.distance < found[0].distance + 1])


def runs(flags: Sequence[bool]) -> Iterator[tuple[int, int]]:
    """Where each run of true flags starts and ends: [0, 1, 1, 0] -> (1, 3)."""
    at = 0
    for flag, run in groupby(flags):
        end = at + len(list(run))
        if flag:
            yield at, end
        at = end


def _best_distance(doubt: Doubt) -> float:
    return doubt.guesses[0].distance if doubt.guesses else inf

"""Ranks a book's names by how much they sound like what was heard."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import nsmallest
from itertools import chain, combinations, pairwise, permutations

from rapidfuzz import process
from rapidfuzz.distance import OSA

from dorobeth.codebook.contents import Contents
from dorobeth.codebook.entries import Entry
from dorobeth.codebook.pronouncing import pronounce, tokens
from dorobeth.codebook.schemes import Name
from dorobeth.codebook.sounds import distance

LOST = 4.0  # the cost of a word that was not heard, or is nothing like what was
NEAR = 3.0  # a name is a candidate if one of its words costs less than this
SWAP = 0.5  # the cost of words in the wrong order
MOST_TOKENS = 6
LONGEST_TOKEN = 40


@dataclass(frozen=True)
class Guess:
    """Not a match: it must be confirmed with the sender."""

    entry: Entry
    distance: float  # about how many phonemes were misheard


class Guesser:
    """Remembers what it has worked out, as a message may need many guesses."""

    def __init__(self, contents: Contents) -> None:
        self._entries = contents.entries
        self._length = contents.length
        self._words = contents.vocabulary
        self._costs = lru_cache(maxsize=2000)(self._costs_of)

    def guesses(self, heard: str, most: int) -> list[Guess]:
        """The likeliest first. Words may be misheard, misspelt, swapped, split, joined or lost."""
        said = tokens(heard)
        if not 0 < len(said) <= MOST_TOKENS or max(map(len, said)) > LONGEST_TOKEN:
            return []
        best: dict[Name, float] = {}
        for name, cost in chain(self._word_by_word(said), self._run_together(said, most)):
            best[name] = min(cost, best.get(name, cost))
        ranked = nsmallest(most, best, key=best.__getitem__)
        return [Guess(self._entries[name], round(best[name], 1)) for name in ranked]

    def _word_by_word(self, said: list[str]) -> Iterator[tuple[Name, float]]:
        for pieces in _cuttings(said, self._length):
            tables = list(map(self._costs, pieces))
            near = {text for table in tables for text, cost in table.items() if cost < NEAR}
            names = [name for name in self._entries if not near.isdisjoint(name)]
            missing = LOST * (self._length - len(pieces))
            for order in permutations(range(self._length), len(pieces)):
                extra = missing + SWAP * (list(order) != sorted(order))
                placed = list(zip(tables, order, strict=True))
                for name in names:
                    yield name, extra + sum([table[name[at]] for table, at in placed])

    def _run_together(self, said: list[str], most: int) -> Iterator[tuple[Name, float]]:
        joined = {name: "".join(name) for name in self._entries}
        near = process.extract(
            "".join(said), joined, scorer=OSA.distance, score_cutoff=int(NEAR), limit=most
        )
        return ((name, float(edits)) for _, edits, name in near)

    def _costs_of(self, piece: str) -> dict[str, float]:
        """How far each of the book's words is from a piece, by sound or by spelling."""
        sounds = (self._words.get(piece) or pronounce(piece)).sounds
        letters = piece.replace(" ", "")
        return {
            text: _cost(distance(sounds, word.sounds), OSA.distance(letters, text))
            for text, word in self._words.items()
        }


def _cost(by_sound: float, by_spelling: int) -> float:
    """The nearer of the two, held near LOST. The rest only breaks ties."""
    return min(by_sound, by_spelling, LOST) + (by_sound + by_spelling) / 100


def _cuttings(said: Sequence[str], length: int) -> Iterator[list[str]]:
    """Each way to group what was heard into a name's words: "butter cup walrus" has two."""
    for cuts in combinations(range(1, len(said)), min(length, len(said)) - 1):
        yield [" ".join(said[start:end]) for start, end in pairwise([0, *cuts, len(said)])]

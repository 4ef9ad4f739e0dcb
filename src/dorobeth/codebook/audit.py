"""Finds the sound-alike pairs in any list of names."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from dorobeth.codebook.entries import tidy
from dorobeth.codebook.pronouncing import pronounce, tokens
from dorobeth.codebook.sounds import FEWEST_PHONEMES, Sounds, blurred, distance, phonemes_apart
from dorobeth.errors import ImpossibleError, OptionError
from dorobeth.notes import counted

MOST_NAMES = 20_000
MOST_COMPARED = 500_000  # pairs
UNLIKE = 0.7  # of their length: names that differ more pass, however short, like "red" and "blue"


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    phonemes: int  # edits between their closest pronunciations
    distance: float  # the same, with an exchange of confusable phonemes as half an edit
    swapped: bool = False  # they are the same words in another order

    @property
    def reason(self) -> str:
        if self.swapped or not self.phonemes:
            return "the same words, swapped" if self.swapped else "they sound the same"
        slips = ", and easily confused in noise" * (self.distance < self.phonemes)
        return f"{counted(self.phonemes, 'phoneme')} apart{slips}"


@dataclass(frozen=True)
class Audit:
    names: int
    pairs: list[Pair]  # the closest first
    by_spelling: list[str]  # words that the dictionary lacks, whose sound is a guess


def audit(names: Iterable[str], *, min_distance: int = FEWEST_PHONEMES) -> Audit:
    """The pairs under `min_distance` phonemes apart, or well under once easy slips count half."""
    if isinstance(names, str) or not isinstance(min_distance, int) or not 1 <= min_distance <= 10:
        raise OptionError("audit takes a list of names, and a --min-distance from 1 to 10.")
    listed = [tidy(name, "name") for name in names]
    if len(listed) > MOST_NAMES:
        raise ImpossibleError(f"the limit is {MOST_NAMES:,} names; audit the list in parts.")
    spoken = list(map(pronounce, listed))
    words = [tokens(name) for name in listed]
    sounds = [each.sounds for each in spoken]
    pairs = []
    for a, b in _candidates(sounds, words, min_distance):
        edits, apart = phonemes_apart(sounds[a], sounds[b]), distance(sounds[a], sounds[b])
        swapped = words[a] != words[b] and sorted(words[a]) == sorted(words[b])
        close = edits < min_distance or apart <= min_distance - 1.5
        alike = edits <= 1 or apart <= UNLIKE * max(map(len, sounds[a] + sounds[b]))
        if swapped or (close and alike):
            pairs.append(Pair(listed[a], listed[b], edits, apart, swapped))
    pairs.sort(key=lambda pair: (1 if pair.swapped else pair.distance, pair.phonemes))
    return Audit(len(listed), pairs, sorted({w for each in spoken for w in each.by_spelling}))


def _candidates(
    sounds: Sequence[list[Sounds]], words: Sequence[list[str]], min_distance: int
) -> list[tuple[int, int]]:
    found: set[tuple[int, int]] = set()
    by_words: dict[tuple[str, ...], list[int]] = {}
    for number, each in enumerate(words):
        by_words.setdefault(tuple(sorted(each)), []).append(number)
    same_words = (combinations(group, 2) for group in by_words.values())
    for pairs in (_close_when_blurred(sounds, min_distance - 1), *same_words):
        for pair in pairs:
            found.add(pair)
            if len(found) > MOST_COMPARED:
                raise ImpossibleError(
                    "too many of these names sound alike to list the pairs; "
                    "lower --min-distance, or audit the list in parts."
                )
    return sorted(found)


def _close_when_blurred(sounds: Sequence[list[Sounds]], edits: int) -> Iterator[tuple[int, int]]:
    """No distance is less than the blurred one, so these hold every close pair."""
    readings = [(n, each) for n, ways in enumerate(sounds) for each in {*map(blurred, ways)}]
    owners, texts = [n for n, _ in readings], [each for _, each in readings]
    for start in range(0, len(texts), step := 512):
        apart = process.cdist(
            texts[start : start + step],
            texts[start:],
            scorer=Levenshtein.distance,
            score_cutoff=edits,
        )
        rows, columns = (apart <= edits).nonzero()
        for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
            if (a := owners[start + row]) < (b := owners[start + column]):
                yield a, b

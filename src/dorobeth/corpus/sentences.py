"""Finds where sentences end.

Punctuation and case settle most places for all the text at once. sentencex, which knows each
language's abbreviations, is asked about the rest, once for each distinct run of words.
"""

from functools import lru_cache

import numpy as np
import sentencex

from dorobeth.chain.arrays import Ints, distinct
from dorobeth.corpus.punctuation import Traits
from dorobeth.corpus.vocabulary import PUNCTUATION


def sentence_ends(
    tokens: Ints, paragraph_ends: Ints, traits: Traits, languages: tuple[str, ...]
) -> Ints:
    """The places of the last words of sentences. An item's number alone makes no sentence."""
    ends = distinct(np.concatenate((_stops_that_end(tokens, traits, languages), paragraph_ends)))
    lone = ends[np.diff(ends, prepend=-1) == 1]
    if len(lone) and (numbers := traits.numbers_item(tokens[lone])).any():
        ends = np.delete(ends, ends.searchsorted(np.setdiff1d(lone[numbers], paragraph_ends)))
    return ends


def _stops_that_end(tokens: Ints, traits: Traits, languages: tuple[str, ...]) -> Ints:
    def word(places: Ints) -> Ints:
        return tokens.take(places, mode="clip")

    stops = np.flatnonzero(traits.stops(tokens))
    lasts = stops + traits.closes(word(stops + 1))
    wordless = traits.wordless(word(lasts + 1))
    lower = traits.lower(word(lasts + 1 + wordless))
    ends = ~(wordless & traits.stops(word(lasts + 1))) & ~traits.quotes_on(word(stops))
    ends &= ~traits.omits(word(stops))
    if 2 * lower.sum() <= len(lower) or not traits.lower(tokens[:1]).all():  # capitals are in use
        ends &= ~lower

    doubtful = np.flatnonzero(ends & traits.may_abbreviate(word(stops)))
    abbreviation = traits.vocabulary.trait(lambda each: _is_abbreviation(each, languages))
    doubtful = doubtful[abbreviation(word(stops[doubtful]))]
    around = (traits.vocabulary.spellings(word(stops[doubtful] + step)) for step in (-1, 0, 1))
    ends[doubtful] = [_ends(*words, languages) for words in zip(*around, strict=True)]
    return np.minimum(lasts[ends], len(tokens) - 1)


def _is_abbreviation(word: str, languages: tuple[str, ...]) -> bool:
    """Whether its stop might not end a sentence."""
    return len(word) == 2 or word[-2].isdigit() or not _ends("said", word, "Smith", languages)


@lru_cache(1 << 16)
def _ends(before: str, word: str, after: str, languages: tuple[str, ...]) -> bool:
    """Whether the rules of all these languages end a sentence at `word`."""
    word = word.replace("--", "—").rpartition("—")[2].lstrip(PUNCTUATION)
    probe = f"{before.strip(PUNCTUATION)} {word} {after} went"
    return all(sentencex.segment(each, probe)[0].rstrip().endswith(word) for each in languages)

"""Finds a user's words in the vocabulary, whatever their case and punctuation."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import product

import numpy as np

from dorobeth.chain.arrays import Ints
from dorobeth.chain.sequences import BOUNDARY
from dorobeth.corpus.arrow import strings_of
from dorobeth.corpus.vocabulary import Vocabulary, bare, folded_hashes, matching
from dorobeth.errors import ImpossibleError
from dorobeth.making.options import flag

REPLY_WORDS = 3  # of a message's words, how many a reply may be built around
MOST_COMPARED = 30_000  # words that are compared with an unknown one


@dataclass(frozen=True)
class Finder:
    vocabulary: Vocabulary
    frequency: Ints  # per token
    unspaced: bool

    @staticmethod
    def hashes(words: Sequence[str]) -> Ints:
        return folded_hashes(strings_of(words))

    def variants(self, word: str, hashed: np.uint64 | None = None) -> Ints:
        """The tokens that are this word: fox -> Fox, fox, “fox!”. Mere punctuation is exact."""
        key = self.hashes([word])[0] if hashed is None else hashed
        tokens = np.flatnonzero(self.vocabulary.hashes == key)
        if key != self.vocabulary.hashes[BOUNDARY]:
            return tokens
        return tokens[[each == word for each in self.vocabulary.spellings(tokens)]]

    def holding(self, word: str) -> Ints:
        """Its variants, and the tokens that it is a part of: fox's, fox-hunt, red—fox."""
        core = re.escape(bare(word) or word)
        tokens = np.flatnonzero(
            matching(self.vocabulary.folded if bare(word) else self.vocabulary.words, core)
        )
        apart = re.compile(rf"(?<![^\W_]){core}(?![^\W_])")
        if bare(word) and not self.unspaced:
            tokens = tokens[
                [bool(apart.search(bare(w))) for w in self.vocabulary.spellings(tokens)]
            ]
        return np.union1d(tokens, self.variants(word))

    def required(self, word: str, option: str) -> Ints:
        """Its variants, or failing that the tokens that hold it, or else an error."""
        if len(tokens := self.variants(word)) or len(tokens := self.holding(word)):
            return tokens
        raise self.unknown(word, option)

    def readings(self, words: Sequence[str]) -> list[list[int]]:
        """Per word: its own token, then its variants by frequency, then the unknown token."""
        readings = []
        for word, hashed in zip(words, self.hashes(words), strict=True):
            variants = self.variants(word, hashed)
            inexact = [each != word for each in self.vocabulary.spellings(variants)]
            order = np.lexsort((-self.frequency[variants], np.array(inexact, bool)))
            readings.append([*variants[order].tolist(), len(self.vocabulary)])
        return readings

    def likeliest(self, words: Sequence[str]) -> list[int]:
        return [tokens[0] for tokens in self.readings(words)] if words else []

    def unknown(self, word: str, option: str) -> ImpossibleError:
        core = bare(word)[:40]
        alike = np.flatnonzero(np.abs(self.vocabulary.widths - len(core)) <= 3)
        alike = alike[alike != BOUNDARY]
        alike = alike[np.argsort(-self.frequency[alike], kind="stable")[:MOST_COMPARED]]
        known = set(map(bare, self.vocabulary.spellings(alike))) - {""}
        nearest = get_close_matches(core, known, 3, 0.7) or get_close_matches(core, known, 3, 0.3)
        way_out = (
            f"The nearest known words are {', '.join(nearest)}." if nearest else "Try another."
        )
        return ImpossibleError(
            f'{flag(option)}: "{word[:80]}" is not in the source. {way_out}', option=option
        )


def most_telling(uses: Mapping[str, int]) -> list[str]:
    """The rarest few words, and of equally rare ones the longest. A mention is none."""
    words = {bare(word): word for word in uses if bare(word) and not word.startswith(("@", "<@"))}
    ranked = sorted(words, key=lambda core: (uses[words[core]], -len(core)))
    return [words[core] for core in ranked[:REPLY_WORDS]]


def symbols(size: int, phrases: Sequence[Sequence[Ints]]) -> tuple[Ints, list[list[int]]]:
    """Recast phrases, whose words are sets of tokens, for an automaton.

    Returns each token's symbol, and the phrases in symbols. Tokens share a symbol if they are in
    the same sets, and symbol 1 is for those in none; so a phrase may have several spellings.
    """
    symbol, made = np.ones(size, np.int32), 2
    symbol[BOUNDARY] = BOUNDARY
    for tokens in (tokens for phrase in phrases for tokens in phrase):
        kinds, which = np.unique(symbol[tokens], return_inverse=True)
        symbol[tokens], made = made + which, made + len(kinds)
    choices = ([sorted(set(symbol[tokens].tolist())) for tokens in phrase] for phrase in phrases)
    return symbol, [list(spelling) for each in choices for spelling in product(*each)]

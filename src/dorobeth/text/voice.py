"""A text model, with everything that is worked out from it once and then used for each request."""

import re
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, cast

import numpy as np

from dorobeth.chain import building
from dorobeth.chain.anchoring import TwoWayChain
from dorobeth.chain.counting import by_place, count_tokens
from dorobeth.chain.counts import START
from dorobeth.chain.fingerprints import Fingerprints
from dorobeth.chain.sequences import BOUNDARY
from dorobeth.corpus.lines import split_words
from dorobeth.corpus.punctuation import Traits
from dorobeth.corpus.rude import rude_words
from dorobeth.corpus.scripts import TOKENS
from dorobeth.corpus.vocabulary import Vocabulary, bare
from dorobeth.making.insight import View
from dorobeth.making.singles import Singles
from dorobeth.model.model import Model
from dorobeth.notes import note, progress
from dorobeth.text.pairs import Pairs
from dorobeth.text.spelling import Speller
from dorobeth.text.words import Finder, most_telling

if TYPE_CHECKING:
    from dorobeth.text.clauses.sieve import Sieve

LETTERS = re.compile(r"[^\W_]+")


class Voice:
    def __init__(self, model: Model) -> None:
        self.model, self.habits = model, model.settings.habits
        self.vocabulary = cast(Vocabulary, model.lexicon)
        self.traits, self.pairs = Traits(self.vocabulary), Pairs(self.vocabulary)
        self.rude = self.vocabulary.trait(self._is_rude)
        self.speller, self.singles = Speller(self.vocabulary, self.habits), Singles()
        self.view = lru_cache(4)(self._view)
        self.two_way = lru_cache(2)(self._two_way)
        self.copies = lru_cache(2)(self._copies)

    @property
    def order(self) -> int:
        return self.model.counts.order

    @cached_property
    def usual_length(self) -> int:
        """The most words that a sentence has unless more are asked for."""
        return max(self.model.length_at(0.99), 30)

    @cached_property
    def unknown(self) -> int:
        """The token that unknown words are scored as: by convention <unk>, if the source has it."""
        return int(self.vocabulary.ids(["<unk>"])[0])

    @cached_property
    def finder(self) -> Finder:
        counts, frequency = self.model.counts, np.zeros(len(self.vocabulary), np.int64)
        frequency[counts.token[counts.level(1)]] = counts.seen[counts.level(1)]
        return Finder(self.vocabulary, frequency, bool(self.habits.unspaced))

    @cached_property
    def rude_runs(self) -> list[str]:
        """Rude words of languages without spaces, which may span tokens."""
        return [
            word for each in self.habits.languages if each in TOKENS for word in rude_words(each)
        ]

    @cached_property
    def clauses(self) -> "Sieve":
        from dorobeth.text.clauses.sieve import Sieve

        return Sieve(self.model)

    def split(self, text: str) -> list[str]:
        return split_words(text, self.habits.unspaced)

    def telling(self, message: str, allow_rude: bool) -> list[str]:
        """Those of a message's words that a reply may be built around."""
        finder, words, uses = self.finder, list(dict.fromkeys(self.split(message))), {}
        for word, hashed in zip(words, finder.hashes(words) if words else (), strict=True):
            tokens = finder.variants(word, hashed)
            if len(tokens) and (allow_rude or not self.rude(tokens).any()):
                uses[word] = int(finder.frequency[tokens].sum())
        return list(map(bare, most_telling(uses)))

    @cached_property
    def _rude_words(self) -> frozenset[str]:
        languages = ["en" if each in TOKENS else each for each in self.habits.languages]
        return frozenset().union(*map(rude_words, languages))

    def _is_rude(self, word: str) -> bool:
        word, rude = bare(word), self._rude_words
        return word in rude or (not word.isalpha() and not rude.isdisjoint(LETTERS.findall(word)))

    def _view(self, order: int, temperature: float | None) -> View:
        progress("Building the chain")
        counts, corpus = self.model.counts.up_to(order), self.model.corpus
        if not self.model.settings.classic:
            built = building.branching(counts)
            if self.model.settings.min_count > 1:
                built = building.without_dead_ends(built, counts, 1)
        elif corpus:  # one long sequence, so that contexts run across the ends of sentences
            kept = corpus.sequences.tokens != BOUNDARY
            kept[-1] = True
            weights = by_place(corpus.sequences, corpus.weights)
            counts = count_tokens(
                corpus.sequences.tokens[kept], order, None if weights is None else weights[kept]
            )
            counts = counts.pruned(self.model.settings.min_count)
            built = building.endless(counts)
        else:
            built = building.plain(counts)
        return View(self.model, counts, replace(built, chain=built.chain.cooled(temperature or 1)))

    def _two_way(self, order: int, temperature: float | None) -> TwoWayChain:
        view = self.view(order, temperature)
        counts, contexts = view.counts, slice(view.counts.contexts)
        # Walks are in a context as often as the source was, less its times in longer ones.
        count = counts.count[contexts].astype(np.float64)
        longer = np.bincount(counts.suffix[contexts][1:], count[1:], len(count))
        visits = np.maximum(count - longer, 0) * (view.built.chain.degree > 0)
        visits[view.built.chain.start] = counts.count[START]
        return TwoWayChain(view.built.chain, visits)

    def _copies(self, max_copy: int | None) -> Fingerprints:
        if not self.model.settings.sees_copies:
            note("this model was imported without its sentences, so it cannot check for copies.")
        return self.model.with_max_copy(max_copy).copies if max_copy else self.model.copies

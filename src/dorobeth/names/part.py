"""Names from one chain: a lone list, or one part of full names."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import compress
from typing import cast

import numpy as np

from dorobeth.chain import building
from dorobeth.chain.arrays import Mask
from dorobeth.chain.counts import START
from dorobeth.chain.machine import Chain
from dorobeth.chain.sequences import Sequences
from dorobeth.chain.smoothing import smooth
from dorobeth.chain.walking import Starts
from dorobeth.corpus.alphabet import Alphabet
from dorobeth.errors import OptionError
from dorobeth.limits import LONGEST_NAME
from dorobeth.making.drawing import Seed, Tally, draw
from dorobeth.making.insight import Explanation, Score, View, score
from dorobeth.making.search import Rule, Search, Terms
from dorobeth.making.supply import all_rejected
from dorobeth.model.combining import pool
from dorobeth.model.model import Model
from dorobeth.names.casing import Speller
from dorobeth.names.letters import Letters
from dorobeth.names.options import NameOptions
from dorobeth.names.screening import Screen
from dorobeth.names.training import Listing, train

TERMS = Terms("name", "letter", "min_length", "max_length")
COOL = 0.5
DISCOUNT = 0.5  # of the usual; rejecting real names already favours the steps that back off
CLASSIC_LENGTH = 10
FEW_NAMES = 50  # too few to show how short a name can be
DENSEST = 4_000_000  # edges in a chain that lets any syllable follow any other


class Part:
    def __init__(self, model: Model) -> None:
        self.model, self.classic = model, model.settings.classic
        self.alphabet = cast(Alphabet, model.lexicon)
        self.letters = Letters(self.alphabet, model.settings.habits.dotted_i)
        self.speller = Speller(self.alphabet, model.settings.habits)
        self.screen = Screen(model, self.letters)
        self.view = lru_cache(4)(self._view)

    def explain(self, name: str, temperature: float | None) -> Explanation:
        text, readings = self.letters.fold(name), [[each] for each in self.letters.tokens(name)]
        found = self.view(temperature).explain(text, text, readings)
        pieces = (replace(each, source=self.speller.written(each.source)) for each in found.pieces)
        return Explanation(self.speller.written(text), tuple(pieces), found.steps)

    def score(self, names: Sequence[str]) -> Score:
        """An empty name, such as a missing surname, has no tokens and so a probability of 1."""
        tokens = self.alphabet.encode(self.letters.folded(names))
        given = tokens.lengths > 0
        found, logs = score(self.model, list, tokens.select(given)), np.zeros(len(names))
        logs[given] = found.log10_probabilities
        return replace(found, log10_probabilities=logs.tolist())

    def learned(self, listing: Listing) -> "Part":
        """With these names too. Unless names are weighted, those already known change nothing."""
        alphabet, tokens = Alphabet.of(self.letters.folded(listing.names))
        new = tokens.lengths > 0
        if listing.weights is None and not self.model.settings.weighted:
            new &= ~self.model.copies.copied(tokens, alphabet.hashes)
            listing = replace(listing, names=list(compress(listing.names, new)))
        if not new.any():
            return self
        more = train([listing], self.model.counts.order, self.classic, self.model)
        return Part(pool([self.model, more]))

    def retrained(self, piece: Callable[[str], str]) -> "Part":
        """Trained on a piece of each source name."""
        corpus = self.model.source_for("--part", "part")
        names = list(map(piece, self.speller.spell(corpus.sequences)))
        if 2 * sum(map(bool, names)) < len(names):
            raise OptionError(
                "--part needs a list of full names, with a space in each.", option="part"
            )
        weights = None if corpus.weights is None else corpus.weights.tolist()
        file = self.model.files[0]
        listing = Listing(file.name, names, weights, file.read_as, file.skipped)
        return Part(train([listing], self.model.counts.order, self.classic, self.model))

    def batches(
        self, search: Search, tally: Tally, seed: Seed, distinct: bool
    ) -> Iterator[list[str]]:
        own = Tally()
        yield from draw(search, seed, {} if distinct else None, own)
        tally.add(own)
        if not own.made:
            raise all_rejected(TERMS, own, bool(search.rules), lower_order=self._floor > 1)

    def search(self, options: NameOptions) -> Search:
        chain = self.view(options["temperature"]).built.chain
        return replace(self.outline(options), chain=chain, starts=Starts.of(chain))

    def outline(self, options: NameOptions) -> Search:
        """The search on the smallest chain that makes the same names, checked to be possible."""
        rules = [*self.letters.rules(options), *(() if self._floor else self.letters.clean_ends())]
        search = Search(
            TERMS,
            self._skeleton,
            Starts.of(self._skeleton),
            *self._natural_lengths(options),
            spell=self.speller.spell,
            rules=rules,
            filters=self._filters(options),
        )
        shortest, longest = options["min_length"], options["max_length"]
        if (
            not (rules or shortest or longest or self.model.settings.min_count > 1)
            or search.possible()
        ):
            return search
        search = replace(search, shortest=shortest or 1, longest=longest or LONGEST_NAME)
        if not search.possible():
            raise search.blame()
        return replace(search, longest=min(search.longest, next(search.lengths()) + 4))

    def count(self, options: NameOptions) -> int:
        """How many distinct names the options allow."""
        search, wanted = self.outline(options), self.letters.wanted(options)
        rules, barred = list(search.rules), set[str]()
        if "allow_real" in search.filters:
            barred.update(self.screen.real_names())
        if "allow_rude" in search.filters:
            rules.append(Rule("allow_rude", "", ~self.screen.rude_parts(wanted)))
            barred |= self.screen.rude_names(wanted)
        names = self.letters.spellable(barred)
        fits = self._skeleton.accepts(names)
        fits &= (names.lengths >= search.shortest) & (names.lengths <= search.longest)
        for rule in rules:
            fits &= rule.automaton.accepts(names)
        return replace(search, rules=rules).count() - int(fits.sum())

    def _view(self, temperature: float | None) -> View:
        usual = 1 if self.classic else COOL
        chain = self._built.chain.cooled(temperature or usual, spare_start=not self.classic)
        return View(self.model, self.model.counts, replace(self._built, chain=chain))

    @cached_property
    def _floor(self) -> int:
        """How many letters of context are always kept. A syllable says more than a letter does."""
        counts = self.model.counts
        if self.classic or not self.alphabet.syllabic:
            return min(counts.order, building.FLOOR)
        return min(counts.order, int(counts.contexts * len(self.alphabet) > DENSEST))

    @cached_property
    def _built(self) -> building.ContextChain:
        if self.classic:
            built = self._trimmed(building.plain(self.model.counts))
            return replace(built, chain=built.chain.cut_at(CLASSIC_LENGTH))
        return self._trimmed(
            building.interpolated(smooth(self.model.counts, DISCOUNT), self._floor)
        )

    @cached_property
    def _skeleton(self) -> Chain:
        if self.classic:
            return self._built.chain
        return self._trimmed(building.plain(self.model.counts.up_to(self._floor))).chain

    def _trimmed(self, built: building.ContextChain) -> building.ContextChain:
        if self.model.settings.min_count == 1:
            return built
        return building.without_dead_ends(built, self.model.counts, self._floor)

    def _natural_lengths(self, options: NameOptions) -> tuple[int, int]:
        """The limits that were asked for. For those that were not, the source's own range."""
        shortest, longest = options["min_length"], options["max_length"]
        if self.classic:
            return shortest or 1, longest or CLASSIC_LENGTH
        low, high = self.model.length_at(0.05), self.model.length_at(0.99)
        if self.model.counts.seen[START] < FEW_NAMES:
            low = min(low, 3)
        if longest and longest < high:
            low = max(min(low, longest - 2), 1)
        if letters := sum(map(len, self.letters.wanted(options))):
            high = max(high, letters + 3 * high // 8)
        return shortest or low, longest or max(high, (shortest or 0) + 2 * (high > 4))

    def _filters(self, options: NameOptions) -> dict[str, Callable[[Sequences], Mask]]:
        filters: dict[str, Callable[[Sequences], Mask]] = {}
        if not (options["allow_real"] or self.classic):
            filters["allow_real"] = self.screen.real
        if not (options["allow_rude"] or self.classic):
            filters["allow_rude"] = self.screen.rude(self.letters.wanted(options))
        return filters

"""Turns what a user typed into one model's tokens and automata."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from dorobeth.chain.arrays import Ints
from dorobeth.chain.automata import Automaton
from dorobeth.chain.sequences import Sequences
from dorobeth.corpus.alphabet import Alphabet
from dorobeth.errors import ImpossibleError
from dorobeth.limits import LONGEST_NAME
from dorobeth.making.options import flag
from dorobeth.making.search import Rule
from dorobeth.names.casing import SEPARATORS, fold, folded
from dorobeth.names.options import NameOptions


@dataclass(frozen=True)
class Letters:
    alphabet: Alphabet
    dotted_i: bool

    @property
    def symbols(self) -> Ints:
        return np.arange(len(self.alphabet))

    def fold(self, text: str) -> str:
        return fold(text, self.dotted_i).replace("\n", " ")

    def folded(self, names: Sequence[str]) -> str:
        return folded(names, self.dotted_i)

    def tokens(self, text: str) -> list[int]:
        return self.alphabet.ids(self.fold(text)).tolist()

    def spellable(self, words: Iterable[str]) -> Sequences:
        """Those of the folded words that the alphabet can spell."""
        found = self.alphabet.encode("\n".join([*words, ""]))
        unknown = found.holding(np.flatnonzero(found.tokens == len(self.alphabet)))
        return found.select(~unknown & (found.lengths > 0))

    def containing(self, parts: Iterable[str]) -> Automaton:
        return Automaton.containing(self.spellable(parts), self.symbols)

    def wanted(self, options: NameOptions) -> tuple[str, ...]:
        """The runs of letters that were asked for."""
        asked = [options["starts_with"], options["ends_with"], *(options["contains"] or ())]
        return tuple(self.fold(each) for each in asked if each)

    def rules(self, options: NameOptions) -> Iterator[Rule]:
        if value := options["starts_with"]:
            phrase = self._known("starts_with", value)
            yield Rule("starts_with", value, Automaton.starting(phrase, self.symbols))
        if value := options["ends_with"]:
            phrase = self._known("ends_with", value)
            yield Rule("ends_with", value, Automaton.ending([phrase], self.symbols))
        for value in options["contains"] or ():
            phrase = self._known("contains", value)
            yield Rule("contains", value, Automaton.containing([phrase], self.symbols))
        if value := options["pattern"]:
            from dorobeth.names.patterns import compile_pattern

            yield Rule(
                "pattern", value, compile_pattern(value, self.alphabet.spellings(self.symbols))
            )
        if values := options["avoid"]:
            yield Rule("avoid", ", ".join(values), ~self.containing(map(self.fold, values)))

    def clean_ends(self) -> Iterator[Rule]:
        """No separator first or last. A chain with any context learns that from its source."""
        for separator in self.spellable(SEPARATORS):
            yield Rule("order", "0", ~Automaton.starting(separator, self.symbols))
            yield Rule("order", "0", ~Automaton.ending([separator], self.symbols))

    def _known(self, option: str, value: str) -> list[int]:
        tokens = self.tokens(value)
        if len(tokens) > LONGEST_NAME:
            raise ImpossibleError(f"{flag(option)} is longer than any name can be.", option=option)
        if len(self.alphabet) in tokens:
            letter = self.fold(value)[tokens.index(len(self.alphabet))]
            raise ImpossibleError(
                f'no name can meet {flag(option)} "{value}": no source name has a "{letter}". '
                "Change or drop it.",
                option=option,
            )
        return tokens

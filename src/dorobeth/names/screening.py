"""What an invented name may not be: real, or rude."""

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

from dorobeth.chain.arrays import Mask
from dorobeth.chain.automata import Automaton
from dorobeth.chain.fingerprints import Fingerprints
from dorobeth.chain.sequences import Sequences
from dorobeth.corpus.rude import rude_names, severe_parts
from dorobeth.errors import ImpossibleError
from dorobeth.limits import LONGEST_NAME
from dorobeth.model.model import Model
from dorobeth.names.letters import Letters

Wanted = tuple[str, ...]  # runs of letters that the user asked for, and so may have


class Screen:
    def __init__(self, model: Model, letters: Letters) -> None:
        self._model, self._letters = model, letters
        self.rude = lru_cache(16)(self._rude)

    def real(self, names: Sequences) -> Mask:
        return self._real.copied(names, self._letters.alphabet.hashes)

    def real_names(self) -> list[str]:
        if not self._model.corpus:
            raise ImpossibleError(
                "a counts-only model cannot tell how many of its names are real; add --allow-real.",
                option="allow_real",
            )
        return self._letters.alphabet.spell(self._model.corpus.sequences) + self._also_real

    @staticmethod
    def rude_names(wanted: Wanted) -> frozenset[str]:
        return rude_names() - set(wanted)

    def rude_parts(self, wanted: Wanted) -> Automaton:
        unasked = (part for part in severe_parts() if not any(part in each for each in wanted))
        return self._letters.containing(unasked)

    def _rude(self, wanted: Wanted) -> Callable[[Sequences], Mask]:
        whole, inside = self._fingerprints(self.rude_names(wanted)), self.rude_parts(wanted)
        return lambda names: (
            whole.copied(names, self._letters.alphabet.hashes) | inside.accepts(names)
        )

    @property
    def _also_real(self) -> list[str]:
        return self._letters.folded(self._model.settings.habits.also_real).splitlines()

    @cached_property
    def _real(self) -> Fingerprints:
        if not self._also_real:
            return self._model.copies
        return Fingerprints.union([self._model.copies, self._fingerprints(self._also_real)])

    def _fingerprints(self, names: Iterable[str]) -> Fingerprints:
        letters = self._letters
        return Fingerprints.of(letters.spellable(names), letters.alphabet.hashes, LONGEST_NAME)

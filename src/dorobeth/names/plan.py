"""One request for names: which chains it draws from, and under which options."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress
from math import prod

from dorobeth.errors import ImpossibleError
from dorobeth.making.drawing import Seed, Tally
from dorobeth.making.supply import Supply
from dorobeth.names.options import NameOptions
from dorobeth.names.pairing import Draw, full_names
from dorobeth.names.part import Part

LOOSEN = "a wider --max-length, fewer constraints, or --order 1"

Parts = list[tuple[Part, NameOptions]]  # those that make one name together


@dataclass(frozen=True)
class Plan:
    genders: list[Parts]  # one entry, unless surnames have gender

    def supply(self) -> Supply:
        """Leaves out a gender that cannot meet the constraints, unless none can."""
        genders = (len(self.genders) > 1 and self._possible) or self.genders
        tally, seed = Tally(), Seed.of(self.genders[0][0][1]["seed"])
        sources = [[_source(*each, tally) for each in parts] for parts in genders]
        if len(sources[0]) == 1:
            return Supply(sources[0][0](seed, self._distinct), tally, "name", LOOSEN)
        return Supply(full_names(sources, seed, self._distinct), tally, "name", LOOSEN)

    def fewer_than(self, n: int) -> int:
        """How many distinct names there are, if that is known to be under `n`; else 0."""
        models = [part.model for parts in self.genders for part, _ in parts]
        real = sum(file.sequences for model in models for file in model.files)
        countable = self._distinct and all(model.corpus for model in models)
        if not countable or sum(self._walks) >= 4 * (n + real):
            return 0
        return count if (count := self.count()) < n else 0

    def count(self) -> int:
        return sum(prod(part.count(own) for part, own in parts) for parts in self._possible)

    @property
    def _distinct(self) -> bool:
        part, options = self.genders[0][0]
        return not (options["allow_repeats"] or part.classic)

    @property
    def _possible(self) -> list[Parts]:
        return list(compress(self.genders, self._walks))

    @cached_property
    def _walks(self) -> list[int]:
        return list(map(_walks, self.genders))


def _source(part: Part, options: NameOptions, tally: Tally) -> Draw:
    return partial(part.batches, part.search(options), tally)


def _walks(parts: Parts) -> int:
    """How many names fit the constraints, real and rude ones included."""
    try:
        return prod(part.outline(options).count() for part, options in parts)
    except ImpossibleError:
        return 0

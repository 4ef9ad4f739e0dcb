"""Draws results in batches, by the cheapest method that is still finding them.

Plain walks and filters come first. If few walks pass, walks are guided past the constraints. If
few are new even then, a race draws without replacement, and can show that none are left.

Every batch has a size and a random stream fixed by its number, so results do not depend on how
many are asked for or on how many cores draw them.
"""

import os
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from itertools import count, islice, repeat

import numpy as np

from dorobeth.chain.arrays import Ints
from dorobeth.chain.fingerprints import identities
from dorobeth.chain.guiding import Guide
from dorobeth.chain.hashing import Recent
from dorobeth.chain.parallel import cores, in_parallel
from dorobeth.chain.racing import race
from dorobeth.chain.sequences import Sequences
from dorobeth.chain.walking import Random
from dorobeth.making.search import Search

Seen = dict[str, None]  # results so far, in order

FIRST_TOKENS = 1 << 10  # the room that the first batch's walks may take
BATCH_TOKENS = 1 << 20  # and the largest batch's
POOR_YIELD = 0.02
PATIENCE = 4_000_000  # edges that a race may look at without a find, before the search gives up
STAMINA = 100_000_000  # and that it may look at in any case
LAST_WALKS = 50_000  # plain walks that are tried after that
HASTY = 600  # walks that the filters may reject before a hasty search ends


@dataclass(frozen=True)
class Seed:
    """Names a random stream. Each branch of it is independent of the others."""

    entropy: int
    path: tuple[int, ...] = ()

    @classmethod
    def of(cls, seed: int | None) -> "Seed":
        if seed is None:
            return cls(int.from_bytes(os.urandom(16)))
        return cls(2 * abs(seed) - (seed < 0))

    def branch(self, number: int) -> "Seed":
        return Seed(self.entropy, (*self.path, number))

    def random(self) -> Random:
        sequence = np.random.SeedSequence(self.entropy, spawn_key=self.path)
        return np.random.Generator(np.random.SFC64(sequence))


@dataclass
class Tally:
    """How a search has gone."""

    made: int = 0  # results that passed the filters, repeats included
    rejected: Counter[str] = field(default_factory=Counter)  # by filter
    complete: bool = True  # when the search ended, it had seen every walk that fits

    def add(self, other: "Tally") -> None:
        self.made += other.made
        self.rejected += other.rejected
        self.complete &= other.complete


def draw(search: Search, seed: Seed, seen: Seen | None, tally: Tally) -> Iterator[list[str]]:
    """Batches of results, until no more can be found. With `seen`, each result is new to it.

    A hasty search has something to fall back on, and so ends early if the filters pass nothing.
    """
    sifter = _Sifter(search, seen, tally)
    largest = BATCH_TOKENS // (32 + search.longest // 3)
    # Guiding has a cost in proportion to the chain, so plain walks may waste about as much first.
    yield from sifter.walks(
        search.walk, seed.branch(0), largest, max(len(search.chain) // 64, 1024)
    )
    if sifter.hopeless or (guide := search.guide()) is None:
        return
    yield from sifter.walks(guide.walk, seed.branch(1), largest // 4, 256)
    if not (yield from sifter.races(guide, seed.branch(2))) or guide.longest < search.longest:
        tally.complete = False
        yield from sifter.walks(search.walk, seed.branch(3), largest, LAST_WALKS, least_fit=0)


def only_new(results: list[str], seen: Seen | None) -> list[str]:
    """Those not seen before, which a dictionary keeps at its end."""
    if seen is None:
        return results
    known = len(seen)
    seen.update(zip(results, repeat(None)))
    return list(islice(reversed(seen), len(seen) - known))[::-1]


@dataclass(frozen=True)
class _Batch:
    results: list[str]  # the walks that passed the filters
    rejected: Counter[str]


@dataclass(frozen=True)
class _Sifter:
    search: Search
    seen: Seen | None
    tally: Tally

    @property
    def hopeless(self) -> bool:
        return self.search.hasty and not self.tally.made and self.tally.rejected.total() >= HASTY

    def walks(
        self,
        walk: Callable[[int, Random], Sequences],
        seed: Seed,
        largest: int,
        waste: int,
        least_fit: float = POOR_YIELD,
    ) -> Iterator[list[str]]:
        """Ever larger batches, until `waste` walks in a row seldom fit or are seldom new."""

        smallest = max(FIRST_TOKENS // (self.search.longest + 8), 8)

        def size(number: int) -> int:
            return min(smallest << min(2 * number, number + 3, 20), largest)

        def drawn(number: int) -> tuple[int, Ints | None, _Batch]:
            walks = self._affordable(walk(size(number), seed.branch(number).random()))
            if judged is None:
                return len(walks), None, self._sift(walks)
            unknown = ~judged.holds(keys := identities(walks))
            return len(walks), keys.compress(unknown), self._sift(walks.select(unknown))

        judged: Recent | None = None  # walks that could only be rejected again, or be repeats
        numbers, wasted, best = count(), 0, 0.0
        for first in numbers:
            group = [first, *islice(numbers, cores() - 1 if size(first) == largest else 0)]
            for number, (met, keys, batch) in zip(group, in_parallel(drawn, group), strict=True):
                if new := self._record(batch):
                    yield new
                if judged and keys is not None:
                    judged.add(keys)
                elif self.seen and met > 1000 and len(new) < 0.9 * len(batch.results):
                    judged = judged or Recent()
                best = max(best, rate := len(new) / size(number))
                fit = met >= least_fit * size(number)
                wasted = 0 if fit and rate > 2 * POOR_YIELD * best else wasted + size(number)
                if wasted >= waste or self.hopeless:
                    return

    def races(self, guide: Guide, seed: Seed) -> Generator[list[str], None, bool]:
        """Ever wider races. Returns whether the last of them saw every walk."""
        width, numbers = max(64, 2 * len(self.seen or ())), count()
        while True:
            outcome = race(guide, width, seed.branch(next(numbers)).random())
            batch = self._sift(self._affordable(outcome.winners))
            if self.seen is None:  # only the first to arrive is a draw with replacement
                del batch.results[1:]
            if new := self._record(batch):
                yield new
                if self.seen is None:
                    continue
            work = outcome.work + width * guide.longest * 4  # each step also moves the beam's rows
            if outcome.complete or work > (STAMINA if new else PATIENCE):
                return outcome.complete
            width *= 3

    def _affordable(self, walks: Sequences) -> Sequences:
        if budget := self.search.budget:
            return walks.select(walks.sums(budget.cost.take(walks.tokens)) <= budget.limit)
        return walks

    def _sift(self, walks: Sequences) -> _Batch:
        rejected = Counter[str]()
        for option, rejects in self.search.filters.items():
            if len(walks) and (number := np.count_nonzero(bad := rejects(walks))):
                rejected[option] = int(number)
                walks = walks.select(~bad)
        return _Batch(self.search.spell(walks) if len(walks) else [], rejected)

    def _record(self, batch: _Batch) -> list[str]:
        self.tally.made += len(batch.results)
        self.tally.rejected.update(batch.rejected)
        return only_new(batch.results, self.seen)

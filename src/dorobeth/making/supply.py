"""Hands results over, all at once or one by one, and says so when they run out."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from dorobeth.errors import ExhaustedError, ImpossibleError
from dorobeth.making.drawing import Tally
from dorobeth.making.options import flag, how_many
from dorobeth.making.search import Terms
from dorobeth.notes import counted, progress

FILTERED = {  # by the option that it turns on
    "grammatical": "breaks the source's clause rules",
    "allow_real": "is on the source list",
    "allow_copies": "copies the source",
    "allow_rude": "is rude",
    "allow_untidy": "is a fragment or has an unpaired quote or bracket",
}


@dataclass(frozen=True)
class Supply:
    batches: Iterator[list[str]]
    tally: Tally
    noun: str  # what one result is
    loosen: str  # what would allow more

    def take(self, n: int) -> list[str]:
        n, results = how_many(n), list[str]()
        while len(results) < n:
            if (batch := next(self.batches, None)) is None:
                raise self.shortfall(len(results), n, results)
            results += batch
            progress(f"Making {self.noun}s", len(results) / n)
        del results[n:]
        return results

    def stream(self) -> Iterator[str]:
        return chain.from_iterable(self._until_none_are_left())

    def _until_none_are_left(self) -> Iterator[list[str]]:
        made = 0
        for batch in self.batches:
            made += len(batch)
            yield batch
        raise self.shortfall(made)

    def shortfall(
        self, made: int, asked: int | None = None, results: list[str] | None = None
    ) -> ExhaustedError:
        things = counted(made, f"distinct {self.noun}")
        fact = f"only {things} {'can be made' if self.tally.complete else 'could be found'}"
        if asked is None:
            return ExhaustedError(f"{fact}, and all are used. Try {self.loosen}.")
        message = f"{fact}; you asked for {asked:,}. Try -n {made}, {self.loosen}."
        return ExhaustedError(message, results=results)


def all_rejected(
    terms: Terms, tally: Tally, constrained: bool, lower_order: bool = False
) -> ImpossibleError:
    """The error for a search whose every walk fell to a filter."""
    reasons = [each for each in FILTERED if tally.rejected[each]]
    if not reasons:
        return ImpossibleError(f"no {terms.result} that fits was found. Loosen a constraint.")
    option = reasons[0]
    ways = [flag(option) if option.startswith("allow") else f"no {flag(option)}"]
    ways += ["a higher --max-copy"] * (option == "allow_copies")
    ways += ["looser constraints"] * constrained + ["--order 1"] * lower_order
    faults = ", or ".join(FILTERED[each] for each in reasons)
    each = f"every {terms.result}{' that fits' * constrained}"
    scope = "from this source" if tally.complete else "that was found"
    return ImpossibleError(
        f"nothing new can be made: {each} {scope} {faults}. "
        f"Try {', '.join(ways)}, or a larger source.",
        option=option,
    )

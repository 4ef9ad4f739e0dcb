"""Options are declared once, as annotated fields of a TypedDict.

That one declaration gives the library its types and checks, and the CLI its flags and help.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import inf
from numbers import Integral, Real
from typing import Annotated, Any, TypedDict, TypeVar, cast

from dorobeth.errors import OptionError
from dorobeth.limits import HIGHEST_ORDER

Declared = TypeVar("Declared", bound=Mapping[str, Any])
Strings = str | Sequence[str]

LONGEST_VALUE = 20_000  # characters, or items in a list
KINDS: dict[type, tuple[Any, str]] = {
    bool: (int, "true or false"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    str: (str, "text"),
}


@dataclass(frozen=True)
class Option:
    kind: type
    help: str
    low: float = -inf
    high: float = inf
    many: bool = False  # it takes a list, or one item alone

    def check(self, name: str, value: Any) -> Any:
        """The value, tidied. None stays, and a `many` option gives a tuple without empty text."""
        if value is None:
            return () if self.many else None
        if not self.many:
            return self._check_one(name, value)
        values = value if isinstance(value, list | tuple) else [value]
        self._check_size(name, values)
        return tuple(self._check_one(name, each) for each in values if each != "")

    def _check_one(self, name: str, value: Any) -> Any:
        accepted, described = KINDS[self.kind]
        if self.kind is str and name.endswith("column") and isinstance(value, int):
            value = str(value)
        if not isinstance(value, accepted):
            raise OptionError(f"{flag(name)} must be {described}, not {value!r}.", option=name)
        if isinstance(value, str):
            self._check_size(name, value)
        elif not self.low <= value <= self.high:
            span = (
                f"from {self.low:,} to {self.high:,}" if self.high < inf else f"{self.low} or more"
            )
            raise OptionError(f"{flag(name)} must be {span}, not {value}.", option=name)
        return self.kind(value)

    @staticmethod
    def _check_size(name: str, value: Sequence[Any]) -> None:
        if len(value) > LONGEST_VALUE:
            raise OptionError(f"{flag(name)} is longer than {LONGEST_VALUE:,}.", option=name)


HOW_MANY = Option(int, "How many to make.", 0, 100_000_000)
SEED = Option(int, "The same seed gives the same results.")
TEMPERATURE = Option(
    float, "Lower is more typical, higher more surprising. [default: names 0.5, text 1]", 0.05, 20
)
COLUMN = Option(str, "The column of a table that holds the names or text: a header or a number.")


class Drawing(TypedDict, total=False):
    """What every `sample` and `stream` takes."""

    seed: Annotated[int | None, SEED]
    temperature: Annotated[float | None, TEMPERATURE]
    allow_repeats: Annotated[bool, Option(bool, "Let a result come more than once.")]
    allow_rude: Annotated[bool, Option(bool, "Do not leave out slurs and profanity.")]


class Shaping(TypedDict, total=False):
    """What every way of making a model takes."""

    order: Annotated[
        int | None,
        Option(int, "Tokens of context. [default: 4 letters, 2 words]", 0, HIGHEST_ORDER),
    ]
    classic: Annotated[bool, Option(bool, "Follow the textbook recipe, with no filters.")]
    shares: Annotated[
        Sequence[float] | None,
        Option(float, "Blend the sources by share, whatever their sizes: 70,30.", 0, many=True),
    ]
    min_count: Annotated[int | None, Option(int, "Forget n-grams seen fewer times than this.", 1)]
    encoding: Annotated[str | None, Option(str, "The files' encoding, if the guess is wrong.")]


@cache
def declared(options: type) -> dict[str, Option]:
    return {name: hint.__metadata__[0] for name, hint in options.__annotations__.items()}


def checked(options: type[Declared], given: Mapping[str, Any]) -> Declared:
    """Every declared option: checked where given, and None or () where not."""
    known = declared(options)
    for name in given.keys() - known.keys():
        raise OptionError(_unknown(name, list(known)), option=name)
    return cast(Declared, {name: each.check(name, given.get(name)) for name, each in known.items()})


def how_many(n: int, option: Option = HOW_MANY) -> int:
    if n is None:
        raise OptionError("-n must be a whole number, not None.", option="n")
    return option.check("n", n)


def text_of(value: object) -> str:
    if not isinstance(value, str):
        raise OptionError(f"expected text, not {type(value).__name__}.")
    return value


def check_range(options: Mapping[str, Any], low: str, high: str) -> None:
    if options[low] and options[high] and options[low] > options[high]:
        raise OptionError(
            f"{flag(low)} {options[low]} is above {flag(high)} {options[high]}.", option=low
        )


def flag(name: str) -> str:
    """How messages spell an option: max_length -> --max-length."""
    return "-n" if name == "n" else "--" + name.replace("_", "-")


def _unknown(name: str, known: list[str]) -> str:
    from difflib import get_close_matches

    if name in declared(Shaping):
        return f'"{name}" shapes a model, so give it where the model is made.'
    close = get_close_matches(name, known, 1)
    way_out = f'Did you mean "{close[0]}"?' if close else f"The options are {', '.join(known)}."
    return f'there is no option "{name}". {way_out}'

"""Options are declared once, as annotated fields of a TypedDict.

That one declaration gives the library its types and checks, and the CLI its flags and help.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import inf
from numbers import Integral, Real
from typing import Annotated, Any, TypedDict, TypeVar, cast

from dorobeth.errors import ExhaustedError, OptionError, suggestion
from dorobeth.limits import HIGHEST_ORDER
from dorobeth.notes import note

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
            # Half of an emoji, or a byte that the terminal could not read, becomes U+FFFD.
            value = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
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


def parsed(arguments: Sequence[str], known: Mapping[str, Option]) -> dict[str, Any]:
    """("max-length=6", "avoid=x", "avoid=q") -> {"max_length": 6, "avoid": ("x", "q")}"""
    options: dict[str, Any] = {}
    for argument in arguments:
        key, equals, text = (each.strip() for each in argument.partition("="))
        name = key.replace("-", "_")
        if name not in known:
            way_out = suggestion(name, known, f"Write NAME=VALUE with {', '.join(known)}.")
            raise OptionError(f'there is no constraint "{key[:60]}". {way_out}')
        option = known[name]
        if not equals and option.kind is not bool:
            raise OptionError(f"{key} needs a value: {key}=VALUE.")
        value = _typed(text, option.kind)
        options[name] = option.check(
            name, [*options.get(name, ()), value] if option.many else value
        )
    return options


def _typed(text: str, kind: type) -> Any:
    """Text that is not of the kind stays text, for the option's own check to refuse."""
    try:
        return {"": True, "true": True, "false": False}[text] if kind is bool else kind(text)
    except (KeyError, ValueError):
        return text


def default_or_all(sample: Callable[[int], list[str]], n: int | None, default: int) -> list[str]:
    """With no `n`, as many as the default, or all that there are."""
    try:
        return sample(default if n is None else n)
    except ExhaustedError as error:
        if n is not None or not error.results:
            raise
        note(f"only {len(error.results)} can be made from this source with these options.")
        return error.results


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
    if name in declared(Shaping):
        return f'"{name}" shapes a model, so give it where the model is made.'
    way_out = suggestion(name, known, f"The options are {', '.join(known)}.")
    return f'there is no option "{name}". {way_out}'

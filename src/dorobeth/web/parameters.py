"""What each route takes: the library's own declared options, within the limits for HTTP."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from math import isfinite
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WrapValidator, create_model

from dorobeth.errors import OptionError
from dorobeth.grammar.grammar import Choosing
from dorobeth.making.graphing import GraphOptions
from dorobeth.making.options import HOW_MANY, SEED, TEMPERATURE, Option, declared, flag
from dorobeth.names.options import BuiltinChoice, Constraints, NameOptions, NameShape
from dorobeth.text.options import TextOptions, TextShape
from dorobeth.web import limits

Options = Mapping[str, Option]

MODEL = {"model": Option(str, "A served model's name, or an upload's key. [default: built-in]")}
SEEDED = {"n": HOW_MANY, "seed": SEED}
NAME_SOURCE = MODEL | declared(BuiltinChoice) | declared(NameShape)
TEXT_SOURCE = MODEL | declared(TextShape)
EITHER = NAME_SOURCE | TEXT_SOURCE | {"temperature": TEMPERATURE}
BY_PART = {
    f"{part}_{name}": replace(option, help=f"As {name}, for the {part} name alone.")
    for part in ("first", "last")
    for name, option in declared(Constraints).items()
}
KIND = Annotated[
    Literal["names", "text"],
    Field(default=None, description="Which built-in model, if none is named. [default: names]"),
]


def parameters(title: str, options: Options, **others: Any) -> type[BaseModel]:
    fields = {name: _field(name, option) for name, option in options.items()}
    return create_model(title, __config__=ConfigDict(extra="forbid"), **others, **fields)


def given(request: BaseModel) -> dict[str, Any]:
    """The options that were set."""
    return {k: v for k, v in request if v not in (None, ()) and v is not False}


def _field(name: str, option: Option) -> Any:
    low, high = limits.LOWEST.get(name, option.low), limits.HIGHEST.get(name, option.high)
    option = replace(option, low=low, high=high)
    longest = limits.LONGER_TEXTS.get(name, limits.LONGEST_TEXT)
    bounds = {"minimum": option.low, "maximum": option.high}
    schema: dict[str, Any] = {key: value for key, value in bounds.items() if isfinite(value)}
    schema |= {"maxLength": longest} if option.kind is str else {}
    kind: Any = Annotated[option.kind, Field(json_schema_extra=schema)]
    if option.many:
        kind = Annotated[
            list[kind],
            Field(json_schema_extra={"maxItems": limits.MOST_VALUES}),
            BeforeValidator(partial(_listed, commas=name in ("style", "shares"))),
        ]
    check = WrapValidator(partial(_checked, name, option, longest))
    return Annotated[kind, check, Field(default=None, description=option.help)]


def _listed(value: Any, commas: bool) -> list[Any]:
    """["de,fr", "it"] -> ["de", "fr", "it"], for the options that the command line spells so."""
    values = value if isinstance(value, list) else [value]
    return [p for v in values for p in (v.split(",") if commas and isinstance(v, str) else [v])]


def _checked(name: str, option: Option, longest: int, raw: Any, parse: Callable[[Any], Any]) -> Any:
    if raw in ("", [""]):  # an empty field of a form sets nothing
        return None
    value = parse(raw)
    values = value if option.many else [value]
    if len(values) > limits.MOST_VALUES:
        raise OptionError(f"{flag(name)} takes at most {limits.MOST_VALUES} values here.")
    if option.kind is str and any(len(each) > longest for each in values):
        raise OptionError(f"{flag(name)} takes at most {longest:,} characters here.")
    return option.check(name, value)


NamesQuery = parameters("NamesQuery", SEEDED | NAME_SOURCE | declared(NameOptions) | BY_PART)
TextQuery = parameters("TextQuery", SEEDED | TEXT_SOURCE | declared(TextOptions))
ListQuery = parameters("ListQuery", {o: NAME_SOURCE[o] for o in ("style", "part", "gender")})
ExplainQuery = parameters(
    "ExplainQuery",
    {
        "output": Option(str, "The name or sentence to explain."),
        "paragraphs": Option(bool, "It may be several sentences."),
    }
    | EITHER,
    kind=KIND,
)
NextQuery = parameters(
    "NextQuery",
    {
        "context": Option(str, "What has come so far."),
        "start": Option(bool, "The context is the beginning of the name or sentence."),
        "n": replace(HOW_MANY, help="List only the likeliest so many. [default: all]"),
    }
    | EITHER,
    kind=KIND,
)
GraphQuery = parameters(
    "GraphQuery",
    {"start": Option(str, "Where the tree begins.")} | declared(GraphOptions) | EITHER,
    kind=KIND,
    format=(Literal["json", "svg"], "json"),
)
UploadQuery = parameters(
    "UploadQuery",
    {"name": Option(str, "What to call it. An ending such as .csv says how to read it.")}
    | declared(NameShape)
    | declared(TextShape),
    kind=(Literal["names", "text"], "text"),
)
GrammarBody = parameters(
    "GrammarBody",
    SEEDED
    | declared(Choosing)
    | {
        "rule": Option(str, "What to expand. [default: #origin#]"),
        "unique": Option(bool, "Give no result twice."),
    },
    rules=Annotated[
        dict[str, Any] | str,
        Field(
            description="Rules in Tracery's format: an object, or its JSON as text.",
            examples=[{"origin": "Hello, #full_name#."}],
        ),
    ],
)


class TraceBody(GrammarBody):  # type: ignore[misc, valid-type]
    seed: int = Field(description="The seed that came with the results.")
    at: int = Field(0, ge=0, lt=limits.HIGHEST["n"], description="Which of them, from 0.")


CodesBody = parameters(
    "CodesBody",
    {
        "title": Option(str, "The book's title."),
        "length": Option(int, "Words in a name. [default: 2]", 2, 3),
        "invented": Option(bool, "Use invented words in place of familiar ones."),
        "seed": replace(SEED, help="For tests: whoever knows it can remake the book."),
    },
    entries=Annotated[
        list[str | tuple[str, str]],
        Field(
            min_length=1,
            max_length=limits.MOST_ENTRIES,
            description="What to name: each a definition, or a kind and a definition.",
            examples=[["Send more water", ["place", "County hospital"]]],
        ),
    ],
)

"""The options that names take."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, TypedDict

from dorobeth.errors import OptionError
from dorobeth.limits import LONGEST_NAME
from dorobeth.making.options import (
    COLUMN,
    Drawing,
    Option,
    Shaping,
    Strings,
    check_range,
    checked,
    flag,
)

GENDER = Option(str, "any, female or male; a SOURCE needs a gender column. [default: any]")


class NameShape(Shaping, total=False):
    column: Annotated[str | int | None, COLUMN]
    gender: Annotated[str | None, GENDER]
    weight_column: Annotated[
        str | int | None, Option(str, "A column that says how common each name is.")
    ]


class BuiltinChoice(TypedDict, total=False):
    style: Annotated[
        Strings, Option(str, "A built-in style; several are blended. [default: us]", many=True)
    ]
    part: Annotated[str, Option(str, "full, first or last; splits a SOURCE of full names too.")]
    gender: Annotated[str, GENDER]
    weighted: Annotated[bool, Option(bool, "Favour the commoner US names.")]


class Constraints(TypedDict, total=False):
    min_length: Annotated[
        int | None, Option(int, "Fewest letters, in each part of a full name.", 1, LONGEST_NAME)
    ]
    max_length: Annotated[
        int | None, Option(int, "Most letters, in each part of a full name.", 1, LONGEST_NAME)
    ]
    starts_with: Annotated[str | None, Option(str, "How the name begins.")]
    ends_with: Annotated[str | None, Option(str, "How the name ends.")]
    contains: Annotated[
        Strings | None, Option(str, "Letters that the (first) name must hold.", many=True)
    ]
    avoid: Annotated[Strings | None, Option(str, "Letters that no part may hold.", many=True)]
    pattern: Annotated[
        str | None, Option(str, "A regular expression for the whole (first) name, in any case.")
    ]


class NameOptions(Constraints, Drawing, total=False):
    allow_real: Annotated[bool, Option(bool, "Allow names that are on the source list.")]


# Which parts of a full name each constraint applies to.
FIRST_ONLY, LAST_ONLY = ("starts_with", "contains", "pattern"), ("ends_with",)


def for_part(options: NameOptions, part: str, own: Constraints | None) -> NameOptions:
    """The options for one part ("first", "last", or "" for a lone list), with its own on top."""
    merged: dict[str, Any] = dict(options)
    for name in {"first": LAST_ONLY, "last": FIRST_ONLY}.get(part, ()):
        values: Sequence[str] = merged[name] if name == "contains" else [merged[name] or ""]
        if any(" " in re.sub(r"\[.*?\]", "", value).strip() for value in values):
            raise OptionError(
                f"{flag(name)} applies to one part of a full name; "
                "constrain both with --first and --last.",
                option=name,
            )
        merged[name] = None
    if own is not None:
        if not part:
            raise OptionError("--first and --last are for full names.", option="first")
        if not isinstance(own, dict):
            raise OptionError(
                f'{part} takes constraints, as in {{"starts_with": "A"}}.', option=part
            )
        for name, value in checked(Constraints, own).items():
            if value:
                merged[name] = (*(merged[name] or ()), *value) if type(value) is tuple else value
    check_range(merged, "min_length", "max_length")
    return checked(NameOptions, merged)

"""Trains the built-in styles."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from dorobeth.errors import OptionError
from dorobeth.making.options import Shaping
from dorobeth.model.combining import blend
from dorobeth.model.model import Model
from dorobeth.names.styles import Gender, Part, Style, find_style, style_names, style_weights
from dorobeth.names.training import Listing, train

PARTS, GENDERS = ("full", "first", "last"), ("any", "female", "male")


def builtin_parts(
    style: Sequence[str], part: str, gender: str, weighted: bool, shape: Shaping
) -> dict[str, Model]:
    """The chains for some styles, by role. Several styles have equal shares unless told."""
    names = ",".join(style).split(",")
    styles = [find_style(name.strip()) for name in names]
    check_among("part", part, PARTS)
    check_among("gender", gender, GENDERS)

    def trained(half: str, gender: str) -> Model:
        return _part(styles, cast(Part, half), cast(Gender, gender), weighted, shape)

    people = any(each.people for each in styles)
    if not people and gender != "any":
        raise OptionError(f"the style {styles[0].name} has no gender.", option="gender")
    if part != "full" or not people:
        return {"": trained("last" if part == "last" else "first", gender)}
    if gender == "any" and any(each.gendered_surnames for each in styles):
        return {f"{g} {half}": trained(half, g) for g in GENDERS[1:] for half in PARTS[1:]}
    return {half: trained(half, gender) for half in PARTS[1:]}


def check_among(option: str, value: str, known: Sequence[str]) -> None:
    if value not in known:
        raise OptionError(
            f'there is no {option} "{value}"; choose {", ".join(known)}.', option=option
        )


def _part(styles: list[Style], half: Part, gender: Gender, weighted: bool, shape: Shaping) -> Model:
    models, also_real = [], list[str]()
    for style in styles:
        title = f"{style.name} {half} names" if style.people else style.name
        weights = style_weights(style.name, half, gender) if weighted or shape["classic"] else None
        listing = Listing(title, style_names(style.name, half, gender), weights, "a built-in list")
        models.append(train([listing], shape["order"], bool(shape["classic"]), None))
        if not style.people:  # a word such as North, which is no name by itself
            also_real += {n.partition(" ")[0]: None for n in listing.names if " " in n}
        elif gender != "any" and (half == "first" or style.gendered_surnames):
            also_real += style_names(style.name, half, "male" if gender == "female" else "female")
    shares = shape["shares"] or [1] * len(models)
    model = models[0] if len(models) == len(shares) == 1 else blend(models, shares)
    habits = replace(model.settings.habits, also_real=tuple(also_real))
    return replace(model, settings=replace(model.settings, habits=habits)).pruned(
        shape["min_count"] or 1
    )

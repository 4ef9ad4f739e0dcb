"""Turns declared options into flags, and flags into a model."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import click

from dorobeth.errors import OptionError
from dorobeth.making.options import Option, Shaping, declared, flag
from dorobeth.names.options import BuiltinChoice, NameShape
from dorobeth.text.options import TextShape

if TYPE_CHECKING:
    from dorobeth import Names, Text
    from dorobeth.making.sources import Opened

Function = TypeVar("Function", bound=Callable[..., Any])
Given = Mapping[str, Any]

BUILTIN_ONLY = "is for built-in lists; to mix one with a SOURCE, `train` it into a model first"
STORE_CHOICES = {
    "label": "Of a database, only the documents with this label. May be repeated.",
    "model": "The model in a database. [default: default]",
}


def sources_argument(function: Function) -> Function:
    return click.argument("sources", metavar="[SOURCE]...", nargs=-1)(store_flags(function))


def store_flags(function: Function) -> Function:
    """--model and --label, once. They go straight to `open_sources`, and not to the command."""

    def keep(ctx: click.Context, param: click.Parameter, value: Any) -> None:
        ctx.meta[f"dorobeth.{param.name}"] = value

    flagged = {each.name for each in getattr(function, "__click_params__", ())}
    for name in sorted(STORE_CHOICES.keys() - flagged):
        option = partial(click.option, flag(name), callback=keep, expose_value=False)
        function = option(help=STORE_CHOICES[name], multiple=name == "label")(function)
    return function


def flags(*declarations: type, only: Sequence[str] = ()) -> Callable[[Function], Function]:
    """A flag for each declared option."""
    every = {name: each for options in declarations for name, each in declared(options).items()}

    def decorate(function: Function) -> Function:
        for name in reversed(only or list(every)):
            function = _flag(name, every[name])(function)
        return function

    return decorate


def format_flag(*extra: str) -> Callable[[Function], Function]:
    choice = click.Choice(["text", "json", *extra])
    return click.option("--format", "form", type=choice, default="text", help="How to print it.")


def model_flags(function: Function) -> Function:
    """For commands that serve both names and text."""
    function = flags(TextShape, NameShape, BuiltinChoice)(store_flags(function))
    return click.option("--names", is_flag=True, help="Read raw files as lists of names.")(function)


def picked(options: type, given: Given) -> Any:
    """Those of the given flags that belong to one declaration, and were set."""
    return {name: given[name] for name in declared(options) if _is_set(given.get(name))}


def open_names(opened: "Sequence[Opened]", given: Given) -> "Names":
    from dorobeth.names.names import Names

    if opened:
        _refuse(BuiltinChoice, given, BUILTIN_ONLY, spare=["part", "gender"])
        names = Names.from_opened(opened, **picked(NameShape, given))
        return names.part(given["part"]) if given.get("part") else names
    _refuse(NameShape, given, "needs a SOURCE", spare=["gender"])
    return Names.builtin(**picked(BuiltinChoice, given), **picked(Shaping, given))


def open_text(opened: "Sequence[Opened]", given: Given) -> "Text":
    from dorobeth.text.text import Text

    shape = picked(TextShape, given)
    return Text.from_opened(opened, **shape) if opened else Text.builtin(**shape)


def open_either(sources: Sequence[str], given: Given) -> "Names | Text":
    """Names if there is no source, or --names, or a saved model of names; else text."""
    from dorobeth.making.sources import saved_kind

    opened = open_sources(sources)
    if not sources or given["names"] or saved_kind(opened) == "names":
        _refuse(TextShape, given, "needs a SOURCE of text", spare=["lines", "column"])
        return open_names(opened, given)
    _refuse(NameShape, given, "is for lists of names; add --names", spare=["column"])
    _refuse(BuiltinChoice, given, BUILTIN_ONLY)
    return open_text(opened, given)


def open_sources(sources: Sequence[str]) -> "list[Opened]":
    from dorobeth.making.sources import check_choice, open_all

    meta = click.get_current_context().meta
    model, label = meta.get("dorobeth.model"), meta.get("dorobeth.label")
    if not sources:
        check_choice([], model, label)
    return open_all(sources, model, label) if sources else []


def _flag(name: str, option: Option) -> Callable[[Function], Function]:
    if option.kind is bool:
        return click.option(flag(name), is_flag=True, help=option.help)
    if option.many and option.kind is float:
        return click.option(flag(name), metavar="N,N", callback=_numbers, help=option.help)
    again = " May be repeated." * option.many
    return click.option(
        flag(name),
        type=option.kind,
        multiple=option.many,
        help=option.help + again,
        shell_complete=_completions if name in ("style", "part", "gender") else None,
    )


def _completions(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    from dorobeth.names.builtin import GENDERS, PARTS
    from dorobeth.names.styles import styles

    choices = {"part": PARTS, "gender": GENDERS}.get(param.name or "", styles())
    return [each for each in choices if each.startswith(typed)]


def _numbers(ctx: click.Context, param: click.Parameter, value: str | None) -> list[float] | None:
    try:
        return [float(each.strip(" %")) for each in value.split(",")] if value else None
    except ValueError:
        raise click.BadParameter("give numbers with commas between, such as 70,30.") from None


def _is_set(value: Any) -> bool:
    return value is not None and value is not False and value != ()


def _refuse(options: type, given: Given, why: str, spare: Sequence[str] = ()) -> None:
    for name in sorted(picked(options, given).keys() - {*declared(Shaping), *spare}):
        raise OptionError(f"{flag(name)} {why}.", option=name)

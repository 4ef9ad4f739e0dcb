"""`dorobeth names`"""

from functools import partial
from typing import Any

import click

from dorobeth.cli.options import (
    flags,
    format_flag,
    open_names,
    open_sources,
    picked,
    sources_argument,
)
from dorobeth.cli.output import print_lines, print_sample
from dorobeth.making.options import declared
from dorobeth.names.options import BuiltinChoice, Constraints, NameOptions, NameShape


def constraints(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> Any:
    """("starts-with=A", "max-length=6") -> {"starts_with": "A", "max_length": 6}"""
    known, found = declared(Constraints), dict[str, Any]()
    for pair in pairs:
        key, equals, value = pair.partition("=")
        name = key.strip("-").replace("-", "_")
        if not equals or name not in known:
            names = ", ".join(each.replace("_", "-") for each in known)
            raise click.BadParameter(f"write NAME=VALUE, where NAME is one of {names}.")
        read = click.INT(value, param, ctx) if known[name].kind is int else value
        found[name] = [*found.get(name, []), read] if known[name].many else read
    return found or None


part_flag = partial(click.option, multiple=True, metavar="NAME=VALUE", callback=constraints)


@click.command("names")
@sources_argument
@click.option("-n", type=int, help="How many names. [default: 10]")
@flags(BuiltinChoice, NameOptions, NameShape)
@part_flag("--first", help="A constraint on the first name alone: starts-with=A.")
@part_flag("--last", help="A constraint on the surname alone: max-length=6.")
@click.option("--count-possible", is_flag=True, help="Print how many distinct names fit, instead.")
@format_flag("csv")
def command(sources: tuple[str, ...], n: int | None, form: str, **given: Any) -> None:
    """Invent names, from a built-in style or from your own lists.

    A SOURCE is a list of names (text, CSV, TSV, JSON or a workbook), a folder of them, a saved
    model, or - for standard input.

    \b
    Examples:
      dorobeth names -n 20 --style de --gender female
      dorobeth names elves.txt --starts-with ga --max-length 8
      dorobeth names --first starts-with=b --last starts-with=b
    """
    names = open_names(open_sources(sources), given)
    options = picked(NameOptions, given) | {"first": given["first"], "last": given["last"]}
    if given["count_possible"]:
        print_lines(["count"] * (form == "csv") + [str(names.count_possible(**options))])
    else:
        print_sample(partial(names.sample, **options), n, 10, "name", form)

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
from dorobeth.making.options import declared, parsed
from dorobeth.names.options import BuiltinChoice, Constraints, NameOptions, NameShape


def constraints(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> Any:
    return parsed([pair.lstrip("-") for pair in pairs], declared(Constraints)) or None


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
        print_sample(partial(names.sample, **options), n, names.default_n, "name", form)

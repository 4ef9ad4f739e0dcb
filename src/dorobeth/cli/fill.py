"""`dorobeth fill`"""

import sys
from collections import Counter
from typing import Any

import click

from dorobeth.cli.grammar import assignments, setup_flags, setup_of
from dorobeth.cli.progress import finish
from dorobeth.formats.sniffing import target_url
from dorobeth.grammar.rulebook import read_rules
from dorobeth.notes import counted, note
from dorobeth.placeholder.presets import DEFAULT_ROWS, PRESETS
from dorobeth.placeholder.table import Table
from dorobeth.placeholder.writing import WRITERS, save


@click.command("fill")
@click.argument("preset", required=False, type=click.Choice(list(PRESETS)))
@click.option("-n", default=DEFAULT_ROWS, help=f"How many rows. [default: {DEFAULT_ROWS}]")
@click.option(
    "--column",
    multiple=True,
    metavar="NAME=RULE",
    callback=assignments,
    help="A column, which may use earlier ones as #NAME#. May be repeated.",
)
@click.option("--unique", multiple=True, metavar="NAME", help="A column with no value twice.")
@click.option("--omit", multiple=True, metavar="NAME", help="A column to leave out of the rows.")
@click.option("--rules", metavar="FILE", help="A grammar whose symbols the columns may use.")
@click.option("-o", "--output", metavar="FILE", help="Write a new file, instead of printing.")
@click.option("--overwrite", is_flag=True, help="Replace that file if it exists.")
@click.option("--into", metavar="URL", help="Insert into a database, by URL or SQLite file.")
@click.option("--table", help="The table to add to, or to create. [default: the preset's name]")
@setup_flags
@click.option(
    "--format",
    "form",
    type=click.Choice(list(WRITERS)),
    help="How to write rows. [default: by the file's name, else csv]",
)
def command(
    preset: str | None, n: int, output: str | None, into: str | None, form: str | None, **given: Any
) -> None:
    """Make placeholder rows for a file or a database, from a preset or from your own columns.

    A RULE is text with symbols in it, as in `dorobeth grammar`. #row# is the row's number.

    \b
    Examples:
      dorobeth fill users -n 10
      dorobeth fill posts --into site.db
      dorobeth fill -n 100000 -o people.csv --column 'name=#full_name#' \\
          --column 'email=#name.slug#@example.org' --unique email
    """
    _check_usage(preset, output, into, form, given)
    columns, seed = dict(given["column"]), given["seed"]
    options: Any = {"unique": given["unique"], "omit": given["omit"], **setup_of(given)}
    if given["rules"]:
        options["rules"] = read_rules(given["rules"], given["encoding"])
    table = Table.preset(preset, columns, **options) if preset else Table(columns, **options)
    if into is not None:
        _insert(table, target_url(into) or into, given["table"] or preset or "", n, seed)
    elif output not in (None, "-"):
        save(table, output, n, seed=seed, form=form, overwrite=given["overwrite"])
    else:
        finish()
        WRITERS[form or "csv"](sys.stdout.buffer, table.kinds, table.batches(n, seed))


def _insert(table: Table, url: str, name: str, n: int, seed: int | None) -> None:
    from sqlalchemy import make_url

    from dorobeth.formats.database import shown
    from dorobeth.placeholder.inserting import insert

    which = "a new" if insert(table, url, name, n, seed=seed) else "the existing"
    note(f'added {counted(n, "row")} to {which} table "{name}" in {shown(make_url(url))}.')


def _check_usage(
    preset: str | None, output: str | None, into: str | None, form: str | None, given: Any
) -> None:
    twice = [name for name, uses in Counter(n for n, _ in given["column"]).items() if uses > 1]
    faults = {
        "name a preset, or give a --column such as 'name=#full_name#'.": not (
            preset or given["column"]
        ),
        f"give each column once: {', '.join(twice)}.": twice,
        "--into takes no -o or --format.": into is not None and (output or form),
        "-o is for files of rows; for a database, use --into instead.": (
            output and target_url(output)
        ),
        "--into needs a --table.": into is not None and not (given["table"] or preset),
        "--table needs --into URL.": given["table"] and into is None,
        "--overwrite is for the file of -o; rows in a database are only ever added.": (
            given["overwrite"] and not output
        ),
        "Parquet is not for a terminal; add -o FILE.": (
            form == "parquet" and output in (None, "-") and sys.stdout.isatty()
        ),
    }
    for message in filter(faults.get, faults):
        raise click.UsageError(message)

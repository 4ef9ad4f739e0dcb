"""What the `codes` commands share."""

from collections.abc import Sequence
from pathlib import Path

import click

from dorobeth.cli.options import Function, flags
from dorobeth.cli.output import print_csv, print_json, print_table
from dorobeth.codebook.codebook import Codebook
from dorobeth.codebook.entries import COLUMNS, Entry
from dorobeth.errors import OptionError
from dorobeth.making.options import Shaping
from dorobeth.notes import counted, note


def _book(_: click.Context, __: click.Parameter, path: str) -> str:
    """Catches a forgotten BOOK, whose place a definition or a query has then taken."""
    if not path.lower().endswith(".json") and not Path(path).is_file():
        raise OptionError(f'give the book\'s file first, such as drill.json; "{path}" is not one.')
    return path


book_argument = click.argument("book", metavar="BOOK.json", callback=_book)


def table_flags(function: Function) -> Function:
    function = flags(Shaping, only=["encoding"])(function)
    return click.option("--column", help="The file's column: a header or a number.")(function)


def print_entries(entries: Sequence[Entry], form: str) -> None:
    if form == "json":
        print_json([entry.record() for entry in entries])
    elif form == "csv":
        print_csv(COLUMNS, (list(entry.record().values()) for entry in entries))
    else:
        print_table(list(map(cells, entries)))


def note_capacity(book: Codebook, path: str) -> None:
    issued = f"{counted(len(book), 'name')} of {book.length} words"
    note(f"{path}, edition {book.edition}, has issued {issued}; its capacity is {book.capacity:,}.")


def cells(entry: Entry) -> tuple[str, str, str]:
    retired = entry.retired and f"[retired {entry.retired}]"
    return (
        entry.name,
        entry.kind,
        "  ".join(filter(None, [entry.definition, entry.position, retired])),
    )

"""`dorobeth codes`: the commands that make and change a book. The others are in `using`."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import click

from dorobeth.cli.codes import using
from dorobeth.cli.codes.common import book_argument, note_capacity, print_entries, table_flags
from dorobeth.cli.options import format_flag
from dorobeth.cli.output import print_csv, print_json, print_lines, print_table
from dorobeth.codebook.codebook import Codebook
from dorobeth.codebook.entries import Given
from dorobeth.errors import OptionError
from dorobeth.notes import note

TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")

seed_flag = click.option(
    "--seed", type=int, help="Repeatable, for tests: whoever knows it can work out the names."
)
invented_flag = click.option("--invented", is_flag=True, help="Invent the words with the chain.")


def with_entries(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the ways to give entries, and hands the command all of them as `entries`."""

    @click.argument("definitions", metavar="[DEFINITION]...", nargs=-1)
    @click.option(
        "--from",
        "files",
        metavar="FILE",
        multiple=True,
        help='A CSV or workbook with "kind" and "definition" columns, or one definition a line.',
    )
    @click.option("--kind", help="For entries without one: place, unit, phrase or any other.")
    @table_flags
    @wraps(command)
    def read(definitions: Sequence[str], files: Sequence[str], **options: Any) -> None:
        for each in definitions:
            if each == "-" or each.lower().endswith(TABLE_ENDINGS):
                raise OptionError(f"{each} looks like a file; to read it, use --from {each}.")
        reading = {key: options.pop(key) for key in ("column", "encoding")}
        found = [entry for file in files for entry in Codebook.read_entries(file, **reading)]
        command(entries=[*found, *definitions], **options)

    return read


@click.group("codes", commands=using.COMMANDS)
def command() -> None:
    """Code names that survive a bad radio link. They are not encryption.

    \b
    Examples:
      dorobeth codes new drill.json --from places.csv
      dorobeth codes add drill.json "Road is open" --kind phrase
      dorobeth codes list drill.json
      dorobeth codes lookup drill.json "road is open"
      dorobeth codes print drill.json -o drill.html
    """


@command.command()
@invented_flag
@seed_flag
@click.option("--say", is_flag=True, help="Show how each is said.")
@format_flag("csv")
def words(invented: bool, seed: int | None, say: bool, form: str) -> None:
    """List the words, of which no two sound alike.

    \b
    Examples:
      dorobeth codes words
      dorobeth codes words --invented --say
    """
    found = Codebook.word_list(invented=invented, seed=seed)
    if form == "json":
        print_json([{"word": w.text, "say": w.say, "phonemes": w.phonemes} for w in found])
    elif form == "csv":
        print_csv(["word", "say", "phonemes"], ((w.text, w.say, w.phonemes[0]) for w in found))
    elif say:
        print_table([(word.text, word.say) for word in found])
    else:
        print_lines(word.text for word in found)


@command.command()
@book_argument
@with_entries
@click.option("--title", default="Code names", help="For the printed directory.")
@click.option(
    "--length",
    type=int,
    help="Words in a name, for good: 2 for about 500 names, 3 for about 270,000. "
    "[default: 2, if that is enough]",
)
@click.option("--grid", metavar="S,W,N,E", help="Name every USNG/MGRS square in this box.")
@click.option("--size", help="The side of a square: 100m, 500m, 10km. [default: 1km]")
@invented_flag
@seed_flag
@format_flag("csv")
def new(book: str, entries: list[Given], form: str, **options: Any) -> None:
    """Start a book, in a file that does not exist yet.

    \b
    Examples:
      dorobeth codes new drill.json --from places.csv --title "Spring drill"
      dorobeth codes new stock.json --length 3
      dorobeth codes new map.json --grid 38.87,-77.06,38.91,-77.00 --size 1km
    """
    made = Codebook.new(entries, **options)
    made.save(book)
    print_entries(made.entries, form)
    if made.area:
        note(f"the grid is {made.area}.")
    note_capacity(made, book)


@command.command()
@book_argument
@with_entries
@seed_flag
@format_flag("csv")
def add(book: str, entries: list[Given], form: str, **options: Any) -> None:
    """Issue names for more entries. Several people may add at once.

    \b
    Examples:
      dorobeth codes add drill.json "North gate" "Town hall" --kind place
      dorobeth codes add drill.json --from phrases.txt --kind phrase
    """
    if not entries:
        raise OptionError("there is nothing to add; give a DEFINITION, or --from FILE.")
    opened = Codebook.open(book)
    print_entries(opened.add_all(entries, **options), form)
    note_capacity(opened, book)


@command.command()
@book_argument
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@format_flag("csv")
def retire(book: str, names: Sequence[str], form: str) -> None:
    """Take names out of use. They are never issued again.

    \b
    Examples:
      dorobeth codes retire drill.json "walrus trumpet"
      dorobeth codes retire drill.json "North gate"
    """
    opened = Codebook.open(book)
    unquoted = len(names) == opened.length and all(map(str.isalpha, names))
    print_entries(opened.retire(*([" ".join(names)] if unquoted else names)), form)

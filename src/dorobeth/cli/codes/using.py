"""The `codes` commands that change nothing."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NoReturn

import click

from dorobeth.cli.codes.common import (
    book_argument,
    cells,
    note_capacity,
    print_entries,
    table_flags,
)
from dorobeth.cli.options import format_flag
from dorobeth.cli.output import print_csv, print_json, print_lines, print_table
from dorobeth.codebook.codebook import Codebook
from dorobeth.codebook.entries import COLUMNS
from dorobeth.codebook.guessing import Guess
from dorobeth.codebook.lookup import Lookup
from dorobeth.codebook.reading import read_names
from dorobeth.codebook.sounds import FEWEST_PHONEMES
from dorobeth.corpus.files import decode as decode_text
from dorobeth.corpus.files import read_document
from dorobeth.errors import ImpossibleError
from dorobeth.formats.atomic import atomic_write
from dorobeth.formats.suffixes import by_suffix
from dorobeth.notes import note

MOST_MENTIONS = 20

message_argument = click.argument("message", metavar="[MESSAGE]", nargs=-1)
# So that a query may be -33.86,151.21.
MINUS_SIGNS = {"ignore_unknown_options": True}


@click.command("list")
@book_argument
@format_flag("csv")
def list_(book: str, form: str) -> None:
    """List a book's entries, in the order of issue.

    \b
    Example:
      dorobeth codes list drill.json
    """
    opened = Codebook.open(book)
    print_entries(opened.entries, form)
    note_capacity(opened, book)


@click.command(context_settings=MINUS_SIGNS)
@book_argument
@click.argument("query", nargs=-1, required=True)
@format_flag("csv")
def lookup(book: str, query: Sequence[str], form: str) -> None:
    """Look up a name, a definition or a coordinate.

    Without an exact match the exit status is 1, and whatever is shown is marked as a guess.

    \b
    Examples:
      dorobeth codes lookup drill.json walrus trumpet
      dorobeth codes lookup drill.json north gate
      dorobeth codes lookup map.json 38.8895,-77.0353
      dorobeth codes lookup map.json 18S UJ 2347 0648
    """
    for word in query:
        if word.startswith("--"):
            raise click.NoSuchOption(word)
    opened, text = Codebook.open(book), " ".join(query)
    found = opened.lookup(text)
    _print_lookup(found, form)
    for entry in found.matches:
        if entry.retired:
            note(f"{entry.name} was retired on {entry.retired}, and should not be in use.")
    if found.outside:
        _fail(f"{text} is outside this book's {opened.area}.")
    if not found:
        guessing = found.guesses or found.mentions
        way_out = "These are guesses; confirm with the sender." if guessing else "Nothing is close."
        if opened.area and not guessing:
            way_out += " Give a place as 38.8895,-77.0353 or as 18S UJ 234 064."
        _fail(f'no match for "{text}". {way_out}')


@click.command()
@book_argument
@message_argument
@format_flag()
def encode(book: str, message: Sequence[str], form: str) -> None:
    """Swap a message's stock phrases for their names.

    With no MESSAGE, it reads standard input.

    \b
    Example:
      dorobeth codes encode drill.json "Meet at the north gate at six"
    """
    text = Codebook.open(book).encode(_message(message))
    if form == "json":
        print_json({"text": text})
    else:
        print_lines([text])


@click.command()
@book_argument
@message_argument
@format_flag()
def decode(book: str, message: Sequence[str], form: str) -> None:
    """Swap a message's names for their definitions.

    With no MESSAGE, it reads standard input. A near miss is left as it came, and makes the exit
    status 1.

    \b
    Example:
      dorobeth codes decode drill.json "Meet at the WALRUS TRUMPET at six"
    """
    decoded = Codebook.open(book).decode_fully(_message(message))
    if form == "json":
        doubts = [{"heard": d.heard, "guesses": _records(d.guesses)} for d in decoded.doubts]
        entries = [entry.record() for entry in decoded.entries]
        print_json({"text": decoded.text, "entries": entries, "doubts": doubts})
    else:
        print_lines([decoded.text])
    if decoded.doubts:
        _fail("\n".join(map(str, decoded.doubts)))


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--min-distance",
    type=click.IntRange(1, 10),
    default=FEWEST_PHONEMES,
    show_default=True,
    help="Report pairs fewer than this many phonemes apart.",
)
@table_flags
@format_flag("csv")
def audit(files: Sequence[str], min_distance: int, form: str, **reading: str | None) -> None:
    """Find the sound-alike pairs among names that a team already uses.

    \b
    Examples:
      dorobeth codes audit callsigns.txt
      dorobeth codes audit roster.xlsx --column "Call sign"
    """
    names = [name for file in files for name in read_names(file, **reading)]
    found = Codebook.audit(names, min_distance=min_distance)
    if form == "json":
        print_json(asdict(found))
    elif form == "csv":
        header = ["first", "second", "phonemes", "distance", "swapped"]
        print_csv(header, ([getattr(pair, key) for key in header] for pair in found.pairs))
    else:
        print_table([(pair.first, pair.second, pair.reason) for pair in found.pairs])
    note(f"sound-alike pairs among these {found.names:,} names: {len(found.pairs):,}.")
    if found.by_spelling:
        note(f"judged by spelling, as the dictionary lacks them: {', '.join(found.by_spelling)}.")


DIRECTORY = rb'name="generator" content="Dorobeth"|^\W*name,kind,definition,.*,edition'


@click.command("print")
@book_argument
@click.option("-o", "--output", help="A file that ends in .html or .csv. [default: print it]")
@click.option(
    "--format", "form", type=click.Choice(["html", "csv"]), help="Without -o. [default: html]"
)
def print_(book: str, output: str | None, form: str | None) -> None:
    """Write the directory: HTML to print from a browser and laminate, or CSV.

    \b
    Examples:
      dorobeth codes print drill.json -o drill.html
      dorobeth codes print drill.json -o drill.csv
    """
    if output:
        asked, form = form, by_suffix(output, {".html": "html", ".htm": "html", ".csv": "csv"})
        if asked not in (None, form):
            raise click.UsageError(f"{output} would hold {form}, not {asked}; drop --format.")
    opened = Codebook.open(book)
    text = opened.csv() if form == "csv" else opened.html()
    if output:
        with atomic_write(output, DIRECTORY) as file:
            # Excel needs the byte-order mark to read UTF-8.
            file.write(text.encode("utf-8-sig" if form == "csv" else "utf-8"))
    else:
        print_lines([text.removesuffix("\n")])


COMMANDS = [list_, lookup, encode, decode, audit, print_]


def _fail(message: str) -> NoReturn:
    """After the results, even where both streams go to one file."""
    sys.stdout.flush()
    raise ImpossibleError(message)


def _message(words: Sequence[str]) -> str:
    if words and tuple(words) != ("-",):
        return " ".join(words)
    document = read_document("-")
    return decode_text(document).removesuffix("\n") if document.data.strip() else ""


def _records(guesses: Sequence[Guess]) -> list[dict[str, Any]]:
    return [guess.entry.record() | {"distance": guess.distance} for guess in guesses]


def _print_lookup(found: Lookup, form: str) -> None:
    if form == "json":
        matches, mentions = ([e.record() for e in each] for each in (found.matches, found.mentions))
        print_json({"matches": matches, "guesses": _records(found.guesses), "mentions": mentions})
        return
    mentioned = found.mentions if form == "csv" else found.mentions[:MOST_MENTIONS]
    rows = [
        *(("match", entry) for entry in found.matches),
        *(("guess by definition", entry) for entry in mentioned),
        *(("guess by sound", guess.entry) for guess in found.guesses),
    ]
    if form == "csv":
        print_csv(["result", *COLUMNS], ([how, *entry.record().values()] for how, entry in rows))
    elif found:
        print_entries(found.matches, form)
    else:
        print_table([(f"{how}:", *cells(entry)) for how, entry in rows])
    if left_out := len(found.mentions) - len(mentioned):
        note(f"{left_out:,} more definitions hold those words; --format csv lists them all.")

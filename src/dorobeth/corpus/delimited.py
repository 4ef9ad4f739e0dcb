"""Cuts lines into cells, at a separator or where the columns line up."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import compress

from dorobeth.errors import SourceError

Numbered = Iterator[tuple[int, list[str]]]  # records, each with the line that it ends on

# Commas come last because they also occur inside the cells of the others.
SEPARATORS = {"\t": "TSV", ";": "CSV with semicolons", "|": "CSV with pipes", ",": "CSV"}
SEPARATORS |= dict.fromkeys("、，", "CSV")
LONGEST_CELL = 1 << 24  # characters; one may hold a whole book
DECLARATION = re.compile(r'"?sep=(.)"?\W*', re.IGNORECASE)
_LABELS = re.compile(r'(?:[\w"#][\w "-]*)?(?:[,;|](?:[\w"][\w "-]*)?)+')
_GAP = re.compile(r"\s\s+|: | [-–—=] ")
_LOOSE_NUMBER = re.compile(r"(?<!\S)\(?(\d{1,3}(?: \d{3})+|[-+]?\d[\d.,]*%?)\)?(?!\S)")


def separator_of(sample: list[str]) -> str:
    """The one declared, or the first that most lines have, or one that a few lines are full of."""
    if sample and (declared := DECLARATION.fullmatch(sample[0])):
        return declared[1]
    unquoted = [re.sub(r'"[^"]*"', '""', line) for line in sample]
    # A comma in a number that stands apart, as in "Anna  1,5", separates nothing.
    lines = [re.sub(r"(?<![,;|\s]) +\d+(,\d+)+%?(?!\S)", "", line) for line in unquoted]
    if usual := [s for s in SEPARATORS if 2 * sum(s in line for line in lines) > len(lines)]:
        # A mark that the header lacks stands inside cells, as in "7,Dune,space|sand".
        top = next(line for line in lines if any(each in line for each in usual))
        return next(s for s in usual if s in top) if _LABELS.fullmatch(top) else usual[0]
    text = "".join(line.strip() for line in lines)
    commonest = max(SEPARATORS, key=text.count)
    return commonest if 2 * text.count(commonest) >= len(lines) else ""


def delimited(file: str, lines: Iterable[str], separator: str) -> Numbered:
    """The lines of a record with a stray quote are read one by one, so that it swallows none."""
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        for number, line in enumerate(lines, 1):
            taken.append((number, line))
            yield "\n" if number == 1 and DECLARATION.fullmatch(line) else line + "\n"

    def alone(line: str) -> list[str]:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))

    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    try:
        reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
        while True:
            try:
                for record in reader:
                    yield reader.line_num, record
                    taken.clear()
                return
            except csv.Error:
                yield from ((number, alone(line)) for number, line in taken)
                taken.clear()
    except (csv.Error, ValueError) as error:
        raise SourceError(f"{file} is not a table ({error}); save it again as CSV.") from None


def is_aligned(sample: list[str]) -> bool:
    return 2 * sum(len(_aligned_cells(line)) > 1 for line in sample) > len(sample)


def aligned(lines: list[str]) -> Numbered:
    """A header may have single spaces: one word for each column."""
    lines = [line if line.strip("-=_ ") else "" for line in lines]  # rules hold no cells
    records = list(map(_aligned_cells, lines))
    first = next((row for row, cells in enumerate(records) if cells[1:]), 0)
    above = max(compress(range(first), records), default=first)
    if above < first and len(words := lines[above].split()) == len(records[first]):
        records[above] = words
    return enumerate(records, 1)


def _aligned_cells(line: str) -> list[str]:
    """Cut at gaps and around numbers: "1 Mary Ann  F 2.5" -> 1, Mary Ann, F, 2.5."""
    pieces = (piece for cell in _GAP.split(line) for piece in _LOOSE_NUMBER.split(cell))
    return list(filter(str.strip, pieces))

"""Finds the header of a table of names, and what kind of column each is."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median_high

from dorobeth.corpus.files import Skipped
from dorobeth.corpus.tables import NUMBER, SAMPLE, Row, Table

CENSUS_HEADER = ("name", "percent", "cumulative", "rank")
_CENSUS_ROW = re.compile(r"[^\t]+(?:\t\d+[.,]\d+){2}\t\d+")


def one_of(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})\W*", re.IGNORECASE)


NAME_HEADER = one_of(
    r"(?:[\w']{1,30}[ _-]){0,2}"
    r"(?:first|last|given|family|full|sur|fore|nick|baby|place)?name(?:\(?s)?"
    r"|(?:vor|nach|familien|ruf)name?n?|namen|(?:pr[ée])?noms?|nom de famille|nombres?|apellidos?"
    r"|(?:cog|sobre)?nome|(?:voor|achter)?naam|(?:f[oö]r|e[ft]ter)?na[vm]n|imię|nazwisko|jméno"
    r"|characters?|npcs?|имя|фамилия|名前|氏名|姓名"
)
COUNT_HEADER = one_of(
    r"(?:\w{1,30}[ _])?(?:counts?|freq|frequency|weights?|percent|percentage)|pct|%|n|number|total"
    r"|value|occurrences|births|anzahl|häufigkeit|gewicht|fréquence|frecuencia|aantal|liczba"
)
OTHER_HEADER = one_of(
    r"gender|sex|origin|meaning|notes?|comments?|country|race|class|faction|language|rank|id|year"
)
GENDER = one_of(r"[a-z]|(?:fe)?male|boy|girl|unisex")
BY_GENDER = one_of(r"(?:(?:fe)?male|boy|girl|(?:wo)?men|unisex)s?(?: names?)?")
PART = one_of(r"first|given|last|family")
WORDED = re.compile(r"[\W\d_]*[^\W\d_].*", re.DOTALL)  # holds a letter


def filled(row: Sequence[str]) -> int:
    return len(row) - row.count("")


def usual_width(table: Table) -> int:
    """How many cells a typical row fills."""
    return median_high(map(filled, table.rows[:SAMPLE] or [()]))


def columns_of(kind: re.Pattern[str], rows: list[Row]) -> set[int]:
    """The columns in which half or more of the cells are of a kind."""
    rows = rows[:SAMPLE]
    hits = Counter(i for row in rows for i, cell in enumerate(row) if kind.fullmatch(cell))
    return {i for i, n in hits.items() if 2 * n >= len(rows)}


def headed_as(kind: re.Pattern[str], table: Table) -> set[int]:
    return {i for i, cell in enumerate(table.header) if kind.fullmatch(cell)}


def unwrapped(table: Table, asked: set[str], column: str | int | None) -> Table:
    """Turn lines like "Elves: Arwen, Elrond, Haldir" into a name a row; leave real tables."""
    rows = table.rows[:SAMPLE]
    widths = [n for n in map(filled, rows) if n > 1]
    if not widths or column or table.header or columns_of(NUMBER, rows):
        return table
    if rows[1:]:
        cells = [cell for row in rows for cell in row if cell]
        # A table has equal rows, more of them than columns, or values that repeat.
        ragged = len(set(widths[:-1])) > 1 and max(Counter(widths).values()) < 0.8 * len(widths)
        short = len(widths) <= 2 * max(widths) or max(widths) > 5
        listed = max(widths) > 2 and (ragged or (short and len(set(cells)) > 0.8 * len(cells)))
        headed = (at := _header_row(table, asked)) is not None and len(rows[at]) > 1
        if not listed or headed or columns_of(GENDER, rows):
            return table
    pieces = [
        (line, cell.strip())
        for line, row in zip(table.lines, table.rows, strict=True)
        for cell in (*re.split(r"(?<=:) ", row[0], maxsplit=1), *row[1:])
        if cell
    ]
    rows, lines = [(cell,) for _, cell in pieces], [line for line, _ in pieces]
    return replace(table, layout="several a line", rows=rows, lines=lines)


def _header_row(table: Table, asked: set[str]) -> int | None:
    """The row with a header word and only titles above, or else with words above numbers."""
    rows, width = table.rows[:30], usual_width(table)
    known = (NAME_HEADER, COUNT_HEADER, OTHER_HEADER) if width > 1 else (NAME_HEADER,)
    for at, row in enumerate(rows):
        genders, parts = (len([*filter(kind.fullmatch, row)]) for kind in (BY_GENDER, PART))
        if parts > 1 or 1 < filled(row) == genders + parts:
            return at
        titled = table.header or filled(row) < min(width, 2) or _leads(rows[at + 1 :], width)
        words = [c for c in row if c.casefold() in asked or any(k.fullmatch(c) for k in known)]
        numbers = [c for c in row if NUMBER.fullmatch(c) and not re.fullmatch(r"[12]\d{3}", c)]
        if not titled and not numbers and any(len(w) > 1 or w in asked for w in words):
            return at
        first = next(filter(None, row))
        if filled(row) >= width and not re.search("[ :]", first) and not set_off(table, at):
            break
    spaces = [next(filter(None, row)).count(" ") for row in rows]
    if width == 1 and len(rows) >= 10 and spaces[0] > 1 and not any(spaces[1:]):
        return 0  # a phrase above single words
    numeric = columns_of(NUMBER, table.rows)
    cells = [[cell for i, cell in enumerate(row) if i in numeric] for row in rows]
    data = next((at for at, row in enumerate(cells) if any(map(NUMBER.fullmatch, row))), 0)
    worded = [at for at in range(data) if any(map(_is_label, cells[at]))]
    return worded[-1] if worded else None


def _leads(below: list[Row], width: int) -> bool:
    """Whether the next row is itself a one-column header, as "Name" is under "Elf names"."""
    return width == 1 and bool(below) and below[0][-1].casefold() == "name"


def _is_label(cell: str) -> bool:
    return bool(WORDED.fullmatch(cell)) and not re.fullmatch(r"(?i)\W*(n/?an?|null|inf\w*)", cell)


def set_off(table: Table, row: int) -> bool:
    """Whether an empty line parts a first or last row from a block of rows."""
    lines = table.lines
    steps = [b - a for a, b in pairwise(lines[:3] if row == 0 else lines[-3:])]
    outer, inner = (steps if row == 0 else steps[::-1]) if len(steps) == 2 else (0, 0)
    return row in (0, len(lines) - 1) and outer > inner


def below_header(table: Table, asked: set[str]) -> Table:
    """Move the header out of the rows, and report it with whatever stands above it."""
    if table.header:
        return table
    if (at := _header_row(table, asked)) is not None:
        note = Skipped(table.file, "title or header", at + 1, example(table.rows[0]))
        rows, lines, header = table.rows[at + 1 :], table.lines[at + 1 :], table.rows[at]
        return replace(table, rows=rows, lines=lines, header=header, skipped=[*table.skipped, note])
    sample = ["\t".join(row) for row in table.rows[:SAMPLE]]
    if 2 * sum(bool(_CENSUS_ROW.fullmatch(row)) for row in sample) > len(sample):
        return replace(table, layout="census layout", header=CENSUS_HEADER)
    return table


def example(row: Row) -> str:
    return ", ".join(filter(None, row))[:60]

"""Finds the names, and their weights, in the tables of a user's file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, pairwise

from dorobeth.corpus.files import Document, Skipped
from dorobeth.corpus.headers import (
    CENSUS_HEADER,
    COUNT_HEADER,
    GENDER,
    NAME_HEADER,
    OTHER_HEADER,
    WORDED,
    below_header,
    columns_of,
    headed_as,
    unwrapped,
)
from dorobeth.corpus.name_cells import named_rows, refuse_prose
from dorobeth.corpus.people import GENDERS, of_gender, stacked, with_full_names
from dorobeth.corpus.tables import NUMBER, SAMPLE, Table, read_tables
from dorobeth.errors import SourceError
from dorobeth.notes import note

Column = str | int  # a header, or a number from 1


@dataclass(frozen=True)
class NameList:
    names: list[str]  # as written, duplicates included
    weights: list[float] | None  # from the column that was asked for
    frequencies: list[float] | None  # from the list's one evident count or percent column
    skipped: list[Skipped]
    layout: str  # for people: 'CSV, column "Name"'
    two_parts: bool  # each name was joined from a column of first names and one of surnames


def read_name_list(
    document: Document,
    *,
    column: Column | None = None,
    weight_column: Column | None = None,
    gender: str | None = None,
    encoding: str | None = None,
) -> NameList:
    """The names in a file. Raises SourceError rather than guess between two readings."""
    asked = {str(c).strip().casefold() for c in (column, weight_column) if not _is_position(c)}
    tables = read_tables(document, encoding)
    tables = [below_header(unwrapped(t, asked, column or weight_column), asked) for t in tables]
    # Of several sheets, take those with the columns asked for, or else with a name header.
    fits = [(_has(table, asked), bool(headed_as(NAME_HEADER, table))) for table in tables]
    best = max(fits)
    chosen = [table for table, fit in zip(tables, fits, strict=True) if fit == best]
    if chosen[1:] and not any(best) and column is None:
        raise SourceError(
            f'{document.name} holds several lists, such as "{chosen[0].part}" and '
            f'"{chosen[1].part}"; head those to learn with "Name", or take all with --column.'
        )
    lists = [_read(table, column, weight_column, gender) for table in chosen]
    unused = [
        Skipped(document.name, "sheet or key without the names", len(table.rows), table.part)
        for table, fit in zip(tables, fits, strict=True)
        if fit != best
    ]
    if not any(part.names for part in lists):
        raise SourceError(f"{document.name} holds no names; check the file, or choose a --column.")
    return NameList(
        names=lists[0].names if len(lists) == 1 else [n for part in lists for n in part.names],
        weights=_joined([part.weights for part in lists]),
        frequencies=_joined([part.frequencies for part in lists]),
        skipped=[note for part in lists for note in part.skipped] + unused,
        layout="; ".join(dict.fromkeys(part.layout for part in lists)),
        two_parts=all(part.two_parts for part in lists),
    )


def spread_percents(
    percents: Sequence[float], cumulative: Sequence[float], window: int = 1000
) -> list[float]:
    """Give the census's 0.000 percents their share of the rise in the cumulative percent.

    One row's rise mostly rounds to zero too, so about `window` neighbours in rank share theirs:
    percents [1, 0, 0] with cumulative [1, 1, 1.001] -> [1, 0.0005, 0.0005].
    """
    spread = list(percents)
    zeros = sorted((i for i, p in enumerate(percents) if not p), key=cumulative.__getitem__)
    windows = max(len(zeros) // window, 1)
    reached = max(compress(cumulative, percents), default=min(cumulative, default=0))
    for start, end in pairwise(len(zeros) * n // windows for n in range(windows + 1)):
        for row in zeros[start:end]:
            share = (cumulative[zeros[end - 1]] - reached) / (end - start)
            spread[row] = min(max(share, 1e-6), 0.0005)  # positive, and still rounding to 0.000
        reached = cumulative[zeros[end - 1]] if zeros else reached
    return spread


def _joined(parts: list[list[float] | None]) -> list[float] | None:
    return None if None in parts else [value for part in parts for value in part or ()]


def _is_position(column: Column | None) -> bool:
    return column is None or bool(re.fullmatch(r"\d{1,3}", str(column)))


def _has(table: Table, asked: set[str]) -> bool:
    return any(cell.casefold() in asked for cell in table.header)


def _read(
    table: Table, column: Column | None, weight_column: Column | None, gender: str | None
) -> NameList:
    if column is None and (long := stacked(table, gender)):
        table, gender = long, None
    joined = with_full_names(table) if column is None else None
    if column is None:
        table, at = joined or (table, _name_column(table))
    else:
        at = _find(table, column, "--column")
    table, names = named_rows(of_gender(table, gender, at) if gender in GENDERS else table, at)
    refuse_prose(table, names)
    weights = frequencies = None
    if weight_column is not None:
        weights = _weights(table, _find(table, weight_column, "--weight-column"))
    skipped = list(table.skipped)
    if not table.header and _stands_out(names):
        note(
            f'{table.file}: "{names[0]}" is read as a name. If it is a header, give it to --column.'
        )
    if len(counts := _count_columns(table)) == 1:
        try:
            frequencies = _weights(table, counts.pop())
        except SourceError as error:  # nobody asked for them, so the names are still good
            skipped.append(Skipped(table.file, "unreadable counts", len(names), str(error)))
    has_columns = table.header or any(row[1:] for row in table.rows[:SAMPLE])
    which = f", column {_label(table, at)}" if has_columns else ""
    return NameList(names, weights, frequencies, skipped, table.layout + which, bool(joined))


def _stands_out(names: list[str]) -> bool:
    """Whether the first looks like a plural, as few of the others do: Elves, Arwen, Elrond."""
    plurals = [name.lower().endswith("s") for name in names[:SAMPLE]]
    return len(plurals) >= 10 and plurals[0] and 8 * sum(plurals) < len(plurals)


def _label(table: Table, index: int) -> str:
    header = table.header[index] if index < len(table.header) else ""
    return f'"{header[:40]}"' if header and table.header.count(header) == 1 else str(index + 1)


def _find(table: Table, column: Column, option: str) -> int:
    headers = [cell.casefold() for cell in table.header]
    width = max(map(len, [table.header, *table.rows]))
    if _is_position(column) and 1 <= int(column) <= width:
        return int(column) - 1
    if headers.count(wanted := str(column).strip().casefold()) == 1:
        return headers.index(wanted)
    choices = ", ".join(_label(table, i) for i in range(min(width, 12)))
    raise SourceError(
        f'{table.file} has {"more than one" if wanted in headers else "no"} column "{column}"; '
        f"give {option} the header or number of one of these: {choices}."
    )


def _name_column(table: Table) -> int:
    """The one column headed as names, or else the one column of words."""
    headed = headed_as(NAME_HEADER, table) - columns_of(NUMBER, table.rows)
    worded = columns_of(WORDED, table.rows) - headed_as(OTHER_HEADER, table)
    found = sorted(headed or worded - columns_of(GENDER, table.rows) or worded or {0})
    if found[1:] and table.rows:
        if not table.header:
            refuse_prose(table, table.column(found[0]))
        hint = "" if table.header else " If its first cell is a header, give that cell's text."
        raise SourceError(
            f"{table.place(0)}: the names could be in column "
            f"{' or '.join(_label(table, at) for at in found[:8])}; choose with --column.{hint}"
        )
    return found[0]


def _count_columns(table: Table) -> set[int]:
    """The columns headed as counts or, with no header, those of numbers other than ranks."""
    numeric = columns_of(NUMBER, table.rows)
    if table.header:
        return numeric & headed_as(COUNT_HEADER, table)
    first = replace(table, rows=table.rows[:3])
    return {i for i in numeric if first.column(i) != ["1", "2", "3"][: len(first.rows)]}


def _weights(table: Table, at: int) -> list[float]:
    weights = table.numbers(at)
    if min(weights, default=0) < 0:
        row = next(row for row, weight in enumerate(weights) if weight < 0)
        raise SourceError(
            f"{table.place(row)}: the weight {weights[row]:g} is negative; correct it."
        )
    if tuple(map(str.casefold, table.header)) == CENSUS_HEADER and at == 1:
        return spread_percents(weights, table.numbers(2))
    return weights

"""Reads entries, and lists of names in use, from CSV files, workbooks and plain lists."""

import re
from collections.abc import Iterator
from dataclasses import replace

from dorobeth.codebook.entries import Meaning, tidy
from dorobeth.corpus.files import Document, Source, decode, read_document
from dorobeth.corpus.headers import filled
from dorobeth.corpus.tables import NUMBER, SAMPLE, Row, Table, read_tables
from dorobeth.errors import OptionError, SourceError
from dorobeth.formats.spreadsheet import as_text
from dorobeth.notes import note

HEADER_DEPTH = 30  # rows that a header may stand below
# Headers, the likeliest first.
KIND = ("kind", "type", "category")
DEFINITION = ("definition", "meaning", "phrase", "place", "location", "name", "description")
NAME = ("name", "code name", "codename", "call sign", "callsign", "code word", "code", "word")
KINDS = {"place", "unit", "operation", "phrase", "square", "person", "team", "other"}

_BULLET, _NUMBER = re.compile(r"^[-*•]\s+"), re.compile(r"^\d{1,4}[.)]\s+")


def read_entries(
    source: Source, *, column: str | None = None, encoding: str | None = None
) -> list[Meaning]:
    """From columns headed "kind" and "definition", or one definition a line. No kind is ""."""
    return list(_read(source, DEFINITION, column, encoding))


def read_names(
    source: Source, *, column: str | None = None, encoding: str | None = None
) -> list[str]:
    """From a column headed "name" or the like, or one name a line."""
    return [text for _, text in _read(source, NAME, column, encoding)]


def _read(
    source: Source, headers: tuple[str, ...], column: str | None, encoding: str | None
) -> Iterator[Meaning]:
    document = read_document(source)
    tables = read_tables(document, encoding)
    numbered = int(column) - 1 if column and re.fullmatch(r"[1-9]\d{0,2}", column) else None
    wanted = (_label(column),) if column and numbered is None else headers
    tables = [_below_header(table, wanted) for table in tables]
    any_headed = any(_find(table.header, wanted) is not None for table in tables)
    if not any_headed and wanted is not headers:
        raise SourceError(f'{document.name} has no column headed "{column}"; check --column.')
    found = False
    for table in tables:
        if any_headed and _find(table.header, wanted) is None:
            note(f'"{table.part}" in {table.file} was skipped: it has no "{wanted[0]}" column.')
            continue
        if numbered is None and _is_list(table):
            table = _whole_lines(table, document, encoding)
        if headers is DEFINITION and not column:
            table = _by_kind(table)
        at = _find(table.header, wanted) if numbered is None else numbered
        kind_at = _find(table.header, KIND)
        if at is None:
            at, kind_at = _unheaded_columns(table, wanted)
        for skipped in table.skipped:
            note(f'{table.file}: skipped {skipped.count} {skipped.reason}(s): "{skipped.example}".')
        if len({*filter(None, table.header)}) > 1 + (kind_at is not None) and not column:
            note(f'{table.file}: read the column "{table.header[at]}"; --column chooses another.')
        found |= bool(table.rows)
        yield from _meanings(table, at, kind_at, wanted[0])
    if not found:
        raise SourceError(f"{document.name} has a header and no rows; fill it in.")


def _meanings(table: Table, at: int, kind_at: int | None, what: str) -> Iterator[Meaning]:
    kinds = [""] * len(table.rows) if kind_at is None else table.column(kind_at)
    if any(kinds) and not all(kinds):  # as under a merged cell
        place = table.place(kinds.index(""))
        note(f"{kinds.count(''):,} row(s) have no kind of their own, the first at {place}.")
    for row, (kind, text) in enumerate(zip(kinds, table.column(at), strict=True)):
        if table.header and table.layout != "workbook" and len(table.rows[row]) > len(table.header):
            raise SourceError(
                f"{table.place(row)} has more cells than the header; "
                "put quotes around text that holds the separator."
            )
        if not text:
            raise SourceError(f"{table.place(row)} has no {what}; fill it in or remove the row.")
        if table.rows[row] != table.header:  # as when two files are joined
            try:
                yield Meaning(kind and tidy(_typed(kind), "kind"), tidy(_typed(text), what))
            except OptionError as error:
                raise SourceError(f"{table.place(row)}: {error}") from None


def _typed(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it: "'=1+1" -> "=1+1"."""
    return cell[1:] if as_text(cell[1:]) == cell else cell


def _label(cell: str) -> str:
    """A header in its plain form: "Code_Names:" -> "code name"."""
    return " ".join(re.findall(r"[^\W_]+", cell.casefold())).removesuffix("s")


def _find(header: Row, wanted: tuple[str, ...]) -> int | None:
    labels = list(map(_label, header))
    return next((labels.index(each) for each in wanted if each in labels), None)


def _below_header(table: Table, wanted: tuple[str, ...]) -> Table:
    """Move the header out of the rows."""
    depth = 0 if table.header else min(len(table.rows), HEADER_DEPTH)
    at = next((at for at in range(depth) if _is_header(table.rows, at, wanted)), None)
    if at is None:
        return table
    if at:
        note(f'{table.file}: skipped {at} row(s) above the header: "{table.rows[0][0]}".')
    rows, lines = table.rows[at + 1 :], table.lines[at + 1 :]
    return replace(table, header=table.rows[at], rows=rows, lines=lines)


def _is_header(rows: list[Row], at: int, wanted: tuple[str, ...]) -> bool:
    """A header word, with only titles above. Entries such as "Place 1" hold those words too."""
    row, below = rows[at], rows[at + 1 : at + SAMPLE]
    labels = {*map(_label, row)}
    if any(map(NUMBER.fullmatch, row)):
        return False
    return (wanted[0] in labels and at < 4) or (
        not labels.isdisjoint(wanted)
        and all(filled(title) < len(row) for title in rows[:at])
        and (len(row) == 1 or 2 * sum(len(each) > 1 for each in below) >= len(below))
        and (row[0].casefold() not in KINDS or len(row) != 2 or not labels.isdisjoint(KIND))
    )


def _is_list(table: Table) -> bool:
    """Whether each line is one item, whatever commas and numbers it holds: "Gate 4, north"."""
    if table.unit != "line" or len(table.header) > 1:
        return False
    widths = set(map(len, table.rows))
    return bool(table.header) or table.layout == "aligned columns" or 1 in widths


def _whole_lines(table: Table, document: Document, encoding: str | None) -> Table:
    lines = decode(document, encoding).splitlines()
    items = [_item(lines[n - 1], row) for n, row in zip(table.lines, table.rows, strict=True)]
    numbered = [_NUMBER.sub("", item) for item in items if _NUMBER.match(item)]
    if 4 * len(set(numbered)) > 3 * len(numbered):  # else the numbers tell them apart: 1. Zug
        items = [_NUMBER.sub("", item) for item in items]
    return replace(table, rows=[(_unquoted(item),) for item in items])


def _item(line: str, row: Row) -> str:
    if line.count('"') % 2 and (len(row) == 1 or "\n" in "".join(row)):
        line = ", ".join(row)  # this is only the last line of a cell in quotes
    return _BULLET.sub("", line.strip().rstrip(",;"))


def _unquoted(item: str) -> str:
    return item[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', item) else item


def _by_kind(table: Table) -> Table:
    """Kinds as headings, over columns side by side or within one list, as a column of kinds."""
    kinds = {at: _label(cell) for at, cell in enumerate(table.header) if _label(cell) in KINDS}
    cells = {row[0] for row in table.rows if len(row) == 1 and row[0].endswith(":")}
    headings = {cell for cell in cells if _label(cell) in KINDS}
    # "Team, Place" says where each team is, whereas "Teams, Places" heads two lists.
    if len(kinds) > 1 and all(cell.casefold().endswith("s") for cell in filter(None, table.header)):
        found = [
            (line, kind, cell)
            for at, kind in kinds.items()
            for line, cell in zip(table.lines, table.column(at), strict=True)
            if cell
        ]
    elif headings and max(map(len, table.rows)) == 1:
        found, kind = [], kinds.get(0, "")
        for line, (cell,) in zip(table.lines, table.rows, strict=True):
            if cell in headings:
                kind = _label(cell)
            else:
                found.append((line, kind, cell))
    else:
        return table
    rows, lines = [each[1:] for each in found], [each[0] for each in found]
    return replace(table, header=(KIND[0], DEFINITION[0]), rows=[*rows], lines=lines)


def _unheaded_columns(table: Table, wanted: tuple[str, ...]) -> tuple[int, int | None]:
    """The text's column and the kind's, where there is only one way to read them."""
    used = sorted({at for row in table.rows for at, cell in enumerate(row) if cell})
    if len(used) == 1 and _find(table.rows[0], KIND) is None:
        return used[0], None
    for kind_at, at in (used, used[::-1]) if len(used) == 2 else ():
        if KINDS.issuperset(map(str.casefold, table.column(kind_at))):
            return at, kind_at
    raise SourceError(
        f'{table.place(0)} has no column headed "{wanted[0]}"; '
        f'add a first row that says "{wanted[0]}" over it, or choose one with --column.'
    )

"""Reads a document as rows of text cells: delimited or aligned text, JSON, or a workbook."""

import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, count, islice

from dorobeth.corpus.delimited import SEPARATORS, aligned, delimited, is_aligned, separator_of
from dorobeth.corpus.files import Document, Skipped, decode
from dorobeth.corpus.json_tables import json_tables
from dorobeth.corpus.memory import check_room
from dorobeth.errors import SourceError

Row = tuple[str, ...]

A_BYTE = 40  # bytes of memory that each byte of a table comes to
SAMPLE = 100  # rows that are enough to tell a layout by
NUMBER = re.compile(r"[-+−]?[.,]?\d(?:[ ,.'’\xa0\u202f]?\d)*(?:[eE][-+]?\d+)?\s?%?")

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_START = re.compile(r'\s*[\[{]\s*["\[\]{}]')
_COMMENT = re.compile(r"#(?!\d|\S*[,;|\t])|//")  # but "#1", "#,Name" and "#N/A,5" hold cells
_EITHER_MARK = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Table:
    """Rows of stripped cells. No row is empty or ends in an empty cell."""

    file: str
    layout: str  # "CSV", "workbook", ...
    rows: list[Row]
    lines: Sequence[int]  # per row: where it stands in the file, from 1
    unit: str = "line"  # what `lines` counts
    part: str = ""  # the sheet, or the JSON key
    header: Row = ()  # JSON's keys; in other layouts a header is just one of the rows
    skipped: list[Skipped] = field(default_factory=list)

    def place(self, row: int) -> str:
        """Where a row is, for messages: 'elves.xlsx, "Sheet1", row 3'."""
        part = f' "{self.part}",' if self.part else ""
        return f"{self.file},{part} {self.unit} {self.lines[row]}"

    def column(self, index: int) -> list[str]:
        return [row[index] if index < len(row) else "" for row in self.rows]

    def where(self, keep: Sequence[bool]) -> "Table":
        rows, lines = list(compress(self.rows, keep)), list(compress(self.lines, keep))
        return replace(self, rows=rows, lines=lines)

    def numbers(self, index: int) -> list[float]:
        """A column of finite numbers, whose cells together settle the decimal mark.

        "1,234" is 1.234 beside "1,5" and 1234 beside "1.5".
        """
        cells = self.column(index)
        mark = self._decimal_mark(cells)
        plain = str.maketrans(dict.fromkeys(" ,.'’\xa0\u202f%", "") | {mark: ".", "−": "-"})
        values = []
        for row, cell in enumerate(cells):
            fits = NUMBER.fullmatch(cell) and _mark_shown(cell) in (mark, "")
            try:
                values.append(float(cell.translate(plain)) if fits else math.nan)
            except ValueError:
                values.append(math.nan)
            if not math.isfinite(values[-1]):
                raise SourceError(
                    f'{self.place(row)}: column {index + 1} holds "{cell[:40]}" where a finite '
                    f"number like 12 or 1{mark}5 belongs; correct it or remove the row."
                )
        return values

    def _decimal_mark(self, cells: list[str]) -> str:
        if mark := next(filter(None, map(_mark_shown, cells)), ""):
            return mark
        points_are_decimal = self.layout in ("CSV", "JSON", "workbook")
        points_are_decimal |= all("." in cell for cell in cells)
        for row, cell in enumerate(cells):
            if _EITHER_MARK.fullmatch(cell) and ("," in cell or not points_are_decimal):
                raise SourceError(
                    f'{self.place(row)}: "{cell}" may hold thousands or decimals; '
                    f"write {cell[:-4]}{cell[-3:]} or {cell[:-4]}.{cell[-3:]}0."
                )
        return "."


def _mark_shown(number: str) -> str:
    """The decimal mark that a number proves: "1,5" and "1.234.567" -> ","; "1,234" -> ""."""
    marks = re.findall("[.,]", number)
    if not marks or _EITHER_MARK.fullmatch(number) or not NUMBER.fullmatch(number):
        return ""
    return marks[-1] if marks.count(marks[-1]) == 1 else ".,".replace(marks[-1], "")


def read_tables(document: Document, encoding: str | None = None) -> list[Table]:
    """The tables that have rows: one for text, one a sheet, one for each list in JSON."""
    check_room(document.name, A_BYTE * len(document.data))
    tables: Iterable[Table]
    if document.data.startswith(WORKBOOK_SIGNATURES):
        tables = _sheets(document)
    else:
        text = decode(document, encoding)
        is_json = document.suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text)
        tables = _json(document.name, text) if is_json else [_text(document.name, text)]
    if filled := [table for table in tables if table.rows]:
        return filled
    raise SourceError(f"{document.name} has no rows; there is nothing to learn from it.")


def _tidy(records: Iterable[tuple[int, Iterable[str]]]) -> tuple[list[Row], list[int]]:
    """Numbered records as a table's rows and lines."""
    rows, lines = [], []
    for line, record in records:
        cells = list(map(str.strip, record))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(tuple(cells))
            lines.append(line)
    return rows, lines


def _text(file: str, text: str) -> Table:
    lines = text.splitlines()
    skipped = []
    if ("#" in text or "/" in text) and (comments := list(filter(_is_comment, lines))):
        skipped.append(Skipped(file, "comment", len(comments), comments[0][:60]))
        lines = ["" if _is_comment(line) else line for line in lines]
    sample = [line[:2000] for line in islice(filter(str.strip, lines), SAMPLE)]
    if separator := separator_of(sample):
        records = _tidy(delimited(file, lines, separator))
        return Table(file, SEPARATORS.get(separator, "CSV"), *records, skipped=skipped)
    if is_aligned(sample):
        return Table(file, "aligned columns", *_tidy(aligned(lines)), skipped=skipped)
    lines = list(map(str.strip, lines))
    filled = range(1, len(lines) + 1) if all(lines) else list(compress(count(1), lines))
    return Table(file, "one a line", list(zip(filter(None, lines))), filled, skipped=skipped)


def _is_comment(line: str) -> bool:
    return bool(_COMMENT.match(line.lstrip()))


def _sheets(document: Document) -> list[Table]:
    from python_calamine import CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(document.data))
        sheets = (book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names)
        cells = {sheet.name: sheet.to_python(skip_empty_area=False) for sheet in sheets}
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in Rust is not an Exception
        raise SourceError(
            f"{document.name} is not a readable workbook ({error}); save it again as xlsx or CSV."
        ) from None
    return [
        Table(document.name, "workbook", *_typed(rows), unit="row", part=name)
        for name, rows in cells.items()
    ]


def _typed(records: Iterable[Iterable[object]]) -> tuple[list[Row], list[int]]:
    return _tidy(enumerate((map(_cell, record) for record in records), 1))


def _cell(value: object) -> str:
    """A typed value as text: 3.0 -> "3", True -> "True"; null and nested values are empty."""
    if value is None or isinstance(value, list | dict):
        return ""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _json(file: str, text: str) -> Iterator[Table]:
    for key, header, records, lone in json_tables(file, text):
        skipped = [Skipped(file, "key that holds no list", len(lone), k[:60]) for k in lone[:1]]
        yield Table(file, "JSON", *_typed(records), "item", key, tuple(header), skipped)

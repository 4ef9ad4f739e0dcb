"""Writes batches of rows as CSV, JSON Lines, JSON, Parquet or tab-separated text."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain
from json.encoder import encode_basestring
from operator import call
from pathlib import Path
from typing import BinaryIO

from dorobeth.corpus.files import Source
from dorobeth.errors import OptionError, SourceError
from dorobeth.formats.atomic import ANY_KIND, atomic_write
from dorobeth.formats.spreadsheet import FORMULA_STARTS, as_text
from dorobeth.grammar.run import Kind
from dorobeth.notes import note
from dorobeth.placeholder.table import Batch, Table

Kinds = Mapping[str, Kind]
Cells = Callable[[Sequence[str]], Iterable[str]]  # writes one column of a batch

SUFFIXES = {
    ".csv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".parquet": "parquet",
    ".txt": "text",
}
ROW_GROUP_BYTES = 16 << 20
GUARDED = (
    "text that a spreadsheet would take for a formula, such as +1 555, got an apostrophe in front. "
    "The formats jsonl, json and parquet need none, and nor does --into."
)
_TEXT_ESCAPES = str.maketrans({"\\": r"\\", "\t": r"\t", "\n": r"\n", "\r": r"\r"})


def save(
    table: Table,
    path: Source,
    n: int,
    *,
    seed: int | None = None,
    form: str | None = None,
    overwrite: bool = False,
) -> None:
    """Write a file, whole or not at all, in the format that its name says."""
    if (form := form or SUFFIXES.get(Path(path).suffix.lower())) not in WRITERS:
        raise OptionError(
            f"cannot tell what to write in {path}; end its name with one of "
            f"{', '.join(SUFFIXES)}, or give a --format.",
            option="format",
        )

    def check_free() -> None:
        if not overwrite and Path(path).is_file():
            raise SourceError(f"{path} exists; choose another name, or add --overwrite.")

    batches = table.batches(n, seed)
    with atomic_write(path, ANY_KIND) as file:
        check_free()
        WRITERS[form](file, table.kinds, batches)
        check_free()  # a long run leaves time for another to make it


def write_csv(file: BinaryIO, kinds: Kinds, batches: Iterable[Batch]) -> None:
    text = _inert(_csv_cells)
    body = _cells(batches, [text if kind == "text" else iter for kind in kinds.values()])
    for rows in chain([[list(text(list(kinds)))]], body):
        _write(file, [line or '""' for line in map(",".join, rows)])  # a blank line is no row


def write_text(file: BinaryIO, kinds: Kinds, batches: Iterable[Batch]) -> None:
    """No header; tabs between cells; tabs, line ends and backslashes escaped."""
    text = _inert(_text_cells)
    for rows in _cells(batches, [text if k == "text" else iter for k in kinds.values()]):
        _write(file, map("\t".join, rows))


def write_jsonl(file: BinaryIO, kinds: Kinds, batches: Iterable[Batch]) -> None:
    for objects in _objects(kinds, batches):
        _write(file, objects)


def write_json(file: BinaryIO, kinds: Kinds, batches: Iterable[Batch]) -> None:
    file.write(b"[")
    for number, objects in enumerate(_objects(kinds, batches)):
        file.write(("," * (number > 0) + "\n" + ",\n".join(objects)).encode(errors="replace"))
    file.write(b"\n]\n")


def write_parquet(file: BinaryIO, kinds: Kinds, batches: Iterable[Batch]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    from dorobeth.corpus.arrow import strings_of

    types = {"integer": "int64", "decimal": "double", "date": "date32", "datetime": "timestamp[s]"}
    schema = pa.schema((name, types.get(kind, "string")) for name, kind in kinds.items())
    with pq.ParquetWriter(file, schema) as writer:
        group = schema.empty_table()
        for batch in batches:
            columns = [strings_of(cells) for cells in batch]
            group = pa.concat_tables([group, pa.table(columns, list(kinds)).cast(schema)])
            if group.nbytes > ROW_GROUP_BYTES:
                writer.write_table(group)
                group = schema.empty_table()
        writer.write_table(group)


WRITERS = {
    "csv": write_csv,
    "jsonl": write_jsonl,
    "json": write_json,
    "parquet": write_parquet,
    "text": write_text,
}


def _cells(batches: Iterable[Batch], writers: list[Cells]) -> Iterator[Iterable[Sequence[str]]]:
    """Each batch's rows, with their cells written a column at a time."""
    for batch in batches:
        yield zip(*map(call, writers, batch), strict=True)


def _csv_cells(cells: Sequence[str]) -> list[str]:
    """What the csv module writes, which it does by the character and several times slower."""
    return [
        '"' + cell.replace('"', '""') + '"'
        if "," in cell or '"' in cell or "\n" in cell or "\r" in cell
        else cell
        for cell in cells
    ]


def _text_cells(cells: Sequence[str]) -> list[str]:
    return [cell.translate(_TEXT_ESCAPES) for cell in cells]


def _inert(write: Cells) -> Cells:
    """Makes `write` keep formulas as text, with a note the first time that it has to."""
    note_once = cache(note)

    def guarded(cells: Sequence[str]) -> Iterable[str]:
        if {cell[:1] for cell in cells}.isdisjoint(FORMULA_STARTS):
            return write(cells)
        note_once(GUARDED)
        return write([str(as_text(cell)) for cell in cells])

    return guarded


def _objects(kinds: Kinds, batches: Iterable[Batch]) -> Iterator[Iterable[str]]:
    keys = (encode_basestring(name).replace("%", "%%") for name in kinds)
    template = "{" + ", ".join(f"{key}: %s" for key in keys) + "}"
    quoted: Cells = partial(map, encode_basestring)
    writers = [iter if kind in ("integer", "decimal") else quoted for kind in kinds.values()]
    return (map(template.__mod__, rows) for rows in _cells(batches, writers))


def _write(file: BinaryIO, lines: Iterable[str]) -> None:
    file.write("\n".join([*lines, ""]).encode(errors="replace"))

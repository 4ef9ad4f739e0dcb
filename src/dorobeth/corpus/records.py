"""Finds the column of text in a table, or its key at any depth of JSON, and reads it as it goes."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from statistics import median_high
from typing import Any

from dorobeth.corpus.delimited import delimited, separator_of
from dorobeth.corpus.files import Document, TextReader
from dorobeth.corpus.headers import filled
from dorobeth.corpus.json_tables import json_values
from dorobeth.corpus.markup import html_text
from dorobeth.corpus.tables import NUMBER, SAMPLE, WORKBOOK_SIGNATURES, read_tables
from dorobeth.errors import SourceError
from dorobeth.notes import note

TEXT_HEADER = re.compile(
    r"(full[ _]?|self)?text|(contents?|body|message|msg|tweet|comment|post|quote)([ _]?text)?",
    re.IGNORECASE,
)
WORD_GAP = re.compile(r"[^\W\d][,.]? [^\W\d]|[ぁ-鿿]{2}")  # but none in a date, an id or a link
# Keys beside a message, under which chat services repeat its parts or another's message.
ECHOES = {"blocks", "entities", "text_entities"}
ECHOES |= {"quoted_status", "referenced_message", "retweeted_status"}
ADDED = re.compile(r"^RT @\w+: | ?https?://t\.co/\w+")  # by Twitter
LONGEST_MESSAGE = 300  # characters; a column of usually longer cells holds articles


def text_column(
    document: Document, kind: str, lines: bool, encoding: str | None, column: str | None
) -> tuple[str, Iterator[str], bool]:
    """The column's name, its cells with line ends, and whether each is one message."""
    records = _records(document, kind, encoding, column)
    opening = list(islice(records, SAMPLE))
    cells, met = [], Counter[str]()
    for key, text in _strings(opening):  # one record may be the whole file
        met[key] += 1
        if met[key] <= 10 * SAMPLE:
            cells.append((key, text))
    key = _choose(document.name, cells, column)
    lengths = [len(text) for k, text in cells if k == key and text]
    messages = lines or median_high(lengths or [0]) <= LONGEST_MESSAGE
    texts = (text for each in chain(opening, records) for text in _texts(each, key))
    return key, (_ended(text, messages) for text in texts), messages


def _texts(record: Any, key: str) -> list[str]:
    """A record that lacks "text" may have "full_text" instead."""
    texts = [text for each, text in _strings(record) if each == key]
    if texts or not (isinstance(record, dict) and TEXT_HEADER.fullmatch(key)):
        return texts
    return [v for k, v in record.items() if isinstance(v, str) and TEXT_HEADER.fullmatch(k)][:1]


def _ended(cell: str, message: bool) -> str:
    """Web services write & as &amp;, or whole posts as HTML, and add to what people wrote."""
    cell = ADDED.sub("", cell)
    is_html = cell.startswith(("<p>", "<p ", "<!-- wp:"))
    text = html_text(cell) if is_html else re.sub(r"&#?\w+;", lambda e: html.unescape(e[0]), cell)
    return text.replace("\n", " ") + "\n" if message else text + "\n\n"


def _choose(file: str, cells: list[tuple[str, str]], column: str | None) -> str:
    """The column asked for, or one with a name like "text", or one with nearly all the words."""
    words, sizes = Counter[str](), Counter(key for key, _ in cells)
    for key, text in cells:
        words[key] += len(WORD_GAP.findall(text[:2000]))
    keys = [key for key, _ in words.most_common()]
    if column:
        found = [key for key in keys if key.casefold() == column.strip().casefold()]
        cause = f'has no column "{column}"'
    else:
        found = [k for k in keys if TEXT_HEADER.fullmatch(k) and 10 * words[k] >= words[keys[0]]]
        keys = [key for key in keys if words[key] > sizes[key] * (len(words) > 1)]
        if not found and keys and words[keys[0]] > 0.8 * sum(map(words.__getitem__, keys)):
            found = keys
            if keys[1:]:
                note(f'{file}: the text is "{keys[0]}", not "{keys[1]}"; --column chooses.')
        cause = "has text in several columns"
    if found:
        return found[0]
    if not keys:
        way_out = "For names, use `dorobeth names` or --names." if cells else "It has no rows."
        raise SourceError(f"{file} holds no sentences. {way_out}")
    choices = ", ".join(f'"{key[:40]}"' for key in keys[:8])
    raise SourceError(f"{file} {cause}; give --column one of these: {choices}.", option="column")


def _strings(value: Any) -> Iterator[tuple[str, str]]:
    """Each string in a record, at any depth, with its key."""
    stack = [("", value)]
    while stack:
        key, value = stack.pop()
        if isinstance(value, str):
            yield key, value
        elif isinstance(value, dict) and {"sender_name", "content"} <= value.keys():
            # Facebook writes each byte of UTF-8 as a character.
            said = str(value["content"] or "")
            with suppress(UnicodeError):
                said = said.encode("latin-1").decode()
            yield "content", said
        elif isinstance(value, dict):
            echoes = not ECHOES.isdisjoint(value) and any(map(TEXT_HEADER.fullmatch, value))
            stack += [(k, v) for k, v in reversed(value.items()) if not (echoes and k in ECHOES)]
        elif isinstance(value, list) and key == "text" and dict in map(type, value):
            # Telegram cuts a message at its links and styles: ["a ", {"text": "b"}]
            yield key, "".join(str(p.get(key, "") if isinstance(p, dict) else p) for p in value)
        elif isinstance(value, list):
            stack += [(key, item) for item in reversed(value)]


def _records(
    document: Document, kind: str, encoding: str | None, column: str | None
) -> Iterator[Any]:
    name = document.name
    if document.head.startswith(WORKBOOK_SIGNATURES):
        sheets = (_headed(iter(each.rows), ",", column) for each in read_tables(document))
        return chain.from_iterable(sheets)
    reader = TextReader(document, encoding)
    if kind == ".json":  # a Twitter archive assigns its JSON to a variable
        values = json_values(name, re.sub(r"\Awindow\.YTD\.\S+ =", "", reader.read()))
        return chain.from_iterable(map(_listed, values))
    lines = reader.lines()
    if kind in (".jsonl", ".ndjson"):
        return (value for n, line in enumerate(lines, 1) for value in json_values(name, line, n))
    opening = list(islice(lines, SAMPLE))
    unbroken = re.sub(
        r'"[^"]*"(?![^,;\t|\n])', lambda cell: cell[0].replace("\n", " "), "\n".join(opening)
    )
    separator = separator_of([line for line in unbroken.split("\n") if line]) or ","
    rows = delimited(name, chain(opening, lines), separator)
    return _headed((row for _, row in rows if any(row)), separator, column)


def _listed(value: Any) -> Iterable[Any]:
    """The records in a JSON value: a list's items, or what an object keeps under numbers."""
    if isinstance(value, dict) and all(map(str.isdigit, value)):
        return value.values()
    return value if isinstance(value, list) else [value]


def _headed(
    rows: Iterator[Sequence[str]], separator: str, column: str | None
) -> Iterator[dict[str, str]]:
    """Rows by header, or by number from 1. Cells past the last column are the rest of its text."""
    opening = list(islice(rows, SAMPLE))
    at = _header_row(opening, (column or "").strip().casefold())
    header = opening[at] if at >= 0 else [""] * min(map(len, opening), default=1)
    keys = [
        cell.strip() if cell.strip() and str(n) != column else str(n)
        for n, cell in enumerate(header, 1)
    ]
    for row in chain(opening[at + 1 :], rows):
        record = dict(zip(keys, row, strict=False))
        if row[len(keys) :]:
            rest = f"{separator} ".join(filter(None, row[len(keys) - 1 :]))
            record[keys[-1]] = re.sub(r"(?<=\d), (?=\d{3}\b)", ",", rest)
        yield record


def _header_row(rows: list[Sequence[str]], asked: str) -> int:
    """The row that names the text, or else the first full one if it has only labels. Else -1."""
    widths = list(map(filled, rows))
    usual = median_high(widths or [0])
    full = next((at for at, n in enumerate(widths) if n >= usual), -1)
    for at, row in enumerate(rows[:10]):
        cells = [cell.strip() for cell in row if not NUMBER.fullmatch(cell)]
        named = any(TEXT_HEADER.fullmatch(c) or (asked and c.casefold() == asked) for c in cells)
        titled = at > full and any(NUMBER.match(c) or WORD_GAP.search(c) for c in rows[full])
        if named and (at <= full or (titled and not _is_data(row))):
            return at
    return -1 if full < 0 or _is_data(rows[full]) else full


def _is_data(row: Sequence[str]) -> bool:
    """A number, or a sentence, makes it so."""
    return any(
        NUMBER.match(cell) or len(WORD_GAP.findall(cell)) > (0 if cell.endswith((".", "!")) else 2)
        for cell in row
    )

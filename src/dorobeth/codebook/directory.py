"""A book as a directory to print: one self-contained HTML page, or CSV."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path

from dorobeth.codebook.contents import Contents
from dorobeth.codebook.entries import COLUMNS, Cell, Entry
from dorobeth.codebook.grid import Grid
from dorobeth.formats.spreadsheet import as_text

SHEET_COLUMNS, SHEET_ROWS = 6, 10  # squares that fit on a page
SHORT = 8  # entries that leave room for both directions on one page


def as_html(contents: Contents) -> str:
    entries = [entry for entry in contents.entries.values() if not entry.retired]
    retired = [entry for entry in contents.entries.values() if entry.retired]
    edition = f"Edition {contents.edition}, {contents.date}"

    def name(entry: Entry) -> str:
        say = _say(contents, entry)
        return f'<td class="name">{escape(entry.name)}<small>{escape(say)}</small></td>'

    def kind(entry: Entry) -> str:
        return f'<td class="kind">{escape(entry.kind)}</td>'

    def meaning(entry: Entry) -> str:
        position = f"<small>{entry.position}</small>" if entry.square else ""
        return f'<td dir="auto">{escape(entry.definition)}{position}</td>'

    body = [
        f"<header><h1>{escape(contents.title)}</h1>",
        f"<p>{escape(edition)}. Names in use: {len(entries):,}, each of {contents.length} words.",
        f"{contents.grid}; positions are their centres, on WGS 84." if contents.grid else "",
        '</p><p class="rules">Say every word, in order; the stress is in capitals. If what you',
        "hear is not listed exactly, ask for it again: <b>never act on a near match</b>. This is",
        "not encryption. Use plain language with other agencies.</p></header>",
        *(_maps(contents.grid, contents.entries.values()) if contents.grid else ()),
        *_list(
            "Name to meaning",
            ("Name", "Meaning", "Kind"),
            [name(e) + meaning(e) + kind(e) for e in sorted(entries, key=lambda e: e.name)],
            fresh=bool(contents.grid),
        ),
        *_list(
            "Meaning to name",
            ("Kind", "Meaning", "Name"),
            [kind(e) + meaning(e) + name(e) for e in sorted(entries, key=_by_meaning)],
            fresh=len(entries) > SHORT,
        ),
        *_list(
            "Retired names: do not use",
            ("Name", "It meant", "Retired"),
            [
                f'{name(e)}{meaning(e)}<td class="kind">{escape(e.retired or "")}</td>'
                for e in sorted(retired, key=lambda e: e.name)
            ],
        ),
    ]
    style = Path(__file__).with_suffix(".css").read_text("utf-8")
    running = f":root {{ --title: {_css(contents.title[:60])}; --edition: {_css(edition)}; }}"
    head = [
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        '<meta name="generator" content="Dorobeth">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(contents.title)}</title>\n<style>\n{running}\n{style}</style>",
    ]
    return "\n".join([*head, "</head><body>", *body, "</body></html>\n"])


def as_csv(contents: Contents) -> str:
    """One row an entry, by name. Each carries the edition, so that it survives sorting."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*COLUMNS, "say", "title", "edition", "date"])
    for entry in sorted(contents.entries.values(), key=lambda entry: entry.name):
        about = _say(contents, entry), contents.title, contents.edition, contents.date
        writer.writerow(map(as_text, [*entry.record().values(), *about]))
    return text.getvalue()


def _say(contents: Contents, entry: Entry) -> str:
    return " · ".join(contents.vocabulary[word].say for word in entry.words)


def _by_meaning(entry: Entry) -> tuple[str, str]:
    """Numbers in their own order, so that Gate 2 comes before Gate 10."""
    return entry.kind, re.sub(r"\d+", lambda m: m[0].zfill(12), entry.definition.casefold())


def _list(title: str, header: Sequence[str], rows: list[str], fresh: bool = False) -> list[str]:
    if not rows:
        return []
    heads = "".join(f"<th>{each}</th>" for each in header)
    opening = '<section class="fresh">' if fresh else "<section>"
    return [
        f'{opening}<h2>{title}</h2><table class="list"><thead><tr>{heads}</tr></thead><tbody>',
        *(f"<tr>{row}</tr>" for row in rows),
        "</tbody></table></section>",
    ]


def _maps(grid: Grid, entries: Iterable[Entry]) -> Iterator[str]:
    """North at the top, in sheets of a page each. Every zone has its own lattice and sheets."""
    zones: dict[tuple[int, str], dict[Cell, Entry]] = defaultdict(dict)
    for entry in entries:
        if entry.square:
            zones[entry.square.cell[:2]][entry.square.cell] = entry  # the last name issued stays
    for (zone, hemisphere), squares in zones.items():
        down = _spans(sorted({cell.row for cell in squares}, reverse=True), SHEET_ROWS)
        across = _spans(sorted({cell.column for cell in squares}), SHEET_COLUMNS)
        for y, rows in enumerate(down, 1):
            for x, columns in enumerate(across, 1):
                cells = [[squares.get(Cell(zone, hemisphere, c, r)) for c in columns] for r in rows]
                place = f", {y} of {len(down)} from the north" * (len(down) > 1)
                place += f", {x} of {len(across)} from the west" * (len(across) > 1)
                if any(map(any, cells)):
                    yield f'<section class="sheet"><h2>Map ↑ N · zone {zone}{place}</h2>'
                    yield from _sheet(grid, rows, columns, cells)
                    yield "</section>"


def _sheet(
    grid: Grid, rows: list[int], columns: list[int], cells: list[list[Entry | None]]
) -> Iterator[str]:
    eastings = "".join(f"<th>{grid.digits(column)}</th>" for column in columns)
    yield f'<table class="map"><tr><th></th>{eastings}</tr>'
    for row, entries in zip(rows, cells, strict=True):
        yield f"<tr><th>{grid.digits(row)}</th>{''.join(map(_square, entries))}</tr>"
    yield "</table>"


def _square(entry: Entry | None) -> str:
    if not entry:
        return "<td></td>"
    name = "(retired)" if entry.retired else escape(entry.name).replace(" ", "<br>")
    return f"<td>{name}<small>{escape(entry.definition)}</small></td>"


def _spans(numbers: list[int], most: int) -> list[list[int]]:
    """As few runs as will hold them, of about equal length."""
    count = -(-len(numbers) // most)
    size = -(-len(numbers) // count)
    return [numbers[at : at + size] for at in range(0, len(numbers), size)]


def _css(text: str) -> str:
    """A CSS string in which every mark is escaped, so that none can end it or the style."""
    return '"' + re.sub(r"[^\w ]", lambda m: f"\\{ord(m[0]):06x} ", text) + '"'

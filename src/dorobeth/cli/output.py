"""Prints results. Nothing else goes to standard output."""

import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from dorobeth.cli.progress import finish
from dorobeth.formats.spreadsheet import as_text
from dorobeth.making.options import default_or_all


def print_lines(lines: Iterable[str]) -> None:
    finish()
    rest = iter(lines)
    while some := list(islice(rest, 10_000)):
        sys.stdout.write("\n".join([*some, ""]))


def print_json(value: object) -> None:
    import json

    print_lines([json.dumps(value, ensure_ascii=False, indent=2)])


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    import csv

    finish()
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(as_text, row) for row in rows)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Columns lined up with spaces."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    print_lines(
        "  ".join(
            cell + " " * (w - width(cell)) for cell, w in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    )


def width(text: str) -> int:
    """How many columns of a terminal it takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def print_sample(
    sample: Callable[[int], list[str]], n: int | None, default: int, header: str, form: str
) -> None:
    results = default_or_all(sample, n, default)
    if form == "json":
        print_json(results)
    elif form == "csv":
        print_csv([header], zip(results))
    else:
        print_lines(results)

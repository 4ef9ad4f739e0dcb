"""Tells the names in a column from titles, totals, bullets and prose."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import compress, count, filterfalse

from dorobeth.corpus.files import Skipped
from dorobeth.corpus.headers import (
    CENSUS_HEADER,
    WORDED,
    example,
    filled,
    one_of,
    set_off,
    usual_width,
)
from dorobeth.corpus.tables import SAMPLE, Table
from dorobeth.errors import SourceError
from dorobeth.limits import LONGEST_NAME

TOTAL = one_of(
    r"(?:grand |sub)?totals?|all other names|(?:ins)?gesamt|totaal|totale|итого|всего|合計"
)
_SUM = one_of(r"sum|summe|summa|somme|suma")  # surnames too, except in the last row
_HEADING = re.compile(r":$|: |^\[\w+$|\b(?:sur|vor|nach)?name[sn]\b.| (?:sur)?names$", re.I)
_NOT_IN_A_NAME = re.compile(r"[\x00-\x1f\ud800-\udfff;|<>]|,\s*\d|,.*,")
# A name with its bullet or number, quotes, trailing separators and trailing comment.
_DECORATED = re.compile(
    r"""(?: [-–—*+>]\s | [•·▪◦] | \#\d+[.):]?\s | \(?\d+[.)](?!\d) | \[(?!\w+\]) )? \s*
        (?: ["“„«‘'] (.+) ["”“»’'] | "? (.*?) "? ) [\s,;|\]]* (?: \s\#\s.* )?""",
    re.VERBOSE | re.DOTALL,
)
_ANNOTATED = re.compile(
    r"(.*?[^\W\d])(?: ?\(.*\)| [-–—] .*| \d+)"
)  # Anna (f), Bob - a lord, Carl 12


def named_rows(table: Table, at: int) -> tuple[Table, list[str]]:
    """The rows that hold a name, and those names without their bullets, numbers and quotes."""
    names, wide = table.column(at), usual_width(table) > 1
    edges = {0, len(names) - 1} if names else set()
    # In a single column, only odd cells and the two ends need a closer look.
    odd = {*filterfalse(_is_plain, filterfalse(str.isalpha, names)), *table.header}
    suspects = edges.union(compress(count(), map(odd.__contains__, names)) if odd else ())
    dropped, annotated = defaultdict(list), []
    for row in range(len(names)) if wide else sorted(suspects):
        if len(names[row]) <= LONGEST_NAME and (match := _DECORATED.fullmatch(names[row])):
            names[row] = (match[1] or match[2]).strip().strip("*")
        if reason := _why_not_a_name(table, row, names[row], wide):
            dropped[reason].append(row)
        elif _NOT_IN_A_NAME.search(names[row]):
            refuse_prose(table, names)
            raise SourceError(
                f"{table.place(row)}: {names[row][:40]!r} holds a separator, markup or a control "
                "character; give each bare name its own line or cell."
            )
        elif len(names[row]) <= LONGEST_NAME and (match := _ANNOTATED.fullmatch(names[row])):
            annotated.append(names[row])
            names[row] = match[1]
    if annotated:
        note = Skipped(table.file, "note after a name", len(annotated), annotated[0])
        table = replace(table, skipped=[*table.skipped, note])
    if names[1:] and (dividers := _dividers(names)):
        dropped["letter heading"] = dividers
    if not dropped:
        return table, names
    notes = [
        Skipped(table.file, reason, len(rows), example(table.rows[rows[0]]))
        for reason, rows in dropped.items()
    ]
    gone = {row for rows in dropped.values() for row in rows}
    keep = [row not in gone for row in range(len(names))]
    return replace(table.where(keep), skipped=table.skipped + notes), list(compress(names, keep))


def _dividers(names: list[str]) -> list[int]:
    """The rows of lone letters that head the names starting with them."""
    lone = compress(range(len(names) - 1), map((1).__eq__, map(len, names)))
    found = [
        row
        for row in lone
        if names[row].isupper() and names[row + 1][1:] and names[row + 1][0] == names[row]
    ]
    return found if found[1:] else []


def _is_plain(name: str) -> bool:
    letters = name.replace(" ", "").replace("-", "").replace("'", "")
    return (
        letters.isalpha() and name[0].isalpha() and not name.endswith("names") and " - " not in name
    )


def _why_not_a_name(table: Table, row: int, name: str, wide: bool) -> str | None:
    cells = table.rows[row]
    if not WORDED.fullmatch(name) or name.startswith("#"):
        return "no name"
    if cells == table.header:
        return "repeated header"
    if filled(cells) == 1:
        wordy = name.count(" ") >= 3 or bool(re.search(r" \d{4}", name))
        apart = set_off(table, row)
        on_top = wide and row == 0 and not table.header
        if _HEADING.search(name) or on_top or wide + wordy + apart >= 2:
            return "title or note"
    is_total = TOTAL.fullmatch(name) or (row == len(table.rows) - 1 and _SUM.fullmatch(name))
    return "total" if wide and is_total and table.header != CENSUS_HEADER else None


def refuse_prose(table: Table, names: list[str]) -> None:
    """Prose shows in one overlong line or, where it is wrapped, in many wordy ones."""
    step = max(len(names) // SAMPLE, 1)
    rows = range(0, len(names), step)
    wordy = [row for row in rows if _is_wordy(names[row])]
    if max(map(len, names), default=0) > LONGEST_NAME:
        row = next(row for row, name in enumerate(names) if len(name) > LONGEST_NAME)
        cause = f"is longer than {LONGEST_NAME} characters"
    elif 6 * len(wordy) > len(rows):
        row, cause = wordy[0], "reads like a sentence"
    else:
        return
    raise SourceError(
        f'{table.place(row)}: "{" ".join(names[row][:40].split())}..." {cause}, so this is not a '
        "list of names; for prose, use `dorobeth text`."
    )


def _is_wordy(text: str) -> bool:
    words = text.split(maxsplit=8)
    return len(words) >= 8 or sum(map(str.islower, words)) >= 5 or "。" in text

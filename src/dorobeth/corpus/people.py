"""Tables of people, with columns for the first name, the surname and the gender."""

from dataclasses import replace
from itertools import compress, cycle
from operator import add

from dorobeth.corpus.headers import (
    BY_GENDER,
    NAME_HEADER,
    WORDED,
    columns_of,
    filled,
    headed_as,
    one_of,
)
from dorobeth.corpus.name_cells import TOTAL
from dorobeth.corpus.tables import NUMBER, Table
from dorobeth.errors import SourceError
from dorobeth.notes import counted, note

FIRST_HEADER = one_of(
    r"(?:first|given|fore)[ _-]?(?:names?)?|vornamen?|pr[ée]noms?|nombres?|nome|voornaam"
    r"|f[oö]rna[vm]n|imię|имя"
)
LAST_HEADER = one_of(
    r"(?:last|family|sur)[ _-]?(?:names?)?|(?:nach|familien)namen?|noms?|nom de famille|apellidos?"
    r"|(?:cog|sobre)nome|achternaam|e[ft]terna[vm]n|nazwisko|фамилия"
)
GENDER_HEADER = one_of(r"gender|sexe?|sexo|geschlecht|пол")
GENDERS = {
    "female": r"[fwж]|fem|female|wom[ae]n|girl|feminine|she/her|weiblich|femme|mujer",
    "male": r"[mм]|masc|male|m[ae]n|boy|masculine|he/him|männlich|homme|hombre",
}
TICK = one_of(r"[a-z]|yes|no|true|false")
UNISEX = r"u|unisex|both|any"
ROMANCE_GENDERS = {"female": "[fm]", "male": "h"}  # femme or mujer, and homme or hombre


def stacked(table: Table, gender: str | None) -> Table | None:
    """A sheet with a column for each gender, with these moved into one of first names."""
    gendered = {at for at in headed_as(BY_GENDER, table) if _holds_names(table.column(at))}
    words = f"{GENDERS[gender]}|unisex" if gender in GENDERS else ".*"
    chosen = sorted(gendered & headed_as(one_of(f"(?:{words})s?(?: names?)?"), table))
    if not chosen or headed_as(NAME_HEADER, table) - gendered - headed_as(LAST_HEADER, table):
        return None
    if len(chosen) > 1 and len(columns_of(NUMBER, table.rows)) > 1:  # each may have its own counts
        return None
    header = ["" if at in gendered else cell for at, cell in enumerate(table.header)]
    rest = [table.column(at) if cell else [""] * len(table.rows) for at, cell in enumerate(header)]
    rows = [row for at in chosen for row in zip(*rest, table.column(at), strict=True)]
    long = replace(table, rows=rows, lines=[*table.lines] * len(chosen))
    return replace(long.where(list(map(any, rows))), header=(*header, "First name"))


def _holds_names(cells: list[str]) -> bool:
    names = sum(bool(WORDED.fullmatch(cell) and not TICK.fullmatch(cell)) for cell in cells)
    return 2 * names > filled(cells)


def of_gender(table: Table, gender: str, names: int) -> Table:
    """The rows that the column nearest to the names marks as "female" or "male", or as unisex."""
    marked = headed_as(GENDER_HEADER, table)
    marked = marked or columns_of(one_of("|".join(GENDERS.values())), table.rows)
    marks = table.column(min(marked, key=lambda at: abs(at - names - 0.25))) if marked else []
    words = ROMANCE_GENDERS if "h" in map(str.casefold, marks) else GENDERS
    fits = one_of(f"{words[gender]}|{UNISEX}").fullmatch
    keep = [bool(fits(cell)) for cell in marks]
    if not any(keep):
        raise SourceError(
            f"{table.file} marks no name as {gender}; add a Gender column of F and M, "
            "or drop --gender.",
            option="gender",
        )
    known = one_of("|".join([*words.values(), UNISEX])).fullmatch
    named = compress(range(len(marks)), table.column(names))
    if unknown := [row for row in named if not known(marks[row])]:
        note(
            f"left out {counted(len(unknown), 'name')} of no known gender, the first at "
            f'{table.place(unknown[0])} ("{marks[unknown[0]][:20]}"). Write F, M or unisex.'
        )
    return table.where(keep)


def with_full_names(table: Table) -> tuple[Table, int] | None:
    """The table with a column of full names added, if it has both parts, and its index.

    A full name is split at its first space, so only one given name is kept. Where a cell is empty,
    a name from the same column stands in, as when they are two lists of different lengths.
    """
    firsts, lasts = headed_as(FIRST_HEADER, table), headed_as(LAST_HEADER, table)
    if not firsts and lasts <= headed_as(NAME_HEADER, table):  # a Surname, but not a Family
        firsts = headed_as(one_of("names?"), table)
    if len(firsts) != 1 or len(lasts) != 1:
        return None
    (first,), (last,) = firsts, lasts
    if not (any(table.column(first)) and any(table.column(last))):
        return None
    both = map(add, table.column(first), table.column(last))
    table = table.where([bool(WORDED.fullmatch(b)) and not TOTAL.fullmatch(b) for b in both])
    given, family = (_filled(table.column(at)) for at in (first, last))
    names = (f"{a.partition(' ')[0]} {b}" for a, b in zip(given, family, strict=True))
    width = len(table.header)
    rows = [(*(row + ("",) * width)[:width], n) for row, n in zip(table.rows, names, strict=True)]
    header = (*table.header, f"{table.header[first]} + {table.header[last]}")
    return replace(table, rows=rows, header=header), width


def _filled(cells: list[str]) -> list[str]:
    others = cycle([cell for cell in cells if cell] or [""])
    return [(cell or next(others)).strip("*") for cell in cells]

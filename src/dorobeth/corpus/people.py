"""Tables of people, with columns for the first name, the surname and the gender."""

from dataclasses import replace
from itertools import cycle
from operator import add

from dorobeth.corpus.headers import WORDED, columns_of, headed_as, one_of
from dorobeth.corpus.tables import Table
from dorobeth.errors import SourceError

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
    "female": r"[fwж]|female|woman|girl|feminine|weiblich|femme|mujer",
    "male": r"[mм]|male|man|boy|masculine|männlich|homme|hombre",
}
ROMANCE_GENDERS = {"female": "[fm]", "male": "h"}  # femme or mujer, and homme or hombre


def column_for(table: Table, gender: str) -> int | None:
    """The one column that is headed Female, say, or Boys."""
    found = headed_as(one_of(f"(?=..)(?:{GENDERS[gender]})s?(?: names?)?"), table)
    return found.pop() if len(found) == 1 else None


def of_gender(table: Table, gender: str, names: int) -> Table:
    """The rows that the column nearest to the names marks as "female" or "male", or as unisex."""
    marked = headed_as(GENDER_HEADER, table)
    marked = marked or columns_of(one_of("|".join(GENDERS.values())), table.rows)
    marks = table.column(min(marked, key=lambda at: abs(at - names - 0.25))) if marked else []
    words = ROMANCE_GENDERS if "h" in map(str.casefold, marks) else GENDERS
    fits = one_of(f"{words[gender]}|u|unisex|both|any").fullmatch
    keep = [bool(fits(cell)) for cell in marks]
    if not any(keep):
        raise SourceError(
            f"{table.file} marks no name as {gender}; add a Gender column of F and M, "
            "or drop --gender.",
            option="gender",
        )
    return table.where(keep)


def with_full_names(table: Table) -> tuple[Table, int] | None:
    """The table with a column of full names added, if it has both parts, and its index.

    A full name is split at its first space, so only one given name is kept. Where a cell is empty,
    a name from the same column stands in, as when they are two lists of different lengths.
    """
    firsts, lasts = headed_as(FIRST_HEADER, table), headed_as(LAST_HEADER, table)
    if len(firsts) != 1 or len(lasts) != 1:
        return None
    (first,), (last,) = firsts, lasts
    if not (any(table.column(first)) and any(table.column(last))):
        return None
    both = map(add, table.column(first), table.column(last))
    table = table.where([bool(WORDED.fullmatch(each)) for each in both])
    given, family = (_filled(table.column(at)) for at in (first, last))
    names = (f"{a.partition(' ')[0]} {b}" for a, b in zip(given, family, strict=True))
    width = len(table.header)
    rows = [(*(row + ("",) * width)[:width], n) for row, n in zip(table.rows, names, strict=True)]
    header = (*table.header, f"{table.header[first]} + {table.header[last]}")
    return replace(table, rows=rows, header=header), width


def _filled(cells: list[str]) -> list[str]:
    others = cycle([cell for cell in cells if cell] or [""])
    return [cell or next(others) for cell in cells]

"""What a book holds: names, and what they stand for."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from dorobeth.codebook.schemes import Name
from dorobeth.errors import OptionError

COLUMNS = ("name", "kind", "definition", "latitude", "longitude", "retired")
DEFAULT_KIND = "other"
SQUARE_KIND = "square"
LONGEST_TEXT = 500  # characters

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_PLAIN = str.maketrans("‘’“”", "''\"\"")


class Meaning(NamedTuple):
    kind: str
    definition: str

    @property
    def key(self) -> tuple[str, str]:
        """What two spellings of one meaning share."""
        return self.kind, folded(self.definition)


Given = str | tuple[str, str]  # a definition, or a kind and a definition


class Cell(NamedTuple):
    """A square's place in its UTM zone, in squares east and north of the zone's origin."""

    zone: int
    hemisphere: str
    column: int
    row: int


class Square(NamedTuple):
    cell: Cell
    latitude: float  # of the centre, or of the part inside the zone if the zone's edge cuts it
    longitude: float


@dataclass(frozen=True, slots=True)
class Entry:
    name: str  # "PENGUIN UMBRELLA"
    kind: str
    definition: str  # for a square, its USNG/MGRS reference
    retired: str | None = None  # the date
    square: Square | None = None

    @property
    def words(self) -> Name:
        return tuple(self.name.lower().split(" "))

    @property
    def position(self) -> str:
        angles = self.square[1:] if self.square else ()
        return ", ".join(f"{angle:.{5 if round(angle, 5) == angle else 8}f}" for angle in angles)

    def record(self) -> dict[str, str | float | None]:
        """Its fields, for JSON and CSV."""
        _, latitude, longitude = self.square or (None, None, None)
        values = self.name, self.kind, self.definition, latitude, longitude, self.retired
        return dict(zip(COLUMNS, values, strict=True))


def meanings(given: Given | Iterable[Given], kind: str | None) -> list[Meaning]:
    """Checked and tidied. `kind` is for those that have none."""
    if isinstance(given, Mapping):
        raise OptionError("entries are a list of definitions or (kind, definition), not a dict.")
    found = []
    for each in [given] if isinstance(given, str) else given:
        pair = ("", each) if isinstance(each, str) else each
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise OptionError(f"an entry is a definition or (kind, definition), not {each!r:.60}.")
        own_kind = tidy(pair[0] or kind or DEFAULT_KIND, "kind").lower()
        found.append(Meaning(own_kind, tidy(pair[1], "definition")))
    return found


def tidy(text: object, what: str) -> str:
    """One line, with composed accents and single spaces."""
    if not isinstance(text, str):
        raise OptionError(f"a {what} must be text, not {text!r:.60}.")
    line = " ".join(unicodedata.normalize("NFC", text).split())
    if not line or len(line) > LONGEST_TEXT or _UNPRINTABLE.search(line):
        raise OptionError(
            f"a {what} must be 1 to {LONGEST_TEXT} printable characters; correct {line[:40]!r}."
        )
    return line


def folded(text: str) -> str:
    """What two spellings of one definition share: not case, spacing, quote style or full stop."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_PLAIN)
    return " ".join(text.casefold().split()).removesuffix(".") or text

"""`Codebook`: issues code names, and looks them up."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from datetime import date
from pathlib import Path

from dorobeth.codebook import directory, messages
from dorobeth.codebook.audit import audit
from dorobeth.codebook.contents import Contents, load, locked
from dorobeth.codebook.coordinates import make_grid
from dorobeth.codebook.entries import Entry, Given, meanings, tidy
from dorobeth.codebook.issuing import check_room, name_meanings, name_squares, randomness
from dorobeth.codebook.lookup import Lookup, look_up
from dorobeth.codebook.reading import read_entries
from dorobeth.codebook.schemes import SCHEMES
from dorobeth.codebook.words import Word, builtin_words
from dorobeth.corpus.files import Source
from dorobeth.errors import ImpossibleError, OptionError, SourceError
from dorobeth.formats.atomic import ANY_KIND, atomic_write
from dorobeth.making.options import SEED
from dorobeth.notes import note


class Codebook:
    """Names that survive a bad link, and what they stand for.

    A book lives in memory until it is saved. Once it has a file, each change takes the file's
    lock, reads what others have changed, and is written at once.
    """

    audit = staticmethod(audit)
    read_entries = staticmethod(read_entries)

    def __init__(
        self, contents: Contents, path: Path | None = None, seed: int | None = None
    ) -> None:
        self._contents, self.path, self._seed = contents, path, seed

    @classmethod
    def new(
        cls,
        entries: Iterable[Given] = (),
        *,
        kind: str | None = None,
        title: str = "Code names",
        length: int | None = None,
        invented: bool = False,
        grid: str | Sequence[float] | None = None,
        size: str | int | None = None,
        seed: int | None = None,
    ) -> "Codebook":
        """A book with a name for each entry, and for each square of the grid.

        An entry is a definition, or (kind, definition). `length` is 2 words if those are enough,
        and else 3. `grid` is south, west, north, east, and `size` is in metres, or like "1km".
        """
        if length is not None and (not isinstance(length, int) or length not in SCHEMES):
            raise OptionError(f"--length must be 2 or 3, not {length!r}.", option="length")
        if size is not None and grid is None:
            raise OptionError("--size is for the squares of a --grid.", option="size")
        title, wanted = tidy(title, "title"), meanings(entries, kind)
        area = None if grid is None else make_grid(grid, 1000 if size is None else size)
        squares = area.squares() if area else []
        words = cls.word_list(invented=invented, seed=seed)
        randomness(seed, "words").shuffle(words)
        needed = len(squares) + len({each.key for each in wanted})
        if length is None and needed > len(words):
            note(f"two words name only {len(words)} entries, so these names have three.")
            length = 3
        contents = Contents(title, _today(), 1, length or 2, words, area)
        check_room(contents, needed)
        if area:
            contents.put(name_squares(contents.scheme, area, squares, seed))
        contents.put(name_meanings(contents, wanted, seed)[1])
        return cls(contents, seed=seed)

    @classmethod
    def open(cls, path: Source) -> "Codebook":
        return cls(load(path), Path(path).resolve())

    @staticmethod
    def word_list(*, invented: bool = False, seed: int | None = None) -> list[Word]:
        """The built-in words, or a list invented afresh, in alphabetical order."""
        SEED.check("seed", seed)
        if not invented:
            return list(builtin_words())
        from dorobeth.codebook.inventing import invented_words

        return sorted(invented_words(len(builtin_words()), seed), key=lambda word: word.text)

    @property
    def title(self) -> str:
        return self._contents.title

    @property
    def edition(self) -> int:
        return self._contents.edition

    @property
    def length(self) -> int:
        """Words in a name."""
        return self._contents.length

    @property
    def capacity(self) -> int:
        """How many names it can ever issue, retired ones included."""
        return self._contents.scheme.capacity

    @property
    def area(self) -> str | None:
        """What its grid covers, in words."""
        return str(self._contents.grid) if self._contents.grid else None

    @property
    def entries(self) -> list[Entry]:
        """In the order of issue, retired ones included."""
        return list(self._contents.entries.values())

    def __len__(self) -> int:
        return len(self._contents.entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def save(self, path: Source) -> None:
        """Give the book a new file, to which later changes go. It never replaces one."""
        target = Path(path).resolve()
        with locked(target):
            if target.exists():
                raise SourceError(
                    f"{path} already exists, and is never overwritten; add to it, or choose "
                    "another name."
                )
            _write(self._contents, target)
        self.path = target

    def add(self, definition: str, *, kind: str | None = None, seed: int | None = None) -> Entry:
        """Issue one name. A definition that has one keeps it, unless `kind` is another kind."""
        return self.add_all([definition], kind=kind, seed=seed)[0]

    def add_all(
        self, entries: Iterable[Given], *, kind: str | None = None, seed: int | None = None
    ) -> list[Entry]:
        """As `add` for each, in one new edition: all are added, or none."""
        SEED.check("seed", seed)
        wanted = meanings(entries, kind)
        with self._changing() as (contents, changes):
            named, new = name_meanings(contents, wanted, self._seed if seed is None else seed)
            changes += new
        return named

    def retire(self, *names: str) -> list[Entry]:
        """Take names out of use for good. A definition may stand for its name."""
        with self._changing() as (contents, changes):
            found = [_only_match(contents, tidy(name, "name")) for name in names]
            changes += (replace(e, retired=_today()) for e in found if not e.retired)
        return [contents.entries[entry.words] for entry in found]

    def lookup(self, query: str) -> Lookup:
        """By name, definition, "latitude, longitude" or USNG/MGRS reference."""
        return look_up(self._contents, query)

    def encode(self, message: str) -> str:
        """The message with a name in place of each definition."""
        return messages.encode(self._contents, message)

    def decode(self, message: str) -> str:
        """The reverse of `encode`. A near miss stays as it is, with a note."""
        decoded = self.decode_fully(message)
        for doubt in decoded.doubts:
            note(str(doubt))
        return decoded.text

    def decode_fully(self, message: str) -> messages.Decoded:
        """The decoded text, the entries found in it, and the near misses."""
        return messages.decode(self._contents, message)

    def html(self) -> str:
        """The directory as one page with print styles, which loads nothing else."""
        return directory.as_html(self._contents)

    def csv(self) -> str:
        return directory.as_csv(self._contents)

    @contextmanager
    def _changing(self) -> Iterator[tuple[Contents, list[Entry]]]:
        """The latest contents, and a list for the entries that make the next edition."""
        with locked(self.path) if self.path else nullcontext():
            contents = load(self.path) if self.path else self._contents
            changes: list[Entry] = []
            yield contents, changes
            if changes:
                contents.put(changes)
                contents.edition, contents.date = contents.edition + 1, _today()
                if self.path:
                    _write(contents, self.path)
            self._contents = contents


def _only_match(contents: Contents, text: str) -> Entry:
    matches = contents.matches(text)
    if not matches or sum(not entry.retired for entry in matches) > 1:
        fault = "has several names" if matches else "is not"
        raise ImpossibleError(
            f'"{text}" {fault} in this book, so nothing was retired; '
            "look it up, and give its name exactly."
        )
    return matches[0]


def _today() -> str:
    return date.today().isoformat()


def _write(contents: Contents, path: Path) -> None:
    with atomic_write(path, ANY_KIND) as file:
        file.write(contents.to_json().encode())

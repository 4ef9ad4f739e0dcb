"""A book's contents, and the JSON file that holds them. docs/code-names.md gives the format."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from dorobeth.codebook.entries import Cell, Entry, Square, folded
from dorobeth.codebook.grid import Grid
from dorobeth.codebook.pronouncing import tokens
from dorobeth.codebook.schemes import SCHEMES, Name, Scheme
from dorobeth.codebook.words import Word
from dorobeth.corpus.files import Source, reading
from dorobeth.errors import OptionError, SourceError

FORMAT, VERSION = "dorobeth-codebook", 1
PATIENCE = 60  # seconds to wait for someone else's change


@dataclass
class Contents:
    title: str
    date: str  # of the last change
    edition: int  # rises by one with each change
    length: int  # words in a name
    words: list[Word]  # in the book's own order, on which its scheme rests
    grid: Grid | None = None

    def __post_init__(self) -> None:
        self.vocabulary = {word.text: word for word in self.words}
        self.scheme: Scheme = SCHEMES[self.length](list(self.vocabulary))
        self.entries: dict[Name, Entry] = {}  # in the order of issue
        self.by_definition: dict[str, list[Name]] = {}

    def put(self, entries: Iterable[Entry]) -> None:
        """Add entries, or replace those of the same names."""
        for entry in entries:
            if (name := entry.words) not in self.entries:
                self.by_definition.setdefault(folded(entry.definition), []).append(name)
            self.entries[name] = entry

    def defined_as(self, definition: str) -> list[Entry]:
        return [self.entries[name] for name in self.by_definition.get(folded(definition), ())]

    def matches(self, text: str) -> list[Entry]:
        """The entry of that name, and those of that definition. Retired ones come last."""
        named = self.entries.get(tuple(tokens(text)))
        found = filter(None, [named, *self.defined_as(text)])
        return sorted(found, key=lambda entry: bool(entry.retired))

    def to_json(self) -> str:
        """One entry or word a line, so that people can read it and compare editions."""
        head = {"format": FORMAT, "version": VERSION, "title": self.title, "date": self.date}
        head |= {"edition": self.edition, "length": self.length}
        head["grid"] = self.grid and asdict(self.grid)
        dump = json.JSONEncoder(ensure_ascii=False).encode
        fields = [f"  {dump(key)}: {dump(value)}" for key, value in head.items()]
        lists: dict[str, Iterable[object]] = {"entries": map(_stored, self.entries.values())}
        lists["words"] = map(str, self.words)
        for key, items in lists.items():
            lines = ",".join(f"\n    {dump(item)}" for item in items)
            fields.append(f'  "{key}": [{lines}\n  ]')
        return "{\n" + ",\n".join(fields) + "\n}\n"


def load(path: Source) -> Contents:
    with reading(path):
        data = Path(path).read_bytes()
    try:
        stored = json.loads(data)
    except (ValueError, RecursionError) as error:
        if FORMAT.encode() in data[:200]:
            raise _damaged(path, error) from None
        stored = None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise SourceError(f"{path} is not a code book; make one with `dorobeth codes new`.")
    if stored.get("version") != VERSION:
        raise SourceError(
            f"{path} is in version {stored.get('version')} of the book format, and this release "
            f"reads version {VERSION}; upgrade Dorobeth."
        )
    try:
        return _contents(stored)
    except KeyError as error:
        raise _damaged(path, f"{error} is missing") from None
    except (TypeError, ValueError, OverflowError, OptionError) as error:
        raise _damaged(path, error) from None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other writers out, by a hidden file beside the book. Readers need no lock."""
    from filelock import FileLock, Timeout

    if not path.parent.is_dir():
        raise SourceError(f"cannot write {path}: its folder does not exist.")
    lock = FileLock(path.with_name(f".{path.name}.lock"), timeout=PATIENCE, mode=0o666)
    try:
        with lock:
            yield
    except Timeout:
        raise SourceError(f"someone else is still changing {path}; try again.") from None
    except OSError as error:
        raise SourceError(f"cannot write {path}: {error.strerror or error}.") from None


def _damaged(path: Source, cause: object) -> SourceError:
    return SourceError(f"{path} is damaged ({cause}); correct it, or restore a copy.")


def _stored(entry: Entry) -> dict[str, Any]:
    stored: dict[str, Any] = {k: v for k, v in entry.record().items() if v is not None}
    return stored | {"cell": entry.square.cell} if entry.square else stored


def _contents(stored: dict[str, Any]) -> Contents:
    words = list(map(Word.parse, stored["words"]))
    if len({word.text for word in words}) != len(words) or len(words) < 5:
        raise ValueError("its words are too few, or one is repeated")
    if _typed(stored, "length", int) not in SCHEMES:
        raise ValueError('"length" must be 2 or 3')
    title, date = _typed(stored, "title", str), _typed(stored, "date", str)
    grid = stored["grid"] and Grid(**stored["grid"])
    contents = Contents(title, date, _typed(stored, "edition", int), stored["length"], words, grid)
    for entry in map(_entry, stored["entries"]):
        if entry.words in contents.entries:
            raise ValueError(f"{entry.name} is there twice")
        if entry.words not in contents.scheme or (entry.square and not grid):
            raise ValueError(f"{entry.name} is not a name that this book could have issued")
        contents.put([entry])
    return contents


def _entry(stored: dict[str, Any]) -> Entry:
    name, kind, definition = (_typed(stored, key, str) for key in ("name", "kind", "definition"))
    retired = _typed(stored, "retired", str) if "retired" in stored else None
    square = None
    if "cell" in stored:
        zone, hemisphere, column, row = stored["cell"]
        cell = Cell(int(zone), str(hemisphere), int(column), int(row))
        square = Square(cell, float(stored["latitude"]), float(stored["longitude"]))
    return Entry(name, kind, definition, retired, square)


def _typed(stored: dict[str, Any], key: str, kind: type) -> Any:
    if not isinstance(value := stored[key], kind) or not str(value).strip().encode():
        raise ValueError(f'"{key}" cannot be {value!r:.40}')
    return value

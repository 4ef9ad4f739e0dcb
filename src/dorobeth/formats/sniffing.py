"""Tells saved models from raw files, and opens each source as what it is."""

import re
from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from dorobeth.corpus.files import Document, Source, files_in, read_document, reading
from dorobeth.data import DATA
from dorobeth.errors import OptionError, SourceError
from dorobeth.model.model import Model
from dorobeth.notes import note

if TYPE_CHECKING:
    from dorobeth.formats.stored.connection import Labels

URL = re.compile(r"\s*([a-z][\w+.-]+://|(sqlite|postgres|mysql|mariadb)[\w+]*:)", re.IGNORECASE)
SQLITE_MAGIC = b"SQLite format 3\0"
SQLITE_SUFFIXES = (".db", ".sqlite", ".sqlite3")
MAGIC = b"\x89DORO\r\n\x1a"
MODEL_MARK = b"^" + MAGIC
BUILTIN_TEXT = "builtin:text"
BUILTIN_FILE = DATA / "prose" / "austen.doro"
# How markovify's JSON begins, once blanks, byte-order marks and the backslashes of JSON inside
# JSON are gone: a chain, or one of a text's fields, perhaps after plain ones of the user's own.
MARKOVIFY = re.compile(
    rb'"*(\[\[\["|\{("[^"]*":("[^"]*"|[-.\w]+),)*'
    rb'"(state_size":|chain":"*\[\[\[|parsed_sentences":(null|\[)))'
)
FILLER = re.compile(rb"\\+[nrt]?|[\s\0\xef\xbb\xbf\xfe\xff]")

Models: TypeAlias = dict[str, Model]  # by role; a lone model's is ""


class Stored(Models):
    """A model that was read from a database, whose lines can also serve as a list of names."""

    def __init__(self, model: Model, url: str) -> None:
        self[""], self.url = model, url

    def documents(self) -> Iterator[Document]:
        model = self[""]
        assert model.corpus
        lines = "\n".join(model.lexicon.spell(model.corpus.sequences))
        yield Document("the database", lines.encode())


def open_source(
    source: Source, model: str | None = None, label: "Labels" = None
) -> Models | Iterator[Document]:
    """The models that a source holds, or else its documents, read as they are needed.

    `model` and `label` choose within a database, unless its URL does.
    """
    if not isinstance(source, str | PathLike):
        raise OptionError(f"expected a path or a database URL, not {type(source).__name__}.")
    if url := database_url(source):
        from dorobeth.formats.stored.reading import load as load_stored

        return Stored(load_stored(url, model, label), url)
    source = BUILTIN_FILE if source == BUILTIN_TEXT else source
    with reading(source):
        if source != "-" and Path(source).is_dir():
            return documents_in(source)
        if source != "-" and is_model(Path(source)):
            from dorobeth.formats.model_file import load

            return load(source)
    return open_document(read_document(source))


def open_document(document: Document) -> Models | Iterator[Document]:
    if document.head.startswith(MAGIC):
        from dorobeth.formats.model_file import parse

        return parse(document.data, document.name)
    if is_markovify(document):
        from dorobeth.formats import markovify

        return {"": markovify.load(document)}
    return _once([document])


def database_url(source: Source) -> str | None:
    """The source itself if it is a URL, or the URL of a SQLite file."""
    if isinstance(source, str) and URL.match(source):
        return source.strip()
    with reading(source):
        if not (path := Path(source)).is_file():
            return None
        with path.open("rb") as file:
            if file.read(len(SQLITE_MAGIC)) != SQLITE_MAGIC:
                return None
    return sqlite_url(path)


def target_url(given: str) -> str | None:
    """As `database_url`, for a database that may not exist yet: site.db -> sqlite:///site.db."""
    named = Path(given).suffix.lower() in SQLITE_SUFFIXES
    return database_url(given) or (sqlite_url(given) if named else None)


def sqlite_url(path: Source) -> str:
    import sqlalchemy

    return sqlalchemy.URL.create("sqlite", database=str(path)).render_as_string()


def is_markovify(document: Document) -> bool:
    return bool(MARKOVIFY.match(FILLER.sub(b"", document.head[:1000])))


def is_model(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC or path.suffix.lower() == ".doro"


def documents_in(folder: Source) -> Iterator[Document]:
    found = False
    for path in files_in(folder):
        try:
            document = None if is_model(path) else read_document(path)
        except SourceError as error:
            note(f"{path.name} was left out: {error}")
            continue
        if document is None or is_markovify(document):
            note(f"{path.name} is a saved model and was left out; name it as a source to use it.")
        else:
            found = True
            yield replace(document, optional=True)
    if not found:
        raise SourceError(f"{folder} is an empty folder; there is nothing to learn from it.")


def _once(documents: list[Document]) -> Iterator[Document]:
    """Hands documents over without holding on to them, so that their bytes can be freed."""
    while documents:
        yield documents.pop()

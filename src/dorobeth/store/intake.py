"""Reads what a store is to learn: as `Text` reads it, or from another store."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Annotated, Any, TypedDict

from dorobeth.corpus.corpus import Reading
from dorobeth.corpus.files import Document, Source
from dorobeth.corpus.habits import Habits
from dorobeth.corpus.prose import read_prose
from dorobeth.errors import NoTextError, OptionError, SourceError
from dorobeth.formats.sniffing import Stored
from dorobeth.formats.stored.connection import Database
from dorobeth.formats.stored.reading import edition_of, read_all
from dorobeth.formats.stored.schema import labels
from dorobeth.making.options import checked, declared, text_of
from dorobeth.making.sources import open_all
from dorobeth.text.options import TextShape
from dorobeth.text.text import Text, in_language

SHAPE = declared(TextShape)


class HowToRead(TypedDict, total=False):
    lines: Annotated[bool, SHAPE["lines"]]
    language: Annotated[str | None, SHAPE["language"]]
    encoding: Annotated[str | None, SHAPE["encoding"]]
    column: Annotated[str | int | None, SHAPE["column"]]


@dataclass(frozen=True)
class Lesson:
    """Documents that are ready to be stored."""

    documents: Sequence[Mapping[str, Any]]  # their rows, without ids
    labels: Sequence[Sequence[str]]  # per document: those that it comes with
    lines: Sequence[int]  # per sentence
    texts: Sequence[str]  # per sentence

    @classmethod
    def of(cls, read: Reading) -> "Lesson":
        """Each file that has text is a document."""
        corpus, habits = read.corpus, read.habits
        rows = [
            {
                "name": file.name.encode(errors="replace").decode(),
                "read_as": file.read_as,
                "sentences": file.sequences,
                "words": file.tokens,
                "by_line": habits.lines,
                "formal": habits.formal,
                "unspaced": habits.unspaced or "",
                "languages": " ".join(habits.languages),
            }
            for file in read.files
            if file.sequences
        ]
        starts = corpus.line_starts.searchsorted(corpus.sequences.starts, "right") - 1
        lines = corpus.line_numbers[starts].tolist()
        return cls(rows, [()] * len(rows), lines, read.lexicon.spell(corpus.sequences))


def read_text(text: str | Iterable[str], how: HowToRead) -> Lesson | None:
    """Several strings are as many messages. None if all is blank."""
    if isinstance(text, bytes) or not isinstance(text, Iterable):
        raise OptionError(f"expected text, not {type(text).__name__}; for a file, use learn_files.")
    how = checked(HowToRead, how)
    habits = in_language(Habits(bool(how["lines"]) or not isinstance(text, str)), how["language"])
    if not isinstance(text, str):
        text = "\n".join(" ".join(text_of(each).splitlines()) for each in text)
    try:
        message = Document("", text.encode(errors="replace"), optional=True)
        return Lesson.of(read_prose([message], habits, "utf-8"))
    except NoTextError:
        return None


def read_files(sources: Sequence[Source | Sequence[Source]], how: HowToRead) -> list[Lesson]:
    how, opened = checked(HowToRead, how), open_all(sources)
    copies = [_copied(each.url) for each in opened if isinstance(each, Stored)]
    if not (others := [each for each in opened if not isinstance(each, Stored)]):
        return copies
    model = Text.from_opened(others, **how, order=0).voice.model  # the store counts for itself
    if model.corpus is None or model.corpus.weights is not None:
        raise SourceError(
            "a database keeps whole documents, and this model is a blend or holds only counts. "
            "Give it the source files."
        )
    read = Reading(model.lexicon, model.corpus, model.settings.habits, model.files)
    return [*copies, Lesson.of(read)]


def _copied(url: str) -> Lesson:
    """With its labels, so that people can still be forgotten."""
    with closing(Database(url)) as database, database.transaction() as connection:
        found = read_all(connection, database, edition_of(connection, database), database.labels)
        tags = defaultdict(list)
        for label, document in connection.execute(labels.select()):
            tags[document].append(label)
    rows = [each._asdict() for each in found.documents]
    return Lesson(rows, [tags[row.pop("id")] for row in rows], found.lines, found.texts)

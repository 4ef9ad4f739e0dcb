"""`Store`: a model in a database, which learns and forgets while it is in use."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Self, Unpack

from sqlalchemy import ColumnElement, func, null, select, true

from dorobeth.corpus.files import Source
from dorobeth.errors import ImpossibleError, OptionError, SourceError
from dorobeth.formats.stored.connection import Database, Labels, checked_labels
from dorobeth.formats.stored.schema import documents, labels, models
from dorobeth.making.insight import Explanation
from dorobeth.making.options import Option, Shaping, checked
from dorobeth.notes import note
from dorobeth.store import writing
from dorobeth.store.intake import HowToRead, Lesson, read_files, read_text
from dorobeth.store.live import LiveText
from dorobeth.store.repeats import repeats
from dorobeth.text.options import TextOptions

MOST_KEPT = 32  # choices of labels whose chains stay in memory
DOCUMENT = Option(int, "A document's id.", 1, 2**63 - 1)
EVERYTHING = Option(bool, "The whole model.")


@dataclass(frozen=True)
class Holding:
    """How much a model holds: under one label, or in all if `label` is None."""

    model: str
    order: int
    label: str | None
    documents: int
    sentences: int
    words: int


class Store:
    """One named model in a database. Any number of threads and processes may use it at once.

    Wherever `label` chooses documents, several labels choose those that have any of them.
    """

    def __init__(
        self, url: str, model: str | None = None, *, order: int | None = None, create: bool = True
    ) -> None:
        """`order` is for a model that is new. Without `create`, the store must exist."""
        self._order = checked(Shaping, {"order": order})["order"]
        self._database = Database(url, model, create=create)
        self.model = self._database.model
        self._texts = lru_cache(MOST_KEPT)(self._text)

    def __repr__(self) -> str:
        return f"Store({self._database.name!r}, {self.model!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._texts.cache_clear()
        self._database.close()

    def learn(
        self, text: str | Iterable[str], label: Labels = None, **how: Unpack[HowToRead]
    ) -> int | None:
        """Store a message or any other text as one document. Returns its id, or None if blank."""
        tags, lesson = self._labels(label), read_text(text, how)
        return self._add([lesson], tags)[0] if lesson else None

    def learn_files(
        self, *sources: Source | Sequence[Source], label: Labels = None, **how: Unpack[HowToRead]
    ) -> list[int]:
        """Store each file as a document, all of them or none. Returns their ids."""
        tags = self._labels(label)
        return self._add(read_files(sources, how), tags)

    def forget(
        self, label: Labels = None, *, document: int | None = None, everything: bool = False
    ) -> int:
        """Erase the documents with a label, the one with an id, or all. Returns how many."""
        tags = () if document is not None and label is None else self._labels(label)
        everything = bool(EVERYTHING.check("everything", everything))
        if bool(tags) + (document is not None) + everything != 1:
            raise OptionError("say what to forget, by one of --label, --document and --everything.")
        which: ColumnElement[bool] = true()
        if tags:
            which = documents.c.id.in_(select(labels.c.document_id).where(labels.c.label.in_(tags)))
        elif not everything:
            which = documents.c.id == DOCUMENT.check("document", document)
        with self._database.transaction(writing=True) as connection:
            model = writing.locked(connection, self.model)
            erased = writing.erase(connection, model, which) if model else 0
        if erased:
            self._texts.cache_clear()
        try:
            self._database.scrub()  # even after nothing, so as to finish one that was cut short
        except SourceError as error:
            raise SourceError(
                f"{error} The text is forgotten, but may linger in the file; forget it again."
            ) from None
        return erased

    def holdings(self) -> list[Holding]:
        """Every model in the database, each followed by its labels."""
        sizes = func.count(), func.sum(documents.c.sentences), func.sum(documents.c.words)
        model = models.c.name, models.c.chain_order
        own = models.join(documents, documents.c.model_id == models.c.id)
        tagged = own.join(labels, labels.c.document_id == documents.c.id)
        whole = select(*model, null(), *sizes).select_from(own).group_by(*model)
        each = select(*model, labels.c.label, *sizes).select_from(tagged)
        with self._database.transaction() as connection:
            rows: list[Any] = [*connection.execute(whole)]
            rows += connection.execute(each.group_by(*model, labels.c.label))
        found = (Holding(*row[:3], *map(int, row[3:])) for row in rows)
        return sorted(found, key=lambda each: (each.model, each.label or ""))

    def text(self, label: Labels = None) -> LiveText:
        """The model, or its documents with a label, as a `Text` that stays current."""
        if not (tags := self._labels(label)) and label is not None:
            raise ImpossibleError("an empty list of labels chooses no text; for all, pass None.")
        return self._texts(tags)

    def reply(self, message: str, label: Labels = None, **options: Unpack[TextOptions]) -> str:
        """One sentence around the message's rarest word."""
        return self.text(label).reply(message, **options)

    def sample(self, n: int = 5, label: Labels = None, **options: Unpack[TextOptions]) -> list[str]:
        return self.text(label).sample(n, **options)

    def stream(self, label: Labels = None, **options: Unpack[TextOptions]) -> Iterator[str]:
        return self.text(label).stream(**options)

    def explain(self, sentence: str, label: Labels = None) -> Explanation:
        return self.text(label).explain(sentence)

    def _labels(self, label: Labels) -> tuple[str, ...]:
        return self._database.labels if label is None else checked_labels(label)

    def _text(self, tags: tuple[str, ...]) -> LiveText:
        return LiveText(self._database, tags, partial(self.learn, label=tags))

    def _add(self, lessons: Sequence[Lesson], tags: Sequence[str]) -> list[int]:
        with self._database.transaction(writing=True) as connection:
            model = writing.locked_or_new(connection, self.model, self._order)
            ids = [n for each in lessons for n in writing.add(connection, model, each, tags)]
            has_files = any(row["name"] for each in lessons for row in each.documents)
            again = repeats(connection, model.id, ids, tags) if has_files else []
        if again:
            number, name = again[0]
            others = f", as had {len(again) - 1:,} more of these files" * (len(again) > 1)
            note(
                f"{name} had been learned already{others}. It now counts again; "
                f"to undo that, forget --document {number}."
            )
        return ids

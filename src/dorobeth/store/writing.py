"""Adds documents to a model and erases them. A model's writers take turns, by locking its row."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, select

from dorobeth.errors import OptionError
from dorobeth.formats.stored.reading import MODEL, Edition
from dorobeth.formats.stored.schema import (
    NUL,
    counts,
    documents,
    insert_if_new,
    labels,
    models,
    schema,
    sentences,
)
from dorobeth.store.intake import Lesson
from dorobeth.store.rows import STATEMENT, add_counts, insert_columns
from dorobeth.text.text import DEFAULT_ORDER

LOCK = MODEL.with_for_update()
LOCK_ALL = select(schema).with_for_update()
NEW_DOCUMENT = documents.insert()


def locked(connection: Connection, name: str) -> Edition | None:
    if connection.dialect.name == "mysql":  # which locks gaps and scanned rows, and would deadlock
        connection.execute(LOCK_ALL)
    row = connection.execute(LOCK, {"name": name}).first()
    return Edition(*row) if row else None


def locked_or_new(connection: Connection, name: str, order: int | None) -> Edition:
    while not (model := locked(connection, name)):
        wanted = DEFAULT_ORDER if order is None else order
        insert_if_new(connection, models, name=name, chain_order=wanted, erasures=0)
    if order not in (None, model.order):
        raise OptionError(
            f'model "{name}" counts at order {model.order}. Leave out --order, which you can '
            "still set when generating, or name another --model.",
            option="order",
        )
    return model


def add(connection: Connection, model: Edition, lesson: Lesson, tags: Sequence[str]) -> list[int]:
    """Returns the ids of the new documents."""
    ids: list[int] = []
    for row in lesson.documents:
        made = connection.execute(NEW_DOCUMENT, {**row, "model_id": model.id})
        ids += made.inserted_primary_key or ()
    pairs = [(tag, n) for n, own in zip(ids, lesson.labels, strict=True) for tag in {*own, *tags}]
    insert_columns(connection, labels, ([tag for tag, _ in pairs], [n for _, n in pairs]))
    sizes = [row["sentences"] for row in lesson.documents]
    owners = [n for n, size in zip(ids, sizes, strict=True) for _ in range(size)]
    numbers = [at for size in sizes for at in range(1, size + 1)]
    texts = [each.replace("\0", NUL) for each in lesson.texts]
    insert_columns(connection, sentences, (owners, numbers, [*lesson.lines], texts))
    add_counts(connection, model, texts, 1)
    return ids


def erase(connection: Connection, model: Edition, which: ColumnElement[bool]) -> int:
    """Remove some of a model's documents and all that came of them. Returns how many."""
    doomed = select(documents.c.id).where(documents.c.model_id == model.id, which)
    if not (ids := connection.scalars(doomed).all()):
        return 0
    texts = connection.scalars(select(sentences.c.text).where(sentences.c.document_id.in_(doomed)))
    add_counts(connection, model, texts.all(), -1)
    connection.execute(counts.delete().where(counts.c.model_id == model.id, counts.c.count <= 0))
    for at in range(0, len(ids), STATEMENT):
        for key in (sentences.c.document_id, labels.c.document_id, documents.c.id):
            connection.execute(key.table.delete().where(key.in_(ids[at : at + STATEMENT])))
    own = models.c.id == model.id
    if connection.scalar(select(documents.c.id).where(documents.c.model_id == model.id).limit(1)):
        connection.execute(models.update().where(own).values(erasures=model.erasures + 1))
    else:
        connection.execute(models.delete().where(own))
    return len(ids)

"""Adds sentences to the table of counts, or takes them away."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xxhash
from sqlalchemy import Connection, Table

from dorobeth.chain.arrays import Array, Ints, runs_of, sizes_of
from dorobeth.chain.fingerprints import mix
from dorobeth.chain.sequences import BOUNDARY, Sequences
from dorobeth.formats.stored.reading import Edition, tokenised
from dorobeth.formats.stored.schema import counts
from dorobeth.notes import progress

STATEMENT = 200  # rows
CHUNK = 100 * STATEMENT  # rows that are spelled out together
ADDING = f"ON CONFLICT (id) DO UPDATE SET count = {counts.name}.count + excluded.count"
ADDING_IN_MYSQL = "ON DUPLICATE KEY UPDATE count = count + VALUES(count)"


def add_counts(connection: Connection, model: Edition, texts: Sequence[str], sign: int) -> None:
    """`texts` are sentences as they are stored."""
    vocabulary, sequences = tokenised(texts)
    spellings = np.array(vocabulary.words.to_pylist(), object)
    columns = _ngrams(sequences.tokens, model.order)
    ids = _row_ids(model.id, spellings, columns)
    places = ids.argsort()  # the order in which an index takes them fastest
    runs = runs_of(ids.take(places))
    places, seen = places.take(runs[:-1]), sign * sizes_of(runs)
    for at in range(0, len(places), CHUNK):
        progress("Storing counts", at / len(places))
        some = places[at : at + CHUNK]
        rows = np.column_stack([column.take(some) for column in columns])
        words = spellings.take(rows[:, -1]).tolist()
        rows[:, -1] = BOUNDARY
        contexts = Sequences(rows.ravel(), np.arange(len(some) + 1) * len(columns))
        cells = (
            ids.take(some).tolist(),
            [model.id] * len(some),
            vocabulary.spell(contexts),
            words,
            seen[at : at + CHUNK].tolist(),
        )
        adding = ADDING_IN_MYSQL if connection.dialect.name == "mysql" else ADDING
        insert_columns(connection, counts, cells, adding)


def _ngrams(tokens: Ints, order: int) -> list[Ints]:
    """Each token after its context, in columns: [7, 8, 0], 2 -> [0, 0, 7], [0, 7, 8], [7, 8, 0]."""
    columns = [tokens]
    for _ in range(order):
        earlier = columns[0] * (tokens != BOUNDARY)
        columns.insert(0, np.concatenate((earlier[-1:], earlier[:-1])))
    return columns


def _row_ids(model_id: int, words: Array, columns: list[Ints]) -> Ints:
    """A hash of each row's model and words. As a key, it sets no limit on a word's length."""
    hashes = np.array([xxhash.xxh3_64_intdigest(word.encode()) for word in words], np.uint64)
    ids = mix(np.array([model_id], np.uint64))
    for column in columns:
        ids = mix(ids ^ hashes.take(column))
    return ids.view(np.int64)


def insert_columns(
    connection: Connection, table: Table, columns: Sequence[list[Any]], ending: str = ""
) -> None:
    """Many rows a statement, straight to the driver: several times faster than row by row."""
    head = f"INSERT INTO {table.name} ({', '.join(table.columns.keys())})"
    if connection.dialect.name == "postgresql":  # whose driver is slow to parse long statements
        arrays = ", ".join(f"%b::{each.type}[]" for each in table.columns)
        if columns[0]:
            statement = f"{head} SELECT * FROM unnest({arrays}) {ending}"
            connection.exec_driver_sql(statement, tuple(columns))
        return
    width = len(columns)
    values: list[object] = [None] * (width * len(columns[0]))
    for at, column in enumerate(columns):
        values[at::width] = column
    row = f"({', '.join(['?' if connection.dialect.name == 'sqlite' else '%s'] * width)})"
    for at in range(0, len(values), width * STATEMENT):
        some = tuple(values[at : at + width * STATEMENT])
        rows = ", ".join([row] * (len(some) // width))
        connection.exec_driver_sql(f"{head} VALUES {rows} {ending}", some)

"""Adds rows to a database table, in one transaction, in keeping with the rows already there."""

from collections.abc import Mapping
from itertools import repeat
from typing import Any

import sqlalchemy as sql

from dorobeth.errors import OptionError, SourceError
from dorobeth.formats.database import connected
from dorobeth.grammar.run import Kind
from dorobeth.placeholder.table import Key, Table
from dorobeth.placeholder.target import (
    Column,
    Ids,
    Taken,
    described,
    fitted,
    matched,
    referred,
    unique_keys,
)

MOST_REFERENCES = 100_000  # ids that are read from a table that a preset points to
TYPES: Mapping[Kind, Any] = {
    "text": sql.Text,
    "integer": sql.BigInteger().with_variant(sql.Integer, "sqlite"),
    "decimal": sql.Double,
    "date": sql.Date,
    "datetime": sql.DateTime,
}


def insert(table: Table, url: str, name: str, n: int, *, seed: int | None = None) -> bool:
    """Returns whether the table had to be created. After a failure, the database is as it was."""
    if not (name.strip() and name.isprintable()):
        raise OptionError("name the --table to insert into.", option="table")
    numbered = (each.name for each in table.columns if each.place.text == "#row#")
    ids = next((each for each in numbered if each in table.kinds), None)
    with connected(url) as engine, engine.connect() as connection:
        if engine.dialect.name == "sqlite":
            if engine.url.database in (None, "", ":memory:"):
                raise OptionError("rows in memory would be lost; name a file: sqlite:///site.db.")
            connection.exec_driver_sql("PRAGMA foreign_keys = ON")
        target = present = described(connection, name)
        if target is None:
            columns = (
                sql.Column(c, TYPES[k], primary_key=c == ids) for c, k in table.kinds.items()
            )
            target = sql.Table(name, sql.MetaData(), *columns, mysql_charset="utf8mb4")
            target.create(connection)
            connection.commit()  # apart, because MySQL cannot roll this back
        try:
            _add_rows(connection, table, matched(table, target), ids, n, seed)
            connection.commit()
        except BaseException:
            if present is None:
                connection.rollback()
                target.drop(connection)
                connection.commit()
            raise
    return present is None


def _add_rows(
    connection: sql.Connection,
    table: Table,
    columns: Mapping[str, Column],
    ids: str | None,
    n: int,
    seed: int | None,
) -> None:
    names, sqlite = [each.name for each in columns.values()], connection.dialect.name == "sqlite"
    name = next(iter(columns.values())).table.name
    # With no types declared, every value is bound as text, and the database converts it.
    target = sql.table(name, *map(sql.column, names))
    stored = dict(zip(columns, target.c, strict=True))
    number = sql.cast(stored[ids], sql.BigInteger) if ids else sql.null()
    highest = (connection.scalar(sql.select(sql.func.max(number))) or 0) if ids else 0
    batches = table.batches(
        n,
        seed,
        first_row=highest + 1,
        taken={
            key: Taken(
                [columns[each] for each in key],
                connection.execute(sql.select(*(stored[each] for each in key))),
            )
            for key in _keys(table, columns, unique_keys(connection, name))
            if ids not in key
        },
        choices={
            each: _ids(connection, referred(connection, columns[each], usual), each, usual)
            for each, usual in table.references.items()
            if each in columns
        },
    )
    # A SQLite table may say that a clash replaces the old row, or drops the new one.
    statement = target.insert().prefix_with("OR ABORT", dialect="sqlite")
    if sqlite:  # a row may point to a later one
        connection.exec_driver_sql("PRAGMA defer_foreign_keys = ON")
    for batch in batches:
        rows = zip(*map(fitted, columns.values(), batch, repeat(sqlite)), strict=True)
        connection.execute(statement, [dict(zip(names, row, strict=True)) for row in rows])
    if ids and n and connection.dialect.name == "postgresql":
        _advance_sequence(connection, name, columns[ids].name, highest + n)


def _keys(table: Table, columns: Mapping[str, Column], declared: list[list[Any]]) -> list[Key]:
    """What must be unique, by the rules or by the table, and is wholly for the rules to make."""
    own = {column.name: each for each, column in columns.items()}
    keys = [tuple(map(own.__getitem__, key)) for key in declared if key and own.keys() >= {*key}]
    asked = [(c.name,) for c in table.columns if c.unique and c.name in columns]
    return list(dict.fromkeys([*asked, *keys]))  # a constraint is also listed as an index


def _ids(connection: sql.Connection, column: Ids | None, referrer: str, preset: str) -> list[str]:
    if column is None:
        return []
    query = sql.select(column).where(column.is_not(None)).order_by(column).limit(MOST_REFERENCES)
    if not (ids := list(map(str, connection.scalars(query)))):
        raise SourceError(
            f'table "{column.table}" has no rows for {referrer} to point to. '
            f"Fill it first, with `dorobeth fill {preset}`, or give --column {referrer}=RULE."
        )
    return ids


def _advance_sequence(connection: sql.Connection, name: str, column: str, last: int) -> None:
    """PostgreSQL does not notice ids that are given to it, and would hand them out again."""
    query = (
        "SELECT setval(s, GREATEST(:last, pg_sequence_last_value(s)))"
        " FROM CAST(pg_get_serial_sequence(quote_ident(:name), :column) AS regclass) AS s"
    )
    connection.execute(sql.text(query), {"name": name, "column": column, "last": last})

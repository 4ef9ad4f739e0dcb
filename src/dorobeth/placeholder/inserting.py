"""Adds rows to a database table, in one transaction, in keeping with the rows already there."""

from collections.abc import Mapping, Sequence
from typing import Any
from warnings import catch_warnings

import sqlalchemy as sql

from dorobeth.errors import OptionError, SourceError
from dorobeth.formats.database import connected
from dorobeth.grammar.run import Kind
from dorobeth.placeholder.table import Batch, Table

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
    with connected(url) as engine:
        if engine.dialect.name == "sqlite" and engine.url.database in (None, "", ":memory:"):
            raise OptionError("rows in memory would be lost; name a file: sqlite:///site.db.")
        created, name = None, _as_stored(engine, name)
        if not sql.inspect(engine).has_table(name):
            columns = (
                sql.Column(c, TYPES[k], primary_key=c == ids) for c, k in table.kinds.items()
            )
            created = sql.Table(name, sql.MetaData(), *columns, mysql_charset="utf8mb4")
            created.create(engine)  # apart, because MySQL cannot roll this back
        try:
            with engine.begin() as connection:
                _add_rows(connection, table, name, ids, n, seed)
        except BaseException:
            if created is not None:
                created.drop(engine)
            raise
    return created is not None


def _add_rows(
    connection: sql.Connection, table: Table, name: str, ids: str | None, n: int, seed: int | None
) -> None:
    names = list(table.kinds)
    present = _columns(connection, name)
    _check_columns(table, name, present)
    unique = {c.name for c in table.columns if c.unique} | _declared_unique(connection, name)
    # With no types declared, every value is bound as text, and the database converts it.
    target = sql.table(name, *map(sql.column, names))
    number = sql.cast(target.c[ids], sql.BigInteger) if ids else sql.null()
    highest = (connection.scalar(sql.select(sql.func.max(number))) or 0) if ids else 0
    references = {each: other for each, other in table.references.items() if each in names}
    batches = table.batches(
        n,
        seed,
        first_row=highest + 1,
        taken={c: _values(connection, target.c[c]) for c in names if c in unique and c != ids},
        choices={each: _ids(connection, other, each) for each, other in references.items()},
    )
    for batch in batches:
        if connection.dialect.name != "sqlite":  # which takes text of any length
            _check_lengths([present[each] for each in names], batch)
        rows = zip(*batch, strict=True)
        connection.execute(target.insert(), [dict(zip(names, row, strict=True)) for row in rows])
    if ids and n and connection.dialect.name == "postgresql":
        _advance_sequence(connection, name, ids, highest + n)


def _as_stored(database: sql.Engine | sql.Connection, name: str) -> str:
    """SQLite takes Users for users, but SQLAlchemy describes a table only by its own spelling."""
    names = sql.inspect(database).get_table_names() if database.dialect.name == "sqlite" else []
    return next((each for each in names if each.encode().lower() == name.encode().lower()), name)


def _columns(connection: sql.Connection, name: str) -> dict[str, sql.Column[Any]]:
    with catch_warnings(action="ignore", category=sql.exc.SAWarning):  # of types it does not know
        found = sql.Table(name, sql.MetaData(), autoload_with=connection, resolve_fks=False)
    return {each.name: each for each in found.columns}


def _check_columns(table: Table, name: str, present: Mapping[str, sql.Column[Any]]) -> None:
    """Says at once all that it takes to make the rows fit the table."""
    spare = [each for each in table.kinds if each not in present]
    needed = [each for each in present if each not in table.kinds and _required(present[each])]
    faults = []
    if spare:
        faults.append(f'has no column "{spare[0]}"; it has {", ".join(present)}')
    if needed:
        faults.append(f"requires a value for {', '.join(needed)}")
    if faults:
        omitted = [each.name for each in table.columns if each.name in needed]
        flags = [f"--omit {each}" for each in spare]
        flags += [f"--column {each}=RULE" for each in needed if each not in omitted]
        steps = [f"add {' '.join(flags)}"] * bool(flags) + [f"drop --omit {c}" for c in omitted]
        advice = ", and ".join(steps)
        raise SourceError(
            f'table "{name}" {". It ".join(faults)}. '
            f"{advice[0].upper()}{advice[1:]}, or choose another --table."
        )


def _required(column: sql.Column[Any]) -> bool:
    filled = column.server_default is not None or column is column.table.autoincrement_column
    return not (column.nullable or filled)


def _check_lengths(columns: Sequence[sql.Column[Any]], batch: Batch) -> None:
    """PostgreSQL would not name the column, and MySQL, unless strict, would cut the text short."""
    for column, cells in zip(columns, batch, strict=True):
        limit = column.type.length if isinstance(column.type, sql.VARCHAR | sql.CHAR) else None
        if limit and (longest := max(map(len, cells))) > limit:
            raise SourceError(
                f'column "{column.name}" holds up to {limit:,} characters, but its rule made '
                f"{longest:,}. Widen it, or give a shorter rule with --column {column.name}=RULE; "
                "#sentence(max_chars=N)# keeps to a length."
            )


def _declared_unique(connection: sql.Connection, name: str) -> set[str | None]:
    """The columns that the table keeps unique, each by itself and over all rows."""
    inspector = sql.inspect(connection)
    with catch_warnings(action="ignore", category=sql.exc.SAWarning):  # of what it cannot read
        keys: list[Any] = [
            inspector.get_pk_constraint(name)["constrained_columns"],
            *(each["column_names"] for each in inspector.get_unique_constraints(name)),
            *(
                each["column_names"]
                for each in inspector.get_indexes(name)
                if each["unique"] and not any("where" in o for o in each.get("dialect_options", ()))
            ),
        ]
    return {key[0] for key in keys if len(key) == 1}


def _values(connection: sql.Connection, column: sql.ColumnElement[Any]) -> set[str]:
    return set(map(str, connection.scalars(sql.select(column))))


def _ids(connection: sql.Connection, name: str, referrer: str) -> list[str]:
    name = _as_stored(connection, name)
    if not sql.inspect(connection).has_table(name) or "id" not in _columns(connection, name):
        return []
    column = sql.table(name, sql.column("id")).c.id
    query = sql.select(column).order_by(column).limit(MOST_REFERENCES)
    if not (ids := list(map(str, connection.scalars(query)))):
        raise SourceError(
            f'table "{name}" has no rows for {referrer} to point to. '
            f"Fill it first, with `dorobeth fill {name.lower()}`, or give --column {referrer}=RULE."
        )
    return ids


def _advance_sequence(connection: sql.Connection, name: str, column: str, last: int) -> None:
    """PostgreSQL does not notice ids that are given to it, and would hand them out again."""
    query = (
        "SELECT setval(s, GREATEST(:last, pg_sequence_last_value(s)))"
        " FROM CAST(pg_get_serial_sequence(quote_ident(:name), :column) AS regclass) AS s"
    )
    connection.execute(sql.text(query), {"name": name, "column": column, "last": last})

"""A database table as it stands, and what it demands of new rows."""

from collections.abc import Iterable, Sequence
from typing import Any
from warnings import catch_warnings

import sqlalchemy as sql

from dorobeth.errors import SourceError
from dorobeth.placeholder.table import JOINT, Table

Column = sql.Column[Any]
Ids = sql.ColumnClause[Any]

TEXT = sql.String | sql.types.NullType
TRUTHS = dict.fromkeys(("1", "true", "t", "yes", "y", "on"), "1")
TRUTHS |= dict.fromkeys(("0", "false", "f", "no", "n", "off"), "0")


class Taken(set[str]):
    """The values of a key, compared as its columns hold them: 1.40 is 1.4, and true is 1."""

    def __init__(self, columns: Sequence[Column], rows: Iterable[Sequence[object]]) -> None:
        self._texts = [isinstance(each.type, TEXT) for each in columns]
        super().__init__(self._held(JOINT.join(map(str, row))) for row in rows)

    def __contains__(self, value: object) -> bool:
        return super().__contains__(self._held(str(value)))

    def add(self, value: str) -> None:
        super().add(self._held(value))

    def _held(self, value: str) -> str:
        if all(self._texts):
            return value
        cells = zip(self._texts, value.split(JOINT), strict=False)
        return JOINT.join(cell if text else _plain(cell) for text, cell in cells)


def described(connection: sql.Connection, name: str) -> sql.Table | None:
    names = sql.inspect(connection).get_table_names() if connection.dialect.name == "sqlite" else []
    # SQLite takes Users for users, but SQLAlchemy describes a table only by its own spelling.
    name = next((each for each in names if each.encode().lower() == name.encode().lower()), name)
    if not sql.inspect(connection).has_table(name):
        return None
    with catch_warnings(action="ignore", category=sql.exc.SAWarning):  # of what it cannot read
        return sql.Table(name, sql.MetaData(), autoload_with=connection, resolve_fks=False)


def matched(table: Table, target: sql.Table) -> dict[str, Column]:
    """Where each column goes, by its name in any case. Else says all that it takes to fit."""
    by_name = {c.name.lower(): c for c in target.c} | {c.name: c for c in target.c}
    found = {each: by_name.get(each, by_name.get(each.lower())) for each in table.kinds}
    columns = {each: column for each, column in found.items() if column is not None}
    filled = {column.name for column in columns.values()}
    if len(filled) < len(columns):
        raise SourceError(f'two columns are for the same one of table "{target.name}"; drop one.')
    spare = [each for each in table.kinds if each not in columns]
    needed = [each.name for each in target.c if each.name not in filled and _required(each)]
    faults = []
    if spare:
        faults.append(f'has no column "{spare[0]}"; it has {", ".join(c.name for c in target.c)}')
    if needed:
        faults.append(f"requires a value for {', '.join(needed)}")
    if not faults:
        return columns
    omitted = [each.name for each in table.columns if each.name in needed]
    flags = [f"--omit {each}" for each in spare]
    flags += [f"--column {each}=RULE" for each in needed if each not in omitted]
    steps = [f"add {' '.join(flags)}"] * bool(flags) + [f"drop --omit {c}" for c in omitted]
    advice = ", and ".join(steps)
    raise SourceError(
        f'table "{target.name}" {". It ".join(faults)}. '
        f"{advice[0].upper()}{advice[1:]}, or choose another --table."
    )


def unique_keys(connection: sql.Connection, name: str) -> list[list[Any]]:
    """The columns that the table keeps unique, alone or together, over all rows."""
    inspector = sql.inspect(connection)
    with catch_warnings(action="ignore", category=sql.exc.SAWarning):
        return [
            inspector.get_pk_constraint(name)["constrained_columns"],
            *(each["column_names"] for each in inspector.get_unique_constraints(name)),
            *(
                each["column_names"]
                for each in inspector.get_indexes(name, include_auto_indexes=True)  # SQLite's own
                if each["unique"] and not any("where" in o for o in each.get("dialect_options", ()))
            ),
        ]


def referred(connection: sql.Connection, column: Column, usual: str) -> Ids | None:
    """What a column points to: by its foreign key, or else the ids of the `usual` table."""
    for key in sql.inspect(connection).get_foreign_keys(column.table.name):
        if key["constrained_columns"] == [column.name] and key["referred_columns"]:
            ids: Ids = sql.column(key["referred_columns"][0])
            return sql.table(key["referred_table"], ids, schema=key["referred_schema"]).c[0]
    if (other := described(connection, usual)) is None:
        return None
    keys = [c.name for c in other.c if c.name.lower() == "id"] or other.primary_key.c.keys()
    return sql.table(other.name, sql.column(keys[0])).c[0] if len(keys) == 1 else None


def fitted(column: Column, cells: Sequence[str], any_length: bool) -> Sequence[str | None]:
    """Cells as the column holds them. Where it is not for text, an empty one is NULL."""
    kind = column.type
    limit = kind.length if isinstance(kind, sql.VARCHAR | sql.CHAR) and not any_length else None
    # PostgreSQL would not name the column, and MySQL, unless strict, would cut the text short.
    if limit and (longest := max(map(len, cells))) > limit:
        raise SourceError(
            f'column "{column.name}" holds up to {limit:,} characters, but its rule made '
            f"{longest:,}. Widen it, or give a shorter rule with --column {column.name}=RULE; "
            "#sentence(max_chars=N)# keeps to a length."
        )
    if isinstance(kind, sql.Boolean):
        for cell in sorted({cell.lower() for cell in cells} - {*TRUTHS, ""}):
            raise SourceError(f'column "{column.name}" is true or false, not "{cell[:40]}".')
    if isinstance(kind, sql.Boolean | sql.Integer):  # which is MySQL's BOOLEAN, and often SQLite's
        return [TRUTHS.get(cell.lower(), cell or None) for cell in cells]
    return cells if isinstance(kind, TEXT) else [cell or None for cell in cells]


def _plain(cell: str) -> str:
    return cell.rstrip("0").rstrip(".") if "." in cell else TRUTHS.get(cell.lower(), cell)


def _required(column: Column) -> bool:
    filled = column.server_default is not None or column is column.table.autoincrement_column
    return not (column.nullable or filled)

"""A store's database: its transactions, and the model and labels that its URL chooses."""

import os
import re
import time
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import parse_qs

from sqlalchemy import Connection, event, func, inspect, select
from sqlalchemy.exc import OperationalError

from dorobeth.errors import OptionError, SourceError
from dorobeth.formats.database import FORMS, database_errors, open_engine, shown
from dorobeth.formats.stored.schema import LONGEST_NAME, VERSION, create_tables, schema

Labels: TypeAlias = str | int | Iterable[str | int] | None

DEFAULT_MODEL = "default"
CHOICE = re.compile(r"(?<=[?&])((?:model|label)=[^&]*)&?")
LOCK_WAIT = 120  # seconds that SQLite waits for another process
PRAGMAS = (
    "synchronous = EXTRA",  # a commit outlasts a power cut
    "secure_delete = ON",
    "cache_size = -64000",  # kB
    "journal_size_limit = 16000000",
)


class Database:
    def __init__(
        self, url: str, model: str | None = None, label: Labels = None, *, create: bool = False
    ) -> None:
        """`model` and `label` stand in for any that the URL's query leaves out."""
        url, chosen = _choices_apart(url)
        model = DEFAULT_MODEL if model is None else model
        self.model = checked_name(chosen.get("model", [model])[-1], "model")
        self.labels = checked_labels(chosen.get("label", label))
        self._engine = open_engine(url)
        self.name, self.is_sqlite = shown(self._engine.url), self._engine.name == "sqlite"
        if self.is_sqlite and not create and not Path(self._engine.url.database or "").is_file():
            raise SourceError(f"{self.name} does not exist; `dorobeth db learn` makes it.")
        self._process = os.getpid()
        if self.is_sqlite:
            event.listen(self._engine, "connect", self._set_pragmas)
        try:
            self._check_schema(create)
        except SourceError:
            self.close()
            raise

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[Connection]:
        """All or nothing. A reader sees one moment; a writer sees the writers it waited for."""
        with self._connection() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
            else:
                level = "READ COMMITTED" if writing else "REPEATABLE READ"
                connection.exec_driver_sql(f"SET TRANSACTION ISOLATION LEVEL {level}")
            yield connection
            connection.commit()

    def scrub(self) -> None:
        """Rewrite a SQLite file and empty its log. Rows that once moved leave copies in both."""
        if self.is_sqlite:
            with self._connection() as connection:
                connection.exec_driver_sql("VACUUM")
            self._insist("PRAGMA wal_checkpoint(TRUNCATE)")

    def _insist(self, pragma: str) -> None:
        """SQLite does not always wait for the locks of these pragmas, but raises or answers 1."""
        with self._connection() as connection:
            wait = connection.exec_driver_sql("PRAGMA busy_timeout").scalar_one() / 1000
            deadline = time.monotonic() + wait
            while True:
                try:
                    if connection.exec_driver_sql(pragma).scalar() != 1:
                        return
                except OperationalError as error:
                    if "locked" not in str(error.orig):
                        raise
                if time.monotonic() > deadline:
                    raise SourceError(f"{self.name} is locked by another program.")
                time.sleep(0.01)

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        if self._process != os.getpid():  # a forked worker leaves its parent's connections alone
            self._engine.dispose(close=False)
            self._process = os.getpid()
        with database_errors(self._engine), self._engine.connect() as connection:
            yield connection

    def _check_schema(self, create: bool) -> None:
        with self.transaction() as connection:
            exists = inspect(connection).has_table(schema.name)
            version = connection.scalar(select(func.max(schema.c.version))) if exists else None
        if version is None and not create:
            raise SourceError(f"{self.name} holds no models; `dorobeth db learn` adds one.")
        if version is None:
            if self.is_sqlite:  # one flush a commit, and readers never hold up a writer
                self._insist("PRAGMA journal_mode = WAL")
            with self.transaction(writing=True) as connection:
                create_tables(connection)
        elif version > VERSION:
            raise SourceError(
                f"{self.name} is in format {version}, and this Dorobeth reads up to {VERSION}. "
                "Upgrade it."
            )

    def _set_pragmas(self, connection: Any, record: Any) -> None:
        connection.isolation_level = None  # `transaction` says when one begins
        if "timeout" not in self._engine.url.query:
            connection.execute(f"PRAGMA busy_timeout = {1000 * LOCK_WAIT}")
        for pragma in PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")


def _choices_apart(url: str) -> tuple[str, dict[str, list[str]]]:
    """The URL for the driver, and what its query says of the model and labels."""
    if not isinstance(url, str):
        raise OptionError(f"a store takes a URL, not {type(url).__name__}; write {FORMS}.")
    rest = CHOICE.sub("", url).rstrip("?&")
    if re.match(r"sqlite[^?]*\?(?!timeout=[\d.]+$)", rest):  # the driver would pass over a typo
        raise OptionError("after ?, a SQLite URL takes only model=, label= and timeout=SECONDS.")
    return rest, parse_qs("&".join(CHOICE.findall(url)), keep_blank_values=True)


def checked_labels(given: Labels) -> tuple[str, ...]:
    """One label, several or none. A number, such as a user's id, is taken as its digits."""
    if given is None:
        return ()
    every = given if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]
    return tuple(sorted({checked_name(each, "label") for each in every}))


def checked_name(given: object, option: str) -> str:
    name = unicodedata.normalize("NFC", str(given)).strip() if isinstance(given, str | int) else ""
    unfit = any(unicodedata.category(each) in ("Cc", "Cs") for each in name[:LONGEST_NAME])
    if unfit or not 0 < len(name) <= LONGEST_NAME:
        raise OptionError(
            f"--{option} must be 1 to {LONGEST_NAME} printable characters, not {given!r:.60}.",
            option=option,
        )
    return name

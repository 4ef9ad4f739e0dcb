"""Opens a database by its URL, and turns its failures into errors that hold no password."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from sqlalchemy import URL, Engine, QueuePool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from dorobeth.errors import OptionError, SourceError

# Per scheme: SQLAlchemy's dialect and driver, and the extra that installs the driver.
DRIVERS = {
    "sqlite": ("sqlite", ""),
    "postgresql": ("postgresql+psycopg", "postgres"),
    "postgres": ("postgresql+psycopg", "postgres"),
    "mysql": ("mysql+pymysql", "mysql"),
    "mariadb": ("mysql+pymysql", "mysql"),
}
UNICODE = {"postgres": {"client_encoding": "utf8"}, "mysql": {"charset": "utf8mb4"}}
# A database in memory lasts as long as its one connection, which threads take turns at.
IN_MEMORY: dict[str, Any] = {"poolclass": QueuePool, "pool_size": 1, "max_overflow": 0}
IN_MEMORY |= {"pool_timeout": None, "connect_args": {"check_same_thread": False}}
FORMS = "sqlite:///FILE, postgresql://USER:PASSWORD@HOST/NAME or mysql://USER:PASSWORD@HOST/NAME"


def open_engine(url: str) -> Engine:
    """An engine that has yet to connect. Use it inside `database_errors`."""
    parsed = _parsed(url)
    driver, extra = DRIVERS[parsed.get_backend_name()]
    parsed = parsed.set(drivername=driver).update_query_dict(UNICODE.get(extra, {}))
    if driver == "sqlite" and (file := parsed.database or "").startswith("~/"):
        parsed = parsed.set(database=str(Path(file).expanduser()))  # no shell does so in a URL
    pooling = IN_MEMORY if driver == "sqlite" and parsed.database in (None, ":memory:") else {}
    try:
        engine = create_engine(parsed, hide_parameters=True, pool_pre_ping=bool(extra), **pooling)
    except ImportError:
        raise SourceError(
            f"{shown(parsed)} needs a driver; install Dorobeth with its `{extra}` extra, "
            f"as in pip install '.[{extra}]'."
        ) from None
    except (ArgumentError, ValueError):
        raise OptionError(f"{shown(parsed)} is not a usable URL; write {FORMS}.") from None

    @event.listens_for(engine, "do_connect")
    def connect(dialect: Any, record: Any, arguments: Any, options: Any) -> Any:
        try:
            if extra == "mysql" and parsed.password:  # the driver would make it Latin-1
                options = {**options, "password": parsed.password.encode()}
            return dialect.connect(*arguments, **options)
        except (TypeError, ValueError, OSError) as error:  # what follows ? reaches the driver as is
            raise OptionError(f"{_explained(parsed, error)} Check the URL's options.") from None

    return engine


@contextmanager
def database_errors(engine: Engine) -> Iterator[None]:
    """Turn what the driver raises into an error that names the database and the cause."""
    try:
        yield
    except SQLAlchemyError as error:
        message = _explained(engine.url, getattr(error, "orig", None) or error)
        if "unable to open database file" in message:
            message += " Name a file in a folder that exists and that you can write to."
        raise SourceError(message) from None


@contextmanager
def connected(url: str) -> Iterator[Engine]:
    """An engine for one job, with its errors explained, closed afterwards."""
    engine = open_engine(url)
    try:
        with database_errors(engine):
            yield engine
    finally:
        engine.dispose()


def shown(url: URL) -> str:
    """The URL for a message: without its driver, its password, or a query that might hold one."""
    return unquote(url.set(drivername=url.get_backend_name(), query={}).render_as_string())


def _explained(url: URL, error: BaseException) -> str:
    cause = str(error)
    for secret in (url.password, *url.normalized_query.get("password", ())):
        cause = cause.replace(secret, "***") if secret else cause
    return f"{shown(url)}: {' '.join(cause.split())[:500].rstrip('.')}."


def _parsed(url: str) -> URL:
    """A URL that cannot be read is never quoted, since any part of it might be the password."""
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        parsed = None
    if parsed is None or (backend := parsed.get_backend_name()) not in DRIVERS:
        raise OptionError(f"that is not a database URL; write {FORMS}.")
    if parsed.host and "@" in f"{parsed.host}{parsed.database}{parsed.query}":
        raise OptionError("the database URL has a second @; in a password, write it as %40.")
    in_memory = backend == "sqlite" and parsed.database is None  # sqlite://, but not sqlite:///
    if not (parsed.database or in_memory or backend.startswith("postgres")):  # which has a default
        raise OptionError(f"{shown(parsed)} names no database; write {FORMS}.")
    return parsed

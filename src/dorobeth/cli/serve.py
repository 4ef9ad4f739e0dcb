"""`dorobeth serve`"""

import signal
import socket
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import click

from dorobeth.cli.options import flags, open_either
from dorobeth.cli.progress import finish
from dorobeth.errors import DorobethError, OptionError
from dorobeth.formats.sniffing import database_url
from dorobeth.making.maker import Maker
from dorobeth.making.options import Shaping, flag
from dorobeth.notes import note
from dorobeth.text.options import TextShape


@click.command("serve")
@click.argument("sources", metavar="[MODEL]...", nargs=-1)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, help="0 picks any. [default: 8000]"
)
@click.option("--host", default="127.0.0.1", help="The address to listen on. [default: 127.0.0.1]")
@click.option(
    "--allow-host",
    metavar="NAME",
    multiple=True,
    help="A host name to answer to, such as a proxy's. May be repeated.",
)
@click.option(
    "--show-source",
    is_flag=True,
    help="With --host or --allow-host, let visitors trace results to a MODEL's source.",
)
@click.option("--names", is_flag=True, help="Read raw files as lists of names.")
@flags(Shaping, TextShape, only=["order", "lines", "language", "encoding", "column"])
def command(
    sources: tuple[str, ...],
    port: int,
    host: str,
    allow_host: tuple[str, ...],
    show_source: bool,
    **given: Any,
) -> None:
    """Start the web page and the JSON API, on the built-in data and any MODELs.

    A MODEL is a saved model, a file to train on, or a database, which stays current. It is served
    under its name without the ending: holmes.doro is model=holmes.

    \b
    Examples:
      dorobeth serve
      dorobeth serve holmes.doro elves.doro --port 8080
      dorobeth serve sqlite:///chat.db
    """
    try:
        import uvicorn

        from dorobeth.web.app import create_app
        from dorobeth.web.guard import LOOPBACK
    except ModuleNotFoundError as error:
        raise DorobethError(
            f"serving needs {error.name}, so install Dorobeth with its `web` extra, "
            "as in pip install '.[web]'"
        ) from None

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            finish()
            click.echo(f"Dorobeth is at http://{shown}:{port}/ (Ctrl+C stops it)", err=True)

    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        shown = f"[{address}]" if ":" in address else address
        local = ip_address(address).is_loopback
        hosts = [*LOOPBACK, shown, host, *allow_host] if local or allow_host else None
        if not local:
            note("anyone who can reach this address can use the server; it has no log-in.")
        show_source |= local and not allow_host
        app = create_app(_models(sources, given), hosts, show_source=show_source)
        # No access log: a query may hold an upload's key or a visitor's text.
        config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none")
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it tidies up too
        with suppress(KeyboardInterrupt):
            Server(config).run([listener])


def _models(sources: tuple[str, ...], given: dict[str, Any]) -> dict[str, Maker | str]:
    models: dict[str, Maker | str] = {}
    for source in sources:
        url = database_url(source)
        if url and (option := next((name for name in given if given[name]), None)):
            raise OptionError(f"a database is served as it is; drop {flag(option)}.")
        model = open_either([source], given)  # reports a database's faults too
        name = _database_name(url) if url else _file_name(source)
        if name in models:
            raise OptionError(f'two models would be served as "{name}"; rename one.')
        models[name] = url or model
    return models


def _file_name(path: str) -> str:
    return Path(Path(path).absolute().name.removesuffix(".gz")).stem


def _database_name(url: str) -> str:
    """Its `model=`, or else its own name. The rest of a URL may hold a password."""
    from sqlalchemy import make_url

    parts = make_url(url)
    return parts.normalized_query.get("model", [_file_name(parts.database or "database")])[-1]


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise DorobethError(
            f"cannot listen on {host}, port {port}: {cause}. Try another --port or --host."
        ) from None

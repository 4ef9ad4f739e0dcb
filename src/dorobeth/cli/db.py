"""`dorobeth db`"""

from dataclasses import asdict, astuple, fields
from typing import Any

import click

from dorobeth.cli.options import flags, format_flag, picked
from dorobeth.cli.output import print_csv, print_json, print_table
from dorobeth.errors import ImpossibleError
from dorobeth.formats.sniffing import target_url
from dorobeth.making.options import Shaping
from dorobeth.notes import counted, note
from dorobeth.store.intake import HowToRead

model_flag = click.option("--model", help="The model in the database. [default: default]")
url_argument = click.argument("url", callback=lambda ctx, param, url: _url(url))


@click.group("db")
def command() -> None:
    """Keep models in a database, where they can learn and forget.

    A URL is sqlite:///FILE, postgresql://USER:PASSWORD@HOST/NAME or mysql://USER:PASSWORD@HOST/NAME.
    It is a SOURCE for every other command.

    \b
    Examples:
      dorobeth db learn sqlite:///bot.db chat.txt --label alice
      dorobeth text sqlite:///bot.db --label alice
      dorobeth db forget sqlite:///bot.db --label alice
    """


@command.command()
@url_argument
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--label", multiple=True, help="Such as an author or a channel. May be repeated.")
@model_flag
@flags(Shaping, only=["order"])
@flags(HowToRead)
def learn(url: str, sources: tuple[str, ...], label: tuple[str, ...], **given: Any) -> None:
    """Store each file as a document and add it to the counts: all of them, or none.

    \b
    Examples:
      dorobeth db learn sqlite:///bot.db books/ --model novels
      dorobeth db learn sqlite:///bot.db chat.txt --lines --label alice --label general
    """
    from dorobeth.store.store import Store

    with Store(url, given["model"], order=given["order"]) as store:
        ids = store.learn_files(*sources, label=label or None, **picked(HowToRead, given))
    which = f"document {ids[0]}" if len(ids) == 1 else counted(len(ids), "document")
    note(f'model "{store.model}" learned {which}.')


@command.command()
@url_argument
@click.option("--label", multiple=True, help="The documents with this label. May be repeated.")
@click.option("--document", type=int, help="The document with this id.")
@click.option("--everything", is_flag=True, help="The whole model.")
@model_flag
def forget(url: str, label: tuple[str, ...], model: str | None, **which: Any) -> None:
    """Erase documents from a model, as if it had never learned them.

    \b
    Example:
      dorobeth db forget sqlite:///bot.db --label alice
    """
    from dorobeth.formats.stored.connection import checked_labels
    from dorobeth.store.store import Store

    with Store(url, model, create=False) as store:
        erased = store.forget(label or None, **which)
        others = {each.model for each in store.holdings() if each.label in checked_labels(label)}
    for other in sorted(others):
        note(f'model "{other}" has such documents too; name it with --model to forget them.')
    if not erased:
        named = " or ".join(f'the label "{each}"' for each in label)
        if which["document"]:
            named = f"the id {which['document']}"
        raise ImpossibleError(
            f'model "{store.model}" has no document{" with " * bool(named)}{named}. '
            "`dorobeth db list` shows what there is."
        )
    note(f'model "{store.model}" forgot {counted(erased, "document")}.')


@command.command("list")
@url_argument
@format_flag("csv")
def list_(url: str, form: str) -> None:
    """Show each model and each of its labels, with their sizes.

    \b
    Example:
      dorobeth db list sqlite:///bot.db
    """
    from dorobeth.store.store import Holding, Store

    with Store(url, create=False) as store:
        holdings = store.holdings()
    header = [each.name for each in fields(Holding)]
    if form == "json":
        print_json([asdict(each) for each in holdings])
    elif form == "csv":
        print_csv(header, map(astuple, holdings))
    else:
        print_table([header, *([_cell(value) for value in astuple(each)] for each in holdings)])


def _url(given: str) -> str:
    """What is neither a URL nor a SQLite file is passed on to be refused, unquoted."""
    return target_url(given) or given


def _cell(value: str | int | None) -> str:
    return f"{value:,}" if isinstance(value, int) else value or "(all)"

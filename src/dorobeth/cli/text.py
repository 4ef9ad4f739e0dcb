"""`dorobeth text`"""

from functools import partial
from typing import TYPE_CHECKING, Any

import click

from dorobeth.cli.options import (
    flags,
    format_flag,
    open_sources,
    open_text,
    picked,
    sources_argument,
)
from dorobeth.cli.output import print_csv, print_json, print_sample, print_table
from dorobeth.text.options import TextOptions, TextShape

if TYPE_CHECKING:
    from dorobeth.text.clauses.learning import Production


@click.command("text")
@sources_argument
@click.option("-n", type=int, help="How many results. [default: 5, or 1 with --classic]")
@flags(TextOptions, TextShape)
@click.option("--show-rules", is_flag=True, help="Print the rules that --grammatical keeps to.")
@format_flag("csv")
def command(
    sources: tuple[str, ...], n: int | None, show_rules: bool, form: str, **given: Any
) -> None:
    """Invent sentences or paragraphs, in a built-in voice or that of your own text.

    A SOURCE is a text file (or .gz), a folder of them, a saved model, a database URL, or - for
    standard input.

    \b
    Examples:
      dorobeth text --paragraphs -n 3
      dorobeth text book.txt --contains violin --max-chars 140
      dorobeth text book.txt --grammatical
      dorobeth text jokes.csv --column Punchline
      dorobeth text chat.log --reply-to "anyone for pizza?" -n 1
    """
    text = open_text(open_sources(sources), given)
    if show_rules:
        _print_rules(text.rules(), form)
        return
    sample = partial(text.sample, **picked(TextOptions, given))
    print_sample(sample, n, text.default_n, "text", form)


def _print_rules(rules: "list[Production]", form: str) -> None:
    if form == "json":
        print_json([vars(rule) for rule in rules])
    elif form == "csv":
        print_csv(["left", "right", "count"], ((r.left, " ".join(r.right), r.count) for r in rules))
    else:
        print_table([(f"{rule.count:>6,}", str(rule)) for rule in rules])

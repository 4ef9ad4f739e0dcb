"""`dorobeth info`"""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import click

from dorobeth.cli.options import format_flag, model_flags, open_either, sources_argument
from dorobeth.cli.output import print_json, print_lines
from dorobeth.making.maker import Info
from dorobeth.notes import counted


@click.command("info")
@sources_argument
@model_flags
@format_flag()
def command(sources: tuple[str, ...], form: str, **given: Any) -> None:
    """Show what was read, what was skipped and why, and the model's size.

    \b
    Examples:
      dorobeth info book.txt
      dorobeth info --names elves.xlsx
    """
    chains = open_either(sources, given).info()
    if form == "json":
        print_json(asdict(chains[0]) if len(chains) == 1 else {c.role: asdict(c) for c in chains})
    else:
        print_lines(["\n\n".join("\n".join(described(each)) for each in chains)])


def described(info: Info) -> Iterator[str]:
    sequence, tokens = ("name", "letters") if info.kind == "names" else ("sentence", "words")
    if info.role:
        yield f"{info.role.capitalize()} names"
    for file in info.files:
        yield f"{file.name}: {counted(file.sequences, sequence)}, read as {file.read_as}"
        for each in file.skipped:
            example = f', such as "{each.example[:60]}"' if each.example else ""
            yield f"  skipped {each.count:,}: {each.reason}{example}"
    mean = info.tokens / max(info.sequences, 1)
    yield f"{counted(info.sequences, sequence)} of {mean:.1f} {tokens} on average"
    yield f"{info.tokens:,} {tokens}, {info.distinct_tokens:,} distinct"
    sizes = ", ".join(f"{size:,}" for size in info.ngrams)
    yield f"Order {info.order}; distinct n-grams of each length: {sizes}"
    if not info.sees_copies:
        yield "Imported without its sentences, so it cannot check for copies"
    elif info.max_copy:
        yield f"Copies at most {info.max_copy} words in a row"
    if info.holds_source:
        yield "The model holds its source text; `train --counts-only` leaves that out"
    else:
        yield "The model holds counts but not its source; they still reveal phrases"

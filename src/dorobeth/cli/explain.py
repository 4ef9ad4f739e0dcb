"""`dorobeth explain`"""

from typing import Any

import click

from dorobeth.cli.options import flags, format_flag, model_flags, open_either, sources_argument
from dorobeth.cli.output import print_json, print_lines, print_table, width
from dorobeth.errors import ImpossibleError
from dorobeth.making.insight import END, Explanation, Piece
from dorobeth.making.maker import Maker
from dorobeth.making.options import Drawing
from dorobeth.notes import note

WIDEST_LINE_UP = 70  # columns; the pieces of a longer result are listed, not lined up


@click.command("explain")
@click.argument("output")
@sources_argument
@flags(Drawing, only=["temperature"])
@model_flags
@format_flag()
def command(output: str, sources: tuple[str, ...], form: str, **given: Any) -> None:
    """Show where each piece of OUTPUT came from, and how likely each step was.

    For a sentence in the built-in voice, give the SOURCE as builtin:text.

    \b
    Examples:
      dorobeth explain Dorobeth
      dorobeth explain "Your presence might be made upon it." book.txt
    """
    model = open_either(sources, given)
    found = model.explain(output, temperature=given["temperature"])
    if form == "json":
        print_json(found.record())
    else:
        print_pieces(found, model)
        print_steps(found, model)
    if step := found.impossible:
        token = "the end" if step.token == END else f'"{step.token}"'
        raise ImpossibleError(
            f'the model cannot make this: {token} never follows "{model.joined(step.context)}". '
            "A lower --order may allow it."
        )


def print_pieces(found: Explanation, model: Maker) -> None:
    info = model.info()[0]
    if not info.holds_source:
        note("this model does not hold its source, so only the steps can be shown.")
        return
    is_name, text = info.kind == "names", found.text
    cased = str.upper if is_name else str
    lined_up = width(text) <= WIDEST_LINE_UP
    rows = [
        (
            " " * width(cased(text[: p.start])) * lined_up + cased(text[p.start : p.stop]),
            origin(p, is_name),
        )
        for p in found.pieces
    ]
    if lined_up:
        print_table([(cased(text), ""), *rows])
    else:
        print_lines([text, *(f"  {where}: {piece}" for piece, where in rows)])
    print_lines([""])


def origin(piece: Piece, is_name: bool) -> str:
    if not is_name:
        return f"{piece.file}, line {piece.line}" if piece.line else piece.file
    part = ["from", "from the end of", "from the start of", "all of"][
        2 * piece.opens + piece.closes
    ]
    return f"{part} {piece.source}"


def print_steps(found: Explanation, model: Maker) -> None:
    rows = [(model.joined(s.context), "→", s.token, f"{s.probability:.3g}") for s in found.steps]
    total = f"{found.probability:.3g}"
    if not found.impossible and not found.probability:
        total = f"1e{found.log10_probability:.0f}"
    print_table([*rows, ("total", "", "", total)])

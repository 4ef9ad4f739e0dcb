"""A part of a chain as plain data, and that data as DOT, Mermaid and JSON."""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Literal

from dorobeth.corpus.files import Source
from dorobeth.formats.atomic import atomic_write
from dorobeth.formats.suffixes import by_suffix

NodeKind = Literal["start", "state", "end", "rest"]

LONGEST_LABEL = 40  # characters
# Control characters, and the others that XML forbids.
UNSHOWABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
DOT_STYLES = {
    "start": ", penwidth=2",
    "end": ", peripheries=2",
    "rest": ', style="rounded,dashed"',
}
MERMAID_SHAPES = {"start": "[{}]", "state": "({})", "end": "(({}))", "rest": ">{}]"}
MARK = rb'<title>A Markov chain from |^digraph chain |^flowchart LR\s+n0|"shape": "(tree|whole)"'


@dataclass(frozen=True)
class Node:
    """A "rest" stands for all the steps that a tree leaves out at one fork."""

    id: int  # its place in `Diagram.nodes`
    kind: NodeKind
    label: str
    context: tuple[str, ...] = ()  # the tokens that the next step goes by

    @property
    def shown(self) -> str:
        """The label, shortened in the middle, with a visible sign for each control character."""
        label, half = self.label, LONGEST_LABEL // 2
        if len(label) > LONGEST_LABEL:
            label = f"{label[: half - 1]}…{label[-half:]}"
        return UNSHOWABLE.sub(lambda c: chr(0x2400 + ord(c[0])) if c[0] < " " else "\ufffd", label)


@dataclass(frozen=True)
class Arrow:
    source: int
    target: int
    token: str | None  # "</s>" for the end, and None on the way to a "rest"
    probability: float

    @property
    def percent(self) -> str:
        """Never rounded to nothing or to certainty: 60%, 0.42%, <0.01%, >99%."""
        percent = round(100 * self.probability, 9)
        if 99.5 <= percent < 100:
            return ">99%"
        return (
            "<0.01%" if percent < 0.01 else f"{percent:.2g}%" if percent < 10 else f"{percent:.0f}%"
        )


@dataclass(frozen=True)
class Diagram:
    """Nodes are in the order that a breadth-first walk from the first meets them.

    The arrows out of a node are likeliest first and sum to 1. A tree's last nodes have none.
    """

    shape: Literal["tree", "whole"]
    nodes: tuple[Node, ...]
    arrows: tuple[Arrow, ...]

    def save(self, path: Source) -> None:
        """Write .svg, .dot, .mmd (Mermaid) or .json, atomically."""
        text = by_suffix(path, FORMATS)(self)
        with atomic_write(path, MARK) as file:
            file.write(text.encode(errors="replace"))

    def svg(self) -> str:
        from dorobeth.formats.svg import drawn

        return drawn(self)

    _repr_svg_ = svg  # notebooks show the picture

    def dot(self) -> str:
        lines = ["rankdir=LR", "node [shape=box, style=rounded]"]
        for node in self.nodes:
            label = re.sub(r'["\\]', r"\\\g<0>", node.shown).replace("&", "&amp;")
            lines.append(f'n{node.id} [label="{label}"{DOT_STYLES.get(node.kind, "")}]')
        for arrow in self.arrows:
            style = ", style=dashed" * (arrow.token is None)
            lines.append(f'n{arrow.source} -> n{arrow.target} [label="{arrow.percent}"{style}]')
        return "digraph chain {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"

    def mermaid(self) -> str:
        lines = [f"n{n.id}" + MERMAID_SHAPES[n.kind].format(_quoted(n.shown)) for n in self.nodes]
        for arrow in self.arrows:
            line = "-.->" if arrow.token is None else "-->"
            percent = arrow.percent.replace("<", "#60;").replace(">", "#62;")
            lines.append(f'n{arrow.source} {line}|"{percent}"| n{arrow.target}')
        return "flowchart LR\n" + "".join(f"  {line}\n" for line in lines)

    def json(self) -> str:
        import json

        return json.dumps({"version": 1, **asdict(self)}, ensure_ascii=False, indent=2) + "\n"


FORMATS: dict[str, Callable[[Diagram], str]] = {
    ".svg": Diagram.svg,
    ".dot": Diagram.dot,
    ".gv": Diagram.dot,
    ".mmd": Diagram.mermaid,
    ".mermaid": Diagram.mermaid,
    ".json": Diagram.json,
}


def _quoted(label: str) -> str:
    """Mermaid reads HTML, Markdown and more in labels, so ASCII punctuation goes by its code."""
    return '"' + re.sub(r"[!-/:-@[-`{-~]", lambda mark: f"#{ord(mark[0])};", label) + '"'

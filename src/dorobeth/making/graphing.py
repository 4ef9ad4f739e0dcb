"""Chooses a readable part of a chain: the tree of likeliest steps, or all of a small one."""

from collections.abc import Callable, Sequence
from typing import Annotated, TypedDict

import numpy as np

from dorobeth.errors import ImpossibleError, OptionError
from dorobeth.formats.diagram import Arrow, Diagram, Node, NodeKind
from dorobeth.making.insight import END, START, Position, View
from dorobeth.making.options import TEMPERATURE, Option, flag

DEPTH, BRANCHES = 3, 3
SMALL = 60  # arrows in a chain that is drawn whole unasked
MOST_ARROWS = {"tree": 2000, "whole": 400}


class GraphOptions(TypedDict, total=False):
    depth: Annotated[int | None, Option(int, "Steps in the tree. [default: 3]", 1, 100)]
    branches: Annotated[
        int | None, Option(int, "Steps shown at each fork of the tree. [default: 3]", 1, 1000)
    ]
    anywhere: Annotated[bool, Option(bool, "--from may stand anywhere, not just at the beginning.")]
    whole: Annotated[bool, Option(bool, f"Draw every state, up to {MOST_ARROWS['whole']} arrows.")]
    temperature: Annotated[float | None, TEMPERATURE]


def diagram(at: Position, joined: Callable[[Sequence[str]], str], options: GraphOptions) -> Diagram:
    of_tree = [name for name in ("depth", "branches", "anywhere") if options.get(name)]
    of_tree += ["from"] * bool(at.words)
    if options["whole"] and of_tree:
        raise OptionError(
            f"--whole draws no tree, so it takes no {flag(of_tree[0])}.", option="whole"
        )
    limit = MOST_ARROWS["whole"] if options["whole"] else SMALL
    if not of_tree and (found := Sketch(at.view, joined).whole(limit)):
        return found
    if options["whole"]:
        raise ImpossibleError(
            f"the whole chain has over {limit} arrows, too many to read. "
            "Leave out --whole for a tree, or try a lower --order or a --min-count.",
            option="whole",
        )
    start = at.start or not options["anywhere"]
    return Sketch(at.view, joined).tree(
        at, start, options["depth"] or DEPTH, options["branches"] or BRANCHES
    )


class Sketch:
    """One diagram in the making."""

    def __init__(self, view: View, joined: Callable[[Sequence[str]], str]) -> None:
        self.view, self.chain, self.joined = view, view.built.chain, joined
        self.is_name = view.model.settings.kind == "names"
        self.nodes: list[Node] = []
        self.arrows: list[Arrow] = []

    def tree(self, at: Position, start: bool, depth: int, branches: int) -> Diagram:
        state = self.view.state_after(at.tokens, start)
        root = self._node("start", self._label(at.words, start), state)
        if at.tokens and not self.view.context(state) and self.view.counts.order:
            raise ImpossibleError(
                f'nothing follows "{at.words[-1][:80]}" in the source. Try another --from.',
                option="start",
            )
        forks = [(root, state, at.words)]
        for source, state, words in forks:
            steps, rest = self._steps(state, branches)
            for token, odds, after in steps:
                if token == END:
                    target = self._node("end", "end")
                else:
                    longer = [*words, token]
                    label = self._label(longer, start) if self.is_name else token
                    target = self._node("state", label, after)
                    if len(longer) < len(at.words) + depth:
                        forks.append((target, after, longer))
                self.arrows.append(Arrow(source, target, token, odds))
            if rest:
                target = self._node("rest", f"{len(rest):,} more")
                self.arrows.append(Arrow(source, target, None, sum(rest)))
            if len(self.arrows) > MOST_ARROWS["tree"]:
                raise ImpossibleError(
                    f"the tree has over {MOST_ARROWS['tree']:,} arrows, too many to read; "
                    "lower --depth or --branches.",
                    option="depth",
                )
        return Diagram("tree", tuple(self.nodes), tuple(self.arrows))

    def whole(self, limit: int) -> Diagram | None:
        """Each state once, and an end beside each that has one. None if there are more arrows."""
        states = [int(self.chain.start)]
        ids = {states[0]: self._node("start", "start", states[0])}
        for state in states:
            if len(self.arrows) + self.chain.degree[state] > limit:
                return None
            for token, odds, after in self._steps(state, limit)[0]:
                after %= self.view.counts.contexts  # classic names have a copy for each length
                if token != END and after not in ids:
                    words = self.view.labels(self.view.counts.ngram(after), START)
                    start = words[:1] == [START]
                    ids[after] = self._node("state", self._label(words[start:], start), after)
                    states.append(after)
                target = self._node("end", "end") if token == END else ids[after]
                self.arrows.append(Arrow(ids[state], target, token, odds))
        return Diagram("whole", tuple(self.nodes), tuple(self.arrows))

    def _steps(self, state: int, most: int) -> tuple[list[tuple[str, float, int]], list[float]]:
        """The likeliest tokens with their odds and next states, and the odds of the rest."""
        first, stop = self.chain.first[state : state + 2]
        odds = self.chain.weight[first:stop] / self.chain.weight[first:stop].sum()
        ranked = np.argsort(-odds, kind="stable")
        shown, rest = np.split(ranked, [most])
        tokens = self.view.labels(self.chain.token[first + shown].tolist())
        afters = self.chain.next[first + shown].tolist()
        return list(zip(tokens, odds[shown].tolist(), afters, strict=True)), odds[rest].tolist()

    def _node(self, kind: NodeKind, label: str, state: int | None = None) -> int:
        context = () if state is None else self.view.context(state)
        self.nodes.append(Node(len(self.nodes), kind, label, context))
        return len(self.nodes) - 1

    def _label(self, words: Sequence[str], start: bool) -> str:
        """Dor and "I have" at the start; …or and "…I have" further on."""
        text = self.joined(words)
        if self.is_name:
            text = text.replace(" ", "␣")
            text = text.capitalize() if start else text
        return (text or "start") if start else f"…{text}"

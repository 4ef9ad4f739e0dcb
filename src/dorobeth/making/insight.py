"""Shows a model's work: what may come next, where a result came from, how likely a line is."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from math import inf, log10
from typing import Any

import numpy as np

from dorobeth.chain.building import FLOOR, ContextChain
from dorobeth.chain.counts import Counts
from dorobeth.chain.sequences import BOUNDARY, Sequences
from dorobeth.chain.tracing import Match, cover
from dorobeth.model.model import Model

START, END = "<s>", "</s>"


@dataclass(frozen=True)
class Following:
    """What may follow a context."""

    context: tuple[str, ...]  # the part of it that the chain goes by
    fell_back: bool  # whether that is less than the order allows
    probabilities: dict[str, float]  # likeliest first


@dataclass(frozen=True)
class Step:
    context: tuple[str, ...]
    token: str
    probability: float


@dataclass(frozen=True)
class Piece:
    """A stretch of a result that stands in the source."""

    start: int  # in characters
    stop: int
    opens: bool  # it starts a source name or sentence
    closes: bool
    source: str  # the name or sentence that holds it
    file: str
    line: int | None


@dataclass(frozen=True)
class Explanation:
    text: str
    pieces: tuple[Piece, ...]  # none if the model does not hold its source
    steps: tuple[Step, ...]  # up to the end, or to the first that is impossible

    @property
    def impossible(self) -> Step | None:
        return next((step for step in self.steps if not step.probability), None)

    @property
    def log10_probability(self) -> float:
        return -inf if self.impossible else sum(log10(step.probability) for step in self.steps)

    @property
    def probability(self) -> float:
        return float(10**self.log10_probability)

    def record(self) -> dict[str, Any]:
        """For JSON, which has no infinity."""
        step = self.impossible and asdict(self.impossible)
        log = None if step else self.log10_probability
        totals = {"probability": self.probability, "log10_probability": log, "impossible": step}
        return asdict(self) | totals

    def __add__(self, other: "Explanation") -> "Explanation":
        """The two, with a space between."""
        shift = len(self.text) + 1
        moved = (replace(p, start=p.start + shift, stop=p.stop + shift) for p in other.pieces)
        steps = self.steps + (() if self.impossible else other.steps)
        return Explanation(f"{self.text} {other.text}", (*self.pieces, *moved), steps)


@dataclass(frozen=True)
class Score:
    """How likely some lines are under the smoothed model. Each line's end counts as a token."""

    spell: Callable[[], list[str]] = field(repr=False, compare=False)
    log10_probabilities: list[float]
    tokens: int
    unknown: int  # tokens that the model has never seen

    @property
    def lines(self) -> list[str]:
        return self.spell()

    @property
    def perplexity(self) -> float:
        return float(10 ** (-sum(self.log10_probabilities) / self.tokens))


@dataclass(frozen=True)
class View:
    """A model together with the chain that its walks follow."""

    model: Model
    counts: Counts
    built: ContextChain

    def state_after(self, tokens: Sequence[int], start: bool) -> int:
        chain = self.built.chain
        if start and len(edges := chain.path([[token] for token in tokens])) == len(tokens):
            return int(chain.next[edges[-1]] if edges else chain.start)
        return int(self.built.state[self.counts.longest_known([BOUNDARY] * start + [*tokens])])

    def context(self, state: int) -> tuple[str, ...]:
        """The tokens that a state goes by."""
        node = int(self.built.basis[state % self.counts.contexts])
        return tuple(self.labels(self.counts.ngram(node), START))

    def labels(self, tokens: Sequence[int], boundary: str = END) -> list[str]:
        """Tokens as they are shown. A word that is spelled like a boundary gets a backslash."""
        words = self.model.lexicon.spellings(np.array(tokens, np.int32))
        return [f"\\{w}" if w.lstrip("\\") in (START, END) else w or boundary for w in words]

    def following(self, tokens: Sequence[int], start: bool) -> Following:
        state = self.state_after(tokens, start)
        choices = sorted(self.built.chain.choices(state).items(), key=lambda item: -item[1])
        labels, context = self.labels([token for token, _ in choices]), self.context(state)
        return Following(
            context,
            len(context) < min(len(tokens) + start, self.counts.order),
            {label: odds for label, (_, odds) in zip(labels, choices, strict=True)},
        )

    def explain(
        self, text: str, words: Sequence[str], readings: Sequence[Sequence[int]]
    ) -> Explanation:
        """`words` are stretches of `text`; `readings` has the tokens each may be, best first."""
        chain, ending = self.built.chain, [[BOUNDARY]] * self.built.ends
        edges = chain.path([*readings, *ending])
        made = chain.token[edges].tolist()
        tokens = [*made, *(each[0] for each in [*readings, *ending][len(made) :])]
        shown = [*self.labels(made), *[*words, END][len(made) :]]
        steps = [
            Step(self.context(state), label, chain.choices(state).get(token, 0.0))
            for state, token, label in zip(
                [chain.start, *chain.next[edges].tolist()], tokens, shown, strict=False
            )
        ]
        return Explanation(
            text, tuple(self._pieces(text, words, tokens[: len(words)])), tuple(steps)
        )

    def _pieces(self, text: str, words: Sequence[str], tokens: Sequence[int]) -> list[Piece]:
        if not (corpus := self.model.corpus):
            return []
        spans, at = [], 0
        for word in words:
            at = max(text.find(word, at), at)
            spans.append((at, at := at + len(word)))
        matches = cover(tokens, corpus.sequences.tokens, min(self.counts.order, FLOOR))
        return [self._piece(m, spans) for m in matches if m.start <= len(tokens) and m.stop > 1]

    def _piece(self, match: Match, spans: list[tuple[int, int]]) -> Piece:
        corpus = self.model.corpus
        assert corpus
        first, source = max(match.start, 1), corpus.sequences
        place = int(match.places.min()) - (match.stop - 1 - first)
        holder = int(source.offsets.searchsorted(place, "right")) - 1
        whole = Sequences.split(source.tokens[slice(*source.offsets[holder : holder + 2])])
        return Piece(
            start=spans[first - 1][0],
            stop=spans[min(match.stop - 1, len(spans)) - 1][1],
            opens=match.start == 0,
            closes=match.stop == len(spans) + 2,
            source=self.model.lexicon.spell(whole)[0],
            file=self.model.origin(place),
            line=corpus.line_at(place) or None,
        )


@dataclass(frozen=True)
class Position:
    """Where a context stands in a model."""

    view: View
    words: list[str]  # its tokens as they were written
    tokens: list[int]
    start: bool  # whether they are known to begin a name or sentence


def score(model: Model, spell: Callable[[], list[str]], sequences: Sequences) -> Score:
    unknown = int(np.count_nonzero(sequences.tokens == len(model.lexicon)))
    logs = model.smoothed.log10_probabilities(sequences).tolist()
    return Score(spell, logs, len(sequences.tokens), unknown)

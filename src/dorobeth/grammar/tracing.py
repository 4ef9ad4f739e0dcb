"""Shows how a grammar made one of its results: which tag gave which text."""

from dataclasses import dataclass, field, replace
from itertools import islice

from dorobeth.grammar.compiling import Compiler
from dorobeth.grammar.grammar import Context
from dorobeth.grammar.program import compile_columns, rows
from dorobeth.grammar.run import Expander, Run
from dorobeth.grammar.syntax import Place, Tag, parse


@dataclass(frozen=True)
class Expansion:
    tag: str  # a symbol with its modifiers: thing.s
    text: str
    parts: list["Expansion"] = field(default_factory=list)  # the tags inside, as they were expanded


def trace(context: Context, rule: str, seed: int, unique: bool, at: int) -> Expansion:
    """Of result number `at`, from 0, among those that `Grammar.stream` gives for these options."""
    place = Place(rule, text=rule, noun="start")
    starts = {place: parse(place)}
    tracer = _Tracer(
        context.book, starts.values(), [], context.chains, context.modifiers, context.distinct
    )
    (column,) = compile_columns(tracer, starts, [rule] * unique)
    column = replace(column, expand=tracer.afresh(tracer.noted(rule, column.expand)))
    next(islice(rows([column], Run(seed, context.limits)), at, None))
    (whole,) = tracer.found
    return whole.parts[0] if [whole.text] == [each.text for each in whole.parts] else whole


class _Tracer(Compiler):
    """Its expanders draw as the usual ones do, and take notes."""

    found: list[Expansion]  # the finished tags inside the one that is being expanded

    def noted(self, tag: str, inner: Expander) -> Expander:
        def expand(run: Run) -> str:
            outer, self.found = self.found, []
            text = inner(run)
            outer.append(Expansion(tag, text, self.found))
            self.found = outer
            return text

        return expand

    def afresh(self, inner: Expander) -> Expander:
        """Forgets the notes on an earlier draw, which was thrown away."""

        def expand(run: Run) -> str:
            self.found = []
            return inner(run)

        return expand

    def named(self, name: str, place: Place) -> Expander:
        return self.afresh(super().named(name, place))

    def tag(self, tag: Tag) -> Expander:
        name = ".".join(call.name for call in (tag.symbol, *tag.modifiers))
        return self.noted(name, super().tag(tag))

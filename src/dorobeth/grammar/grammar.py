"""`Grammar`: expands production rules."""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Self, TypedDict, Unpack

from dorobeth.corpus.files import Source
from dorobeth.data import DATA
from dorobeth.errors import ExhaustedError, OptionError
from dorobeth.grammar.chains import Chains, Models
from dorobeth.grammar.checking import note_idle_brackets
from dorobeth.grammar.compiling import Compiler
from dorobeth.grammar.modifiers import Modifiers
from dorobeth.grammar.program import Column, compile_columns, rows
from dorobeth.grammar.rulebook import Rules, read_rules, rulebook, rules_in
from dorobeth.grammar.run import Limits, Run
from dorobeth.grammar.syntax import Place, RuleError, parse
from dorobeth.making.options import SEED, Option, Strings, checked, how_many

EXAMPLES = DATA / "grammars"
ORIGIN = "#origin#"


class Choosing(TypedDict, total=False):
    style: Annotated[str | None, Option(str, "The style of built-in names. [default: us]")]
    distinct: Annotated[
        Strings | None, Option(str, "A symbol that never repeats within a result.", many=True)
    ]


class Setup(Choosing, total=False):
    """What gives rules their meaning. It comes from the caller, never from the rules."""

    models: Models
    modifiers: Modifiers
    limits: Limits


class Context:
    """Parsed rules with their set-up, ready to compile whatever starts from them."""

    def __init__(self, rules: Rules, setup: Setup) -> None:
        given = setup.copy()
        self.limits = given.pop("limits", Limits())
        self.modifiers, models = given.pop("modifiers", {}), given.pop("models", {})
        options = checked(Choosing, given)
        self.distinct = options["distinct"] or ()
        self.chains = Chains(models, options["style"] or "us", self.limits)
        self.book = rulebook(rules, self.limits)

    def compile(self, places: Collection[Place], unique: Collection[str] = ()) -> list[Column]:
        """Checks every rule, and compiles the text of each place."""
        starts = {place: parse(place) for place in places}
        names = [place.rule for place in places if place.noun == "column"]
        compiler = Compiler(
            self.book, starts.values(), names, self.chains, self.modifiers, self.distinct
        )
        if names or not places:
            note_idle_brackets(compiler.nodes)
        return compile_columns(compiler, starts, unique)


class Grammar:
    """Rules in Tracery's format, all checked as the grammar is made.

    `models` binds symbols to a `Names` or a `Text`, and `modifiers` adds functions of text.
    """

    def __init__(self, rules: Rules, **setup: Unpack[Setup]) -> None:
        self._context = Context(rules, setup)
        self._context.compile([])
        self._start = lru_cache(256)(self._compile)

    @classmethod
    def from_file(cls, source: Source, encoding: str | None = None, **setup: Unpack[Setup]) -> Self:
        """From a JSON file, or "-" for standard input."""
        return cls(read_rules(source, encoding), **setup)

    @classmethod
    def from_json(cls, text: str, **setup: Unpack[Setup]) -> Self:
        return cls(rules_in(text, "the grammar"), **setup)

    @classmethod
    def builtin(cls, name: str, **setup: Unpack[Setup]) -> Self:
        """One of the example grammars."""
        if name not in (known := examples()):
            raise OptionError(f'there is no example "{name}". Choose from {", ".join(known)}.')
        return cls.from_file(known[name], "utf-8", **setup)

    def sample(
        self, n: int = 5, *, rule: str = ORIGIN, seed: int | None = None, unique: bool = False
    ) -> list[str]:
        """`n` expansions of `rule`. They may repeat, as their weights say, unless `unique`."""
        results: list[str] = []
        try:
            stream = self.stream(rule=rule, seed=seed, unique=unique)
            results += islice(stream, how_many(n))
        except ExhaustedError as error:
            error.results = results
            raise
        return results

    def stream(
        self, *, rule: str = ORIGIN, seed: int | None = None, unique: bool = False
    ) -> Iterator[str]:
        """The results that `sample` gives, one at a time."""
        run = Run(SEED.check("seed", seed), self._context.limits)
        return map(itemgetter(0), rows(self._start(rule, bool(unique)), run))

    def flatten(self, rule: str = ORIGIN, *, seed: int | None = None) -> str:
        """One expansion, as Tracery's method of this name gives."""
        return next(self.stream(rule=rule, seed=seed))

    def _compile(self, rule: str, unique: bool) -> list[Column]:
        if rule == ORIGIN and "origin" not in self._context.book:
            fault = "the grammar has no such rule to start from."
            raise RuleError(Place("origin"), f"{fault} Add one, or give a --rule such as #story#.")
        if not isinstance(rule, str):
            raise OptionError(f"--rule must be text, such as {ORIGIN}.", option="rule")
        return self._context.compile([Place(rule, text=rule, noun="start")], [rule] * unique)


def examples() -> Mapping[str, Path]:
    return {path.stem: path for path in sorted(EXAMPLES.glob("*.json"))}

"""Turns parsed rules into expanders, refusing any name that means nothing."""

from collections.abc import Collection, Iterable
from functools import cache, partial
from inspect import signature
from typing import Any, cast

from dorobeth.errors import OptionError, suggestion
from dorobeth.grammar import expanders
from dorobeth.grammar.chains import Chains
from dorobeth.grammar.checking import check_endings, targets
from dorobeth.grammar.modifiers import MODIFIERS, Modifiers
from dorobeth.grammar.ranges import EXAMPLES, ranged
from dorobeth.grammar.rulebook import Alternative, Rulebook
from dorobeth.grammar.run import Expander, Leaf, Run
from dorobeth.grammar.syntax import Action, Call, Parts, Place, RuleError, Tag, walk

DISTINCT = Call("distinct")


class Compiler:
    """A name means what was pushed on it, else its rule, else a bound or built-in symbol."""

    def __init__(
        self,
        book: Rulebook,
        starts: Iterable[Parts],
        columns: Collection[str],
        chains: Chains,
        modifiers: Modifiers,
        distinct: Collection[str],
    ) -> None:
        self.book, self.chains, self.limits = book, chains, chains.limits
        self.modifiers = {**MODIFIERS, **modifiers}
        every = [*(each.parts for rule in book.values() for each in rule), *starts]
        self.nodes = [node for parts in every for node in walk(parts)]
        self.pushed = targets(self.nodes) | set(columns)
        self.known = {*book, *self.pushed, *chains.names, *EXAMPLES, "row"}
        for name in sorted(set(distinct) - self.known):
            way_out = suggestion(name, self.known, "Name one of the grammar's symbols.")
            raise OptionError(f'there is no symbol "{name}". {way_out}', option="distinct")
        tags = (node for node in self.nodes if isinstance(node, Tag))
        self.always_distinct = set(distinct)
        self.ever_distinct = {tag.symbol.name for tag in tags if DISTINCT in tag.modifiers}
        self._words = {name: _words(rule) for name, rule in book.items()}
        self._trial, self._tried = Run(0, self.limits), set[Call]()

        options: dict[str, list[Expander]] = {name: [] for name in book}
        self._rules = {name: self._rule(name, options[name]) for name in book if book[name]}
        for name, rule in book.items():
            options[name] += (self.compile(each.parts, each.place) for each in rule)
        check_endings(book, self.pushed)

    def compile(self, parts: Parts, place: Place) -> Expander:
        texts, inner = [""], []
        for part in parts:
            if isinstance(part, str):
                texts[-1] += part
            else:
                self._trial.check_time(part.place)
                inner.append(self.tag(part) if isinstance(part, Tag) else self._action(part))
                texts.append("")
        if sum(map(len, texts)) > self.limits.characters:
            raise self._trial.overrun(place)
        if not inner:
            return expanders.constant(texts[0])
        rest = list(zip(inner, texts[1:], strict=True))
        return expanders.in_turn(texts[0], rest, place, self.limits.characters)

    def leaf(self, call: Call, place: Place) -> Leaf:
        """A bound or built-in symbol. A chain is tried out, to show that its constraints hold."""
        if call.name in self.chains.names:
            leaf = self.chains.leaf(call, place)
            if call not in self._tried:
                self._tried.add(call)
                if len(self._tried) > self.limits.chains:
                    fault = f"a grammar may have {self.limits.chains} different chain symbols"
                    raise RuleError(place, f"{fault}. Use fewer sets of constraints.")
                if call.arguments or call.name in self.chains.models:
                    leaf.expand(Run(0, self.limits))
            return leaf
        if call.name in EXAMPLES:
            return ranged(call, place, partial(self.named, place=place))
        if call.name == "row" and not call.arguments:
            return Leaf(lambda run: str(run.row), "integer")
        if call.name in self.known:
            raise RuleError(place, f'"{call.name}" takes no arguments; drop the parentheses.')
        way_out = suggestion(call.name, self.known, r"Add one, or write \# for a plain #.")
        raise RuleError(place, f'there is no rule "{call.name[:60]}". {way_out}')

    def has_default(self, name: str) -> bool:
        """Whether the name means anything while nothing is pushed on it."""
        if name in self.book:
            return bool(self.book[name])
        return name == "row" or name in self.chains.names

    def _rule(self, name: str, options: list[Expander]) -> Expander:
        rule, words = self.book[name], self._words[name]
        if len(words) == len(rule) and len(set(words.values())) == 1:
            return expanders.one_word(list(words))
        return expanders.one_of(options, [each.weight for each in rule])

    def named(self, name: str, place: Place) -> Expander:
        if name in self._rules:
            expand = self._rules[name]
        elif (name in self.book or name in self.pushed) and not self.has_default(name):
            expand = expanders.unset(name, place)
        else:
            expand = self.leaf(Call(name), place).expand
        return expanders.pushed_or(name, expand) if name in self.pushed else expand

    def tag(self, tag: Tag) -> Expander:
        (name, arguments), place = tag.symbol, tag.place
        plain = arguments is None
        expand = self.named(name, place) if plain else self.leaf(tag.symbol, place).expand
        if name in self.always_distinct or DISTINCT in tag.modifiers:
            words = self._words.get(name, {}) if plain else {}
            expand = expanders.distinct(name, expand, words, place)
        elif name in self.ever_distinct:
            expand = expanders.remembered(name, expand, place)
        if modifiers := [self._modifier(each, place) for each in tag.modifiers if each != DISTINCT]:
            expand = expanders.modified(expand, modifiers, place)
        if tag.actions:
            actions = list(map(self._action, tag.actions))
            expand = expanders.scoped(actions, sorted(targets(tag.actions)), expand, place)
        return expand

    def _action(self, action: Action) -> Expander:
        if action.target is not None and not action.values:
            return expanders.pop(action.target)
        values = [self.compile(value, action.place) for value in action.values]
        return expanders.push(action.target, values, action.place)

    def _modifier(self, call: Call, place: Place) -> tuple[Any, tuple[str, ...]]:
        if call.name not in self.modifiers:
            known = [*self.modifiers, DISTINCT.name]
            way_out = suggestion(call.name, known, f"The modifiers are {', '.join(known)}.")
            raise RuleError(place, f'there is no modifier "{call.name[:60]}". {way_out}')
        modifier, arguments = self.modifiers[call.name], call.arguments or ()
        if not _accepts(modifier, len(arguments)):
            wanted = ",".join(list(signature(modifier).parameters)[1:]).upper()
            usage = f".{call.name}({wanted})" if wanted else f".{call.name} with no arguments"
            raise RuleError(place, f"write {usage}.")
        return modifier, arguments


def _words(rule: list[Alternative]) -> dict[str, float]:
    """The alternatives that are plain text, with their weights."""
    plain = (each for each in rule if [type(part) for part in each.parts] == [str])
    return {cast(str, each.parts[0]): each.weight for each in plain}


@cache
def _accepts(modifier: Any, arguments: int) -> bool:
    try:
        signature(modifier).bind("", *[""] * arguments)
    except TypeError:
        return False
    except ValueError:  # a function written in C need not say what it takes
        pass
    return True

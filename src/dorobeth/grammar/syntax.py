r"""Parses the text of one rule.

rule     = (text | "\" character | tag | action)*
tag      = "#" action* call ("." call)* "#"
call     = name ["(" argument ("," argument)* ")"]
action   = "[" name ":" rule ("," rule)* "]" | "[" name ":POP]" | "[" rule "]"
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from dorobeth.errors import SourceError

DEEPEST_BRACKETS = 20
_SPECIAL = re.compile(r"[\\#\[\]]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_TEXT = re.compile(r"(?:[^\\#\[\]]|\\.?)++", re.DOTALL)
_VALUE = re.compile(r"(?:[^\\#\[\],]|\\.?)++", re.DOTALL)
_NAME = re.compile(r"(?: \(|[^\\#\[\].(]|\\.)*+", re.DOTALL)  # "noun (plural)" is one name
_TARGET = re.compile(r"([^\\#\[\]:]*+):")
_ARGUMENT_PIECE = re.compile(r"\\\W|[^#]", re.DOTALL)
_ESCAPE = re.compile(r"\\(.?)", re.DOTALL)


class Place(NamedTuple):
    """Where something stands in a grammar."""

    rule: str
    alternative: int | None = None  # from 1, where the rule has several
    text: str = ""
    character: int | None = None  # from 1
    noun: str = "rule"

    def __str__(self) -> str:
        said = [f'{self.noun} "{self.rule[:60]}"']
        if self.alternative:
            said.append(f"alternative {self.alternative}")
        if self.character:
            start, end = max(self.character - 21, 0), self.character + 30
            excerpt = "…" * (start > 0) + self.text[start:end] + "…" * (end < len(self.text))
            said.append(f"character {self.character} of {excerpt!r}")
        return ", ".join(said)


class RuleError(SourceError):
    """A fault in a grammar. `place` has its `rule`, `alternative` and `character`."""

    def __init__(self, place: Place, problem: str) -> None:
        super().__init__(f"{place}: {problem}")
        self.place, self.problem = place, problem

    def __reduce__(self) -> tuple[type, tuple[Place, str]]:
        return type(self), (self.place, self.problem)


class Call(NamedTuple):
    """A symbol or a modifier. `arguments` is None where there are no parentheses."""

    name: str
    arguments: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Action:
    """Pushes `values` on `target`. With no values it pops; with no target it only expands them."""

    target: str | None
    values: tuple["Parts", ...]
    place: Place


@dataclass(frozen=True)
class Tag:
    actions: tuple[Action, ...]
    symbol: Call
    modifiers: tuple[Call, ...]
    place: Place


Parts: TypeAlias = tuple[str | Tag | Action, ...]


def parse(place: Place) -> Parts:
    """The parts of `place.text`, with escapes resolved."""
    if not place.text.isascii() and (half := _SURROGATE.search(place.text)):
        raise RuleError(place._replace(character=half.end()), "this is half a character; fix it.")
    if not _SPECIAL.search(place.text):
        return (place.text,)
    parser = _Parser(place)
    parts = parser.parts(_TEXT)
    if parser.at < len(place.text):
        raise RuleError(parser.here(), r"this ] closes nothing. For a plain one, write \].")
    return parts


def walk(parts: Iterable[str | Tag | Action]) -> Iterator[Tag | Action]:
    """Every tag and action, however deep."""
    for part in parts:
        if isinstance(part, Tag):
            yield part
            yield from walk(part.actions)
        elif isinstance(part, Action):
            yield part
            for value in part.values:
                yield from walk(value)


class _Parser:
    def __init__(self, place: Place) -> None:
        self.place, self.text, self.at, self.depth = place, place.text, 0, 0

    def here(self) -> Place:
        return self.place._replace(character=self.at + 1)

    def parts(self, plain: re.Pattern[str]) -> Parts:
        found: list[str | Tag | Action] = []
        while True:
            if text := self._match(plain):
                found.append(_ESCAPE.sub(r"\1", text[0]))
            elif self._sees("#"):
                found += self._tag()
            elif self._sees("["):
                found.append(self._action())
            else:
                return tuple(found)

    def _tag(self) -> Parts:
        place = self.here()
        self._takes("#")
        actions = self._actions()
        calls = [self._call()]
        while self._takes("."):
            calls.append(self._call())
        actions += self._actions()
        if not self._takes("#"):
            raise RuleError(place, r"this # is never closed. Close it, or write \# for a plain #.")
        if actions and calls == [Call("")]:
            return actions
        if not calls[0].name:
            raise RuleError(place, r"this tag names no symbol. For a plain #, write \#.")
        return (Tag(actions, calls[0], tuple(calls[1:]), place),)

    def _call(self) -> Call:
        name = _ESCAPE.sub(r"\1", (self._match(_NAME) or [""])[0])
        if not self._sees("("):
            return Call(name)
        place, depth = self.here(), 0
        self._takes("(")
        arguments: list[list[str]] = [[]]
        while piece := self._match(_ARGUMENT_PIECE):
            if piece[0] == ")" and depth <= 0:
                return Call(name, tuple(map("".join, arguments)) if arguments != [[]] else ())
            depth += (piece[0] in "({") - (piece[0] in ")}")
            if piece[0] == "," and depth <= 0:
                arguments.append([])
            else:
                arguments[-1].append(piece[0][-1])
        raise RuleError(place, "this ( is never closed. Arguments end with ) and hold no tags.")

    def _actions(self) -> tuple[Action, ...]:
        found = []
        while self._sees("["):
            found.append(self._action())
        return tuple(found)

    def _action(self) -> Action:
        place = self.here()
        self._takes("[")
        self.depth += 1
        if self.depth > DEEPEST_BRACKETS:
            raise RuleError(place, f"brackets nest over {DEEPEST_BRACKETS} deep; use more rules.")
        target = self._match(_TARGET)
        if target and self._takes("POP]"):
            values = []
        else:
            values = [self.parts(_VALUE)]
            while self._takes(","):
                values.append(self.parts(_VALUE))
            if not self._takes("]"):
                raise RuleError(place, r"this [ is never closed. For a plain one, write \[.")
        self.depth -= 1
        return Action(target[1] if target else None, tuple(values), place)

    def _sees(self, text: str) -> bool:
        return self.text.startswith(text, self.at)

    def _takes(self, text: str) -> bool:
        seen = self._sees(text)
        self.at += len(text) * seen
        return seen

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.at):
            self.at = match.end()
        return match

"""Symbols backed by a chain: the built-in ones, and models that the caller binds.

A rule can choose among built-in lists and set constraints. It can never name a file.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, TypeAlias

from dorobeth.errors import DorobethError, OptionError
from dorobeth.grammar.run import Leaf, Limits, Run
from dorobeth.grammar.syntax import Call, Place, RuleError
from dorobeth.making.options import Option, declared, parsed
from dorobeth.names.styles import find_style

if TYPE_CHECKING:
    from dorobeth.names.names import Names
    from dorobeth.text.text import Text

Models: TypeAlias = Mapping[str, "Names | Text"]

PARTS = {"full_name": "full", "first_name": "first", "last_name": "last", "place": "first"}
BUILT_IN = (*PARTS, "title", "sentence", "paragraph")
WITHHELD = ("seed", "allow_repeats", "allow_rude", "allow_mentions")  # not for rules to decide
STEPS = 100  # what one draw counts as


@cache
def builtin_names(style: str, part: str, gender: str) -> "Names":
    """Trains each chain once, however many parts and genders share it."""
    from dorobeth.names.names import Names

    found = find_style(style)
    if part == "full" and found.people and not (found.gendered_surnames and gender == "any"):
        return Names.full(*(builtin_names(style, half, gender) for half in ("first", "last")))
    if part == "last" and gender in ("female", "male") and not found.gendered_surnames:
        return builtin_names(style, part, "any")
    return Names.builtin(style, part=part, gender=gender)


@cache
def builtin_text() -> "Text":
    from dorobeth.text.text import Text

    return Text.builtin()


class Chains:
    """Makes the symbols of one grammar."""

    def __init__(self, models: Models, style: str, limits: Limits) -> None:
        for name, model in models.items():
            if not hasattr(model, "following"):
                raise OptionError(f'bind "{name}" to a Names or a Text.', option="models")
        self.models, self.style, self.limits = dict(models), find_style(style), limits
        self.names = {*BUILT_IN, *models}

    def leaf(self, call: Call, place: Place, *, fresh: bool = False) -> Leaf:
        """Tags with the same constraints share a stream. A `fresh` tag's own never repeats."""
        key, longest = repr((call, fresh and place)), self.limits.characters

        def expand(run: Run) -> str:
            if run.timed:
                run.check_time(place)
            try:
                if (stream := run.streams.get(key)) is None:
                    seed = run.generator.getrandbits(64)
                    stream = run.streams[key] = self._stream(call, seed, fresh)
                text = next(stream)
            except DorobethError as error:
                raise RuleError(place, str(error)) from None
            run.steps -= STEPS
            if run.steps < 0 or len(text) > longest:
                raise run.overrun(place)
            return text

        return Leaf(expand)

    def _stream(self, call: Call, seed: int, fresh: bool) -> Iterator[str]:
        from dorobeth.grammar import titles
        from dorobeth.names.names import Names
        from dorobeth.names.options import BuiltinChoice, NameOptions
        from dorobeth.text.options import TextOptions

        name, arguments = call.name, call.arguments or ()
        model: Any = self.models.get(name)
        if model:
            kind = NameOptions if isinstance(model, Names) else TextOptions
            options = _options(arguments, declared(kind))
            if options.get("words", 0) > self.limits.characters:
                raise OptionError("that is more words than a result may hold; ask for fewer.")
        elif name in PARTS:
            choices = {each: declared(BuiltinChoice)[each] for each in ("style", "gender")}
            options = _options(arguments, declared(NameOptions) | choices)
            usual = self.style.places if name == "place" else self.style.name
            style = options.pop("style", None) or [usual]
            gender = options.pop("gender", "any")
            model = builtin_names(find_style(style[-1]).name, PARTS[name], gender)
        elif name == "title":
            options = _options(arguments, {o: declared(TextOptions)[o] for o in titles.OPTIONS})
            return titles.titles(builtin_text(), seed, options)
        else:
            options = _options(arguments, declared(TextOptions))
            options.setdefault("paragraphs", name == "paragraph")
            model = builtin_text()
        return model.stream(seed=seed, allow_repeats=not fresh, **options)


def _options(arguments: tuple[str, ...], known: Mapping[str, Option]) -> dict[str, Any]:
    return parsed(arguments, {name: known[name] for name in known if name not in WITHHELD})

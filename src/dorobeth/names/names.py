"""`Names`: invents names, letter by letter."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from operator import add
from threading import Lock
from typing import Unpack

import numpy as np

from dorobeth.corpus.files import Document, Source, read_document
from dorobeth.errors import OptionError
from dorobeth.formats.sniffing import Models
from dorobeth.making.insight import Explanation, Position, Score
from dorobeth.making.maker import Maker
from dorobeth.making.options import TEMPERATURE, Shaping, checked, how_many, text_of
from dorobeth.making.pages import seeded
from dorobeth.making.singles import Singles
from dorobeth.making.sources import Opened, assemble, combined, open_all
from dorobeth.making.supply import Supply
from dorobeth.model.combining import pool
from dorobeth.model.model import Model
from dorobeth.names.builtin import GENDERS, PARTS, builtin_parts, check_among
from dorobeth.names.options import BuiltinChoice, Constraints, NameOptions, NameShape, for_part
from dorobeth.names.part import Part
from dorobeth.names.plan import Plan
from dorobeth.names.training import Listing, listings_of, train
from dorobeth.notes import note

COUNT_FIRST = 20_000  # for this many names or more, make sure that they exist before drawing any


class Names(Maker):
    """Makes single names from one chain, or full names from one for each part."""

    def __init__(self, models: Mapping[str, Model | Part]) -> None:
        if not isinstance(models, Mapping):
            raise OptionError("make Names with Names.from_list, from_files or builtin.")
        self._parts = {role: m if isinstance(m, Part) else Part(m) for role, m in models.items()}
        self._singles, self._learning = Singles(), Lock()

    @classmethod
    def builtin(
        cls,
        style: str | Sequence[str] = "us",
        *,
        part: str = "full",
        gender: str = "any",
        weighted: bool = False,
        **shape: Unpack[Shaping],
    ) -> "Names":
        """A built-in style, or a blend of several. `weighted` favours the commoner US names."""
        styles = checked(BuiltinChoice, {"style": style})["style"]
        return cls(builtin_parts(styles, part, gender, weighted, checked(Shaping, shape)))

    @classmethod
    def from_list(
        cls, names: Iterable[str], weights: Iterable[float] | None = None, **shape: Unpack[Shaping]
    ) -> "Names":
        shape = checked(Shaping, shape)
        listing = Listing.given("the list", names, weights)
        model = train([listing], shape["order"], bool(shape["classic"]), None)
        return cls(combined([{"": model.pruned(shape["min_count"] or 1)}], shape["shares"]))

    @classmethod
    def from_files(cls, *sources: Source | Sequence[Source], **shape: Unpack[NameShape]) -> "Names":
        """From lists, tables, folders of them, "-" for standard input, and saved models."""
        return cls.from_opened(open_all(sources), **shape)

    @classmethod
    def from_opened(cls, opened: Sequence[Opened], **shape: Unpack[NameShape]) -> "Names":
        shape = checked(NameShape, shape)
        check_among("gender", gender := shape["gender"] or "any", GENDERS)
        if gender != "any" and any(isinstance(each, dict) for each in opened):
            raise OptionError("--gender chooses rows of a table, not of a saved model.")

        two_parts = [False for each in opened if isinstance(each, dict)]

        def trainer(documents: Iterable[Document], order: int | None, like: Model | None) -> Model:
            listings = list(listings_of(documents, shape))
            two_parts.extend(each.two_parts for each in listings if each.names)
            return train(listings, order, bool(shape["classic"]), like)

        names = cls(assemble(opened, "names", shape, trainer))
        return names.part("full") if all(two_parts) else names

    @classmethod
    def full(cls, first: "Names", last: "Names") -> "Names":
        """Full names, from one model of first names and one of surnames."""
        if not all(isinstance(each, Names) and "" in each._parts for each in (first, last)):
            raise OptionError("each part of a full name must be `Names` from a single list.")
        return cls({"first": first._parts[""], "last": last._parts[""]})

    @property
    def models(self) -> Models:
        return {role: part.model for role, part in self._parts.items()}

    @property
    def default_n(self) -> int:
        return 10

    def sample(
        self,
        n: int = 10,
        *,
        first: Constraints | None = None,
        last: Constraints | None = None,
        **options: Unpack[NameOptions],
    ) -> list[str]:
        """`n` names. `first` and `last` constrain one part of full names."""
        if n == 1 and options.get("seed") is None:
            return [self._singles.next({**options, "first": first, "last": last}, self.stream)]
        supply = self._supply(options, first, last)
        if how_many(n) >= COUNT_FIRST and (
            possible := self._plan(options, first, last).fewer_than(n)
        ):
            raise supply.shortfall(possible, n)
        return supply.take(n)

    def stream(
        self,
        *,
        first: Constraints | None = None,
        last: Constraints | None = None,
        **options: Unpack[NameOptions],
    ) -> Iterator[str]:
        """The names that `sample` gives, one at a time. Raises ExhaustedError after the last."""
        return self._supply(options, first, last).stream()

    def count_possible(
        self,
        *,
        first: Constraints | None = None,
        last: Constraints | None = None,
        **options: Unpack[NameOptions],
    ) -> int:
        """How many distinct names `sample` can give with these options."""
        return self._plan(options, first, last).count()

    def explain(self, name: str, *, temperature: float | None = None) -> Explanation:
        """Where each piece of a name came from, and how likely each step was."""
        if not (name := " ".join(text_of(name).split())):
            raise OptionError("there is no name to explain.")
        readings = [self._split(name, parts) for parts in self._genders()]
        readings += [[(parts[-1], name)] for parts in self._genders() if " " not in name]
        explained = [
            reduce(
                add,
                (
                    part.explain(text, TEMPERATURE.check("temperature", temperature))
                    for part, text in reading
                ),
            )
            for reading in readings
        ]
        return next((each for each in explained if not each.impossible), explained[0])

    def score(self, names: Iterable[str]) -> Score:
        """How likely each name is under the smoothed model."""
        lines = [" ".join(n.split()) for n in Listing.given("", names, None).names if n.strip()]
        if not lines:
            raise OptionError("there are no names to score.")
        best = None
        for roles in self._roles():
            parts = [
                self._parts[role].score([_half(line, role) for line in lines]) for role in roles
            ]
            logs = np.sum([each.log10_probabilities for each in parts], axis=0)
            best = logs if best is None else np.maximum(best, logs)
        tokens, unknown = sum(each.tokens for each in parts), sum(each.unknown for each in parts)
        return Score(lines.copy, np.asarray(best).tolist(), tokens, unknown)

    def part(self, part: str) -> "Names":
        """The "first" or "last" names alone, or "full" ones with a chain for each.

        A single list is taken to hold full names, and split at the first space of each.
        """
        check_among("part", part, PARTS)
        parts = self._parts
        if "" in parts:
            parts = {half: parts[""].retrained(partial(_half, role=half)) for half in PARTS[1:]}
        if part == "full":
            return Names(parts)
        return Names(
            {"": pool([each.model for role, each in parts.items() if role.endswith(part)])}
        )

    def score_file(self, file: Source, **shape: Unpack[NameShape]) -> Score:
        """As `score`, for a list that is read as a source would be."""
        options = checked(NameShape, shape) | NameShape(weight_column=None, gender=None)
        return self.score(next(iter(listings_of([read_document(file)], options))).names)

    def joined(self, tokens: Sequence[str]) -> str:
        return "".join(tokens)

    def learn(self, names: str | Iterable[str], weights: Iterable[float] | None = None) -> None:
        """Add names, as if they had been on the list. A full name adds to both its parts."""
        listing = Listing.given("learned names", names, weights)
        with self._learning:
            self._parts = {
                role: part.learned(replace(listing, names=[_half(n, role) for n in listing.names]))
                for role, part in self._parts.items()
            }
            self._singles = Singles()

    def _position(self, context: str, temperature: float | None) -> Position:
        if len(self._genders()) > 1:
            note("these are the women's chains; for the men's, use --gender male.")
        *earlier, (part, context) = self._split(context, self._genders()[0])
        start = bool(earlier) or not context
        return Position(
            part.view(temperature),
            [*part.letters.fold(context)],
            part.letters.tokens(context),
            start,
        )

    def _roles(self) -> list[list[str]]:
        """The roles that make a name together, for each gender that has its own."""
        roles = list(self._parts)
        return [roles[at : at + 2] for at in range(0, len(roles), 2)]

    def _genders(self) -> list[list[Part]]:
        return [[self._parts[role] for role in roles] for roles in self._roles()]

    def _split(self, text: str, parts: list[Part]) -> list[tuple[Part, str]]:
        return list(zip(parts, text.split(" ", len(parts) - 1), strict=False))

    def _supply(
        self, options: NameOptions, first: Constraints | None, last: Constraints | None
    ) -> Supply:
        return seeded(lambda given: self._plan(given, first, last).supply(), options)

    def _plan(
        self, given: NameOptions, first: Constraints | None, last: Constraints | None
    ) -> Plan:
        options = checked(NameOptions, given)
        if "" in self._parts:
            own = [for_part(options, "", first or last)]
        else:
            own = [for_part(options, "first", first), for_part(options, "last", last)]
        return Plan([list(zip(parts, own, strict=True)) for parts in self._genders()])


def _half(name: str, role: str) -> str:
    """What a role's chain sees of a name: "Jan" or "van Dijk" of Jan van Dijk, or van Dijk, Jan."""
    last, _, first = name.strip().partition(", ")
    if not first or not all(map(str.islower, last.split()[:-1])):  # but not Jan Smit, MD
        first, _, last = name.strip().partition(" ")
    return first if role.endswith("first") else last if role.endswith("last") else name

"""The verbs that `Names` and `Text` share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self, Unpack

from dorobeth.corpus.corpus import FileReport
from dorobeth.corpus.files import Source
from dorobeth.errors import OptionError
from dorobeth.formats.sniffing import Models
from dorobeth.making.insight import Following, Position
from dorobeth.making.options import TEMPERATURE, Option, Shaping, checked, text_of
from dorobeth.making.sources import combined
from dorobeth.model.model import Kind, Model

if TYPE_CHECKING:
    from dorobeth.formats.diagram import Diagram
    from dorobeth.making.graphing import GraphOptions


@dataclass(frozen=True)
class Info:
    """What a model was made from, and how large it is."""

    kind: Kind
    role: str  # such as "first" or "last" in full names, else ""
    order: int
    sequences: int  # names or sentences
    tokens: int
    distinct_tokens: int
    ngrams: tuple[int, ...]  # per length, from 1
    max_copy: int | None  # None for names
    holds_source: bool
    sees_copies: bool
    files: tuple[FileReport, ...]

    @classmethod
    def of(cls, role: str, model: Model) -> "Info":
        counts, settings = model.counts, model.settings
        return cls(
            settings.kind,
            role,
            counts.order,
            sum(file.sequences for file in model.files),
            sum(file.tokens for file in model.files),
            len(model.lexicon) - 1,
            tuple(level.stop - level.start for level in counts.each_level()),
            settings.max_copy if settings.kind == "text" else None,
            model.corpus is not None,
            settings.sees_copies,
            model.files,
        )


class Maker(ABC):
    @abstractmethod
    def __init__(self, models: Models) -> None: ...

    def __reduce__(self) -> tuple[type[Self], tuple[Models]]:
        """Pickles and copies hold the models, without what has been worked out from them."""
        return type(self), (self.models,)

    @property
    @abstractmethod
    def models(self) -> Models:
        """The trained models behind this one, by role."""

    @property
    @abstractmethod
    def default_n(self) -> int:
        """How many results a command or a request gives, unless it is told."""

    @abstractmethod
    def joined(self, tokens: Sequence[str]) -> str:
        """Tokens, such as those of a context, as they are written together."""

    @abstractmethod
    def _position(self, context: str, temperature: float | None) -> Position:
        """The chain that goes on from `context`, and the tokens of it that the chain sees."""

    def following(
        self, context: str = "", *, start: bool = False, temperature: float | None = None
    ) -> Following:
        """What walks may draw after `context`, and how much of it they go by.

        With `start`, or with no context, it is the beginning of a name or sentence.
        """
        at = self._position(text_of(context), TEMPERATURE.check("temperature", temperature))
        return at.view.following(at.tokens, start or at.start)

    def probabilities(
        self, context: str = "", *, start: bool = False, temperature: float | None = None
    ) -> dict[str, float]:
        """The probability of each token that may follow. The end is "</s>"."""
        return self.following(context, start=start, temperature=temperature).probabilities

    def graph(self, start: str = "", **options: "Unpack[GraphOptions]") -> "Diagram":
        """The tree of likeliest steps after `start`, or a small chain whole: data to `save`."""
        from dorobeth.making.graphing import GraphOptions, diagram

        options = checked(GraphOptions, options)
        start = Option(str, "").check("from", start) or ""
        return diagram(self._position(start, options["temperature"]), self.joined, options)

    @classmethod
    def blend(cls, makers: Sequence[Self], shares: Sequence[float] | None = None) -> Self:
        """One model in which each supplies its share, whatever its size. Without shares, a pool."""
        if not (isinstance(makers, Sequence) and makers) or not all(
            isinstance(maker, cls) for maker in makers
        ):
            raise OptionError(f"blend needs a list of {cls.__name__} models.")
        shares = checked(Shaping, {"shares": shares})["shares"]
        return cls(combined([maker.models for maker in makers], shares))

    def info(self) -> list[Info]:
        """One entry for each chain: full names have two or more."""
        return [Info.of(role, model) for role, model in self.models.items()]

    def save(self, path: Source, *, counts_only: bool = False) -> None:
        """Write one file, atomically. It holds the source itself unless `counts_only` is set."""
        from dorobeth.formats.model_file import save

        models = self.models
        save(
            {role: each.counts_only() for role, each in models.items()} if counts_only else models,
            path,
        )

    def export(self, path: Source) -> None:
        """Write the smoothed model as .arpa, or the counts as .csv or .parquet, atomically."""
        from dorobeth.formats.exporting import export

        export(self.models, path)

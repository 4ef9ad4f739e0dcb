"""Turns lists of names into a model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import SupportsFloat

import numpy as np

from dorobeth.chain.arrays import Ints
from dorobeth.chain.fingerprints import first_of_each
from dorobeth.corpus.alphabet import Alphabet
from dorobeth.corpus.corpus import Corpus, FileReport, Reading
from dorobeth.corpus.files import Document, Skipped
from dorobeth.errors import OptionError, SourceError
from dorobeth.limits import LONGEST_NAME
from dorobeth.model.model import Model, Settings
from dorobeth.names.casing import folded, habits_of
from dorobeth.names.options import NameShape
from dorobeth.notes import note

DEFAULT_ORDER, CLASSIC_ORDER, SYLLABLE_ORDER = 4, 2, 1
HEAVIEST = 1e100


@dataclass(frozen=True)
class Listing:
    """The names of one file or list."""

    title: str
    names: Sequence[str]
    weights: Sequence[float] | None = None
    read_as: str = "a list"
    skipped: Sequence[Skipped] = ()
    two_parts: bool = False  # its file keeps first names and surnames apart

    @classmethod
    def given(cls, title: str, names: Iterable[str], weights: Iterable[float] | None) -> "Listing":
        """From a caller's own values, which are checked. A mapping's values are its weights."""
        if not isinstance(names, Iterable) or not isinstance(weights, Iterable | None):
            raise OptionError("names, and their weights if any, must be given as lists.")
        if isinstance(names, Mapping) and weights is None:
            weights = names.values()
        names = names.splitlines() if isinstance(names, str) else list(names)
        for kind in set(map(type, names)):
            if not issubclass(kind, str):
                raise OptionError(f"names must be text, not {kind.__name__}.")
        if weights is None:
            return cls(title, names)
        weights = list(weights)
        if len(weights) != len(names):
            raise OptionError(f"there are {len(names):,} names but {len(weights):,} weights.")
        for weight in weights:
            if not isinstance(weight, SupportsFloat) or not 0 <= float(weight) < HEAVIEST:
                raise OptionError(
                    f"a weight must be a number from 0 to {HEAVIEST}, not {weight!r}."
                )
        return cls(title, names, weights)

    def report(self, lengths: Ints, reason: str) -> FileReport:
        """`lengths` has each name's, or 0 if it was left out for `reason`."""
        kept = int(np.count_nonzero(lengths))
        lost = [Skipped(self.title, reason, len(lengths) - kept, "")] * (kept < len(lengths))
        return FileReport(
            self.title, self.read_as, kept, int(lengths.sum()), (*self.skipped, *lost)
        )


def listings_of(documents: Iterable[Document], shape: NameShape) -> Iterable[Listing]:
    from dorobeth.corpus.name_lists import read_name_list

    for document in documents:
        try:
            found = read_name_list(
                document,
                column=shape["column"],
                weight_column=shape["weight_column"],
                gender=shape["gender"],
                encoding=shape["encoding"],
            )
        except SourceError as error:
            if not document.optional:
                raise
            note(f"{document.name} was left out: {error}")
            yield Listing(
                document.name, [], None, "nothing", [Skipped(document.name, str(error), 1, "")]
            )
        else:
            weights = found.weights or (found.frequencies if shape["classic"] else None)
            yield Listing(
                document.name, found.names, weights, found.layout, found.skipped, found.two_parts
            )


def train(
    listings: Sequence[Listing], order: int | None, classic: bool, like: Model | None
) -> Model:
    """Each distinct name counts once, unless there are weights or the recipe is the classic one."""
    classic = classic or bool(like and like.settings.classic)
    has_weights = any(each.weights is not None for each in listings)
    weighted = classic or has_weights or bool(like and like.settings.weighted)
    names = list(chain.from_iterable(each.names for each in listings))
    habits = like.settings.habits | habits_of(names) if like else habits_of(names)
    alphabet, sequences = Alphabet.of(folded(names, habits.dotted_i))
    if sequences.lengths.max(initial=0) > LONGEST_NAME:
        raise SourceError(
            f'"{names[sequences.lengths.argmax()][:30]}…" is longer than {LONGEST_NAME} letters, '
            "so it is not a name; for prose, use `dorobeth text`."
        )

    keep, weights = sequences.lengths > 0, None
    if has_weights:
        weights = np.concatenate([each.weights or np.ones(len(each.names)) for each in listings])
        keep &= weights > 0
        weights = weights[keep].astype(np.float64).clip(1 / HEAVIEST, HEAVIEST)
    elif not weighted and keep.any():
        keep &= first_of_each(sequences)
    if not keep.any():
        raise SourceError(f"{listings[0].title} holds no names{' of any weight' * has_weights}.")
    cuts = np.cumsum([len(each.names) for each in listings[:-1]], dtype=int)
    reason = "blank or of weight 0" if weighted else "blank or repeated"
    files = tuple(
        map(Listing.report, listings, np.split(sequences.lengths * keep, cuts), repeat(reason))
    )
    corpus = Corpus.unlined(sequences if keep.all() else sequences.select(keep), weights)
    if order is None:
        order = CLASSIC_ORDER if classic else SYLLABLE_ORDER if alphabet.syllabic else DEFAULT_ORDER
    settings = Settings("names", LONGEST_NAME, habits, classic, weighted)
    return Model.train(Reading(alphabet, corpus, habits, files), order, settings)

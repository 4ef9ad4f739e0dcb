"""Makes one model from any mix of raw files and saved models."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from io import IOBase
from itertools import chain
from typing import TYPE_CHECKING

from dorobeth.corpus.files import Document, Source
from dorobeth.errors import OptionError, SourceError
from dorobeth.formats.sniffing import Models, Stored, open_source
from dorobeth.making.options import Shaping
from dorobeth.model.combining import blend, pool
from dorobeth.model.model import Kind, Model

if TYPE_CHECKING:
    from dorobeth.formats.stored.connection import Labels

Opened = Models | Iterator[Document]
# Trains on documents, at an order if one is set, and like a saved model if one is among them.
Trainer = Callable[[Iterable[Document], int | None, Model | None], Model]


def open_all(
    sources: Sequence[Source | Sequence[Source]], model: str | None = None, label: "Labels" = None
) -> list[Opened]:
    """Open sources given one by one or in a list. `model` and `label` choose within databases."""
    lists = (
        s if isinstance(s, Iterable) and not isinstance(s, str | IOBase) else [s] for s in sources
    )
    flat = list(chain.from_iterable(lists))
    if not flat:
        raise OptionError("name at least one file, or use `builtin()`.")
    opened = [open_source(source, model, label) for source in flat]
    check_choice(opened, model, label)
    return opened


def check_choice(opened: Sequence[Opened], model: str | None, label: "Labels") -> None:
    for option, value in (("model", model), ("label", label)):
        if value and not any(isinstance(each, Stored) for each in opened):
            raise OptionError(
                f"--{option} chooses within a database, and no SOURCE is one.", option=option
            )


def saved_kind(opened: Sequence[Opened]) -> Kind | None:
    """What the first saved model among the sources makes."""
    saved = (model for each in opened if isinstance(each, dict) for model in each.values())
    return next((model.settings.kind for model in saved), None)


def assemble(opened: Sequence[Opened], kind: Kind, shape: Shaping, train: Trainer) -> Models:
    """Pool the sources, or blend them if `shape` has shares. Saved models keep their settings."""
    if kind == "names":
        opened = [each.documents() if isinstance(each, Stored) else each for each in opened]
    saved = [reshaped(each, shape) for each in opened if isinstance(each, dict)]
    models = [model for each in saved for model in each.values()]
    if any(model.settings.kind != kind for model in models):
        other, names = ("text", "with") if kind == "names" else ("names", "without")
        raise SourceError(
            f"a saved model here makes {other}, not {kind}; "
            f"use `dorobeth {other}`, or train it {names} --names."
        )
    like = models[0] if models else None
    order = like.counts.order if like else shape["order"]
    if like and like.settings.classic and not shape["classic"] and len(saved) < len(opened):
        raise OptionError(
            "a saved model here is classic, and so would copy from the other sources unchecked. "
            "Add --classic to allow that.",
            option="classic",
        )

    def trained(documents: Iterable[Document]) -> Models:
        return {"": train(documents, order, like).pruned(shape["min_count"] or 1)}

    if shape["shares"]:
        parts = [saved.pop(0) if isinstance(each, dict) else trained(each) for each in opened]
    else:
        raw = [each for each in opened if not isinstance(each, dict)]
        parts = saved + ([trained(chain.from_iterable(raw))] if raw else [])
    return combined(parts, shape["shares"])


def combined(parts: Sequence[Models], shares: Sequence[float] | None) -> Models:
    """Pool or blend, role by role."""
    if any(each.keys() != parts[0].keys() for each in parts):
        raise OptionError(
            "full names cannot be mixed with a single list; choose --part first or last."
        )
    if len({model.settings.classic for each in parts for model in each.values()}) > 1:
        raise OptionError("models must be all classic, or none, to be mixed.", option="classic")
    by_role = {role: [each[role] for each in parts] for role in parts[0]}
    return {role: blend(each, shares) if shares else pool(each) for role, each in by_role.items()}


def reshaped(models: Models, shape: Shaping) -> Models:
    """Trained models, with the options that were given applied to them."""

    def reshape(model: Model) -> Model:
        order = shape["order"]
        if shape["classic"] and not model.settings.classic:
            model = replace(model, settings=replace(model.settings, classic=True))
            order = min(2, model.counts.order) if order is None else order
        model = model if order is None else model.at_order(order)
        return model.pruned(shape["min_count"] or 1)

    return {role: reshape(model) for role, model in models.items()}

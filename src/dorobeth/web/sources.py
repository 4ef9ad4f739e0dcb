"""Opens the model that a request asks for, in a worker, and keeps the latest few."""

import gc
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from cachetools import LRUCache, TTLCache

from dorobeth.corpus.files import Document
from dorobeth.corpus.memory import release
from dorobeth.errors import OptionError
from dorobeth.grammar.chains import builtin_names, builtin_text
from dorobeth.making.options import Shaping, declared, flag
from dorobeth.model.model import Kind
from dorobeth.names.names import Names
from dorobeth.names.options import BuiltinChoice, NameShape
from dorobeth.text.options import TextShape
from dorobeth.text.text import Text

Given = dict[str, Any]

SHAPES = {*declared(BuiltinChoice), *declared(NameShape), *declared(TextShape)}

kept: LRUCache[str, Names | Text] = LRUCache(12)
kept_uploads: TTLCache[str, Names | Text] = TTLCache(2, ttl=300)


@dataclass(frozen=True)
class Source:
    """The built-in data, a served file or database, or an upload with the options it came with."""

    kind: Kind
    key: str = ""
    path: Path | None = None
    url: str | None = None
    upload: Document | None = None
    shape: Mapping[str, Any] = field(default_factory=dict)

    @property
    def lasting(self) -> bool:
        """Whether an answer from it holds for as long as the server runs."""
        return not (self.url or self.upload)

    def open(self, options: Given) -> Any:
        """The model, shaped by those of the options that shape one. It removes them."""
        shape = {**self.shape, **{o: options.pop(o) for o in SHAPES & options.keys()}}
        if self.url:  # a kept copy would go on showing what has been forgotten
            return self._trained(shape) if shape else _live(self.url)
        if not (self.key or shape):  # the same that grammars use
            return builtin_names("us", "full", "any") if self.kind == "names" else builtin_text()
        models = kept_uploads if self.upload else kept
        key = repr((self.kind, self.key, sorted(shape.items())))
        if (model := models.get(key)) is None:
            gc.collect()  # a model refers to itself, so one that has given way is not yet freed
            model = models[key] = self._trained(shape)
        return model

    def _trained(self, shape: Given) -> Names | Text:
        maker: Any = Names if self.kind == "names" else Text
        takes = declared(NameShape if maker is Names else TextShape)
        if maker is Names and not self.key:
            takes = declared(Shaping) | declared(BuiltinChoice)
        part = shape.pop("part", None) if maker is Names and self.key else None
        for name in sorted(shape.keys() - takes.keys()):
            model = f"this model of {self.kind}" if self.key else f"the built-in {self.kind}"
            raise OptionError(f"{flag(name)} does not apply to {model}; drop it.", option=name)
        if self.upload:
            made = maker.from_opened([iter([self.upload])], **shape)
        elif self.key:
            made = maker.from_files(self.path or self.url, **shape)
        else:
            made = maker.builtin(**shape)
        return made.part(part) if part else made


def tidy() -> None:
    """Drops the uploads that have expired, and hands freed memory back to the system."""
    kept_uploads.expire()
    gc.collect()
    release()


@cache
def _live(url: str) -> Text:
    from dorobeth.store.store import Store

    return Store(url, create=False).text()

"""Reads what a store is to learn, as `Text` reads it."""

from collections.abc import Iterable, Sequence
from typing import Annotated, TypedDict

from dorobeth.corpus.corpus import Reading
from dorobeth.corpus.files import Document, Source
from dorobeth.corpus.habits import Habits
from dorobeth.corpus.prose import read_prose
from dorobeth.errors import NoTextError, OptionError, SourceError
from dorobeth.making.options import checked, declared, text_of
from dorobeth.text.options import TextShape
from dorobeth.text.text import Text, _in_language

SHAPE = declared(TextShape)


class HowToRead(TypedDict, total=False):
    lines: Annotated[bool, SHAPE["lines"]]
    language: Annotated[str | None, SHAPE["language"]]
    encoding: Annotated[str | None, SHAPE["encoding"]]


def read_text(text: str | Iterable[str], how: HowToRead) -> Reading | None:
    """Several strings are as many messages. None if all is blank."""
    if isinstance(text, bytes) or not isinstance(text, Iterable):
        raise OptionError(f"expected text, not {type(text).__name__}; for a file, use learn_files.")
    how = checked(HowToRead, how)
    habits = _in_language(Habits(bool(how["lines"]) or not isinstance(text, str)), how["language"])
    if not isinstance(text, str):
        text = "\n".join(" ".join(text_of(each).splitlines()) for each in text)
    try:
        message = Document("", text.encode(errors="replace"), optional=True)
        return read_prose([message], habits, "utf-8")
    except NoTextError:
        return None


def read_files(sources: Sequence[Source | Sequence[Source]], how: HowToRead) -> Reading:
    """Order 0 is the quickest to count at, and the store counts for itself."""
    model = Text.from_files(*sources, **checked(HowToRead, how), order=0).voice.model
    if model.corpus is None or model.corpus.weights is not None:
        raise SourceError(
            "a database keeps whole documents, and this model is a blend or holds only counts. "
            "Give it the source files."
        )
    return Reading(model.lexicon, model.corpus, model.settings.habits, model.files)

"""Cuts documents into sections, which are read apart, in any order and on any machine.

Where a section ends depends on the text alone, so every way of training sees the same ones.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from dorobeth.corpus.contents import contents_of
from dorobeth.corpus.files import Document, Skipped, guess_language
from dorobeth.corpus.gutenberg import is_wrapped, unwrapped
from dorobeth.corpus.habits import Habits
from dorobeth.corpus.layout import MESSAGES, Layout
from dorobeth.corpus.logs import clutter_of, without
from dorobeth.corpus.rude import rude_words
from dorobeth.corpus.scripts import unspaced_language
from dorobeth.errors import SourceError

SECTION = 1 << 21  # characters; none has more than one and a half times as many
SURE_OF_LANGUAGE = 1500  # characters; a shorter text is also held to the rules of LIKELY_LANGUAGES
LIKELY_LANGUAGES = ("en", "de", "ru")
LEFT_OUT = "file that cannot be read as prose"
_CAPITAL = '["“]?[A-ZÀ-ÞА-Я]'
_PLAIN_STOP = r"(?<=[a-zß-ÿа-я]{6}[.!?].)"  # after too long a word for an abbreviation
BREAKS = (  # where a section may end, the safest first
    r"\n(?<=[.!?。！？\"”»」]\n)[ \t]*\n",
    r"\n[ \t]*\n",
    rf"(?s)\n{_PLAIN_STOP}(?=\s*{_CAPITAL})",
    r"\n(?<=[.!?。！？\"”»」]\n)",
    r"\n",
    rf" {_PLAIN_STOP}(?={_CAPITAL})|。(?=\w)",
    rf" (?<=\w{{4}}[.!?] )(?={_CAPITAL})",
    r"\s",
    r"(?s).",
)


@dataclass(frozen=True)
class Section:
    name: str  # of the document
    read_from: str  # its encoding, and the format or column that held the text
    habits: Habits
    text: str
    line: int = 1  # the number of its first line
    opens: bool = True  # it is the document's first
    closes: bool = True  # it is the last
    skipped: tuple[Skipped, ...] = ()
    layout: Layout | None = None  # the document's, once that is known


def sections_of(
    document: Document, given: Habits, encoding: str | None, column: str | int | None = None
) -> Iterator[Section]:
    """At least one. What `given` leaves unset is worked out from the first."""
    name = document.name
    try:
        contents = contents_of(document, given.lines, encoding, str(column or "") or None)
    except SourceError as error:
        if not document.optional:
            raise
        yield Section(name, "", given, "", skipped=(Skipped(name, LEFT_OUT, 1, str(error)),))
        return
    markers, clutter, habits, line, blank = None, None, given, 1, True
    for number, (text, last) in enumerate(_at_breaks(contents.blocks)):
        if number == 0:
            markers = list[str]() if not given.lines and is_wrapped(text[:20_000]) else None
            clutter = clutter_of(text[:5000])
        text, skipped = (text, ()) if markers is None else unwrapped(name, text, markers)
        if clutter:
            text, stamps = without(clutter, text)
            skipped = (Skipped(name, "times, speakers and notices", stamps, ""),)
        if number == 0:  # whatever else the file holds would mislead the guess
            guess = None if markers is not None or clutter else contents.language
            habits = _habits(text, given, guess)
        layout = MESSAGES if clutter or contents.messages else None
        origin = contents.origin()
        yield Section(name, origin, habits, text, line, not number, last, skipped, layout)
        line, blank = line + text.count("\n"), blank and not text.strip()
    if blank and not document.optional:
        raise SourceError(f"{name} is empty; there is nothing to learn from it.")


def languages_for(guess: str | None, characters: int) -> tuple[str, ...]:
    """The languages whose abbreviations and rude words apply to a text."""
    guess = guess or LIKELY_LANGUAGES[0]
    sure = characters >= SURE_OF_LANGUAGE and rude_words(guess)
    return (guess,) if sure else tuple(dict.fromkeys((guess, *LIKELY_LANGUAGES)))


def _at_breaks(blocks: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each section's text, and whether it is the last. It ends at the safest break nearby."""
    held, size = [], 0
    for block in blocks:
        held.append(block)
        size += len(block)
        while size > SECTION * 3 // 2:
            text = "".join(held)
            found = (re.compile(each).search(text, SECTION, SECTION * 5 // 4) for each in BREAKS)
            end = next(filter(None, found)).end()
            held, size, text = [text[end:]], size - end, text[:end]
            yield text, False
    yield "".join(held), True


def _habits(text: str, given: Habits, guess: str | None) -> Habits:
    unspaced = given.unspaced or unspaced_language(text)
    if given.languages:
        return replace(given, unspaced=unspaced)
    guess = unspaced or guess or guess_language(text[len(text) // 2 :][:4000])
    return replace(given, unspaced=unspaced, languages=languages_for(guess, len(text)))

"""Takes Project Gutenberg's wrapping off its books."""

import re

from dorobeth.corpus.files import Skipped

START = r"^(?:\*+ ?START OF TH\w+ PROJECT GUTENBERG[^*]{0,300}\*+|\*END\*? ?THE SMALL PRINT.*)"
CREDIT = r"(?:\s*^(?:Produced by|E-?text prepared by|This e-?text was).*(?:\n.*\S.*)*)?"
END = r"^(?:\*+ ?END OF TH\w+ PROJECT GUTENBERG|End of (?:th\w+ )?Project Gutenberg)"
FLAGS = re.MULTILINE | re.IGNORECASE


def is_wrapped(opening: str) -> bool:
    return "Project Gutenberg" in opening or "PROJECT GUTENBERG" in opening


def unwrapped(name: str, text: str, markers: list[str]) -> tuple[str, tuple[Skipped, ...]]:
    """A section without Project Gutenberg's wrapping.

    It is read after the `markers` still in force, the last book's start and end, and updates them.
    """
    carried, text = len(markers), "\n".join([*markers, text])
    kept, wrapping = _books(text)
    starts = list(re.finditer(START, text, FLAGS))[-1:]
    end = re.search(END, text[starts[0].end() if starts else 0 :], FLAGS)
    markers[:] = [found[0].replace("\n", " ") for found in (*starts, end) if found]
    lines = [line for line in wrapping.splitlines() if line.strip()][carried:]
    reason = "Project Gutenberg's header and licence"
    return kept[carried:], (Skipped(name, reason, len(lines), lines[0]),) if lines else ()


def _books(text: str) -> tuple[str, str]:
    """The books, and all the rest. Lines keep their numbers; _italics_ lose their marks."""
    _, *books = pieces = re.split(f"({START}{CREDIT})", text, flags=FLAGS)
    kept, cut = [], []
    if books:
        cut.append(pieces[0])
        kept.append(_blank(pieces[0]))
    for marker, book in zip(books[::2], books[1::2], strict=True) if books else [("", text)]:
        end = re.search(END, book, FLAGS)
        story, licence = (book[: end.start()], book[end.start() :]) if end else (book, "")
        cut += [marker, licence]
        kept += [_blank(marker), story.replace("_", "") if marker else story, _blank(licence)]
    return "".join(kept), "\n".join(cut).strip()


def _blank(text: str) -> str:
    return "\n" * text.count("\n")

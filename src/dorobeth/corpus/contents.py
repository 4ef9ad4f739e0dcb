"""Gets at the text in a document, whatever kind of file holds it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from dorobeth.corpus.files import STANDARD_INPUT, Document, TextReader
from dorobeth.errors import OptionError, SourceError

MARKUP = dict.fromkeys((".html", ".htm", ".xhtml"), "HTML")
MARKUP |= dict.fromkeys((".md", ".mdx", ".markdown"), "Markdown")
MARKUP |= dict.fromkeys((".srt", ".vtt", ".ass", ".ssa"), "subtitles")
TABLES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods")
NOT_PROSE = (".xml", ".svg", ".rtf", ".css", ".scss", ".js", ".yml", ".yaml", ".toml")
OPENINGS = {  # how to know a kind where the name does not tell
    ".html": rb"(?i)<(!doctype html|html)\b",
    ".json": rb'window\.YTD\.|(\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*"[^\n]*"\s*[,\]]',
    ".csv": rb'(?i)("?[\w ]*"?[,;\t])+"?(text|content|message|body)"?([,;\t]"?\w[\w ]*"?)*\r?\n',
    ".srt": rb"WEBVTT|\d+\s+[\d:,.]+ --> ",
}


@dataclass(frozen=True)
class Contents:
    blocks: Iterable[str]  # the text, cut anywhere
    origin: Callable[[], str]  # for people: 'column "text"'. An encoding may show only late.
    messages: bool = False  # each line is known to be one
    language: str | None = None


def contents_of(
    document: Document, lines: bool, encoding: str | None, column: str | None
) -> Contents:
    """`lines` asks for one message a line, and `column` says where a table has its text."""
    kind = _kind(document, column)
    if kind in NOT_PROSE:
        raise SourceError(
            f"{document.name} is code or markup, not prose. Save its text as plain text or, "
            "to learn it as it stands, end its name in .txt."
        )
    if kind in TABLES:
        from dorobeth.corpus.records import text_column

        column, texts, messages = text_column(document, kind, lines, encoding, column)
        return Contents(texts, lambda: f'column "{column}"' if column else "a list", messages)
    if column and not document.optional:
        raise OptionError(f"{document.name} is not a table; drop --column.", option="column")
    reader = TextReader(document, encoding)
    if kind in MARKUP:
        from dorobeth.corpus.markup import READERS

        text = reader.read()
        if lines and MARKUP[kind] == "Markdown":  # in which lines would run together
            text = text.replace("\n", "\n\n")
        if not (text := READERS[MARKUP[kind]](text)):
            raise SourceError(
                f"{document.name} holds no prose that can be read as {MARKUP[kind]}. "
                "To learn it as it stands, end its name in .txt."
            )
        return Contents([text], lambda: f"{reader.encoding} {MARKUP[kind]}")
    return Contents(reader.blocks(), lambda: reader.encoding, language=reader.language)


def _kind(document: Document, column: str | None) -> str:
    """The suffix that the document has, or would have if it were named for what it holds."""
    suffix, opening = document.suffix, document.head[:1000].lstrip(b"\xef\xbb\xbf \t\r\n")
    if document.name == STANDARD_INPUT or suffix == ".js":
        found = (kind for kind, pattern in OPENINGS.items() if re.match(pattern, opening))
        return next(found, suffix or (".csv" if column else ""))
    return ".csv" if column and suffix in ("", ".txt") and not document.optional else suffix

"""Finds a source's files and turns their bytes into text."""

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from dorobeth.corpus.memory import GROWTH, check_room
from dorobeth.errors import DorobethError, OptionError, SourceError

if TYPE_CHECKING:
    from chardet import DetectionDict

Source = str | os.PathLike[str]

BLOCK = 1 << 21  # bytes
STANDARD_INPUT = "standard input"


@dataclass
class Document:
    """One file's bytes, unzipped. `name` has no folder, since saved models keep it."""

    name: str
    head: bytes  # what has been read: all of it, or at least a BLOCK
    optional: bool = False  # it was only found in a folder, so it may turn out empty or binary
    rest: Iterator[bytes] | None = None  # the blocks that are still to be read
    size: int = 0  # of the whole, if that is known beforehand

    @property
    def data(self) -> bytes:
        """The whole, unless that is too much to learn from in memory."""
        if self.rest:
            check_room(self.name, GROWTH * self.size)
            whole = io.BytesIO()
            for block in self.blocks():
                whole.write(block)
                check_room(self.name, GROWTH * whole.tell(), taken=whole.tell())
            self.head, self.rest = whole.getvalue(), None
        return self.head

    def blocks(self) -> Iterator[bytes]:
        """The whole, a BLOCK at a time. What was still to be read is not kept."""
        yield from (self.head[at : at + BLOCK] for at in range(0, len(self.head), BLOCK))
        yield from self.rest or ()

    @property
    def suffix(self) -> str:
        """The kind of file: "Elves.CSV.gz" -> ".csv"."""
        return Path(self.name.lower().removesuffix(".gz")).suffix


@dataclass(frozen=True)
class Skipped:
    """Something in a file that was not learned, for `info` to report."""

    file: str
    reason: str
    count: int  # lines, rows or paragraphs
    example: str


def read_document(source: Source) -> Document:
    """Open a file, or standard input for "-", and read its beginning."""
    blocks = _blocks_of(source)
    head = next(blocks, b"") + next(blocks, b"")
    name = STANDARD_INPUT if source == "-" else Path(source).name
    if len(head) < 2 * BLOCK:
        return Document(name, head)
    return Document(name, head, rest=blocks, size=known_size(source) or 0)


def known_size(source: Source) -> int | None:
    """How many bytes a file's document has, if that can be told without reading it."""
    plain = source != "-" and not _is_zipped(source) and Path(source).is_file()
    return Path(source).stat().st_size if plain else None


def _is_zipped(source: Source) -> bool:
    return Path(source).suffix.lower() == ".gz"


def _blocks_of(source: Source) -> Iterator[bytes]:
    with (
        reading(source),
        nullcontext(sys.stdin.buffer) if source == "-" else Path(source).open("rb") as file,
    ):
        read = gzip.GzipFile(fileobj=file).read if _is_zipped(source) else file.read
        while block := read(BLOCK):
            yield block
            if len(block) < BLOCK:  # a terminal would wait for a second Ctrl-D
                break


@contextmanager
def reading(source: Source) -> Iterator[None]:
    """Turn a failure to read into an error that names the source."""
    try:
        yield
    except DorobethError:
        raise
    except (OSError, EOFError, ValueError, zlib.error) as error:
        shown = re.sub(r"://.*@", "://***@", str(source))[:200]  # a URL may hold a password
        if isinstance(error, FileNotFoundError):
            raise SourceError(f"{shown} does not exist; check the path.") from None
        cause = getattr(error, "strerror", None) or error
        raise SourceError(f"cannot read {shown}: {cause}.") from None


def files_in(folder: Source) -> Iterator[Path]:
    """Every file below a folder that is not hidden, in the order of their paths."""
    with reading(folder):
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    for entry in entries:
        if entry.name.startswith("."):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from files_in(entry.path)
        elif entry.is_file():
            yield Path(entry)


class TextReader:
    """Reads a document as text, piece by piece, with every kind of line end as "\\n".

    The encoding is guessed from the first block that is not plain ASCII.
    """

    def __init__(self, document: Document, encoding: str | None = None) -> None:
        self._document, self._guessing = document, not encoding
        encoding = encoding or self._guess["encoding"]
        if encoding is None:
            raise SourceError(
                f"{document.name} is not a text file (it looks like {self._guess['mime_type']}). "
                "Save it as plain text or, if it is that already, name its --encoding."
            )
        try:
            "".encode(encoding)
        except (LookupError, ValueError):
            raise OptionError(f'"{encoding}" is not an encoding; try utf-8 or cp1252.') from None
        self.name, self.encoding = document.name, encoding

    @property
    def language(self) -> str | None:
        """What came with the guess of the encoding. It is poor when the text is short."""
        return self._guess["language"] if self._guessing else None

    @cached_property
    def _guess(self) -> "DetectionDict":
        return _detect(self._document.head)

    def read(self) -> str:
        """The whole text."""
        self._document.data  # noqa: B018 - refuses what memory cannot hold
        return "".join(self.blocks())

    def lines(self) -> Iterator[str]:
        """The text line by line, without the line ends."""
        rest = ""
        for block in self.blocks():
            *lines, rest = (rest + block).split("\n")
            yield from lines
        yield rest

    def blocks(self) -> Iterator[str]:
        """The text, cut anywhere, without byte-order marks."""
        decoder = codecs.getincrementaldecoder(self.encoding)()
        line_ends = io.IncrementalNewlineDecoder(None, translate=True)
        for block, following in pairwise(chain(self._document.blocks(), [b""])):
            if self._guessing and self.encoding == "ascii" and not block.isascii():
                self.encoding = _detect(block + following)["encoding"] or "ascii"
                decoder = codecs.getincrementaldecoder(self.encoding)()
            try:
                text = decoder.decode(block, final=not following)
            except UnicodeError:
                message = f"{self.name} is not {self.encoding} text; name its --encoding."
                raise SourceError(message) from None
            yield line_ends.decode(text, final=not following).replace("\ufeff", "")


def _detect(data: bytes) -> "DetectionDict":
    """Looks at a block, and at enough of the next to finish a character."""
    import chardet

    return chardet.detect(data, max_bytes=BLOCK + 16)


def decode(document: Document, encoding: str | None = None) -> str:
    """The document's whole text."""
    text = TextReader(document, encoding).read()
    if not text or text.isspace():
        raise SourceError(f"{document.name} is empty; check the file.")
    return text


def guess_language(text: str) -> str | None:
    return _detect(text.encode(errors="replace"))["language"]

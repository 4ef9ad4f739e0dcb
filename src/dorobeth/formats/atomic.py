"""Writes a file whole or not at all."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from dorobeth.corpus.files import Source, reading
from dorobeth.errors import OptionError, SourceError

TELLING = 1 << 20  # bytes at each end of a file, which show its kind
ANY_KIND = b""


@contextmanager
def atomic_write(target: Source, mark: bytes) -> Iterator[BinaryIO]:
    """A new file that replaces `target`, keeping its permissions, once it is safely on disk.

    It replaces only a file that has the `mark`, a regular expression, so that a slip of the name
    cannot cost a source or a code book.
    """
    if not isinstance(target, str | os.PathLike):
        raise OptionError(f"expected a path, not {type(target).__name__}.")
    path = Path(target).resolve()
    check_replaceable(target, mark)
    draft = path.with_name(f".{path.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("x+b") as file:
            try:
                if path.exists():
                    draft.chmod(path.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
                file.close()
                check_replaceable(target, mark)  # a long run leaves time for another to make it
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise SourceError(f"cannot write {target}: {error.strerror or error}.") from None


def check_replaceable(target: Source, mark: bytes) -> None:
    """Refuse a target that cannot be written, or that is a file without the mark."""
    path = Path(target).resolve()
    with reading(target):
        if not (path.is_file() if path.exists() else path.parent.is_dir()):
            raise SourceError(f"cannot write {target}; name a file in a folder that exists.")
        if mark and path.exists() and (ends := _ends(path)) and not re.search(mark, ends):
            raise OptionError(
                f"{target} exists and is a file of another kind; remove it or choose another name.",
                option="output",
            )


def _ends(path: Path) -> bytes:
    with path.open("rb") as file:
        head = file.read(TELLING)
        file.seek(max(path.stat().st_size - TELLING, len(head)))
        return head + file.read()

"""Writes a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from dorobeth.corpus.files import Source, reading
from dorobeth.errors import OptionError, SourceError

TELLING = 7  # bytes


@contextmanager
def atomic_write(target: Source, *, any_kind: bool = False) -> Iterator[BinaryIO]:
    """A new file that replaces `target`, keeping its permissions, once it is safely on disk.

    Unless `any_kind` is set, it replaces only a file that begins as it does, so that a slip of the
    name cannot cost a source or a code book.
    """
    if not isinstance(target, str | os.PathLike):
        raise OptionError(f"expected a path, not {type(target).__name__}.")
    path = Path(target).resolve()
    if path.exists() and not path.is_file():
        raise SourceError(f"cannot write {target}: it is not an ordinary file.")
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
                if not any_kind:
                    check_replaceable(target, _opening(draft, path))
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise SourceError(f"cannot write {target}: {error.strerror or error}.") from None


def check_replaceable(target: Source, opening: bytes) -> None:
    """Refuse a target that cannot be written, or that is not a file that begins so."""
    path = Path(target).resolve()
    with reading(target):
        if not (path.is_file() if path.exists() else path.parent.is_dir()):
            raise SourceError(f"cannot write {target}; name a file in a folder that exists.")
        found = _opening(path, path) if path.exists() else b""
        if found not in (b"", opening, opening[:TELLING]):
            raise OptionError(
                f"{target} exists and is a file of another kind; remove it or choose another name.",
                option="output",
            )


def _opening(path: Path, named: Path) -> bytes:
    """What shows a file's kind: a CSV's header, or else a few bytes."""
    with path.open("rb") as file:
        return file.readline(1000) if named.suffix.lower() == ".csv" else file.read(TELLING)

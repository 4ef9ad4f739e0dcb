"""How much memory is free, so that too large a source is refused before the kernel steps in."""

import ctypes
import sys
from collections.abc import Iterator
from pathlib import Path

from dorobeth.errors import SourceError

ALWAYS_FITS = 150_000_000  # bytes; for less, the system is not asked
GROWTH = 9  # bytes of memory, up to the first result, for each byte of ordinary prose
# Per version of control groups: where they are mounted, and their names for limit, use and cache.
GROUPS = {
    "": ("sys/fs/cgroup", ("memory.max", "memory.high"), "memory.current", "inactive_file"),
    "memory": (
        *("sys/fs/cgroup/memory", ("memory.limit_in_bytes",)),
        *("memory.usage_in_bytes", "total_inactive_file"),
    ),
}


def available() -> int:
    """The bytes that this process can still take, within its container's limit and `ulimit -v`."""
    import psutil

    free = [psutil.virtual_memory().available, *left_in_groups(Path("/"))]
    if sys.platform == "linux":
        process = psutil.Process()
        if (limit := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
            free.append(limit - process.memory_info().vms)
    return max(min(free), 0)


def left_in_groups(root: Path) -> Iterator[int]:
    """What each limit on the process's control group, or on one above it, leaves free."""
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, controller, path = line.split(":", 2)
        if controller not in GROUPS:
            continue
        mount, limits, use, cache = GROUPS[controller]
        own = Path(path.lstrip("/"))
        for group in (root / mount / each for each in (own, *own.parents)):
            facts = dict(map(str.split, _text(group / "memory.stat").splitlines()))
            used = int(_text(group / use) or 0) - int(facts.get(cache, 0))
            found = (_text(group / name) for name in limits)
            yield from (int(limit) - used for limit in found if limit.isdigit())


def check_room(what: str, needed: int, taken: int = 0) -> None:
    """Refuse work that needs more bytes than are free, when it has `taken` some already."""
    if needed > ALWAYS_FITS and needed > (free := available() + taken):
        raise SourceError(
            f"{what} is too big for the {in_units(free)} of memory that is free. "
            "For text, `dorobeth train SOURCE -o MODEL` works on disk instead; "
            "add --min-count 2 --counts-only for a much smaller model."
        )


def release() -> None:
    """Hand freed memory back to the system. Arrow's allocator and glibc's both keep much of it."""
    import pyarrow as pa

    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def in_units(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB"


def _text(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""

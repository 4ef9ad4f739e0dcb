"""The built-in lists, prose and grammars. CREDITS.md says where each comes from."""

import gzip
from pathlib import Path

DATA = Path(__file__).parent


def data_lines(name: str) -> list[str]:
    """The lines of a list such as "rude/names"."""
    return gzip.decompress((DATA / f"{name}.txt.gz").read_bytes()).decode().splitlines()

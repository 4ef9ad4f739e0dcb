"""The rules of the built-in voice, whose model holds no text to learn them from."""

import gzip
import json

from dorobeth.data import DATA
from dorobeth.model.model import Model
from dorobeth.text.clauses.learning import Production

FILE = DATA / "clauses" / "austen.json.gz"
VERSION = 1


def shipped_rules(model: Model) -> list[Production] | None:
    """The built-in rules, if the built-in voice is the model or a part of it."""
    stored = json.loads(gzip.decompress(FILE.read_bytes()))
    if stored["version"] != VERSION or not set(stored["files"]) <= set(files_of(model)):
        return None
    return [Production(left, tuple(right.split()), n) for left, right, n in stored["rules"]]


def files_of(model: Model) -> list[str]:
    return [f"{file.name}: {file.tokens} words" for file in model.files]

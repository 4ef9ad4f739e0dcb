"""Builds the built-in voice from Jane Austen's novels: counts, copy fingerprints and clause rules.

It holds none of their text. Run it again after any change to how clauses are read.
"""

import gzip
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from sources import DATA, r_objects, r_strings

from dorobeth import Text
from dorobeth.chain.fingerprints import Fingerprints
from dorobeth.corpus.files import Document
from dorobeth.formats.model_file import save
from dorobeth.text.clauses.builtin import FILE, VERSION, files_of

NOVELS = {"prideprejudice": "Pride and Prejudice", "persuasion": "Persuasion", "emma": "Emma"}
QUOTE = re.compile(r"""\"|(?<!\w)'|(?<!s)'(?!\w)""")  # placeholder text quotes no one
FINGERPRINT_BITS = 32  # wrongly calls about one new sentence in 1,000 a copy, and saves a megabyte


def novels(titles: Mapping[str, str]) -> Iterator[Document]:
    books = r_objects("janeaustenr", "1.0.0-1")
    for name, title in titles.items():
        lines = r_strings(books[name])
        text = re.sub(r"([.!?]\"?)--+", r"\1 ", "\n".join(lines).replace("_", ""))
        yield Document(title, QUOTE.sub("", re.sub(r"[,;:]?--+", "—", text)).encode())


def main() -> None:
    text = Text.from_opened([novels(NOVELS)], language="en", encoding="utf-8")
    model = text.voice.model
    rules = [[rule.left, " ".join(rule.right), rule.count] for rule in text.rules()]
    shipped = json.dumps({"version": VERSION, "files": files_of(model), "rules": rules})
    FILE.write_bytes(gzip.compress(shipped.encode(), mtime=0))
    copies = Fingerprints.union([model.copies], FINGERPRINT_BITS)
    path = DATA / "prose" / "austen.doro"
    path.parent.mkdir(exist_ok=True)
    save({"": replace(model.counts_only(), copies=copies)}, path, compress=True)
    print(f"{path.name}: {path.stat().st_size:,} bytes", *model.files, sep="\n")


if __name__ == "__main__":
    main()

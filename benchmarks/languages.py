"""Russian, Japanese and chat from Debian 12, in three sizes each."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.corpora import DATA, read
from scripts.sources import debian, r_objects, r_strings

SIZES = {"10 kB": 10_000, "200 kB": 200_000, "2 MB": 2_000_000}


def russian() -> Iterator[str]:
    """Sayings and jokes, one a paragraph, without the lines that name their authors."""
    for index in sorted(debian("fortunes-ru", "*").rglob("*.dat")):
        for saying in re.sub(r"(?m)^\s+--.*", "", read(index.with_suffix(""))).split("\n%\n"):
            yield " ".join(saying.split()) + "\n"


def japanese() -> Iterator[str]:
    """The sentences of manual pages, without their markup."""
    for page in sorted(debian("manpages-ja", "*").rglob("man[157]/*.gz")):
        if not page.is_symlink():
            lines = (line for line in read(page).splitlines() if line[:1] not in ".'")
            text = "".join(line for line in lines if not line.isascii())
            yield from re.findall("[^。]{10,200}。", re.sub(r"\\f.|\\", "", text))


def chat() -> Iterator[str]:
    """Tweets, with their links, mentions and emoji."""
    for text in r_strings(r_objects("dslabs", "*")["trump_tweets"]):
        if text.count(" ") > 3:
            yield " ".join(text.split())


CORPORA: dict[str, Callable[[], Iterator[str]]] = {
    "Russian": russian,
    "Japanese": japanese,
    "chat": chat,
}


def corpus(language: str, size: str) -> Path:
    path = DATA / f"{language.lower()}-{SIZES[size]}.txt"
    if not path.exists():
        whole = "\n".join(dict.fromkeys(CORPORA[language]())).encode()
        for each in SIZES.values():
            assert len(whole) > each
            cut = whole[: whole.rindex(b"\n", 0, each) + 1]
            path.with_name(f"{language.lower()}-{each}.txt").write_bytes(cut)
    return path

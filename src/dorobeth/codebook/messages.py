"""Swaps the stock phrases in a message for their names, and back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dorobeth.codebook.contents import Contents
from dorobeth.codebook.doubts import Doubt, Doubter, Token, runs
from dorobeth.codebook.entries import Entry, folded
from dorobeth.errors import ImpossibleError
from dorobeth.notes import note

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W{_UNSPACED}]|[\u0300-\u036f]"
# A number, a word, or any other character. "4.5" is whole and so is "can't", but not "gate's".
_TOKEN = re.compile(rf"\d+(?:[.,:]\d+)+|(?:{_LETTER})(?:{_LETTER}|['’](?![sS]\b)(?=\w))*|\S")
_WORD = re.compile(rf"[^\W{_UNSPACED}]+")
_JOINT = re.compile(r"\s+|-")  # between the words of a name

Swap = tuple[int, int, Entry]  # where it starts and ends in the message


@dataclass(frozen=True)
class Decoded:
    text: str
    entries: list[Entry]
    doubts: list[Doubt]


def encode(contents: Contents, message: str) -> str:
    """Whole phrases, in any case and spacing, the longest first."""
    pieces: list[str] = []
    placed, at, size = set(), 0, 0
    for start, end, entry in _phrases(contents, message):
        before = message[at:start]
        # Words must not run together where a phrase begins or ends in a mark: "go (now)please".
        before += " " * bool(_WORD.fullmatch((before or "".join(pieces[-1:]))[-1:]))
        after = " " * bool(_WORD.match(message, end))
        pieces += [before, entry.name + after]
        placed.add((size + len(before), entry.name))
        at, size = end, size + len(before) + len(entry.name + after)
    encoded = "".join([*pieces, message[at:]])
    read = {(start, entry.name) for start, _, entry in _names(contents, encoded)[0]}
    for _, name in sorted(placed - read):
        raise ImpossibleError(
            f"a word of the message beside {name} is also a code word, so the name could be "
            "misread; reword the message, or put a comma between them."
        )
    for _, name in sorted(read - placed):
        note(f"the message already holds the name {name}, which will be decoded too.")
    if not placed:
        note("the message holds none of the book's phrases, so it is unchanged.")
    return encoded


def decode(contents: Contents, message: str) -> Decoded:
    """Only exact names are decoded. A retired one is marked as such."""
    swaps, plain = _names(contents, message)
    pieces, at = [], 0
    for start, end, entry in swaps:
        meant = entry.definition.removesuffix("." * (end < len(message)))
        pieces += [message[at:start], meant, " [retired name]" * bool(entry.retired)]
        at = end
    doubts = Doubter(contents).doubts(plain)
    if not swaps and not doubts:
        note("the message holds none of the book's names, so it is unchanged.")
    return Decoded("".join([*pieces, message[at:]]), [entry for _, _, entry in swaps], doubts)


def _phrases(contents: Contents, message: str) -> Iterator[Swap]:
    phrases: dict[tuple[str, ...], Entry] = {}
    for entry in contents.entries.values():
        if not entry.retired:  # a phrase's full stop belongs to the message, if that has one
            phrases.setdefault(tuple(_TOKEN.findall(folded(entry.definition))), entry)
    for known, entry in list(phrases.items()):
        if known[1:] and known[-1] == "!":
            phrases.setdefault(known[:-1], entry)
    sizes: dict[str, set[int]] = {}  # per first token: how long its phrases are
    for known in phrases:
        sizes.setdefault(known[0], set()).add(len(known))
    found = list(_TOKEN.finditer(message))
    said, at = [folded(token[0]) for token in found], 0
    while at < len(said):
        options = (tuple(said[at : at + n]) for n in sorted(sizes.get(said[at], ()), reverse=True))
        if longest := next(filter(phrases.__contains__, options), ()):
            yield found[at].start(), found[at + len(longest) - 1].end(), phrases[longest]
        at += len(longest) or 1


def _names(contents: Contents, message: str) -> tuple[list[Swap], list[list[Token]]]:
    """The names in a message, and the stretches of words between them."""
    swaps: list[Swap] = []
    plain = []
    for words in _clauses(message):
        said, done = [word[0].lower() for word in words], 0
        for first, last in runs([each in contents.vocabulary for each in said]):
            for at in _starts(contents, said[first:last]):
                start, end = first + at, first + at + contents.length
                entry = contents.entries[tuple(said[start:end])]
                swaps.append((words[start].start(), words[end - 1].end(), entry))
                plain.append(words[done:start])
                done = end
        plain.append(words[done:])
    return swaps, plain


def _starts(contents: Contents, run: Sequence[str]) -> Sequence[int]:
    """Where names start in a run of code words.

    Two names in a row may spell a third across their join. Unless the run is names from end to
    end, only those that overlap no other are safe, and none if it could be names with a slip.
    """
    length = contents.length
    valid = {at for at in range(len(run)) if tuple(run[at : at + length]) in contents.entries}
    if valid.issuperset(in_step := range(0, len(run), length)):
        return in_step
    alone = (
        at for at in valid if len(valid.intersection(range(at - length + 1, at + length))) == 1
    )
    return sorted(at for at in alone if len(run) % length or at % length == 0)


def _clauses(message: str) -> Iterator[list[Token]]:
    """Stretches of words that no punctuation parts."""
    words: list[Token] = []
    for word in _WORD.finditer(message):
        if words and not _JOINT.fullmatch(message, words[-1].end(), word.start()):
            yield words
            words = []
        words.append(word)
    yield words

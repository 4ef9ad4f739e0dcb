"""Puts sentences together. A prompt opens a paragraph, and an ending closes it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, count, islice, takewhile
from math import inf

from dorobeth.errors import ImpossibleError
from dorobeth.making.drawing import Seed
from dorobeth.text.options import TextOptions

SENTENCES = (3, 6)  # fewest and most
FREE: TextOptions = {"starts_with": None, "ends_with": None, "contains": (), "reply_to": None}

Batches = Iterator[list[str]]
Sentences = Callable[[TextOptions, Seed], Batches]


def paragraphs(sentences: Sentences, options: TextOptions, gap: str, seed: Seed) -> Batches:
    """The opening, the ending and the wanted words get a sentence each, or else share one."""
    wishes: list[TextOptions] = [
        {"starts_with": options["starts_with"]},
        {"contains": options["contains"], "reply_to": options["reply_to"]},
        {"ends_with": options["ends_with"]},
    ]
    wishes = [each for each in wishes if any(each.values())]
    plain, limit = options | FREE, options["max_chars"]
    if limit:
        plain["max_chars"] = max((limit + 1) // max(len(wishes), 1) - 1, 1)

    def stream(own: TextOptions, number: int) -> Iterator[str]:
        return chain.from_iterable(sentences(own, seed.branch(number)))

    fixed = [stream(plain | each, number) for number, each in enumerate(wishes, 2)]
    if limit and wishes[1:]:
        try:
            fixed = [chain(list(islice(each, 1)), each) for each in fixed]
        except ImpossibleError:
            plain["max_chars"], fixed = limit, [stream(options, 1)]
    return _batches(_Typesetter(fixed, stream(plain, 0), options, gap), seed)


@dataclass(frozen=True)
class _Typesetter:
    fixed: list[Iterator[str]]  # each gives one sentence to every paragraph
    filler: Iterator[str]
    options: TextOptions
    gap: str

    def paragraph(self, size: int) -> str:
        """Empty once the sentences have run out."""
        gap, sentences = self.gap, [each for stream in self.fixed for each in islice(stream, 1)]
        if len(sentences) < len(self.fixed):
            return ""
        opens, closes = bool(self.options["starts_with"]), bool(self.options["ends_with"])
        if opens + closes > len(sentences):  # one sentence does both
            return sentences[0]
        room = (self.options["max_chars"] or inf) - len(gap.join(sentences))
        for number, extra in enumerate(islice(self.filler, size - len(sentences))):
            if (cost := len(extra) + len(gap) * bool(sentences)) <= room:
                room -= cost
                sentences.insert(opens if number % 2 else len(sentences) - closes, extra)
        return gap.join(sentences)


def _batches(typesetter: _Typesetter, seed: Seed) -> Batches:
    random = seed.random()
    for number in count():
        sizes = random.integers(*SENTENCES, 2 ** min(number, 8), endpoint=True).tolist()
        if made := list(takewhile(bool, map(typesetter.paragraph, sizes))):
            yield made
        if len(made) < len(sizes):
            return

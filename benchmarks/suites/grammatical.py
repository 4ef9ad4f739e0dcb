"""Clause rules: their speed, and how often Link Grammar links their sentences.

The rules were tuned on Pride and Prejudice and Sherlock Holmes, and are judged here on other books.
Every sample has 10 to 20 words a sentence and copies at most 10 in a row, and each share is the
mean of the shares at those eleven lengths. Needs Debian's `link-grammar`.
"""

import random
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import mean

import markovify

from benchmarks.corpora import SIZES, prose
from benchmarks.harness import Row, timed
from dorobeth import Text

LENGTHS, MAX_COPY, JUDGED = range(10, 21), 10, 3000
LINK_PARSER = "link-parser en -null=0 -spell=0 -batch -timeout=5 -panic=0"


def rows() -> Iterator[Row]:
    yield from speed()
    for title, text in books():
        yield from judged(title, text)


def speed() -> Iterator[Row]:
    ours = Text.from_files(prose("small"))
    theirs = markovify.Text(prose("small").read_text("utf-8"), well_formed=False).compile()
    plain = timed(lambda: [theirs.make_sentence() for _ in range(100)]) / 100
    sample = timed(lambda: ours.sample(10_000, grammatical=True)) / 10_000
    single = timed(lambda: [ours.sample(1, grammatical=True) for _ in range(3000)]) / 3000
    job, peer = f"`--grammatical` sentence, {SIZES['small']}", "markovify, compiled, plain"
    yield Row(f"{job}, by `sample`", peer, sample, plain, 10, 50)
    yield Row(f"{job}, by `sample(1)`", peer, single, plain, 10, 50)


def books() -> Iterator[tuple[str, str]]:
    sys.path.append(str(Path(__file__).parents[2] / "scripts"))
    from build_prose import novels

    titles = {"sensesensibility": "Sense and Sensibility", "mansfieldpark": "Mansfield Park"}
    yield from ((novel.name, novel.data.decode()) for novel in novels(titles))
    yield "Moby-Dick", prose("small").read_text("utf-8")
    yield "State of the Union", prose("medium").read_text("utf-8")


def judged(title: str, text: str) -> Iterator[Row]:
    model = Text.from_string(text, max_copy=MAX_COPY)
    source = model.voice.speller.spell(model.voice.model.corpus.sequences)
    copied = copy_meter(source)
    asked = {"seed": 1, "min_words": LENGTHS[0], "max_words": LENGTHS[-1]}
    ours, plain = model.sample(JUDGED, grammatical=True, **asked), model.sample(JUDGED, **asked)
    theirs = list(islice(markovify_sentences(text, copied), JUDGED))
    own = [each for each in source if len(each.split()) in LENGTHS]
    own = random.Random(1).sample(own, min(JUDGED, len(own)))

    ruled, unruled, peer, author = map(linked_share, (ours, plain, theirs, own))
    job = f"Linked completely, {title}"
    yield Row(job, "plain order 2", ruled, unruled, unit="%", more_is_better=True)
    yield Row(job, "markovify", ruled, peer, unit="%", more_is_better=True)
    yield Row(job, "the author", ruled, author, unit="%", more_is_better=True)
    if author > peer:  # Link Grammar finds Melville no easier than a chain, which leaves no gap
        job = f"Gain over markovify, {title}"
        yield Row(job, "the author", ruled - peer, author - peer, 0.34, 0.67, "points", True)
    runs = (by_length(each, list(map(copied, each))) for each in (ours, plain))
    yield Row(f"Longest copied run, {title}", "plain order 2", *runs, unit="words")


def markovify_sentences(text: str, copied: Callable[[str], int]) -> Iterator[str]:
    """By its defaults, which leave out dialogue and brackets, but under the same copy limit."""
    model, seen = markovify.Text(text).compile(), set()
    random.seed(1)
    while True:
        made = model.make_sentence(test_output=False)
        words = len(made.split())
        if words in LENGTHS and copied(made) < min(MAX_COPY + 1, words) and made not in seen:
            seen.add(made)
            yield made


def copy_meter(source: Sequence[str]) -> Callable[[str], int]:
    """Measures the longest run of a sentence's words that the source has, up to MAX_COPY + 1."""

    def runs(sentence: str, size: int) -> Iterator[int]:
        words = sentence.split()
        return map(hash, zip(*(words[skip:] for skip in range(size)), strict=False))

    sizes = range(MAX_COPY + 1, 2, -1)
    known = {size: {run for each in source for run in runs(each, size)} for size in sizes}
    return lambda made: next((n for n in sizes if not known[n].isdisjoint(runs(made, n))), 2)


def linked_share(sentences: Sequence[str]) -> float:
    """In batch mode the parser echoes each line, and follows it with an error if it fails."""
    lines = "".join(f" {each.lstrip('%!*:')}\n" for each in sentences)
    command = [*LINK_PARSER.split(), "-echo"]
    printed = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
    errors = re.findall(r"(?m)^ .*\n(?:[^ +].*\n)*(\+{5} error)?", printed.stdout)
    return 100 * by_length(sentences, [not error for error in errors])


def by_length(sentences: Sequence[str], values: Sequence[float]) -> float:
    pairs = list(zip(sentences, values, strict=True))
    return mean(mean(v for each, v in pairs if len(each.split()) == n) for n in LENGTHS)

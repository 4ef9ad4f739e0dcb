"""Joins first names and surnames into full names."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count, islice, product

from dorobeth.making.drawing import POOR_YIELD, Seed, Seen, only_new

# One part's batches, given a seed and whether its names are to be distinct.
Draw = Callable[[Seed, bool], Iterator[list[str]]]
THRIFTY, LARGEST_BATCH = 1 << 13, 1 << 14


def full_names(
    genders: Sequence[Sequence[Draw]], seed: Seed, distinct: bool
) -> Iterator[list[str]]:
    """Each name takes one gender's first name and surname, drawn independently.

    Once nearly every pair drawn is a repeat, the pairs that are left are gone through instead.
    """
    seen: Seen | None = {} if distinct else None
    streams = [
        chain.from_iterable(_drawn_pairs(*_names(parts, seed.branch(number), False)))
        for number, parts in enumerate(genders)
    ]
    random = seed.branch(len(genders)).random()
    for size in _sizes():
        if len(streams) == 1:
            drawn = list(islice(streams[0], size))
        else:
            drawn = list(
                map(next, map(streams.__getitem__, random.integers(len(streams), size=size)))
            )
        if new := only_new(drawn, seen):
            yield new
        if len(drawn) < size or (size >= 256 and len(new) < POOR_YIELD * size):
            break
    for number, parts in enumerate(genders):
        for pairs in _all_pairs(*_names(parts, seed.branch(len(genders) + 1 + number), True)):
            if new := only_new([pairs[at] for at in random.permutation(len(pairs))], seen):
                yield new


def _names(parts: Sequence[Draw], seed: Seed, distinct: bool) -> list[Iterator[str]]:
    return [chain.from_iterable(part(seed.branch(n), distinct)) for n, part in enumerate(parts)]


def _drawn_pairs(firsts: Iterator[str], lasts: Iterator[str]) -> Iterator[list[str]]:
    """In large batches a surname serves twice and a first name four times, with other partners."""
    for size in _sizes():
        uses = 2 if size >= THRIFTY else 1
        rows, columns = list(islice(firsts, size // uses)) * uses, list(islice(lasts, size))
        for shift in range(uses):
            yield list(map(" ".join, zip(rows, columns[shift:] + columns[:shift], strict=False)))
        if min(len(rows), len(columns)) < size:
            return


def _sizes() -> Iterator[int]:
    return (min(8 << min(number, 20), LARGEST_BATCH) for number in count())


def _all_pairs(firsts: Iterator[str], lasts: Iterator[str]) -> Iterator[list[str]]:
    """Every pair, in a growing rectangle that starts with the likeliest names of each part."""
    rows: list[str] = []
    columns: list[str] = []
    while True:
        new_rows = list(islice(firsts, len(rows) // 4 + 8))
        new_columns = list(islice(lasts, len(columns) // 4 + 8))
        if not new_rows and not new_columns:
            return
        pairs = chain(product(rows, new_columns), product(new_rows, columns + new_columns))
        yield list(map(" ".join, pairs))
        rows += new_rows
        columns += new_columns

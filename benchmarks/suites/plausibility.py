"""Plausibility of names.

Rediscovery: hold out the names whose lower-case CRC-32 is divisible by 10, train on the rest, make
equally many distinct invented names of each length from 5 to 8, and count the share that are
held-out real names. The US surnames get 2,500 of each length and five seeds. The shorter lists get
250, with each tenth held out in turn. Variety compares the commonest first letter and ending with
the source's.
"""

import random
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from statistics import mean

import markovname
import namemaker

from benchmarks.harness import Row
from dorobeth import Names
from dorobeth.names.styles import Part, style_names

LENGTHS = (5, 6, 7, 8)
LISTS: list[tuple[str, str, Part]] = [
    ("US surnames", "us", "last"),
    ("US places", "us-places", "first"),
    ("US first names", "us", "first"),
    ("Italian surnames", "it", "last"),
    ("Russian surnames", "ru", "last"),
    ("French places", "fr-places", "first"),  # these two played no part in choosing the defaults
    ("Spanish places", "es-places", "first"),
]
PEERS: dict[str, Callable[[list[str]], Callable[[], str]]] = {
    "namemaker": lambda names: partial(namemaker.NameSet(names).make_name, add_to_history=False),
    "markovname": lambda names: markovname.Generator(names, 3, 0).generate,
    "markovname, order 4": lambda names: markovname.Generator(names, 4, 0).generate,
}
Maker = Callable[[list[str], int, int], list[str]]  # from a source, so many a length, by a seed


def rows() -> Iterator[Row]:
    for title, style, part in LISTS:
        names = [name.lower() for name in style_names(style, part, "any")]
        ours, job = rediscovery(names, our_names), f"Rediscovery, {len(names):,} {title}"
        for peer in list(PEERS)[: 3 if title == "US surnames" else 2]:
            theirs = rediscovery(names, partial(their_names, peer))
            targets = (None, 2) if "order" in peer else (2, None)
            yield Row(job, peer, ours, theirs, *targets, "%", more_is_better=True)
        made = Names.from_list(names).sample(min(len(names), 10_000), seed=1)
        yield from variety(title, names, made)


def rediscovery(names: list[str], make: Maker) -> float:
    n, trials = (2500, [0] * 5) if len(names) > 50_000 else (250, range(10))
    shares = []
    for seed, tenth in enumerate(trials):
        held = {name for name in names if zlib.crc32(name.encode()) % 10 == tenth}
        made = make([name for name in names if name not in held], n, seed)
        shares.append(mean(name.lower() in held for name in made))
    return 100 * mean(shares)


def our_names(source: list[str], n: int, seed: int) -> list[str]:
    sample = partial(Names.from_list(source).sample, n, seed=seed)
    return [name for size in LENGTHS for name in sample(min_length=size, max_length=size)]


def their_names(peer: str, source: list[str], n: int, seed: int) -> list[str]:
    make, real = PEERS[peer](source), set(source)
    random.seed(seed)
    namemaker.get_rng().seed(seed)
    found: dict[int, set[str]] = {size: set() for size in LENGTHS}
    for _ in range(2000 * n):
        name = (make() or "").lower().strip("#")
        if len(name) in found and name not in real and len(found[len(name)]) < n:
            found[len(name)].add(name)
            if all(len(names) == n for names in found.values()):
                break
    return [name for names in found.values() for name in names]


def variety(title: str, source: list[str], made: list[str]) -> Iterator[Row]:
    for what, part in (("first letter", slice(1)), ("ending", slice(-2, None))):
        top, uses = Counter(name.lower()[part] for name in made).most_common(1)[0]
        theirs = 100 * mean(name[part] == top for name in source)
        job = f'Commonest {what} ("{top}"), {title}'
        yield Row(job, "the source", 100 * uses / len(made), theirs, 0.625, unit="%")

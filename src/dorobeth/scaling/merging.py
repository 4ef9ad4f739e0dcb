"""Stage 4: adds the runs up, as `chain.merging` does, a part of a level at a time.

An n-gram's key is its context's node in the model, then its last token. Merging a level tells each
run what its nodes are in the model, from which it makes the keys of its next level.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from dorobeth.chain.arrays import distinct, offsets_of
from dorobeth.chain.counting import check_size
from dorobeth.chain.merging import ranked
from dorobeth.scaling.crew import Crew
from dorobeth.scaling.exchange import Exchange
from dorobeth.scaling.runs import Level, Run
from dorobeth.scaling.scratch import Slab, discard, gather, put

NGRAM = np.dtype([("key", np.int64), ("suffix", np.int32), ("seen", np.int32)])
PRUNED = -(2**31)  # the node of an n-gram that is left out: negative, whatever is added to it


@dataclass(frozen=True)
class Merged:
    """A part of a level, with its nodes counted from its own start."""

    first: Slab
    token: Slab
    suffix: Slab
    seen: Slab
    nodes: Slab  # per n-gram of each run


def merge_counts(
    crew: Crew, runs: Sequence[Run], words: int, min_count: int
) -> dict[str, list[Slab]]:
    """The arrays of the model's `Counts`."""

    def spilled(*values: int, kind: type = np.int32) -> list[Slab]:
        return [put(crew.folder, np.array(values, kind))]

    places = sum(run.tokens.size for run in runs)
    arrays = {"first": [], "token": spilled(0), "suffix": spilled(0), "seen": spilled(places)}
    levels, answers = [0, 1], spilled(0)
    sent, nodes = spilled(True, kind=bool) * len(runs), iter([answers] * len(runs))
    for length, each in enumerate(zip(*(run.levels for run in runs), strict=True), 1):
        doing, jobs = f"Merging {length}-grams", zip(each, sent, nodes, strict=True)
        done = list(crew.map(partial(_key, crew.folder, words, levels[-2]), jobs, doing, len(runs)))
        discard([*answers, *sent, *(slab for level in each for slab in vars(level).values())])
        keyed, sent = map(list, zip(*done, strict=True))

        contexts = levels[-1] - levels[-2]
        exchange = Exchange.of(crew, keyed, below=contexts * words, stride=words)
        # A context's offset comes from the part that its lowest possible key falls in.
        owned = pairwise([0, *(-(-exchange.keys // words)).clip(max=contexts).tolist(), contexts])
        work = partial(_merge, crew.folder, words, min_count if length > 1 else 1)
        parts = zip(exchange.parts(keyed), owned, strict=True)
        merged = list(crew.map(work, parts, doing, len(exchange)))
        discard(keyed)

        *starts, end = offsets_of(np.array([m.token.size for m in merged]), levels[-1]).tolist()
        check_size(end, "distinct n-grams", "Try --min-count 2, or a lower --order")
        levels.append(end)
        arrays["first"] += [m.first.plus(start) for m, start in zip(merged, starts, strict=True)]
        for name in ("token", "suffix", "seen"):
            arrays[name] += [getattr(m, name) for m in merged]
        answers = [m.nodes.plus(start) for m, start in zip(merged, starts, strict=True)]
        nodes = exchange.replies(answers)
    discard(answers)
    arrays["first"] += spilled(levels[-1])
    return {"levels": spilled(*levels, kind=np.int64), **arrays}


def merge_copies(crew: Crew, runs: Sequence[Run]) -> list[Slab]:
    """The values of the model's `Fingerprints`."""
    copies = [run.copies for run in runs]
    exchange = Exchange.of(crew, copies)
    work, parts = partial(_distinct, crew.folder), exchange.parts(copies)
    merged = list(crew.map(work, parts, "Merging fingerprints", len(exchange)))
    discard(copies)
    return merged


def _key(
    folder: str, words: int, start: int, job: tuple[Level, Slab, list[Slab]]
) -> tuple[Slab, Slab]:
    """A run's level as records, and which n-grams have one: those whose context was not pruned."""
    level, sent, replies = job
    nodes = np.full(sent.size, PRUNED, np.int32)
    nodes[sent.read()] = gather(replies)
    contexts = nodes.repeat(level.children.read())
    ngrams, alive = np.empty(len(contexts), NGRAM), contexts >= 0
    ngrams["key"] = (contexts.astype(np.int64) - start) * words + level.token.read()
    ngrams["suffix"], ngrams["seen"] = nodes.take(level.suffix.read()), level.seen.read()
    return put(folder, ngrams if alive.all() else ngrams[alive]), put(folder, alive)


def _merge(folder: str, words: int, least: int, job: tuple[list[Slab], tuple[int, int]]) -> Merged:
    slabs, (low, high) = job
    ngrams, base = gather(slabs), max(low - 1, 0) * words
    keys, nodes = ranked(ngrams["key"] - base)
    seen = np.bincount(nodes, ngrams["seen"]).astype(np.int32)
    suffix = np.empty(len(keys), np.int32)
    suffix[nodes] = ngrams["suffix"]
    if least > 1:
        kept = seen >= least
        nodes = np.where(kept, kept.cumsum(dtype=np.int32) - 1, PRUNED).take(nodes)
        keys, suffix, seen = keys[kept], suffix[kept], seen[kept]
    contexts, token = np.divmod(keys + base, words)
    first = offsets_of(np.bincount(contexts - (low - 1), minlength=high - low + 1))[1:-1]
    arrays = first, token, suffix, seen, nodes
    return Merged(*(put(folder, each.astype(np.int32, copy=False)) for each in arrays))


def _distinct(folder: str, slabs: list[Slab]) -> Slab:
    return put(folder, distinct(gather(slabs)))

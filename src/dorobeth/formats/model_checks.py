"""Whether the parts of a loaded model fit together. A checksum only shows that they are as written.

Loading must stay instant. So types, sizes and the range of every index are checked in full, but how
nodes relate to each other only for some of them, which in a small model are all.
"""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Any, Literal, get_args, get_origin

import numpy as np

from dorobeth.chain.arrays import Array, Ints, Offsets
from dorobeth.chain.counts import ROOT, START, Counts
from dorobeth.chain.fingerprints import HIGHEST, Fingerprints
from dorobeth.chain.sequences import BOUNDARY
from dorobeth.corpus.alphabet import NEWLINE, Alphabet, characters
from dorobeth.corpus.corpus import Corpus
from dorobeth.corpus.scripts import TOKENS_A_WORD
from dorobeth.corpus.vocabulary import Vocabulary
from dorobeth.limits import HIGHEST_ORDER, LONGEST, LONGEST_NAME
from dorobeth.model.model import Model

SPOTS = 2000
SUMMED = 100_000  # nodes, from the first
ROUNDING = 0.999
HEAVIEST = 1e200  # leaves room for sums and products
INDEXES = ("int32", "int64")
TYPES = {  # of the arrays that hold something else
    "lengths": ("int64", "float64"),
    "copies": ("uint64",),
    "hashes": ("uint64",),
    "points": ("uint32",),
    "bytes": ("uint8",),
    "weight": ("float64",),
    "weights": ("float64",),
}


def check_types(arrays: Mapping[str, Array]) -> None:
    for name, array in arrays.items():
        allowed = TYPES.get(name.rpartition("/")[2], INDEXES)
        _expect(array.dtype.name in allowed, f"{name!r:.40} holds the wrong type")


def check(models: Mapping[str, Model]) -> None:
    """Raises a ValueError that names the first part found to be wrong."""
    kinds = [model.settings.kind for model in models.values()]
    halves = [role.rpartition(" ")[2] for role in models]
    full_names = set(kinds) == {"names"} and halves == ["first", "last"] * (len(halves) // 2)
    _expect(full_names or [*models] == [""], "its parts are not one model, nor full names")
    for model in models.values():
        _check_facts(model)
        _check_lexicon(model)
        _check_tree(model.counts, len(model.lexicon))
        _check_nodes(model.counts)
        _check_totals(model.counts)
        _check_copies(model.copies)
        if model.corpus:
            _check_source(model.corpus, model)


def _check_facts(model: Model) -> None:
    settings, lengths = model.settings, model.lengths
    _expect(_is(settings, type(settings)), "a setting has the wrong type")
    _expect(all(_is(each, type(each)) for each in model.files), "a file's report is wrong")
    _expect(min(settings.max_copy, settings.min_count) > 0, "a setting is out of range")
    _expect(settings.habits.unspaced in (None, *TOKENS_A_WORD), "its script is unknown")
    _expect(all(len(each) < 20 for each in settings.habits.languages), "its language is no code")
    _expect(len(lengths) == LONGEST + 1 and lengths.any(), "its lengths are missing")
    _expect(lengths.min() >= 0 and lengths.max() < HEAVIEST, "its lengths are out of range")


def _check_lexicon(model: Model) -> None:
    lexicon = model.lexicon
    if isinstance(lexicon, Alphabet):
        _expect(not model.lengths[LONGEST_NAME + 1 :].any(), "a name is too long")
        points = lexicon.points
        characters(points)  # fails on what is no character
        _expect(points[BOUNDARY] == NEWLINE, "its letters lack the boundary")
        _expect(len(set(points.tolist())) == len(points), "a letter is there twice")
    elif isinstance(lexicon, Vocabulary):
        _expect(len(lexicon.hashes) == len(lexicon), "its words and their hashes differ in number")
        _expect(not lexicon.words[BOUNDARY].as_py(), "its words lack the boundary")


def _check_tree(counts: Counts, tokens: int) -> None:
    """Every index is in range, and leads to a shorter n-gram or a longer one as it should."""
    levels, first, weight = counts.levels, counts.first, counts.weight
    sizes = {len(each) for each in (counts.suffix, counts.seen, counts.count)}
    _expect(sizes == {len(counts)}, "its counts differ in size")
    _expect(1 <= counts.order <= HIGHEST_ORDER, "its order is out of range")
    _expect(_cuts(levels, 0, len(counts)) and levels[1] == START, "its levels are wrong")
    _expect(_cuts(first, START, len(counts)), "its contexts are out of order")
    _expect(counts.contexts == levels[-2], "its contexts do not match its levels")
    _expect((first[levels[:-1]] == levels[1:]).all(), "its contexts do not match its levels")
    _expect(_below(counts.token, tokens), "an n-gram has an unknown token")
    _expect(counts.token[START] == BOUNDARY == counts.suffix[ROOT], "it has no start")
    for level in counts.each_level():
        _expect(_below(counts.suffix[level], level.start), "an n-gram has the wrong suffix")
    _expect(counts.seen.min() > 0, "a count is not above 0")
    _expect(weight is None or _weighs(weight), "a weight is out of range")


def _check_nodes(counts: Counts) -> None:
    nodes = _spots(START, len(counts)).astype(counts.first.dtype)
    token, suffix = counts.token[nodes], counts.suffix[nodes]
    parent, suffix_parent = (counts.first.searchsorted(n, "right") - 1 for n in (nodes, suffix))
    in_order = (nodes == counts.first[parent]) | (counts.token[nodes - 1] < token)
    _expect(in_order.all(), "its n-grams are out of order")
    is_suffix = (counts.token[suffix] == token) & (suffix_parent == counts.suffix[parent])
    _expect((is_suffix | (parent == ROOT)).all(), "an n-gram has the wrong suffix")


def _check_totals(counts: Counts) -> None:
    """An n-gram counts for no less than all those that it is the suffix of."""
    longer = slice(counts.levels[2], SUMMED)
    for count in (counts.seen, counts.count):
        totals = np.bincount(counts.suffix[longer], count[longer])
        _expect((totals * ROUNDING <= count[: len(totals)]).all(), "its counts do not add up")


def _check_copies(copies: Fingerprints) -> None:
    values = copies.values
    _expect(type(copies.bits) is int and 0 < copies.bits <= 64, "its fingerprints' size is wrong")
    _expect(_is(copies.max_copy, int) and copies.max_copy > 0, "its copy limit is wrong")
    in_order = _rises(values[_spots(0, len(values))])
    _expect(in_order and values[-1] == HIGHEST[0], "its fingerprints are out of order")


def _check_source(corpus: Corpus, model: Model) -> None:
    tokens, offsets, weights = corpus.sequences.tokens, corpus.sequences.offsets, corpus.weights
    _expect(_below(tokens, len(model.lexicon)), "its source has an unknown token")
    _expect(_cuts(offsets, 0, len(tokens)), "its source is cut in the wrong places")
    ends, boundaries = offsets[1:] - 1, len(tokens) - np.count_nonzero(tokens)
    _expect(0 < len(ends) == boundaries, "its source has the wrong number of boundaries")
    _expect(not tokens.take(ends).any(), "its source is cut in the wrong places")
    fit = weights is None or (len(weights) == len(corpus.sequences) and _weighs(weights))
    _expect(fit, "its source's weights are wrong")
    _expect(len(corpus.line_starts) == len(corpus.line_numbers) > 0, "its line numbers are wrong")
    reported = sum(each.tokens + each.sequences for each in model.files)
    _expect(reported >= len(tokens), "its source is longer than its files")


def _expect(fine: object, fault: str) -> None:
    if not fine:
        raise ValueError(fault)


def _is(value: Any, kind: Any) -> bool:
    """Whether a value from JSON is of a declared type. Its whole numbers all count something."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Literal:
        return value in inner
    if origin is UnionType:
        return any(_is(value, each) for each in inner)
    if origin is tuple:
        return type(value) is tuple and all(_is(each, inner[0]) for each in value)
    if is_dataclass(kind):
        return all(_is(getattr(value, each.name), each.type) for each in fields(kind))
    return type(value) is kind and (kind is not int or 0 <= value < 1 << 62)


def _spots(start: int, stop: int) -> Ints:
    return np.arange(start, stop, stop // SPOTS + 1)


def _below(indexes: Ints, limit: int) -> bool:
    """In one pass: read as unsigned, a negative index is a huge one."""
    return bool(indexes.view(f"u{indexes.itemsize}").max(initial=0) < limit)


def _rises(values: Array) -> bool:
    return bool((values[:-1] <= values[1:]).all())


def _cuts(offsets: Offsets, start: int, stop: int) -> bool:
    return bool(offsets[0] == start and offsets[-1] == stop and _rises(offsets))


def _weighs(weights: Array) -> bool:
    return bool(weights.min() > 1 / HEAVIEST and weights.max() < HEAVIEST)

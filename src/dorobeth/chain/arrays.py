"""Small tools for flat arrays that are cut into runs."""

from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Ints: TypeAlias = Array
Floats: TypeAlias = Array
Mask: TypeAlias = Array
Offsets: TypeAlias = Array  # run i spans offsets[i]:offsets[i + 1]
FEW = 100  # keys, for which one plain search is quickest


def offsets_of(sizes: Ints, start: int = 0) -> Offsets:
    """Where runs of these sizes begin and end: [2, 0, 3] -> [0, 2, 2, 5]."""
    offsets = np.empty(len(sizes) + 1, np.int64)
    offsets[0], offsets[1:] = start, sizes
    return offsets.cumsum(out=offsets)


def sizes_of(offsets: Offsets) -> Ints:
    """The inverse of `offsets_of`: [0, 2, 2, 5] -> [2, 0, 3]."""
    return offsets[1:] - offsets[:-1]


def spans_of(offsets: Offsets, size: int) -> list[slice]:
    """Consecutive runs, about `size` elements at a time: [0, 2, 2, 5, 6], 3 -> [0:3, 3:4]."""
    cuts = offsets.searchsorted(np.arange(offsets[0], offsets[-1], size)).tolist()
    return [slice(a, b) for a, b in pairwise(dict.fromkeys([*cuts, len(offsets) - 1]))]


def runs_of(keys: Ints) -> Offsets:
    """The runs of equal keys: [4, 4, 7, 9, 9] -> [0, 2, 3, 5]."""
    changes = np.ones(len(keys) + 1, bool)
    np.not_equal(keys[1:], keys[:-1], out=changes[1:-1])
    return changes.nonzero()[0]


def distinct(values: Ints) -> Ints:
    """As `np.unique`, but faster, and it sorts `values` in place: [9, 4, 9] -> [4, 9]."""
    values.sort()
    return values.take(runs_of(values)[:-1])


def owners(sizes: Ints) -> Ints:
    """The run that each element belongs to: [2, 0, 3] -> [0, 0, 2, 2, 2]."""
    return np.arange(len(sizes), dtype=np.int32).repeat(sizes)


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """Several ranges end to end: starts [10, 20], sizes [2, 3] -> [10, 11, 20, 21, 22]."""
    spread: Ints = (starts - offsets_of(sizes)[:-1]).repeat(sizes)
    spread += np.arange(len(spread))
    return spread


def per_run(combine: np.ufunc, values: Array, offsets: Offsets, empty: float = 0) -> Array:
    """Reduce each run: np.add, [1, 2, 3], [0, 2, 2, 3] -> [3, 0, 3]."""
    filled = (offsets[1:] > offsets[:-1]).nonzero()[0]
    reduced = combine.reduceat(values[: offsets[-1]], offsets[filled])
    result = np.full(len(offsets) - 1, empty, reduced.dtype)
    result[filled] = reduced
    return result


def sort_together(keys: Ints, payload: Ints) -> Ints:
    """Sort 64-bit `keys` in place and return `payload` in their new order. Neither is negative.

    A payload that fits rides in the key's low bits, which is several times faster than argsort.
    """
    bits = int(payload.max(initial=0)).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = np.lexsort((payload, keys))
        keys[:] = keys[order]
        return payload.take(order)
    keys <<= bits
    keys |= payload
    keys.sort()
    moved = np.bitwise_and(keys, (1 << bits) - 1, out=np.empty_like(payload), casting="unsafe")
    keys >>= bits
    return moved


class SortedIndex:
    """Finds where keys fall among sorted, evenly spread values, as `searchsorted` does.

    A directory of the values' high bits takes most keys straight to their place (the guide table
    of Chen and Asau, 1974). It is built once enough keys have been sought to repay it.
    """

    def __init__(self, values: Ints) -> None:
        self.values = values
        self._shift = (int(values[-1]) // (4 * len(values))).bit_length()
        self._sought = 0

    def first_above(self, keys: Ints) -> Ints:
        """For each key, the index of the first value above it. Keys have the values' type."""
        self._sought += len(keys)
        if self._sought < len(self.values) // 16 or (self._shift and len(keys) < FEW):
            return self.values.searchsorted(keys, "right")
        if not self._shift:
            return self._directory.take(keys.astype(np.intp))
        found = self._directory.take((keys >> self._shift).astype(np.intp)).astype(np.intp)
        late = (self.values.take(found) <= keys).nonzero()[0]
        for tries in (2, 6) if len(late) > FEW else ():  # ever fewer keys need ever more steps
            further, sought = found.take(late), keys.take(late)
            for _ in range(tries):
                further += self.values.take(further) <= sought
            found[late] = further
            late = late.compress(self.values.take(further) <= sought)
        found[late] = self.values.searchsorted(keys.take(late), "right")
        return found

    @cached_property
    def _directory(self) -> Ints:
        """Per slot: the first value above the slot's lowest key."""
        directory = np.zeros((int(self.values[-1]) >> self._shift) + 2, np.int32)
        for at in range(0, len(self.values), 1 << 15):
            values = self.values[at : at + (1 << 15)]
            passed_at = (values >> self._shift) + (values & (1 << self._shift) - 1 > 0)
            directory[passed_at.astype(np.intp)] = np.arange(at, at + len(values)) + 1
        return np.maximum.accumulate(directory, out=directory)


# Freeing one large block, never touched, lets glibc reuse freed memory for blocks up to its size
# (the dynamic threshold of mallopt(3)). Otherwise each new array costs fresh page faults.
np.empty(31 << 20, np.uint8)

"""Hash tables that are filled and searched a whole array at a time."""

import numpy as np

from dorobeth.chain.arrays import Ints, Mask

MISSING = -1
CHUNK = 1 << 15  # keys
SCATTER = np.uint64(0x9E3779B97F4A7C15)


class HashIndex:
    """Finds 64-bit keys among distinct ones, by linear probing in a table at most half full."""

    def __init__(self, keys: Ints) -> None:
        self._keys, self._bits = keys, len(keys).bit_length() + 1
        self._table = np.full(1 << self._bits, MISSING, np.int32)
        for start in range(0, len(keys), CHUNK):
            self._enter(start, _slots(keys[start : start + CHUNK], self._bits))

    def _enter(self, start: int, slots: Ints) -> None:
        table, waiting = self._table, np.arange(start, start + len(slots), dtype=np.int32)
        while len(waiting):
            held = table.take(slots)
            table[slots] = np.where(held == MISSING, waiting, held)
            lost = (table.take(slots) != waiting).nonzero()[0]
            waiting, slots = waiting.take(lost), slots.take(lost) + 1 & len(table) - 1

    def find(self, keys: Ints) -> Ints:
        """The index of each key, or MISSING."""
        slots = _slots(keys, self._bits)
        found = self._table.take(slots).astype(np.int64)
        clashes = np.flatnonzero((found != MISSING) & (self._keys.take(found) != keys))
        slots = slots.take(clashes)
        while len(clashes):
            slots += 1
            found[clashes] = held = self._table.take(slots, mode="wrap")
            again = (held != MISSING) & (self._keys.take(held) != keys.take(clashes))
            clashes, slots = clashes.compress(again), slots.compress(again)
        return found


class Recent:
    """Remembers keys until others take their slots. It may forget a key, but never invents one."""

    BITS = 19

    def __init__(self) -> None:
        self._table = np.zeros(1 << self.BITS, np.uint64)

    def holds(self, keys: Ints) -> Mask:
        return self._table.take(_slots(keys, self.BITS)) == keys

    def add(self, keys: Ints) -> None:
        self._table[_slots(keys, self.BITS)] = keys


def _slots(keys: Ints, bits: int) -> Ints:
    return (keys.view(np.uint64) * SCATTER >> 64 - bits).view(np.int64)

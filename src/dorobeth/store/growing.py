"""Arrays and indexes that take a few more items at a cost that does not depend on their size."""

import numpy as np

from dorobeth.chain.arrays import Array, Floats, Ints, runs_of, sizes_of, sort_together


class Growing:
    """An array with room to spare."""

    def __init__(self, values: Array) -> None:
        self._room = self.values = values[:0]
        self.extend(values)

    def __len__(self) -> int:
        return len(self.values)

    def extend(self, more: Array | list[int]) -> None:
        size = len(self) + len(more)
        if size > len(self._room):
            self._room = np.zeros(2 * size, self._room.dtype)
            self._room[: len(self)] = self.values
        self._room[len(self) : size] = more
        self.values = self._room[:size]


class Groups:
    """Items, numbered as they come, grouped by key. Each group lies in one run of `items`.

    Keys [7, 4, 7] give group 0 the items [1] and group 1 the items [0, 2]. A group that outgrows
    its run moves to one twice as long, at the end.
    """

    def __init__(self, keys: Ints) -> None:
        """Overwrites `keys`, which are 64-bit and not negative."""
        items = sort_together(keys, np.arange(len(keys), dtype=np.int32))
        runs = runs_of(keys)
        group = np.empty(len(keys), np.int32)
        group[items] = np.arange(len(runs) - 1, dtype=np.int32).repeat(sizes_of(runs))
        self.group = Growing(group)  # per item
        self.items = Growing(items)
        self.lowest = Growing(runs[:-1])  # per group: where its run starts
        self.held = Growing(sizes_of(runs))  # per group: how many items it has
        self._first_keys = keys.take(runs[:-1])
        self._later_keys: dict[int, int] = {}
        self._room: dict[int, int] = {}  # per group that has moved: its run's length

    def find(self, key: int) -> int | None:
        at = int(self._first_keys.searchsorted(key))
        known = at < len(self._first_keys) and self._first_keys[at] == key
        return at if known else self._later_keys.get(key)

    def members(self, group: int) -> Ints:
        lowest = self.lowest.values[group]
        return self.items.values[lowest : lowest + self.held.values[group]]

    def draw(self, items: Ints, chance: Floats) -> Ints:
        """For each item, any of its group, by a random fraction. After the last comes the first."""
        groups = self.group.values.take(items, mode="wrap")
        within = (chance * self.held.values.take(groups)).astype(np.int64)
        return self.items.values.take(self.lowest.values.take(groups) + within)

    def extend(self, keys: Ints) -> None:
        groups: list[int] = []
        for item, key in enumerate(keys.tolist(), len(self.group)):
            if (group := self.find(key)) is None:
                group = self._later_keys[key] = len(self.held)
                self.lowest.extend([0])
                self.held.extend([0])
            held = int(self.held.values[group])
            if held >= self._room.get(group, 0):
                members, self.lowest.values[group] = self.members(group), len(self.items)
                self.items.extend(np.concatenate((members, members, [0])))
                self._room[group] = 2 * held + 1
            self.items.values[self.lowest.values[group] + held] = item
            self.held.values[group] += 1
            groups.append(group)
        self.group.extend(groups)

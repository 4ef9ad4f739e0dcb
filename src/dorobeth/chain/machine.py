"""The chain: a state machine whose edges hold their token and their next state."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from dorobeth.chain.arrays import (
    Floats,
    Ints,
    Mask,
    Offsets,
    SortedIndex,
    offsets_of,
    owners,
    per_run,
    ranges,
    sizes_of,
    spans_of,
)
from dorobeth.chain.sequences import BOUNDARY, Sequences

TICKETS_AN_EDGE = 2.0**32  # on average, when weights are fractional
Way: TypeAlias = "tuple[int, Way] | None"  # a path's last edge, and the path before it


class Tickets(NamedTuple):
    """Each edge holds consecutive tickets in proportion to its weight; a step draws one."""

    held: Ints  # per state, a row: its lowest ticket, and how many its edges hold
    ends: SortedIndex  # per edge: one past its last ticket


@dataclass(frozen=True, eq=False)
class Chain:
    """An edge whose token is the boundary ends a sequence. Edges are sorted by state."""

    first: Offsets  # per state: its edges, which may be none if no edge leads to it
    token: Ints  # per edge
    next: Ints  # per edge: the state that it leads to
    weight: Ints | Floats  # per edge: its odds against the other edges of its state
    start: int

    def __len__(self) -> int:
        return len(self.token)

    @property
    def states(self) -> int:
        return len(self.first) - 1

    @cached_property
    def degree(self) -> Ints:
        return sizes_of(self.first)

    @cached_property
    def state(self) -> Ints:
        """Per edge: the state that it leaves."""
        return owners(self.degree)

    @cached_property
    def probability(self) -> Floats:
        total = per_run(np.add, self.weight, self.first)
        return self.weight / total.repeat(self.degree)

    @cached_property
    def tickets(self) -> Tickets:
        narrow = self.weight.dtype.kind != "f" and self.weight.sum() < 2**31
        ends = np.zeros(len(self) + 1, np.int32 if narrow else np.int64)
        if self.weight.dtype.kind == "f":
            total = per_run(np.add, self.weight, self.first, empty=1)
            scale = self.degree * TICKETS_AN_EDGE / total
            for states in spans_of(self.first, 1 << 15):
                edges = slice(self.first[states.start], self.first[states.stop])
                shares = self.weight[edges] * scale[states].repeat(self.degree[states])
                ends[1:][edges] = np.ceil(shares)
        else:
            ends[1:] = self.weight
        bounds = ends.cumsum(dtype=ends.dtype, out=ends)[self.first]
        return Tickets(np.column_stack((bounds[:-1], sizes_of(bounds))), SortedIndex(ends[1:]))

    def step(self, states: Ints, chance: Floats) -> tuple[Ints, Ints]:
        """An edge out of each state, by a random fraction for each, and where those lead."""
        held, ends = self.tickets
        own = held.take(states, axis=0)
        edges = ends.first_above((chance * own[:, 1]).astype(own.dtype) + own[:, 0])
        return edges, self.next.take(edges)

    def edges(self, states: Ints) -> Ints:
        """All the edges of these states, state by state."""
        return ranges(self.first.take(states), self.degree.take(states))

    def choices(self, state: int) -> dict[int, float]:
        """The probability of each token that may come next."""
        row = slice(self.first[state], self.first[state + 1])
        odds = self.weight[row] / self.weight[row].sum()
        return dict(zip(self.token[row].tolist(), odds.tolist(), strict=True))

    def path(self, readings: Sequence[Sequence[int]]) -> list[int]:
        """The edges from the start that spell one token of each reading, as far as any do.

        Where there is a choice, earlier tokens of earlier readings win.
        """
        ways: dict[int, Way] = {int(self.start): None}  # by the state that each leads to
        for tokens in readings:
            longer: dict[int, Way] = {}
            for (state, way), token in product(ways.items(), tokens):
                low, high = self.first[state : state + 2].tolist()
                at = low + int(self.token[low:high].searchsorted(np.int32(token)))
                if at < high and self.token[at] == token:
                    longer.setdefault(int(self.next[at]), (at, way))
            if not longer:
                break
            ways = longer
        edges, way = [], next(iter(ways.values()))
        while way:
            edge, way = way
            edges.append(edge)
        return edges[::-1]

    def accepts(self, sequences: Sequences) -> Mask:
        """Per sequence: whether a walk can make it."""
        radix = int(max(self.token.max(), sequences.tokens.max(initial=0))) + 1
        keys = self.state.astype(np.int64) * radix + self.token
        made = np.zeros(len(sequences), bool)
        walkers, states = np.arange(len(sequences)), np.full(len(sequences), self.start, np.int64)
        for step in range(sequences.lengths.max(initial=0) + 1):
            tokens = sequences.tokens[sequences.starts[walkers] + step]
            edges = np.minimum(keys.searchsorted(states * radix + tokens), len(self) - 1)
            found = keys[edges] == states * radix + tokens
            made[walkers[found & (tokens == BOUNDARY)]] = True
            going = found & (tokens != BOUNDARY)
            walkers, states = walkers[going], self.next[edges[going]].astype(np.int64)
        return made

    def cooled(self, temperature: float, *, spare_start: bool = False) -> "Chain":
        """Odds raised to the power 1 / temperature: below 1, likely steps grow likelier."""
        if temperature == 1:
            return self
        weight = self.weight / self.weight.max()
        weight **= 1 / temperature
        np.maximum(weight, 1e-280, out=weight)  # however cold, what was possible stays possible
        if spare_start:
            row = slice(self.first[self.start], self.first[self.start + 1])
            weight[row] = self.weight[row]
        return replace(self, weight=weight)

    def only(self, keep: Mask) -> "Chain":
        """The chain with only these edges."""
        first = offsets_of(keep)[self.first]
        return Chain(first, self.token[keep], self.next[keep], self.weight[keep], self.start)

    def cut_at(self, length: int) -> "Chain":
        """A chain that ends by force after `length` tokens: a copy of this one for each step."""
        last = length * self.states
        steps = np.arange(length).repeat(len(self))
        after = np.minimum(np.tile(self.next, length) + (steps + 1) * self.states, last)
        token = np.append(np.tile(self.token, length), [BOUNDARY]).astype(np.int32)
        return Chain(
            offsets_of(np.append(np.tile(self.degree, length), [1])),
            token,
            np.where(token == BOUNDARY, self.start, np.append(after, [last])),
            np.append(np.tile(self.weight, length), [1]),
            self.start,
        )

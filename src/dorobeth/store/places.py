"""A chain whose edges are the places in a text, so that more text only adds edges.

After a place, a walk goes on from any place with the same words before it. A pair that was seen
five times has five edges, so the odds are those of the counts. A walk's state is its last edge.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dorobeth.chain.anchoring import spliced
from dorobeth.chain.arrays import Floats, Ints, Mask
from dorobeth.chain.sequences import BOUNDARY, Sequences
from dorobeth.chain.walking import Random, Starts, walk, walks_from
from dorobeth.store.growing import Groups, Growing

ORDERS = (1, 2, 3)  # above these, a walk's context is not always that of its last place


class Places:
    def __init__(self, tokens: Ints, order: int) -> None:
        self.tokens, self._order = Growing(tokens), order
        self._short = Groups(self._short_contexts(tokens))
        self._long = Groups(self._long_contexts(tokens)) if order == 3 else None
        self._forks = Growing(np.zeros(0, bool))  # per long context: whether the back-off trusts it
        self._mark_forks(tokens)

    def extend(self, tokens: Ints) -> None:
        """Add whole sentences."""
        self.tokens.extend(tokens)
        self._short.extend(self._short_contexts(tokens))
        if self._long:
            self._long.extend(self._long_contexts(tokens))
        self._mark_forks(tokens)

    def walk(self, longest: int, size: int, random: Random) -> Sequences:
        forward = _Way(self.tokens.values, self._after)
        return walk(forward, Starts.of(forward), range(longest + 1), size, random)

    def walk_through(self, places: Ints, anchors: Mask, longest: int, random: Random) -> Sequences:
        """Up to one walk through each of the places, whose tokens are among the anchors."""
        tokens = self.tokens.values
        heads, tails = (
            walks_from(_Way(tokens, draw), places, longest, random)
            for draw in (self._before, self._after)
        )
        return spliced(heads, tokens[places], tails, anchors, longest)

    def _after(self, edges: Ints, chance: Floats) -> Ints:
        return self._alike(edges + 1, chance)

    def _before(self, edges: Ints, chance: Floats) -> Ints:
        """At order 3, always a step that the chain can take, but only roughly by its odds."""
        alike = self._alike(edges, chance)
        if self._long:
            alike = np.where(self._trusted(alike) > self._trusted(edges), edges, alike)
        return alike - 1

    def _alike(self, places: Ints, chance: Floats) -> Ints:
        """For each place, one drawn from those that have its context."""
        short = self._short.draw(places, chance)
        if not self._long:
            return short
        return np.where(self._trusted(places), self._long.draw(places, chance), short)

    def _trusted(self, places: Ints) -> Mask:
        assert self._long
        return self._forks.values.take(self._long.group.values.take(places, mode="wrap"))

    def _short_contexts(self, tokens: Ints) -> Ints:
        """Per place: a key for up to two words before it, by Cantor's pairing."""
        keys = tokens.astype(np.int64)
        if self._order > 1:
            keys[1:] += tokens[:-1] * (tokens[1:] != BOUNDARY)
            keys = (keys * (keys + 1) >> 1) + tokens
        return np.roll(keys, 1)

    def _long_contexts(self, tokens: Ints) -> Ints:
        """Per place: a key for the word before it together with that word's short context."""
        keys = self._short.group.values[-len(tokens) :].astype(np.int64) << 31 | tokens
        return np.roll(keys * (tokens != BOUNDARY), 1)

    def _mark_forks(self, new: Ints) -> None:
        tokens = self.tokens.values
        if long := self._long:
            contexts = long.group.values[-len(new) :]
            firsts = long.items.values[long.lowest.values[contexts]]
            self._forks.extend(np.zeros(len(long.held) - len(self._forks), bool))
            self._forks.values[contexts[new != tokens[firsts]]] = True


@dataclass(frozen=True)
class _Way:
    """One direction of walking."""

    token: Ints
    draw: Callable[[Ints, Floats], Ints]
    start: int = -1  # the last boundary, after which the tape wraps round

    def step(self, states: Ints, chance: Floats) -> tuple[Ints, Ints]:
        edges = self.draw(states, chance)
        return edges, edges

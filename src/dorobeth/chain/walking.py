"""Walks a chain: many sequences at once, in lock-step."""

from dataclasses import dataclass, replace
from typing import Protocol, TypeAlias

import numpy as np

from dorobeth.chain.arrays import Floats, Ints, Offsets, offsets_of
from dorobeth.chain.sequences import BOUNDARY, Sequences

Random: TypeAlias = "np.random.Generator"
COUNTDOWN = np.arange(16, 0, -1, dtype=np.uint8)[:, None]  # per step: how many a stride has left


class Walkable(Protocol):
    @property
    def token(self) -> Ints:
        """Per edge."""

    @property
    def start(self) -> int: ...

    def step(self, states: Ints, chance: Floats) -> tuple[Ints, Ints]:
        """An edge out of each state, by a random fraction for each, and where those lead."""


@dataclass(frozen=True)
class Starts:
    """The states that walks may begin in, with their odds."""

    states: Ints
    weights: Floats

    @classmethod
    def of(cls, chain: Walkable) -> "Starts":
        return cls(np.array([chain.start]), np.ones(1))

    def draw(self, size: int, random: Random) -> tuple[Ints, Ints | None]:
        """A state for each walk and, if there is a choice, which start that is."""
        if len(self.states) == 1:
            return self.states.repeat(size), None
        origins = pick(self.weights, size, random)
        return self.states[origins], origins


def pick(weights: Floats, size: int, random: Random) -> Ints:
    """Indices drawn in proportion to their weights."""
    ends = weights.cumsum()
    return (ends / ends[-1]).searchsorted(random.random(size), "right")


def walk(chain: Walkable, starts: Starts, lengths: range, size: int, random: Random) -> Sequences:
    """`size` walks, less those that do not have one of the lengths."""
    states, origins = starts.draw(size, random)
    walks = replace(walks_from(chain, states, lengths.stop, random), origins=origins)
    return walks.select((walks.lengths >= lengths.start) & (walks.lengths < lengths.stop))


def walks_from(chain: Walkable, states: Ints, limit: int, random: Random) -> Sequences:
    """One walk from each state, cut off if it reaches `limit` tokens."""
    lengths, strides = np.zeros(len(states), np.int64), []
    walkers, done = np.arange(len(states)), 0
    while len(walkers) and done < limit:
        steps = min(_stride(len(walkers), done, limit), limit - done)
        tokens, states = _advance(chain, states, random.random((steps, len(walkers))))
        strides.append((done, walkers, tokens))
        done += steps
        overshot = ((tokens == BOUNDARY) * COUNTDOWN[-steps:]).max(axis=0)
        lengths[walkers] = done - overshot.astype(np.int64)
        going = (overshot == 0).nonzero()[0]
        walkers, states = walkers.take(going), states.take(going)
    return _pieced_together(strides, offsets_of(lengths + 1))


def _stride(walkers: int, done: int, limit: int) -> int:
    """Steps between checks for the end, which cost most when few walk and save most near it."""
    if walkers <= 512:
        return len(COUNTDOWN)
    return 4 if limit > 32 else 2 if done else 6


def _advance(chain: Walkable, states: Ints, chances: Floats) -> tuple[Ints, Ints]:
    """A row of tokens for each row of chances, and the states after the last."""
    edges = np.empty(chances.shape, np.intp)
    for step, chance in enumerate(chances):
        edges[step], states = chain.step(states, chance)
    return chain.token.take(edges), states


def _pieced_together(strides: list[tuple[int, Ints, Ints]], offsets: Offsets) -> Sequences:
    """Steps past a walk's end all land on its boundary, which is written last."""
    tokens, ends = np.empty(offsets[-1], np.int32), offsets[1:] - 1
    for done, walkers, made in strides:
        places = offsets.take(walkers) + np.arange(done, done + len(made))[:, None]
        tokens[np.minimum(places, ends.take(walkers), out=places)] = made
    tokens[ends] = BOUNDARY
    return Sequences(tokens, offsets)

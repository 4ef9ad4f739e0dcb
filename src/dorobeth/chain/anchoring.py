"""Walks that hold a given token, however rare: they start at it and grow in both directions.

Picking an edge by how often walks take it, then walking back by the same measure, draws a
sequence once for each time that it holds the token. Keeping only the draws that picked the first
time leaves the chain's exact distribution given that the token occurs.
"""

import numpy as np

from dorobeth.chain.arrays import Floats, Ints, Mask, offsets_of, ranges, sort_together
from dorobeth.chain.machine import Chain
from dorobeth.chain.sequences import Sequences
from dorobeth.chain.walking import Random, pick, walks_from


class TwoWayChain:
    def __init__(self, chain: Chain, visits: Floats) -> None:
        """`visits` guesses how often walks are in each state; a right guess saves time."""
        self.forward = chain
        self.flow = _flow(chain, visits)
        edges = np.flatnonzero(self.flow)
        targets = chain.next[edges].astype(np.int64)
        edges = sort_together(targets, edges)
        first = offsets_of(np.bincount(targets, minlength=chain.states))
        self.backward = Chain(
            first, chain.token[edges], chain.state[edges], self.flow[edges], chain.start
        )

    def edges_with(self, anchors: Mask) -> Ints:
        """The edges that walks take to make any of these tokens."""
        tokens = np.flatnonzero(anchors).astype(np.int32)
        edges = np.flatnonzero(np.isin(self.forward.token, tokens, kind="sort"))
        return edges[self.flow[edges] > 0]

    def walk(
        self, anchors: Mask, edges: Ints, longest: int, size: int, random: Random
    ) -> Sequences:
        """Up to `size` walks through `edges`, which are the `edges_with` the anchors."""
        picked = edges[pick(self.flow[edges], size, random)]
        chain = self.forward
        heads = walks_from(self.backward, chain.state[picked], longest, random)
        tails = walks_from(chain, chain.next[picked], longest, random)
        return spliced(heads, chain.token[picked], tails, anchors, longest)


def spliced(
    heads: Sequences, middles: Ints, tails: Sequences, anchors: Mask, longest: int
) -> Sequences:
    """Each head reversed, then its middle and its tail, if it fits and has no earlier anchor."""
    before, after = heads.lengths, tails.lengths
    offsets = offsets_of(before + after + 2)
    tokens, places = np.empty(offsets[-1], np.int32), offsets[:-1] + before
    backwards = (places - 1 + heads.starts).repeat(before + 1) - np.arange(len(heads.tokens))
    tokens[backwards] = heads.tokens  # its boundary lands on that of the walk before
    tokens[places] = middles
    tokens[ranges(places + 1, after + 1)] = tails.tokens
    first_time = ~heads.holding(np.flatnonzero(anchors[heads.tokens]))
    return Sequences(tokens, offsets).select(first_time & (before + after < longest))


def _flow(chain: Chain, guess: Floats) -> Floats:
    """Per edge: its share of the steps of an endless run of walks, by power iteration."""
    source, target = chain.state.astype(np.int64), chain.next.astype(np.int64)
    visits = guess / guess.sum()
    for attempt in range(max(60, 50_000_000 // (len(chain) + 5000))):
        flow: Floats = visits.take(source) * chain.probability
        moved = np.bincount(target, flow, chain.states)
        if np.abs(moved - visits).sum() < 1e-9:
            break
        if attempt == 0:  # start afresh, so that states that no walk reaches get no visits
            visits = (np.arange(chain.states) == chain.start).astype(np.float64)
        else:
            visits = 0.1 * visits + 0.9 * moved  # some stay behind, lest a cycle never settle
    return flow

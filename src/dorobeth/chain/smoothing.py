"""Interpolated modified Kneser-Ney smoothing (Chen and Goodman, 1998), as KenLM estimates it.

    p(token | context) = share(context, token) + backoff(context) * p(token | shorter context)

Discounts come from unweighted counts; a weighted n-gram gives up the same fraction of its weight.
"""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from dorobeth.chain.arrays import Floats, Ints, owners, sizes_of
from dorobeth.chain.counts import ROOT, START, Counts
from dorobeth.chain.hashing import MISSING
from dorobeth.chain.parallel import in_parallel
from dorobeth.chain.sequences import BOUNDARY, Sequences

FALLBACK_DISCOUNTS = np.array([0, 0.5, 1, 1.5])


@dataclass(frozen=True, eq=False)
class Smoothed:
    counts: Counts
    adjusted: Ints | Floats  # per node: the count that Kneser-Ney goes by
    share: Floats  # per node: its discounted part of its context's probability
    backoff: Floats  # per context: the part left for the shorter context

    @property
    def unknown(self) -> float:
        """The probability that each token, and one unknown token, gets from no context at all."""
        return float(self.backoff[ROOT] / self.counts.first[START])

    @cached_property
    def probability(self) -> Floats:
        """Per node: the probability of its token after its context."""
        counts, probability = self.counts, self.share.copy()
        probability[ROOT] = 1 / counts.first[START]

        def interpolate(contexts: slice) -> None:
            nodes, runs = counts.below(contexts)
            lower = probability.take(counts.suffix[nodes])
            probability[nodes] += self.backoff[contexts].repeat(sizes_of(runs)) * lower

        for length in range(counts.order + 1):
            in_parallel(interpolate, counts.spans(length))
        return probability

    def log10_probabilities(self, sequences: Sequences) -> Floats:
        """Per sequence: its log probability, end included. Tokens may be ones never seen."""
        self._score(Sequences.from_lists([[1]]))  # builds what the threads then share
        return np.concatenate([[], *in_parallel(self._score, sequences.chunks(60_000))])

    @cached_property
    def _unigrams(self) -> Ints:
        """Per token, and for one past the last: its node."""
        tokens = self.counts.token[self.counts.level(1)]
        nodes = np.full(tokens[-1] + 2, MISSING)
        nodes[tokens] = np.arange(len(tokens)) + START
        return nodes

    def _score(self, sequences: Sequences) -> Floats:
        tokens = sequences.tokens
        nodes = self._unigrams.take(tokens, mode="clip")
        probability = np.where(nodes == MISSING, self.unknown, self.probability.take(nodes))
        places, going = np.arange(len(tokens)), nodes != MISSING
        for _ in range(self.counts.order):
            places, nodes = places.compress(going) + 1, nodes.compress(going)
            places[places == len(tokens)] = 0  # the last boundary also starts the first sequence
            following, backed_off = (
                tokens.take(places),
                probability.take(places) * self.backoff.take(nodes),
            )
            nodes = self.counts.children(nodes, following)
            known = nodes != MISSING
            probability[places] = np.where(known, self.probability.take(nodes), backed_off)
            going = known & (following != BOUNDARY)
        return sequences.sums(np.log10(probability))


def smooth(counts: Counts, strength: float = 1) -> Smoothed:
    """A `strength` below 1 scales the discounts down, and so trusts long contexts more."""
    seen = _adjusted(counts, counts.seen)
    adjusted = seen if counts.weight is None else _adjusted(counts, counts.weight)
    share, backoff = np.zeros(len(counts)), np.ones(counts.contexts)

    def discount(by_count: Floats, contexts: slice) -> None:
        nodes, runs = counts.below(contexts)
        given_up = by_count.take(seen[nodes], mode="clip")
        if counts.weight is not None:
            given_up *= adjusted[nodes] / seen[nodes]
        owner = owners(sizes_of(runs)).astype(np.intp)
        total, spare = (
            np.bincount(owner, each, len(runs) - 1) for each in (adjusted[nodes], given_up)
        )
        np.divide(spare, total, out=backoff[contexts], where=total > 0)
        share[nodes] = (adjusted[nodes] - given_up) / total.take(owner)

    for length in range(counts.order + 1):
        by_count = strength * discounts(seen[counts.level(length + 1)])
        in_parallel(partial(discount, by_count), counts.spans(length))
    return Smoothed(counts, adjusted, share, backoff)


def discounts(seen: Ints) -> Floats:
    """What to take off counts of 0, 1, 2 and more (equation 26), unless there are too few."""
    n = np.array([np.count_nonzero(seen == times) for times in range(1, 5)])
    if not n[:3].all():
        return FALLBACK_DISCOUNTS
    k = np.arange(1, 4)
    estimate = k - (k + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:3]
    return (
        np.append([0], estimate) if ((estimate > 0) & (estimate < k)).all() else FALLBACK_DISCOUNTS
    )


def _adjusted(counts: Counts, count: Ints | Floats) -> Ints | Floats:
    """Counts in which all the occurrences that follow the same token count as one of them.

    The longest n-grams and those at a start have no longer n-gram, and so keep their counts.
    """
    adjusted, repeated = count.copy(), np.flatnonzero(counts.seen > 1)
    once = count.take(repeated) / counts.seen.take(repeated)
    surplus = (count.take(repeated) - once).astype(count.dtype)
    np.subtract.at(adjusted, counts.suffix.take(repeated), surplus)
    return adjusted

"""The tree of contexts: every n-gram of a source, once, with its count."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from dorobeth.chain.arrays import (
    Floats,
    Ints,
    Mask,
    Offsets,
    offsets_of,
    owners,
    sizes_of,
    spans_of,
)
from dorobeth.chain.hashing import MISSING, HashIndex

ROOT = 0  # the empty n-gram
START = 1  # the lone boundary: as a context, the start of a sequence
SPAN = 1 << 17  # nodes


@dataclass(frozen=True, eq=False)
class Counts:
    """One node an n-gram, numbered by length, then by context, then by last token.

    A node is both a context-token pair (a child of its context) and a context with children of its
    own. The boundary can stand first in an n-gram or last, never inside.
    """

    levels: Offsets  # per length, from 0 to order + 1: its nodes
    first: Offsets  # per context, which is every node but the longest: its children
    token: Ints  # per node: its last token
    suffix: Ints  # per node: the same n-gram without its first token
    seen: Ints  # per node: how many times it occurred
    weight: Floats | None = None  # per node: its occurrences' total weight, if they have weights

    def __len__(self) -> int:
        return len(self.token)

    @property
    def order(self) -> int:
        return len(self.levels) - 3

    @property
    def contexts(self) -> int:
        return len(self.first) - 1

    @property
    def count(self) -> Ints | Floats:
        return self.seen if self.weight is None else self.weight

    @cached_property
    def parent(self) -> Ints:
        """Per node: its context."""
        return np.concatenate((np.zeros(1, np.int32), owners(sizes_of(self.first))))

    def level(self, length: int) -> slice:
        return slice(int(self.levels[length]), int(self.levels[length + 1]))

    def each_level(self) -> Iterator[slice]:
        return (slice(a, b) for a, b in pairwise(self.levels[1:].tolist()))

    def spans(self, length: int) -> list[slice]:
        """The contexts of one length, in parts whose children fit the cache."""
        level = self.level(length)
        spans = spans_of(self.first[level.start : level.stop + 1], SPAN)
        return [slice(level.start + each.start, level.start + each.stop) for each in spans]

    def below(self, contexts: slice) -> tuple[slice, Offsets]:
        """The children of consecutive contexts, and which run of them each context has."""
        first = self.first[contexts.start : contexts.stop + 1]
        return slice(first[0], first[-1]), first - first[0]

    def ngram(self, node: int) -> list[int]:
        tokens: list[int] = []
        while node != ROOT:
            tokens.insert(0, int(self.token[node]))
            node = int(self.first.searchsorted(node, "right")) - 1
        return tokens

    def ngrams(self, length: int) -> Ints:
        """All n-grams of one length, one a row."""
        nodes = np.arange(self.levels[length], self.levels[length + 1])
        rows = np.empty((len(nodes), length), np.int32)
        for column in reversed(range(length)):
            rows[:, column], nodes = self.token[nodes], self.parent[nodes]
        return rows

    def children_among(self, context: int, tokens: Ints) -> Ints:
        """Those children of a context that have one of these tokens."""
        low, high = (
            self.first[context : context + 2].tolist() if context < self.contexts else (0, 0)
        )
        tokens = tokens.astype(self.token.dtype)
        at = low + self.token[low:high].searchsorted(tokens)
        return at[(at < high) & (self.token.take(at, mode="clip") == tokens)]

    def child(self, context: int, token: int) -> int:
        found = (
            [] if context == MISSING else self.children_among(context, np.array([token])).tolist()
        )
        return found[0] if found else MISSING

    def children(self, contexts: Ints, tokens: Ints) -> Ints:
        """`child` for many pairs."""
        return self.index.find(contexts.astype(np.int64) << 32 | tokens)

    def longest_known(self, tokens: Sequence[int]) -> int:
        """The node of the longest ending of `tokens` that is a context."""
        for skip in range(max(len(tokens) - self.order, 0), len(tokens)):
            node = ROOT
            for token in tokens[skip:]:
                node = self.child(node, token)
            if node != MISSING:
                return node
        return ROOT

    def up_to(self, order: int) -> "Counts":
        """The counts that training at a lower order gives."""
        contexts, nodes = self.levels[order + 1 : order + 3]
        return Counts(
            self.levels[: order + 3],
            self.first[: contexts + 1],
            self.token[:nodes],
            self.suffix[:nodes],
            self.seen[:nodes],
            None if self.weight is None else self.weight[:nodes],
        )

    def keeping(self, keep: Mask) -> "Counts":
        """Only these nodes, which must include their own contexts and suffixes."""
        kept_before = offsets_of(keep)
        return Counts(
            kept_before[self.levels],
            kept_before[self.first[np.append(keep[: self.contexts], True)]].astype(np.int32),
            self.token[keep],
            kept_before[self.suffix[keep]].astype(np.int32),
            self.seen[keep],
            None if self.weight is None else self.weight[keep],
        )

    def pruned(self, min_count: int) -> "Counts":
        """Without the n-grams seen fewer times. Single tokens stay, as the last resort."""
        keep = self.seen >= min_count
        keep[: self.levels[2]] = True
        return self.keeping(keep)

    @cached_property
    def index(self) -> HashIndex:
        """Finds a node by its context and token."""
        keys = (np.arange(-1, self.contexts) << 32).repeat(np.diff(self.first, prepend=0))
        keys |= self.token
        return HashIndex(keys)

"""Writes sentences, replies and paragraphs, falling back step by step when the source is thin."""

from dataclasses import replace
from itertools import chain, count
from typing import cast

import numpy as np

from dorobeth.chain.arrays import Ints
from dorobeth.chain.building import FLOOR
from dorobeth.chain.counts import START
from dorobeth.chain.machine import Chain
from dorobeth.chain.sequences import BOUNDARY, Sequences
from dorobeth.chain.walking import Random, Starts, walk, walks_from
from dorobeth.corpus.scripts import TOKENS
from dorobeth.errors import ImpossibleError
from dorobeth.limits import LONGEST
from dorobeth.making.drawing import Seed, Seen, Tally, draw
from dorobeth.making.supply import all_rejected
from dorobeth.notes import note
from dorobeth.text.options import CONSTRAINTS, TextOptions
from dorobeth.text.paragraphs import Batches, paragraphs
from dorobeth.text.query import TERMS, Query
from dorobeth.text.voice import Voice

CLASSIC_WORDS = 100


class Writer:
    """Serves one request. No two of its sentences are alike, unless repeats are allowed."""

    def __init__(self, voice: Voice, options: TextOptions) -> None:
        self.voice, self.options, self.tally = voice, options, Tally()
        self.seen: Seen | None = None if options["allow_repeats"] else {}

    def batches(self) -> Batches:
        seed = Seed.of(self.options["seed"])
        if self.voice.model.settings.classic:
            return self._classic(seed)
        if self.options["paragraphs"]:
            gap = "" if self.voice.habits.languages[0] in TOKENS else " "
            return paragraphs(self._sentences, self.options, gap, seed)
        return self._sentences(self.options, seed)

    def _sentences(self, options: TextOptions, seed: Seed) -> Batches:
        """Checks the request now, and draws as the batches are taken."""
        contains = options["contains"] or ()
        telling = self.voice.telling(options["reply_to"] or "", bool(options["allow_rude"]))
        around = [Query(self.voice, options | {"contains": (*contains, word)}) for word in telling]
        return self._at_falling_orders([*around, Query(self.voice, options)], seed)

    def _at_falling_orders(self, queries: list[Query], seed: Seed) -> Batches:
        """The first query is the one most wanted, and the last is the one that must be met."""
        order, failure = self.voice.order, None
        varied = self.voice.model.counts.seen[START] > 1
        orders = [order, *(lower for lower in (FLOOR, 1) if lower < order and varied)]
        for lower in orders:
            tally = Tally()
            hasty = lower != orders[-1] and not self.options["grammatical"]  # few walks pass that
            for number, batch in enumerate(self._at(lower, hasty, queries, seed, tally)):
                if lower < order and not number:
                    note(f"the source yields nothing new at order {order}; using order {lower}.")
                yield batch
            self.tally.complete &= tally.complete
            if tally.made:
                return
            if tally.rejected:
                failure = all_rejected(TERMS, tally, any(map(self.options.get, CONSTRAINTS)))
            elif lower == orders[-1] or self._yields_anything(lower):
                raise failure or next(queries[-1].searches(lower)).blame()
        assert failure
        raise failure

    def _at(
        self, order: int, hasty: bool, queries: list[Query], seed: Seed, tally: Tally
    ) -> Batches:
        searches = chain.from_iterable(query.searches(order) for query in queries)
        for number, search in enumerate(searches):
            if not search.longest and (tally.made or tally.rejected):
                continue  # a prompt stands alone only if no word can follow it
            own = Tally()
            yield from draw(
                replace(search, hasty=hasty), seed.branch(order).branch(number), self.seen, own
            )
            tally.add(own)

    def _yields_anything(self, order: int) -> bool:
        """Whether the order is of use without the constraints."""
        free = cast(TextOptions, self.options | dict.fromkeys(CONSTRAINTS))
        search = replace(next(Query(self.voice, free).searches(order)), hasty=True)
        return any(draw(search, Seed(0), None, Tally()))

    def _classic(self, seed: Seed) -> Batches:
        """Runs of words. A model without its source can only string whole sentences together."""
        built = self.voice.view(self.voice.order, self.options["temperature"]).built
        words, starts = self.options["words"] or CLASSIC_WORDS, Starts.of(built.chain)
        for number in count():
            random = seed.branch(number).random()
            size = max(min(4 ** min(number, 8), (1 << 18) // words), 1)
            if built.ends:
                runs = _strung_together(built.chain, size, words, random)
            else:
                runs = walks_from(built.chain, starts.draw(size, random)[0], words, random)
            yield self.voice.speller.spell(runs, mentions=bool(self.options["allow_mentions"]))


def _strung_together(chain: Chain, size: int, words: int, random: Random) -> Sequences:
    """`size` runs of as many words, cut from whole sentences."""
    parts: list[Ints] = []
    while sum(map(len, parts)) < size * words:
        walks = min(size * words // 8 + 4, 4096)
        tokens = walk(chain, Starts.of(chain), range(LONGEST + 1), walks, random).tokens
        if not len(tokens):
            raise ImpossibleError("--classic needs this model's source; train it again.")
        parts.append(tokens[tokens != BOUNDARY])
    rows = np.concatenate(parts)[: size * words].reshape(size, words)
    return Sequences.split(np.pad(rows, ((0, 0), (0, 1))).ravel())

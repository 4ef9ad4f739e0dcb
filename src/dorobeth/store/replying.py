"""Makes a few sentences from a tape, at a cost that does not depend on the tape's length.

The engine walks the whole tape. Its usual rules and filters then judge the walks, in a model of
just their words.
"""

from dataclasses import replace
from itertools import chain, repeat

from dorobeth.chain.sequences import Sequences
from dorobeth.corpus.lines import split_words
from dorobeth.limits import LONGEST
from dorobeth.making.drawing import Seed, Seen, only_new
from dorobeth.store.tape import Tape
from dorobeth.text.options import TextOptions
from dorobeth.text.query import Query
from dorobeth.text.voice import Voice

FIRST_BATCHES, BATCH = (8, 32), 160  # walks; once a full batch finds nothing, the word is given up
# The options that judge finished walks. The others steer them, which takes the whole model.
SERVED = frozenset(
    {"reply_to", "seed", "words", "min_words", "max_words", "max_chars", "avoid"}
    | {"allow_repeats", "allow_rude", "allow_copies", "allow_untidy", "allow_mentions"}
)


def sentences(tape: Tape, n: int, options: TextOptions) -> list[str] | None:
    """None if too few walks pass, which leaves the request to the whole model."""
    words = split_words(options["reply_to"] or "", tape.settings.habits.unspaced)
    random, longest = Seed.of(options["seed"]).random(), options["max_words"] or LONGEST
    seen: Seen | None = None if options["allow_repeats"] else {}
    made: list[str] = []
    for word in (*tape.telling(words), None):
        for size in chain(FIRST_BATCHES, repeat(BATCH)):
            walks = tape.walks(word, longest, size, random)
            made += (new := only_new(_sifted(tape, walks, options), seen) if len(walks) else [])
            if len(made) >= n:
                return made[:n]
            if size == BATCH and not new:
                break
    return None


def _sifted(tape: Tape, walks: Sequences, options: TextOptions) -> list[str]:
    model, own = tape.model_of(walks)
    search = next(Query(Voice(model), options).searches(0))
    own = own.select(own.lengths <= search.longest)
    walks = replace(search, shortcut=lambda *_: own).walk(len(own), Seed(0).random())
    for rejects in search.filters.values():
        walks = walks.select(~rejects(walks)) if len(walks) else walks
    return search.spell(walks) if len(walks) else []

"""Stage 1: text to pieces on disk, each with sentences of word ids and a vocabulary of its own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from dorobeth.chain.arrays import Ints, sizes_of
from dorobeth.chain.counting import check_places
from dorobeth.corpus.arrow import bytes_of
from dorobeth.corpus.prose import Finding, read_batch
from dorobeth.corpus.sections import Section
from dorobeth.limits import LONGEST
from dorobeth.model.model import lengths_of
from dorobeth.scaling.crew import Crew
from dorobeth.scaling.scratch import Slab, put

# A key is `Vocabulary.hashes`. It deals out the work; only spellings tell words apart.
WORD = np.dtype([("key", np.uint64), ("size", np.int32), ("id", np.int32)])
UNSPACED_COST = 90  # bytes of memory to read a character of Chinese or Japanese


@dataclass(frozen=True)
class Piece:
    """The arrays of a `Corpus`, and its words in the order of their keys."""

    tokens: Slab
    ends: Slab  # per sentence: the place after its boundary
    line_starts: Slab
    line_numbers: Slab
    words: Slab  # of WORD
    spellings: Slab  # their bytes


def read_pieces(
    crew: Crew, batches: Iterable[Sequence[Section]]
) -> tuple[list[Piece], list[Finding], Ints]:
    """The pieces, what became of each section, and how many sentences have each length."""
    pieces, findings, lengths, places = [], [], np.zeros(LONGEST + 1, np.int64), 0
    for piece, found, counted in crew.map(partial(_read, crew.folder), batches, cost=_cost):
        pieces += [piece] if piece.tokens.size else []
        findings += found
        lengths += counted
        places += piece.tokens.size
        check_places(places)
    return pieces, findings, lengths


def _cost(sections: Sequence[Section]) -> int:
    """Text with spaces is read within any share."""
    return UNSPACED_COST * sum(len(each.text) for each in sections if each.habits.unspaced)


def _read(folder: str, sections: Sequence[Section]) -> tuple[Piece, list[Finding], Ints]:
    vocabulary, corpus, findings = read_batch(sections)
    keys = vocabulary.hashes
    words = np.empty(len(keys), WORD)
    words["id"] = order = keys.argsort()
    spellings, offsets = bytes_of(vocabulary.take(order))
    words["key"], words["size"] = keys.take(order), sizes_of(offsets)
    sequences = corpus.sequences
    arrays = sequences.tokens, sequences.offsets[1:], corpus.line_starts, corpus.line_numbers
    slabs = (put(folder, each) for each in (*arrays, words, spellings))
    return Piece(*slabs), findings, lengths_of(sequences)

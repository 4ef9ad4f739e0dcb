"""Gauges the memory that learning a text will take, ever more exactly as it is read.

Its size tells only for ordinary prose: Chinese, short lines and ever new words take far more.
"""

from collections.abc import Iterable, Iterator

from dorobeth.chain.parallel import cores
from dorobeth.corpus.files import Document
from dorobeth.corpus.memory import GROWTH, check_room

# Bytes of memory, up to the first result.
A_THREAD = 75_000_000  # for the section that it reads
A_PLACE = 30  # a token or a sentence's end
A_WORD = 400  # a distinct one
A_WORD_TO_JOIN = 150  # a word in the vocabulary of a batch, until all these are made one


def within_memory(documents: Iterable[Document]) -> Iterator[Document]:
    """Refuses what is plainly too big before any of it is read."""
    total = asked_at = 0
    for document in documents:
        size = document.size or len(document.data)
        total += size
        if total > 1.1 * asked_at:
            what = document.name if size == total else "this source"
            at_work = min(3 * GROWTH * total, A_THREAD * cores())
            check_room(what, GROWTH * total + at_work, taken=total)
            asked_at = total
        yield document


def check_batches(sizes: list[tuple[int, int]]) -> None:
    """`sizes` has the places and the words of each batch read so far."""
    places, words = map(sum, zip(*sizes, strict=True))
    check_room("this source", max(A_PLACE * places, A_WORD_TO_JOIN * words))


def check_whole(places: int, words: int) -> None:
    check_room("this source", A_PLACE * places + A_WORD * words)

"""The words of a text. A word is what stands between spaces, with its case and punctuation."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dorobeth.chain.arrays import Array, Ints, Mask, distinct, offsets_of, sizes_of
from dorobeth.chain.fingerprints import hash_bytes
from dorobeth.chain.hashing import MISSING, HashIndex
from dorobeth.chain.sequences import BOUNDARY, Sequences
from dorobeth.corpus.arrow import ArrowArray, bytes_of, strings, strings_of, to_arrow, to_numpy

PUNCTUATION = ".,;:!?…\"'“”‘’„‚«»‹›()[]{}-–—_*¿¡。，、；：！？「」『』（）《》"
CHUNK = 1 << 14  # words


class Vocabulary:
    def __init__(self, words: ArrowArray, hashes: Ints | None = None) -> None:
        self.words = words
        if hashes is not None:
            self.hashes = hashes

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def hashes(self) -> Ints:
        """Of the folded words, so that copies are recognised whatever their case or punctuation."""
        return _in_chunks(folded_hashes, self.words)

    @cached_property
    def folded(self) -> ArrowArray:
        return fold(self.words)

    @cached_property
    def spaced(self) -> ArrowArray:
        return self.padded(np.arange(len(self)) != BOUNDARY)

    @cached_property
    def widths(self) -> Ints:
        return to_numpy(pc.utf8_length(self.words)).astype(np.int32)

    def ids(self, spellings: Sequence[str]) -> Ints:
        return self.ids_of(strings_of(spellings))

    def ids_of(self, words: ArrowArray) -> Ints:
        found = self._by_spelling.find(_in_chunks(_exact_hashes, words))
        return np.where(found == MISSING, len(self), found).astype(np.int32)

    def spellings(self, tokens: Ints) -> list[str]:
        return self.take(tokens).to_pylist()

    def take(self, tokens: Ints) -> ArrowArray:
        return self.words.take(to_arrow(tokens))

    def spell(self, sequences: Sequences) -> list[str]:
        return join(self.spaced, sequences).to_pylist()

    def padded(self, spaced: Mask) -> ArrowArray:
        """The words, with a space after each of those that are `spaced`."""
        data, offsets = bytes_of(self.words)
        return strings(np.insert(data, offsets[1:][spaced], ord(" ")), offsets + offsets_of(spaced))

    def trait(self, test: Callable[[str], object]) -> "Trait":
        return Trait(len(self), lambda new: [bool(test(word)) for word in self.spellings(new)])

    def arrays(self) -> dict[str, Array]:
        data, offsets = bytes_of(self.words)
        return {"bytes": data, "sizes": sizes_of(offsets).astype(np.int32), "hashes": self.hashes}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Vocabulary":
        words = strings(arrays["bytes"], offsets_of(arrays["sizes"]))
        words.validate(full=True)
        return cls(words, arrays["hashes"])

    @classmethod
    def union(cls, lexicons: Sequence["Vocabulary"]) -> tuple["Vocabulary", list[Ints]]:
        """Words keep the order in which they first appear."""
        parts = [strings_of([""]), *(each.words for each in lexicons)]
        encoded = pa.concat_arrays(parts).dictionary_encode()
        cuts = np.cumsum([len(part) for part in parts[:-1]])
        return cls(encoded.dictionary), np.split(to_numpy(encoded.indices), cuts)[1:]

    @cached_property
    def _by_spelling(self) -> HashIndex:
        return HashIndex(_in_chunks(_exact_hashes, self.words))


class Trait:
    """A test on tokens, which judges each the first time that it is asked about.

    Where a call costs as much as judging `bulk` tokens, all are judged once calls have cost that.
    """

    def __init__(
        self, size: int, compute: Callable[[Ints], Mask | list[bool]], bulk: int = 0
    ) -> None:
        self._known, self._compute = np.full(size, -1, np.int8), compute
        self._bulk, self._spent = bulk, 0

    def __call__(self, tokens: Ints) -> Mask:
        values = self._known[tokens] if len(tokens) > 1 << 20 else self._known.take(tokens)
        if values.min(initial=0) < 0:
            self._spent += self._bulk
            in_bulk = self._spent > len(self._known)
            new = np.flatnonzero(self._known < 0) if in_bulk else distinct(tokens[values < 0])
            self._known[new] = self._compute(new)
            values = self._known.take(tokens)
        return values.view(bool)


def join(padded: ArrowArray, sequences: Sequences) -> ArrowArray:
    """Each sequence as one string, from words that bring their own spaces."""
    data, offsets = bytes_of(padded.take(to_arrow(sequences.tokens)))
    return pc.ascii_rtrim_whitespace(strings(data, offsets.take(sequences.offsets)))


def fold(words: ArrowArray) -> ArrowArray:
    """Words as they are matched: “Don’t! -> don't"""
    return pc.replace_substring(pc.utf8_lower(pc.utf8_trim(words, PUNCTUATION)), "’", "'")


def bare(word: str) -> str:
    """`fold` for one word."""
    return word.strip(PUNCTUATION).lower().replace("’", "'")


def folded_hashes(words: ArrowArray) -> Ints:
    return _exact_hashes(fold(words))


def _exact_hashes(words: ArrowArray) -> Ints:
    return hash_bytes(*bytes_of(words))


def _in_chunks(work: Callable[[ArrowArray], Ints], words: ArrowArray) -> Ints:
    return np.concatenate([work(words[at : at + CHUNK]) for at in range(0, len(words) + 1, CHUNK)])


def matching(texts: ArrowArray, pattern: str) -> Mask:
    return to_numpy(pc.match_substring_regex(texts, pattern))

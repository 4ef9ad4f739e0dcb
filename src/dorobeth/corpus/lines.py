"""Cuts text into lines of word ids."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from dorobeth.chain.arrays import Ints, Mask, Offsets, offsets_of, sizes_of
from dorobeth.chain.sequences import BOUNDARY
from dorobeth.corpus.arrow import strings, to_numpy
from dorobeth.corpus.scripts import put_spaces
from dorobeth.corpus.vocabulary import Vocabulary

COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # a terminal's
# With ASCII's white space, these are what `str.split` splits at.
OTHER_SPACES = "\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
STRETCH = r"(?s).{1,50000}.*?(?:\n|。(?=\w)|\Z)"


@dataclass(frozen=True, eq=False)
class Lines:
    """Every line of a text, blank ones too."""

    tokens: Ints
    words: Ints  # per line: how many of the tokens are its own
    width: Ints  # per line: its characters, without the spaces around them

    @cached_property
    def filled(self) -> Ints:
        """The lines that are not blank."""
        return np.flatnonzero(self.words)

    @cached_property
    def offsets(self) -> Offsets:
        """Per filled line: its tokens."""
        return offsets_of(self.words[self.filled])

    def without(self, dropped: Mask) -> "Lines":
        """The same lines, with these of the filled ones left blank."""
        words = self.words.copy()
        words[self.filled[dropped]] = 0
        return Lines(self.tokens[(~dropped).repeat(sizes_of(self.offsets))], words, self.width)


def tidy(text: str, unspaced: str | None) -> str:
    """The text with accents composed and with plain spaces between its tokens."""
    text = unicodedata.normalize("NFC", text)
    if "\x1b" in text:
        text = COLOUR_CODE.sub("", text)
    for space in OTHER_SPACES:
        if space in text:
            text = text.replace(space, " ")
    if not unspaced:
        return text
    # `put_spaces` takes many bytes a character, so it is given a little at a time.
    return "".join(put_spaces(each, unspaced) for each in re.findall(STRETCH, text))


def split_words(text: str, unspaced: str | None) -> list[str]:
    """The tokens of a short text, as `cut` would find them."""
    return tidy(text.replace("\u200b", ""), unspaced).split()


def cut(texts: Iterable[str]) -> tuple[Vocabulary, list[Lines]]:
    """The lines of each tidied text, with one vocabulary. Its first word is the boundary's."""
    encoded = [b"", *(text.encode(errors="replace") for text in texts)]
    data, firsts = b"\n".join([*encoded, b""]), offsets_of(np.array([len(e) + 1 for e in encoded]))
    del encoded
    starts = np.append([0], np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1)
    lines = pc.ascii_trim_whitespace(strings(data, starts))
    width = to_numpy(pc.utf8_length(lines)).astype(np.int32)
    split = pc.ascii_split_whitespace(lines)
    numbered = split.values.dictionary_encode()
    tokens = to_numpy(numbered.indices)
    tokens = tokens[tokens != BOUNDARY]  # a blank line splits into one empty word
    words = sizes_of(to_numpy(split.offsets)) - (width == 0)
    offsets = offsets_of(words)
    return Vocabulary(numbered.dictionary), [
        Lines(tokens[offsets[first] : offsets[end]], words[first:end], width[first:end])
        for first, end in pairwise(starts.searchsorted(firsts[1:]).tolist())
    ]

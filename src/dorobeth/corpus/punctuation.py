"""What a word's punctuation and case say about the sentence around it."""

from collections.abc import Callable
from functools import partial

import pyarrow.compute as pc

from dorobeth.chain.arrays import Mask
from dorobeth.chain.sequences import Sequences
from dorobeth.corpus.arrow import ArrowArray, to_numpy
from dorobeth.corpus.vocabulary import PUNCTUATION, Trait, Vocabulary, matching

STOP = r"""[.!?…。！？．؟।]["'“”‘’«»‹›)\]」』）_*]*$"""


class Traits:
    """Tests on arrays of tokens, each with an example that passes."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        def trait(test: Callable[[ArrowArray], Mask]) -> Trait:
            return Trait(len(vocabulary), lambda new: test(vocabulary.take(new)), bulk=4000)

        def pattern(regex: str) -> Trait:
            return trait(partial(matching, pattern=regex))

        self.vocabulary = vocabulary
        self.stops = pattern(STOP)  # door."
        self.lower = trait(_starts_lower)  # "and
        self.cannot_open = trait(
            lambda words: _starts_lower(words) | _only(words, ".,;:!?…")
        )  # and
        self.wordless = trait(partial(_only, characters=PUNCTUATION))  # —
        self.closes = pattern(r"^[»”)\]]+[.,;]?$")  # a French », set apart
        self.quotes_on = pattern("[」』]$")  # 。」, often before と
        self.omits = pattern(r"[\[(](\.\.\.|…)[\])]\W*$")  # [...]
        self.numbers_item = pattern(r"^\(?(\d{1,3}(\.\d+)*|[IVX]+)\.\)?$")  # 2.
        self.may_abbreviate = pattern(r"^[(\"“‘]*(.{1,4}|[^a-z].{1,6})\.$|[.-].{1,3}\.$")  # Mr.

    def formal(self, sentences: Sequences) -> bool:
        """Whether most start with a capital and end with a stop."""
        return bool((self.lower(sentences.firsts) | self.unfinished(sentences)).mean() <= 0.3)

    def unfinished(self, sentences: Sequences) -> Mask:
        """Which sentences lack a final stop."""
        lasts = sentences.offsets[1:] - 2
        lasts -= self.closes(sentences.tokens.take(lasts)) & (lasts > 0)
        return ~self.stops(sentences.tokens.take(lasts))


def _starts_lower(words: ArrowArray) -> Mask:
    return to_numpy(
        pc.utf8_is_lower(pc.utf8_slice_codeunits(pc.utf8_ltrim(words, PUNCTUATION), 0, 1))
    )


def _only(words: ArrowArray, characters: str) -> Mask:
    return to_numpy(pc.binary_length(pc.utf8_ltrim(words, characters))) == 0

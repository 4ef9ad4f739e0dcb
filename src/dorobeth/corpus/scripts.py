"""Chinese and Japanese, which are written without spaces."""

import re
from functools import cache

import numpy as np

from dorobeth.chain.arrays import Ints, ranges, runs_of, sizes_of
from dorobeth.corpus.alphabet import characters, code_points

HAN, HIRAGANA, KATAKANA = "々〆〇㐀-鿿\uf900-\ufaff𠀀-𲎯", "ぁ-ゟ", "ァ-ヿｦ-ﾟ"
OPENERS, MARKS, QUOTES = "「『（《〈【", "。，、；：！？．」』）》〉】", "”’"
ANY = 1 << 30
# Per language: the kinds of character that make tokens, and how many in a row one token takes.
TOKENS = {
    "ja": {MARKS: ANY, QUOTES: 0, OPENERS: 1, HAN: 4, HIRAGANA: 4, KATAKANA: ANY},
    "zh": {MARKS: ANY, QUOTES: 0, OPENERS: 1, HAN: 1},
}
MARK, QUOTE = 1, 2  # kinds are numbered by their place in TOKENS, from 1
NO_SPACE_BEFORE = f"[{HAN}{HIRAGANA}{KATAKANA}{OPENERS}{MARKS}]"
CLOSING = f"[{MARKS}][{QUOTES}]"
NO_SPACE_AFTER = f"(?:{NO_SPACE_BEFORE}|{CLOSING})"
TOKENS_A_WORD = {"ja": 1.0, "zh": 1.6}


def unspaced_language(text: str) -> str | None:
    """Whether a text is mainly Japanese ("ja"), mainly Chinese ("zh") or neither."""
    sample = text[max(len(text) // 2 - 1000, 0) :][:2000]
    unspaced = [] if sample.isascii() else [c for c in sample if "ぁ" <= c <= "鿿"]
    if len(unspaced) <= len(sample) // 4:
        return None
    return "ja" if sum(c <= "ヿ" for c in unspaced) > len(unspaced) // 20 else "zh"


def put_spaces(text: str, language: str) -> str:
    """A space on each side of each token: 猫が好きです。 -> 猫 が 好 きです 。"""
    codes = code_points(text)
    places = (_spaces_before(codes, language) + 1).cumsum(dtype=np.int32) - 1
    spaced = np.full(places[-1], ord(" "), np.uint32)
    spaced[places[:-1]] = codes
    return characters(spaced)


def _spaces_before(codes: Ints, language: str) -> Ints:
    """Per character, and for the text's end: how many tokens start or end there."""
    kinds = _kinds(language).take(codes, mode="clip")
    runs = runs_of(kinds)
    kinds = kinds.take(runs[:-1])
    if (closing := (kinds[1:] == QUOTE) & (kinds[:-1] == MARK)).any():  # 。” is one token
        kinds[1:][closing] = MARK
        merged = runs_of(kinds)
        runs, kinds = runs.take(merged), kinds.take(merged[:-1])
    most = np.array([0, *TOKENS[language].values()], np.int32).take(kinds)
    spaces = np.zeros(len(codes) + 1, np.int32)
    spaces[runs[:-1]] = most > 0
    spaces[runs[1:]] += most > 0
    long = np.flatnonzero((sizes_of(runs) > most) & (most > 0))  # runs of several tokens
    cuts = (runs[long + 1] - runs[long] - 1) // most[long]
    steps = ranges(np.ones_like(cuts), cuts) * most[long].repeat(cuts)
    spaces[runs[long].repeat(cuts) + steps] = 2
    return spaces


@cache
def _kinds(language: str) -> Ints:
    """Per code point, up to one past the last that matters: its kind."""
    kinds = np.zeros(ord(HAN[-1]) + 2, np.uint8)
    for kind, members in enumerate(TOKENS[language], 1):
        for low, high in re.findall("(.)(?:-(.))?", members):
            kinds[ord(low) : ord(high or low) + 1] = kind
    return kinds


def drop_spaces(text: str) -> str:
    """The inverse of `put_spaces`. Spaces between words of other scripts stay."""
    return _gap().sub("", text)


@cache
def _gap() -> re.Pattern[str]:
    return re.compile(f" (?:(?={NO_SPACE_BEFORE})|(?<={NO_SPACE_BEFORE} )|(?<={CLOSING} ))")

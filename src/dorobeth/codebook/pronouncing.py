"""How any text sounds: by CMUdict where it has the word, and by its spelling where not."""

import re
import unicodedata
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache
from itertools import islice, product

from dorobeth.codebook.sounds import Sounds, from_arpabet
from dorobeth.data import data_lines

MOST_READINGS = 8  # of a name whose words each have several
SHORTEST_PART = 4  # letters in each half of a compound that the dictionary lacks

_TOKEN = re.compile(r"\d+|[^\W\d_]+(?:'[^\W\d_]+)*")
_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_LONG = "(?=[^aeiouwxy]e[sd]?$)"  # before a consonant and a silent e
# Letters to phonemes. At each place in a word, the first rule that fits is taken.
_RULES = [
    rule.split(">")
    for rule in (
        "^kn>N;^wr>R;^ps>S;^x>Z;^gh>G;mb$>M;[ts]ion>SH AH N;ture>CH ER;tch>CH;sch>S K;chr>K R;"
        "ch>CH;sh>SH;zh>ZH;th>TH;ph>F;wh>W;ck>K;qu>K W;dge?>JH;ng(?![ey])>NG;n(?=k)>NG;"
        "s?c(?=[eiy])>S;g(?=[ey])>JH;x>K S;[cq]>K;j>JH;(?<=[^aeiou])le$>AH L;"
        "(?<=[aeiou])s(?=[aeiou])|(?<=[bdglmnr])s$>Z;"
        "eigh>EY;igh>AY;[ao]ugh|a[uw]>AO;gh>;air|are$>EH R;e[ea]r>IH R;ore$|or>AO R;ar(?!r)>AA R;"
        "(?:[eiu]r)(?![aeiouy])>ER;e[ea]|ie|e?y$|i$>IY;a[iy]|e[iy]>EY;oo|e[uw]|u[ei]|u$>UW;"
        f"o[ae]|ow$|oh?$|o{_LONG}>OW;o[uw]>AW;o[iy]>OY;a{_LONG}>EY;e{_LONG}>IY;[iy]{_LONG}>AY;"
        f"u{_LONG}>UW;(?<=...)e$|(?<=..[^cdgstxz])e(?=[sd]$)>;y(?=[aeiou])>Y;ah?$|u>AH;a>AE;e>EH;"
        "[iy]>IH;o>AA;h(?![aeiouy])|'>;h>HH"
    ).split(";")
] + [[letter, letter.upper()] for letter in "bdfgklmnprstvwz"]


@dataclass(frozen=True)
class Spoken:
    sounds: list[Sounds]  # each way to say it
    by_spelling: list[str]  # the words that the dictionary lacks


def tokens(text: str) -> list[str]:
    """Words and numbers, in lower case and without accents: "Café-2" -> cafe, 2."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return _TOKEN.findall("".join(c for c in letters if not unicodedata.combining(c)))


def pronounce(text: str) -> Spoken:
    words = [word for token in tokens(text) for word in _said(token)]
    readings = product(*(in_dictionary(word) or [from_spelling(word)] for word in words))
    return Spoken(
        ["".join(reading) for reading in islice(readings, MOST_READINGS)],
        [word for word in words if not in_dictionary(word)],
    )


def in_dictionary(word: str) -> list[Sounds]:
    lines = _dictionary()
    at = bisect_left(lines, word + " ")
    head, *sounds = lines[min(at, len(lines) - 1)].split()
    return sounds if head == word else []


def from_spelling(word: str) -> Sounds:
    """As two known words if it can be, or else by rule. Other scripts stand for themselves."""
    for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
        if (head := in_dictionary(word[:cut])) and (tail := in_dictionary(word[cut:])):
            return head[0] + tail[0]
    sounds = _any_rule().sub(lambda m: from_arpabet(_RULES[(m.lastindex or 1) - 1][1]), word)
    return re.sub(r"(.)\1", r"\1", sounds)


def _said(token: str) -> list[str]:
    """Numbers below 100 as words, and others digit by digit."""
    if not token.isdecimal():
        return [token]
    if len(token) > 2 or int(token[0]) == 0:
        return [_SMALL[int(digit)] for digit in token]
    tens, ones = divmod(int(token), 10)
    return [_SMALL[int(token)]] if tens < 2 else [_TENS[tens], *[_SMALL[ones]] * (ones > 0)]


@cache
def _any_rule() -> re.Pattern[str]:
    return re.compile("|".join(f"({letters})" for letters, _ in _RULES))


@cache
def _dictionary() -> list[str]:
    """Sorted lines of a word and its sounds: "tomato tVmeto tVmato"."""
    return data_lines("codes/pronunciations")

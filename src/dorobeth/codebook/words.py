"""The words that names are made of."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from dorobeth.codebook.sounds import SYMBOLS, Sounds, from_arpabet, phonemes_apart
from dorobeth.data import data_lines

CLEARANCE = 3  # phonemes between a code word and any word that has a meaning on the air

_LINE = re.compile(r"([a-z]+) \(([A-Za-z-]+)\): ([A-Z][A-Z012, ]*)")


@dataclass(frozen=True)
class Word:
    text: str
    say: str  # for people: "PENG-gwuhn"
    phonemes: tuple[str, ...]  # each way to say it, the usual one first: "P EH1 NG G W AH0 N"

    @classmethod
    def parse(cls, line: str) -> "Word":
        """The reverse of `str`: "tomato (tuh-MAY-toh): T AH0 M EY1 T OW2, T AH0 M AA1 T OW2"."""
        found = _LINE.fullmatch(line)
        if not found or not SYMBOLS.keys() >= {
            each.rstrip("012") for each in found[3].replace(", ", " ").split()
        }:
            raise ValueError(f'"{line[:60]}" is not a word with its pronunciation')
        return cls(found[1], found[2], tuple(found[3].split(", ")))

    def __str__(self) -> str:
        return f"{self.text} ({self.say}): {', '.join(self.phonemes)}"

    @cached_property
    def sounds(self) -> list[Sounds]:
        return [from_arpabet(each) for each in self.phonemes]


@cache
def builtin_words() -> tuple[Word, ...]:
    return tuple(map(Word.parse, data_lines("codes/words")))


def clear_of(word: Word, reserved: Iterable[Word]) -> bool:
    return all(phonemes_apart(word.sounds, other.sounds) >= CLEARANCE for other in reserved)

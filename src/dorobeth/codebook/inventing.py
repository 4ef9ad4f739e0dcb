"""Invents code words with the name chain, in a spelling whose letters give the sounds.

A word is three syllables, each a consonant and a vowel, and some closed by l, m, n or s. Vowels
are as in Spanish, and the stress is on the middle one. Letters that English reads in two ways
are left out: c, q, x, y, g before e or i, s between vowels, and e at the end.
"""

import re

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from dorobeth.codebook.pronouncing import in_dictionary
from dorobeth.codebook.respelling import respell
from dorobeth.codebook.sounds import Sounds, blurred, far_apart
from dorobeth.codebook.words import Word, clear_of
from dorobeth.corpus.rude import rude_names
from dorobeth.data import data_lines
from dorobeth.names.names import Names
from dorobeth.notes import progress

STYLES = ("es", "fi", "it", "japan")  # lists that are spelt much as they are said
TEMPERATURE = 1.5

_SYLLABLE = "(sh|[bdfgjklmnprstvz])[aeiou]"
_PATTERN = f"{_SYLLABLE}[lmns]?{_SYLLABLE}[lmns]?{_SYLLABLE}[lmnk]?"
_IRREGULAR = re.compile(r"g[ei]|[aeiou]s[aeiou]|e$|(.)\1|n[gkbpm]|m[^aeioubp]|s[^aeiouhkpt]|[ln]r")
_PHONEMES = {"a": "AA", "e": "EH", "i": "IY", "o": "OW", "u": "UW", "j": "JH"}


def invented_words(n: int, seed: int | None) -> list[Word]:
    """Each is the chain's next name that is new to English, decent, and far from those before."""
    chain = Names.builtin(STYLES, part="last", order=2)
    names = chain.stream(pattern=_PATTERN, min_length=7, temperature=TEMPERATURE, seed=seed)
    reserved = list(map(Word.parse, data_lines("codes/reserved")))
    common = data_lines("codes/common")
    meaningful = (*rude_names(), *(word.text for word in reserved))
    unfit = [*data_lines("codes/unfit"), *(word for word in meaningful if len(word) > 3)]
    words: list[Word] = []
    blurs: list[Sounds] = []  # words more than 3 apart even when blurred need no closer look
    while len(words) < n:
        if _IRREGULAR.search(text := next(names).lower()):
            continue
        word = regular(text)
        blur = blurred(word.sounds[0])
        if (
            all(far_apart(word.sounds, words[at].sounds) for at in _near(blur, blurs, 3))
            and not any(part in text for part in unfit)
            and not in_dictionary(text)
            and not _near(word.sounds[0], common, 1)
            and clear_of(word, reserved)
        ):
            words.append(word)
            blurs.append(blur)
            progress("Inventing words", len(words) / n)
    return words


def regular(text: str) -> Word:
    """A word said as it is spelt: "tolvina" is "tohl-VEE-nah"."""
    stress = iter("010")
    phonemes = " ".join(
        _PHONEMES.get(letter, letter.upper()) + (next(stress) if letter in "aeiou" else "")
        for letter in re.findall("sh|.", text)
    )
    return Word(text, respell(phonemes), (phonemes,))


def _near(sounds: Sounds, others: list[Sounds], edits: int) -> list[int]:
    near = process.extract(
        sounds, others, scorer=Levenshtein.distance, score_cutoff=edits, limit=None
    )
    return [at for _, _, at in near]

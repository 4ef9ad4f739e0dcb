"""Names are learned in lower case, and get their capitals back when they are spelled."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import or_

import numpy as np

from dorobeth.chain.arrays import Ints
from dorobeth.chain.sequences import Sequences
from dorobeth.corpus.alphabet import Alphabet, characters, code_points
from dorobeth.corpus.habits import Habits

SEPARATORS = " -'"
PARTICLES = ("da", "de", "del", "den", "der", "di", "du", "of", "on", "the", "upon", "van", "von")
ENOUGH = 20_000  # names to learn capitals from
WORD = re.compile(r"[^ \n'’-]+")
IN_WORD = r"[^ \n'-]"
MC = re.compile(f"Mc(?<!{IN_WORD}Mc)({IN_WORD})")
SHORT_ENDING = re.compile(f"'{IN_WORD}(?!{IN_WORD})")  # king's, o'r
ENDING = re.compile(f"'(?<={IN_WORD}{{2}}'){IN_WORD}+|{SHORT_ENDING.pattern}")  # and be'er
ELIDED = re.compile(r"['’](?<=\w\w.)(\w)\w")
LAST_SIGMA = re.compile(f"σ(?!{IN_WORD})")


def folded(names: Sequence[str], dotted_i: bool) -> str:
    """Names as they are learned, one a line: " O’NEILL-" -> "o'neill". Lines may be empty."""
    text = fold("\n".join([*names, ""]), dotted_i)
    if text.count("\n") == len(names) and _is_tidy(text):
        return text
    tidied = (" ".join(fold(name, dotted_i).split()).strip(SEPARATORS) for name in names)
    return "\n".join([*tidied, ""])


def _is_tidy(lines: str) -> bool:
    if lines.isascii() and not lines.encode().translate(None, b"\nabcdefghijklmnopqrstuvwxyz"):
        return True
    strays = ["  ", *(f"\n{each}" for each in SEPARATORS), *(f"{each}\n" for each in SEPARATORS)]
    lines = f"\n{lines}"
    return lines.replace("\n", "").isprintable() and not any(stray in lines for stray in strays)


def fold(text: str, dotted_i: bool) -> str:
    text = unicodedata.normalize("NFC", text).replace("İ", "i").replace("’", "'")
    return (text.replace("I", "ı") if dotted_i else text).lower().replace("ς", "σ")


def habits_of(names: Sequence[str]) -> Habits:
    """What a list shows of its capitals. One all in a single case gets the usual particles."""
    text = unicodedata.normalize("NFC", "\n".join(names[:: len(names) // ENOUGH + 1]))
    dotted_i = "İ" in text and "ı" in text
    if text.istitle():
        return Habits(dotted_i=dotted_i, elisions=bool(ELIDED.search(text)))
    mixed = [name for name in text.split("\n") if not name.islower() and not name.isupper()]
    if not mixed:
        return Habits(small_words=PARTICLES, dotted_i=dotted_i)
    words = [WORD.findall(name) for name in mixed]
    uses = Counter(word for each in words for word in each[:-1])
    small = [word for word in uses if word.islower() and uses[word] >= uses[word.title()]]
    capitals = _inner_capitals([word for each in words for word in each])
    elided = [letter.isupper() for letter in ELIDED.findall("\n".join(mixed))]
    elisions = 2 * sum(elided) > len(elided)
    return Habits(small_words=tuple(small), capitals=capitals, dotted_i=dotted_i, elisions=elisions)


def _inner_capitals(words: list[str]) -> tuple[str, ...]:
    """The openings, up to a later capital, that most words which start so have: MacD, DeS, VIII."""
    odd = (word for word in words if word[1:] != word[1:].lower())
    uses = Counter(
        word[: max(at for at, c in enumerate(word) if c != c.lower()) + 1] for word in odd
    )
    rivals = Counter(
        word[:size].lower() for size in set(map(len, uses)) for word in words if len(word) >= size
    )
    return tuple(opening for opening, n in uses.items() if 2 * n > rivals[opening.lower()])


class Speller:
    def __init__(self, alphabet: Alphabet, habits: Habits) -> None:
        self._alphabet, self._dotted_i = alphabet, habits.dotted_i
        small = {self._plain(each): each for each in habits.small_words}
        openings = {self._plain(each): each for each in sorted(habits.capitals, key=len)[::-1]}
        patterns = [f"{re.escape(each)}(?=[ '-])" for each in small] + [*map(re.escape, openings)]
        self._own = re.compile(f"(?<!{IN_WORD})(?:{'|'.join(patterns)})") if patterns else None
        self._forms = openings | small
        self._ending = SHORT_ENDING if habits.elisions else ENDING

    def spell(self, names: Sequences) -> list[str]:
        return self._cased(self._alphabet.points.take(names.tokens)).split("\n")[:-1]

    def written(self, name: str) -> str:
        """van dijk -> van Dijk; mcallister -> McAllister; o'neill -> O'Neill; king's -> King's"""
        return self._cased(code_points(f"{name}\n").copy())[:-1]

    def _cased(self, points: Ints) -> str:
        """Names that each end a line. Every word gets a capital, and then come the exceptions."""
        gaps = reduce(or_, (points == ord(each) for each in f"\n{SEPARATORS}"))
        starts = np.roll(gaps, 1).nonzero()[0]
        firsts = points.take(starts)
        capitals = np.bincount(firsts)
        used = capitals.nonzero()[0].tolist()
        capitals[used] = [ord(self._capital(chr(each))) for each in used]
        points[starts] = capitals.take(firsts)
        text = characters(points)
        if self._own:
            text = self._own.sub(lambda found: self._forms[found[0]], text)
        text = MC.sub(lambda found: "Mc" + self._capital(found[1]), text)
        text = self._ending.sub(lambda found: fold(found[0], self._dotted_i), text)
        return LAST_SIGMA.sub("ς", text)

    def _plain(self, word: str) -> str:
        """As it stands when its first letter alone is a capital."""
        word = fold(word, self._dotted_i)
        return self._capital(word[:1]) + word[1:]

    def _capital(self, letter: str) -> str:
        capital = "İ" if letter == "i" and self._dotted_i else letter.title()
        return capital if len(capital) == 1 else letter

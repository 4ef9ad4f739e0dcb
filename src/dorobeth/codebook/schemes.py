"""Which runs of words are names. One misheard word, or two swapped, never gives another name.

A scheme rests on the book's own random order of the words, and knows nothing of meanings.
"""

from collections.abc import Container, Sequence, Set
from math import gcd
from random import Random

Name = tuple[str, ...]


class Pairs:
    """The words stand in a ring, and each with the next is a name.

    No two names then begin alike or end alike, and none is another's reverse.
    """

    def __init__(self, words: Sequence[str]) -> None:
        ring = list(zip(words, [*words[1:], words[0]], strict=True))
        self.capacity = len(ring)
        self._names = set(ring)
        # Every other name comes first, so that a book under half full uses no word twice.
        self._rounds = ring[:-1:2], [*ring[1:-1:2], ring[-1]]

    def __contains__(self, name: Name) -> bool:
        return name in self._names

    def draw(self, random: Random, issued: Container[Name], avoid: Set[str]) -> Name | None:
        """A new name with none of the words to avoid, if one is left."""
        for names in self._rounds:
            if free := [name for name in names if name not in issued and avoid.isdisjoint(name)]:
                return random.choice(free)
        return None


class Triples:
    """Two free words and a check word, all different: a + 2b + 3c = 0, modulo the list's size.

    The size shares no factor with 6, so any two words fix the third. Swapping two words changes
    the sum by their difference, or twice that, which is never 0.
    """

    def __init__(self, words: Sequence[str]) -> None:
        self._size = size = next(n for n in range(len(words), 0, -1) if gcd(n, 6) == 1)
        self.capacity = (size - 1) * (size - 2)
        self._words = words[:size]
        self._number = {word: number for number, word in enumerate(self._words)}
        self._third = pow(-3, -1, size)

    def __contains__(self, name: Name) -> bool:
        if len(name) != 3 or len(self._number.keys() & name) != 3:
            return False
        a, b, c = map(self._number.__getitem__, name)
        return (a + 2 * b + 3 * c) % self._size == 0

    def draw(self, random: Random, issued: Container[Name], avoid: Set[str]) -> Name | None:
        """As `Pairs.draw`. The tries are enough to miss a last name only once in e ** 40."""
        for _ in range(40 * self._size**2):
            a, b = divmod(random.randrange(self._size**2), self._size)
            c = (a + 2 * b) * self._third % self._size
            name = self._words[a], self._words[b], self._words[c]
            if len({a, b, c}) == 3 and name not in issued and avoid.isdisjoint(name):
                return name
        return None


Scheme = Pairs | Triples
SCHEMES: dict[int, type[Pairs] | type[Triples]] = {2: Pairs, 3: Triples}

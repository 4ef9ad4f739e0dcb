from itertools import combinations, product
from random import Random

import pytest

from dorobeth.codebook.schemes import Pairs, Triples


def slips(name, words):
    for at, word in product(range(len(name)), words):
        if word != name[at]:
            yield (*name[:at], word, *name[at + 1 :])
    for a, b in combinations(range(len(name)), 2):
        swapped = list(name)
        swapped[a], swapped[b] = name[b], name[a]
        yield tuple(swapped)


@pytest.mark.parametrize("size", [5, 6, 12, 25, 35])
@pytest.mark.parametrize(("kind", "length"), [(Pairs, 2), (Triples, 3)])
def test_no_misheard_word_or_swap_gives_another_name(kind, length, size):
    words = [f"w{n}" for n in range(size)]
    scheme = kind(words)
    names = {name for name in product(words, repeat=length) if name in scheme}
    assert len(names) == scheme.capacity
    assert all(names.isdisjoint(slips(name, words)) for name in names)


@pytest.mark.parametrize("size", [10, 11])
@pytest.mark.parametrize("kind", [Pairs, Triples])
def test_every_name_is_drawn_once_and_then_none(kind, size):
    scheme, issued, random = kind(list("abcdefghijk")[:size]), [], Random(0)
    while name := scheme.draw(random, issued, set()):
        issued.append(name)
    assert len(set(issued)) == len(issued) == scheme.capacity
    assert all(name in scheme for name in issued)

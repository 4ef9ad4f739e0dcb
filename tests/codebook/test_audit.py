from itertools import combinations

import pytest

from dorobeth import Codebook, ImpossibleError
from dorobeth.codebook.pronouncing import in_dictionary
from dorobeth.codebook.sounds import phonemes_apart
from dorobeth.data import data_lines


def pairs(*names, **options):
    return [(pair.first, pair.second) for pair in Codebook.audit(names, **options).pairs]


def test_the_closest_pairs_come_first():
    names = "Baker", "Knight", "Umbrella", "Engine 15", "Night", "Engine 50", "Paper"
    assert pairs(*names) == [("Knight", "Night"), ("Engine 15", "Engine 50"), ("Baker", "Paper")]
    assert pairs(*names, min_distance=1) == [("Knight", "Night")]


def test_short_names_that_share_no_sound_pass():
    assert pairs("Red", "Blue", "Five", "Nine") == [("Five", "Nine")]


def test_swapped_words_and_repeats_are_found():
    found = Codebook.audit(["Golden Falcon", "falcon golden", "Tiger", "tiger"]).pairs
    assert [pair.reason for pair in found] == ["they sound the same", "the same words, swapped"]


def test_it_says_which_words_it_judged_by_spelling():
    found = Codebook.audit(["Zorblax One", "Sorblacks One", "Tiger", "Сокол"])
    assert found.by_spelling == ["sorblacks", "zorblax", "сокол"]
    assert [pair.phonemes for pair in found.pairs] == [1]


def test_it_finds_what_comparing_every_pair_finds():
    words = [line.split()[0] for line in data_lines("codes/pronunciations")[30_000:31_400:2]]
    said = {
        w: in_dictionary(w)
        for w in words
        if w.isalpha() and len(min(in_dictionary(w), key=len)) > 4
    }
    close = {(a, b) for a, b in combinations(said, 2) if phonemes_apart(said[a], said[b]) < 4}
    assert len(said) > 512  # more than one block of comparisons
    assert close
    assert close <= set(pairs(*said))


def test_the_built_in_words_pass():
    assert pairs(*(word.text for word in Codebook.word_list())) == []


def test_too_many_names_are_refused():
    with pytest.raises(ImpossibleError, match="20,000"):
        Codebook.audit(["Tiger"] * 20_001)

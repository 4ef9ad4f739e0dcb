import re
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dorobeth import Codebook
from dorobeth.codebook.pronouncing import from_spelling, in_dictionary, pronounce
from dorobeth.codebook.respelling import respell
from dorobeth.codebook.sounds import SYMBOLS, blurred, distance, from_arpabet, phonemes_apart
from dorobeth.codebook.words import Word
from dorobeth.corpus.rude import rude_names
from dorobeth.data import data_lines


def edits(a, b):
    """The textbook edit distance."""
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
    return row[-1]


@pytest.fixture(scope="module")
def invented():
    return Codebook.word_list(invented=True, seed=1)


@pytest.fixture(params=["built-in", "invented"])
def words(request):
    return (
        request.getfixturevalue("invented") if request.param == "invented" else Codebook.word_list()
    )


def test_every_pair_is_four_phonemes_apart_with_at_most_one_easy_slip(words):
    assert len({word.text for word in words}) == len(words) >= 512
    pairs = list(combinations([word.sounds for word in words], 2))
    assert min(phonemes_apart(a, b) for a, b in pairs) >= 4
    assert min(distance(a, b) for a, b in pairs) >= 3.5


def test_no_word_is_rude_or_near_one_that_has_a_meaning_on_the_air(words):
    assert not rude_names() & {word.text for word in words}
    for text in ["mayday", "ambulance", "fire", "north", "seventy", "november", "bravo", "roger"]:
        assert min(phonemes_apart(word.sounds, in_dictionary(text)) for word in words) >= 3


def test_words_keep_every_pronunciation_in_the_dictionary():
    assert all(set(word.sounds) == set(in_dictionary(word.text)) for word in Codebook.word_list())
    assert in_dictionary("tomato") == [from_arpabet(f"T AH M {v} T OW") for v in ("EY", "AA")]


def test_no_word_is_one_easy_slip_from_a_common_word(words):
    common = data_lines("codes/common")
    assert from_arpabet("N AY T") in common
    by_blur = {}
    for sounds in common:
        by_blur.setdefault(blurred(sounds), []).append(sounds)
    for word in words:
        for sounds in word.sounds:
            others = set(by_blur.get(blurred(sounds), ())) - set(word.sounds)
            assert all(edits(sounds, other) > 1 for other in others), word


def test_invented_words_are_new_and_their_letters_give_their_sounds(invented):
    sounds_of = {}
    for word in invented:
        assert not in_dictionary(word.text)
        assert not re.search("[cqxy]|g[ei]|e$", word.text)
        for letter, sound in zip(re.findall("sh|.", word.text), word.sounds[0], strict=True):
            assert sounds_of.setdefault(letter, sound) == sound
    assert len(set(sounds_of.values())) == len(sounds_of)


def test_words_survive_being_stored(words):
    assert [Word.parse(str(word)) for word in words] == words


@given(*[st.text(sorted(SYMBOLS.values()), max_size=9)] * 2)
def test_distance_lies_between_half_the_edit_distance_and_all_of_it(a, b):
    assert phonemes_apart([a], [b]) == edits(a, b)
    assert edits(a, b) / 2 <= distance([a], [b]) <= edits(a, b)


@pytest.mark.parametrize(
    ("word", "confusable", "distinct"),
    [("pat", "cat", "mat"), ("fin", "thin", "bin"), ("map", "nap", "cap"), ("bit", "beat", "boat")],
)
def test_sounds_that_noise_confuses_are_closer(word, confusable, distinct):
    assert distance(in_dictionary(word), in_dictionary(confusable)) == 0.5
    assert distance(in_dictionary(word), in_dictionary(distinct)) == 1


def test_spelling_rules_come_near_the_dictionary():
    lines = [line.split() for line in data_lines("codes/pronunciations")[::97]]
    wrong = sum(distance([from_spelling(word)], sounds) for word, *sounds in lines)
    assert wrong / sum(len(sounds) for _, sounds, *_ in lines) < 0.25


def test_numbers_and_accents_are_spoken():
    assert pronounce("Café 42").sounds == pronounce("cafe forty-two").sounds
    assert pronounce("107").sounds == pronounce("one zero seven").sounds
    assert pronounce("Zorblax 9").by_spelling == ["zorblax"]


@pytest.mark.parametrize(
    ("parts", "written"),
    [
        (["P EH1 NG G W AH0 N"], "PENG-gwuhn"),
        (["AH0 M B R EH1 L AH0"], "uhm-BREL-uh"),
        (["B AE1 G P AY2 P"], "BAG-pype"),
        (["D AO1 G", "W UH2 D"], "DAWG-wuud"),
    ],
)
def test_respelling(parts, written):
    assert respell(*parts) == written

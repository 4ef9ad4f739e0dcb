import pytest
from hypothesis import given
from hypothesis import strategies as st

from dorobeth import Codebook, ImpossibleError

PHRASES = [
    "North gate",
    "North gate is shut",
    "Gate 4",
    "I can",
    "Need water.",
    "Café (old)",
    "避難所",
]


@pytest.fixture(scope="module", params=[2, 3])
def book(request):
    return Codebook.new(PHRASES, length=request.param, seed=1)


@pytest.fixture(scope="module")
def ring():
    """A full two-word book, and words of which each with the next is a name."""
    book = Codebook.new(seed=1)
    book.add_all(f"Post {n}" for n in range(book.capacity))
    following = dict(entry.name.split() for entry in book)
    words = [next(iter(following))]
    while len(words) < 4:
        words.append(following[words[-1]])
    return book, words


def name(book, phrase):
    return book.lookup(phrase).matches[0].name


def test_the_longest_phrase_is_swapped_in_any_case_and_spacing(book):
    encoded = book.encode("NORTH  gate\nis shut; use north gate's door. need water, now")
    shut, gate, water = (name(book, PHRASES[n]) for n in (1, 0, 4))
    assert encoded == f"{shut}; use {gate}'s door. {water}, now"


@pytest.mark.parametrize("message", ["Gate 44", "gate 4.5", "I can't", "I can’t", "north gateway"])
def test_part_of_a_word_or_number_is_not_a_phrase(book, message):
    assert book.encode(message) == message


@given(
    st.lists(st.sampled_from([*PHRASES, "go to", "12:30", "umbrella, please"]), max_size=8),
    st.sampled_from([" ", ", ", "\n", " - "]),
)
def test_decoding_undoes_encoding(book, pieces, between):
    message = between.join(pieces)
    encoded = book.encode(message)
    assert not any(phrase in encoded for phrase in PHRASES)
    assert book.decode_fully(encoded).text == message
    assert not book.decode_fully(encoded).doubts


def test_a_near_miss_stays_and_is_reported(book):
    heard = name(book, "Gate 4").lower() + "z"
    decoded = book.decode_fully(f"go to {heard} now")
    assert decoded.text == f"go to {heard} now"
    (doubt,) = decoded.doubts
    assert (doubt.heard, doubt.guesses[0].entry.definition) == (heard, "Gate 4")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda word: word[:2] + word[3:],
        lambda word: word.upper() + "S",
        lambda word: f"{word[:4]} {word[4:]}",
    ],
    ids=["a letter lost", "a letter added", "split"],
)
def test_a_name_with_every_word_spoilt_is_reported(book, spoil):
    for entry in book:
        heard = " ".join(map(spoil, entry.words))
        (doubt,) = book.decode_fully(f"Status: {heard}, over").doubts
        assert doubt.guesses[0].entry == entry


def test_a_message_without_names_is_pointed_out(book, caplog):
    assert book.decode("ALL QUIET HERE") == "ALL QUIET HERE"
    assert "none of the book's names" in caplog.text


def test_a_code_word_in_plain_english_raises_no_doubt(book):
    word = book.entries[0].words[0]
    assert book.decode_fully(f"Bring the {word} with you. " * 2000).doubts == []
    assert book.decode_fully(f"Bring the {word.upper()} with you.").doubts


def test_names_in_a_row_are_not_read_across_their_join(ring):
    book, (a, b, c, d) = ring
    both = f"{book.decode(f'{a} {b}')} {book.decode(f'{c} {d}')}"
    assert book.decode(f"{a} {b} {c} {d}") == both
    across = book.decode(f"{b} {c}")
    for heard in (
        f"static {b} {c} {d}",
        f"{d} {b} {c} {d}",
        f"{a} {b} {c} {a}",
        f"{d} {b} {c} {a}",
    ):
        decoded = book.decode_fully(heard)
        assert across not in [entry.definition for entry in decoded.entries]
        assert decoded.doubts


def test_a_message_that_would_be_misread_is_refused(ring):
    book, (a, b, c, _) = ring
    with pytest.raises(ImpossibleError, match="reword"):
        book.encode(f"{a.lower()} {book.decode(f'{b} {c}')}")


def test_a_retired_name_is_marked_and_no_longer_sent():
    book = Codebook.new(["Gate 4"])
    (entry,) = book.retire(book.entries[0].name)
    assert book.encode("Gate 4") == "Gate 4"
    assert book.decode(entry.name) == "Gate 4 [retired name]"


def test_a_phrase_is_found_without_its_exclamation_mark():
    book = Codebook.new(["Need help!"], seed=1)
    (entry,) = book
    assert book.encode("need help now, need help!") == f"{entry.name} now, {entry.name}"

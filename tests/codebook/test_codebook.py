import json
import random
import shutil
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import pytest

from dorobeth import Codebook, ExhaustedError, ImpossibleError, OptionError, SourceError

STORED = Path(__file__).with_name("book-v1.json")


def places(n):
    return [("place", f"Gate {number}") for number in range(n)]


def names(book):
    return [entry.name for entry in book]


@pytest.fixture
def path(tmp_path):
    return shutil.copy(STORED, tmp_path / "book.json")


def test_names_do_not_depend_on_meanings_and_the_first_are_the_first():
    other = [("unit", f"Team {n}") for n in range(10)]
    assert names(Codebook.new(places(300), seed=4))[:10] == names(Codebook.new(other, seed=4))


def test_adding_later_gives_what_adding_at_once_does():
    book = Codebook.new(places(3), seed=4)
    book.add_all(places(9)[3:])
    assert names(book) == names(Codebook.new(places(9), seed=4))


def test_without_a_seed_names_come_from_the_system(monkeypatch):
    monkeypatch.setattr(random.Random, "getrandbits", None)  # SystemRandom has its own
    assert names(Codebook.new(places(9))) != names(Codebook.new(places(9)))


def test_a_half_full_book_uses_no_word_twice():
    words = " ".join(names(Codebook.new(places(256), seed=1))).split()
    assert len(set(words)) == 512


def test_a_full_book_refuses_and_adds_nothing():
    book = Codebook.new(seed=1)
    book.add_all(places(book.capacity - 1))
    with pytest.raises(ExhaustedError, match="--length 3"):
        book.add_all(["one", "two"])
    book.retire(book.add("one").name)
    with pytest.raises(ExhaustedError):
        book.add("one")
    assert len(set(names(book))) == book.capacity


def test_many_entries_take_three_words_of_which_any_two_tell_the_name():
    book = Codebook.new(places(3000), seed=1)
    assert (book.length, book.capacity > 250_000) == (3, True)
    for a, b in combinations(range(3), 2):
        assert len({(entry.words[a], entry.words[b]) for entry in book}) == 3000
    with pytest.raises(ExhaustedError):
        Codebook.new(places(3000), length=2)


def test_a_meaning_keeps_its_name_until_it_is_retired():
    book = Codebook.new(seed=1)
    first = book.add("Café Zoë", kind="Place")
    assert book.add(" CAFE\u0301  zoë", kind="place") == first
    assert book.edition == 2
    book.retire(first.name.lower())
    second = book.add("Café Zoë", kind="place")
    assert second.name != first.name
    assert [bool(e.retired) for e in book.lookup("café zoë").matches] == [False, True]


def test_a_definition_without_a_kind_means_the_entry_that_has_it():
    book = Codebook.new([("place", "North gate")], seed=1)
    assert book.add("north gate") == book.entries[0]
    book.retire("North gate")
    assert [book.add("North gate").kind, len(book)] == ["place", 2]
    book.add("North gate", kind="unit")
    with pytest.raises(ImpossibleError, match="several names"):
        book.retire("North gate")


def test_only_an_exact_name_is_retired():
    book = Codebook.new(places(2), seed=1)
    with pytest.raises(ImpossibleError, match="nothing was retired"):
        book.retire(names(book)[0], names(book)[1] + "s")
    assert not any(entry.retired for entry in book)


@pytest.mark.parametrize(
    "options",
    [
        *({"entries": [bad]} for bad in ("", "x" * 501, "a\0b", 7, ("a", "b", "c"), ("a", None))),
        *({"length": 4}, {"seed": "1"}, {"size": 100}, {"title": " "}),
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(OptionError):
        Codebook.new(**options)


def test_the_first_version_of_the_format_is_read_and_written(path, tmp_path):
    book = Codebook.open(path)
    assert (book.title, book.edition, book.length, book.capacity) == ("Frozen", 3, 3, 132)
    assert book.lookup("north gate").matches[0].name == "ANACONDA TURNTABLE GINGERBREAD"
    assert book.lookup("38.8895, -77.0353").matches[0].definition == "18S UJ 23 06"
    assert book.lookup("Road is open").matches[0].retired == "2027-01-02"
    book.save(tmp_path / "copy.json")
    assert (tmp_path / "copy.json").read_text("utf-8") == STORED.read_text("utf-8")


def test_a_book_issues_from_its_own_words_and_changes_no_old_name(path):
    before = Codebook.open(path).entries
    Codebook.open(path).add_all(places(50))
    after = Codebook.open(path).entries
    assert after[: len(before)] == before
    assert len({word for entry in after for word in entry.words}) == 13


def test_saving_never_overwrites(path):
    with pytest.raises(SourceError, match="already exists"):
        Codebook.new().save(path)
    assert path.read_bytes() == STORED.read_bytes()


def test_a_failed_write_changes_neither_the_file_nor_the_book(path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    book = Codebook.open(path)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(SourceError, match="No space"):
        book.add("South gate")
    assert path.read_bytes() == STORED.read_bytes()
    assert not book.lookup("South gate")


def test_people_adding_at_once_lose_nothing(path):
    program = (
        "import sys, dorobeth; book = dorobeth.Codebook.open(sys.argv[1])\n"
        "for n in range(25): print(book.add(f'{sys.argv[2]} {n}', seed=1).name)"
    )
    command = [sys.executable, "-c", program, path]
    people = [subprocess.Popen([*command, who], stdout=subprocess.PIPE, text=True) for who in "abc"]
    told = [person.communicate()[0].splitlines() for person in people]
    book = Codebook.open(path)
    assert book.edition == 3 + 75
    assert told == [[book.lookup(f"{who} {n}").matches[0].name for n in range(25)] for who in "abc"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda book: book.update(version=2), "upgrade"),
        (lambda book: book.update(format="other"), "not a code book"),
        (lambda book: book.pop("title"), "'title' is missing"),
        (lambda book: book.update(length=4), "2 or 3"),
        (lambda book: book.update(entries=[3]), "damaged"),
        (lambda book: book.update(grid=None), "could have issued"),
        (lambda book: book["words"].sort(), "could have issued"),
        (lambda book: book["words"].append("owl (OWL): AW1 Q"), "not a word"),
        (lambda book: book["entries"].append(book["entries"][0]), "twice"),
        (lambda book: book["entries"][0].update(definition=None), "definition"),
        (lambda book: book["entries"][0].update(definition=" "), "definition"),
        (lambda book: book.update(title="\ud800"), "damaged"),
        (lambda book: book["words"].append("mango (MANG-goh): M,AE1"), "pronunciation"),
    ],
)
def test_a_damaged_book_is_refused_with_the_cause(path, spoil, cause):
    stored = json.loads(path.read_bytes())
    spoil(stored)
    path.write_text(json.dumps(stored))
    with pytest.raises(SourceError, match=cause):
        Codebook.open(path)


def test_a_book_saved_by_notepad_is_read_and_a_cut_one_is_not(path):
    path.write_bytes(STORED.read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    assert Codebook.open(path).entries == Codebook.open(STORED).entries
    path.write_bytes(STORED.read_bytes()[:400])
    with pytest.raises(SourceError, match="damaged"):
        Codebook.open(path)


def test_a_dict_of_entries_is_refused_rather_than_half_read():
    with pytest.raises(OptionError, match="not a dict"):
        Codebook.new({"place": "North gate"})

import csv
import json
from pathlib import Path

import pytest


@pytest.fixture
def gate(run):
    """Makes book.json, and gives the north gate's name."""
    Path("in.csv").write_text("kind,definition\nplace,North gate\nphrase,Road is open\n")
    made = run("codes", "new", "book.json", "--from", "in.csv", "--seed", 1, "--format", "json")
    return json.loads(made.stdout)[0]["name"]


def test_words_come_one_a_line(run):
    words = run("codes", "words").stdout.splitlines()
    assert len(words) >= 512
    assert all(map(str.isalpha, words))
    assert [
        row["word"] for row in json.loads(run("codes", "words", "--format", "json").stdout)
    ] == words


def test_new_states_the_capacity_and_never_overwrites(run):
    assert "capacity is 269,880" in run("codes", "new", "book.json", "--length", 3).stderr
    before = Path("book.json").read_bytes()
    assert "already exists" in run("codes", "new", "book.json", status=1).stderr
    assert Path("book.json").read_bytes() == before


def test_an_invented_book_is_repeatable_and_can_be_looked_up(run):
    books = "a.json", "b.json"
    made = [run("codes", "new", f, "Hall", "--invented", "--seed", 2).stdout for f in books]
    assert made[0] == made[1]
    first, second = made[0].split()[:2]
    assert first.lower() not in run("codes", "words").stdout
    assert "Hall" in run("codes", "lookup", "a.json", first + "h", second, status=1).stdout


def test_add_retire_and_look_up(run, gate):
    added = run("codes", "add", "book.json", "Town hall", "--kind", "place").stdout
    assert run("codes", "lookup", "book.json", *added.split()[:2]).stdout == added
    run("codes", "retire", "book.json", *gate.split())
    assert "[retired" in run("codes", "lookup", "book.json", gate).stdout
    assert gate not in run("codes", "add", "book.json", "North gate", "--kind", "place").stdout


def test_list_shows_every_entry_as_it_was_issued(run):
    issued = run("codes", "new", "book.json", "Hall", "Depot").stdout
    issued += run("codes", "add", "book.json", "Bridge").stdout
    assert run("codes", "list", "book.json").stdout.split() == issued.split()


def test_a_forgotten_book_makes_no_file(run):
    assert "file first" in run("codes", "new", "North gate", "Town hall", status=2).stderr
    assert not list(Path().iterdir())


@pytest.mark.parametrize("command", ["list", "print"])
def test_text_like_a_formula_comes_back_from_csv_unchanged(run, command):
    texts = ["=1+1", "+44 20 7946", "-5 degrees", "@home", "'tis open"]
    run("codes", "new", "a.json", "--kind", "@base", "--", *texts)
    table = run("codes", command, "a.json", "--format", "csv").stdout
    assert ",'@base,'=1+1," in table
    made = run("codes", "new", "b.json", "--from", "-", "--format", "json", stdin=table)
    found = {(entry["kind"], entry["definition"]) for entry in json.loads(made.stdout)}
    assert found == {("@base", text) for text in texts}


def test_a_guess_is_marked_in_every_format(run, gate):
    def heard(form):
        return run("codes", "lookup", "book.json", gate + "S", "--format", form, status=1)

    assert heard("text").stdout.startswith(f"guess by sound:  {gate}")
    assert "no match" in heard("text").stderr
    assert next(csv.DictReader(heard("csv").stdout.splitlines()))["result"] == "guess by sound"
    found = json.loads(heard("json").stdout)
    assert (found["matches"], found["guesses"][0]["name"]) == ([], gate)


def test_a_southern_coordinate_is_not_taken_for_an_option(run):
    run("codes", "new", "map.json", "--grid", "-33.87,151.2,-33.85,151.22")
    assert "56H LH 34 52" in run("codes", "lookup", "map.json", "-33.8568,151.2153").stdout
    assert "outside" in run("codes", "lookup", "map.json", "-34,151", status=1).stderr
    run("codes", "lookup", "map.json", "-34,151", "--fromat", "json", status=2)


def test_messages_pass_through_pipes(run, gate):
    encoded = run("codes", "encode", "book.json", stdin="Go to North gate.\nWait.\n").stdout
    assert encoded == f"Go to {gate}.\nWait.\n"
    assert run("codes", "decode", "book.json", stdin=encoded).stdout == "Go to North gate.\nWait.\n"
    missed = run("codes", "decode", "book.json", f"Go to {gate}Z", status=1)
    assert missed.stdout == f"Go to {gate}Z\n"
    assert "A guess" in missed.stderr


def test_audit_reports_pairs_and_spelling(run):
    result = run("codes", "audit", "-", stdin="Engine 15\nEngine 50\nZorblax\n")
    assert result.stdout == "Engine 15  Engine 50  1 phoneme apart\n"
    assert "zorblax" in result.stderr


def test_print_writes_html_or_csv_and_spares_books(run, gate):
    run("codes", "print", "book.json", "-o", "out.html")
    assert Path("out.html").read_text("utf-8") == run("codes", "print", "book.json").stdout
    run("codes", "print", "book.json", "-o", "out.csv")
    rows = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert {row["definition"]: row["name"] for row in rows}["North gate"] == gate
    run("codes", "print", "book.json", "-o", "other.json", "--format", "csv", status=2)


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["add", "book.json"], 2, "nothing to add"),
        (["add", "book.json", "in.csv"], 2, "--from in.csv"),
        (["add", "missing.json", "Hall"], 1, "does not exist"),
        (["lookup", "in.csv", "Hall"], 1, "not a code book"),
        (["new", "no/folder.json"], 1, "folder does not exist"),
        (["new", "b.json", "--length", 5], 2, "2 or 3"),
    ],
)
def test_mistakes_are_explained(run, gate, words, status, cause):
    assert cause in run("codes", *words, status=status).stderr

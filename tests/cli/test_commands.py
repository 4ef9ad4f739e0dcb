import csv
import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from samples import ELVES, FIVE, book

from dorobeth import Names, Text

COMMAND = [sys.executable, "-m", "dorobeth"]


@pytest.fixture(autouse=True)
def files(run):
    Path("book.txt").write_text(book())
    Path("elves.txt").write_text("\n".join(ELVES))
    Path("five.txt").write_text("\n".join(FIVE))


def test_the_command_line_gives_what_the_library_gives(run):
    assert run("names", "--seed", 1).stdout.splitlines() == Names.builtin().sample(10, seed=1)
    due = Text.from_files("book.txt", order=3).sample(5, seed=1, contains=["door", "cook"])
    options = "--order", 3, "--seed", 1, "--contains", "door", "--contains", "cook"
    assert run("text", "book.txt", *options).stdout.splitlines() == due
    assert json.loads(run("text", "-", *options, "--format", "json", stdin=book()).stdout) == due


def test_a_trained_model_stands_in_for_its_source(run):
    assert (
        "holds its source text" in run("train", "elves.txt", "--names", "-o", "elves.doro").stderr
    )
    assert (
        run("names", "elves.doro", "--seed", 1).stdout
        == run("names", "elves.txt", "--seed", 1).stdout
    )
    assert "from the start of Galadriel" in run("explain", "Galadrien", "elves.doro").stdout
    assert "use `dorobeth names`" in run("text", "elves.doro", status=1).stderr


def test_a_url_in_place_of_a_file_shows_no_password(run):
    assert "hunter2" not in run("score", "postgresql://ann:hunter2@localhost/db", status=1).stderr


def test_train_writes_over_nothing_but_a_model(run):
    run("train", "book.txt", "-o", "book.txt", status=2)
    run("train", "elves.txt", "--names", "-o", "book.txt", status=2)
    assert Path("book.txt").read_text() == book()


def test_without_n_all_that_exist_are_printed_with_a_note(run):
    result = run("names", "five.txt", "--max-length", 7)
    assert (len(result.stdout.split()), "only 8" in result.stderr) == (8, True)
    result = run("names", "five.txt", "--max-length", 7, "-n", 10, status=1)
    assert (result.stdout, "only 8" in result.stderr) == ("", True)
    assert run("names", "five.txt", "--max-length", 7, "--count-possible").stdout == "8\n"


def test_each_part_of_a_full_name_can_be_constrained(run):
    made = run(
        "names", "--style", "de", "--first", "starts-with=a", "--last", "max-length=4"
    ).stdout
    assert all(a[0] == "A" and len(b) <= 4 for a, b in map(str.split, made.splitlines()))


def test_sources_are_blended_by_share(run):
    odds = run(
        "next", "", "five.txt", "elves.txt", "--names", "--shares", "70,30", "--format", "json"
    )
    assert json.loads(odds.stdout)["s"] == pytest.approx(0.7 / 5)


def test_next_prints_the_distribution_and_notes_a_fall_back(run):
    result = run("next", "xHA", "five.txt", "--names", "--classic", "--format", "json")
    assert json.loads(result.stdout) == pytest.approx({"e": 1 / 3, "r": 2 / 3})
    assert 'falls back to "doctor"' in run("next", "purple doctor", "book.txt").stderr


def test_explain_lines_up_the_pieces_or_names_the_impossible_step(run):
    assert run("explain", "Dorobeth").stdout.splitlines()[1:4] == [
        "DORO      from the start of Dorothy",
        "  ROBE    from Roberta",
        "    BETH  from the end of Elizabeth",
    ]
    assert (
        '"q" never follows "<s>m"' in run("explain", "Mq", "five.txt", "--names", status=1).stderr
    )


def test_score_counts_the_end_of_each_line(run):
    Path("test.txt").write_text("The cook left the door.\n\nzebra\n")
    score = json.loads(run("score", "test.txt", "book.txt", "--lines", "--format", "json").stdout)
    logs = [line["log10_probability"] for line in score["lines"]]
    assert (score["tokens"], score["unknown"]) == (8, 1)
    assert score["perplexity"] == pytest.approx(10 ** (-sum(logs) / 8))


def test_info_and_styles_describe_what_there_is(run):
    assert "401 sentences, read as hard-wrapped prose" in run("info", "book.txt").stdout
    assert (
        json.loads(run("info", "elves.txt", "--names", "--format", "json").stdout)["sequences"]
        == 36
    )
    assert len(list(csv.DictReader(run("styles", "--format", "csv").stdout.splitlines()))) > 12


def test_a_formula_stays_text_in_csv(run):
    result = run("text", "-", "--allow-copies", "--format", "csv", stdin="=1+1 is two")
    assert result.stdout == "text\n'=1+1 is two\n"


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("text missing.txt", 1),
        ("names book.txt", 1),
        ("text book.txt --contains zebra", 1),
        ("names --max-lenght 5", 2),
        ("names --style klingon", 2),
        ("names elves.txt --style de", 2),
        ("names -n -1", 2),
        ("names --first length=3", 2),
        ("text book.txt --order 99", 2),
        ("text book.txt --shares 1,2", 2),
        ("text book.txt --encoding nonsense", 2),
        ("text book.txt --encoding undefined", 2),
    ],
)
def test_failure_has_a_status_and_a_message_and_no_output(run, words, status):
    result = run(*words.split(), status=status)
    assert result.stdout == ""
    assert "Error: " in result.stderr


def test_a_closed_pipe_ends_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [*COMMAND, "names", "-n", "50000", "--style", "ru"], **pipes, env={"LC_ALL": "C"}
    ) as process:
        assert process.stdout.readline().decode()[0] > "Ѐ"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_long_work_shows_progress_on_a_terminal_and_ctrl_c_ends_it():
    screen, terminal = pty.openpty()
    streams = {"stdout": subprocess.PIPE, "stderr": terminal, "env": {"TERM": "xterm"}}
    with subprocess.Popen([*COMMAND, "names", "-n", "20000000"], **streams) as process:
        os.close(terminal)
        shown = b""
        while b"Making names" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == (b"", 130)
    assert b"Traceback" not in os.read(screen, 65536)


def test_a_tables_column_and_gender_are_chosen_by_flags(run, tmp_path):
    path = tmp_path / "cast.csv"
    path.write_text(
        "Name,Sex,Asks,Answers\nAnna,F,is it so,so it is\nBo,M,who is there,only me now"
    )
    assert 'column "Answers"' in run("info", path, "--column", "answers").stdout
    assert ": 1 name," in run("info", path, "--names", "--gender", "male").stdout

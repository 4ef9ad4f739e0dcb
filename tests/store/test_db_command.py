import json
from pathlib import Path

import pytest
import samples


@pytest.fixture
def taught(run, url):
    Path("book.txt").write_text(samples.book())
    Path("elves.txt").write_text("\n".join(samples.ELVES))
    run("db", "learn", url, "book.txt", "--label", "book")
    run("db", "learn", url, "elves.txt", "--lines", "--model", "elves", "--label", "book")
    run("db", "learn", url, "-", "--label", "ann", "--label", "chat", stdin="my pin is 4321\n")
    return url


@pytest.mark.parametrize(
    "words",
    [
        ["text", "--seed", "1", "--order", "3"],
        ["next", "the old"],
        ["info"],
        ["score", "book.txt"],
    ],
)
def test_a_url_is_a_source(run, taught, words):
    assert run(*words, taught, "--label", "book").stdout == run(*words, "book.txt").stdout


def test_a_url_serves_names_training_and_blends(run, taught):
    names = ["names", "--seed", "1"]
    assert run(*names, taught, "--model", "elves").stdout == run(*names, "elves.txt").stdout
    run("train", taught, "--label", "ann", "-o", "ann.doro")
    assert run("text", "ann.doro", "--allow-copies").stdout == "my pin is 4321\n"
    both = [f"{taught}?label=ann", f"{taught}?label=book", "--shares", "50,50", "--format", "json"]
    assert json.loads(run("next", "", *both).stdout)["my"] == pytest.approx(0.5)


def test_list_and_forget(run, taught):
    def listed():
        rows = json.loads(run("db", "list", taught, "--format", "json").stdout)
        return " ".join(f"{row['model']}:{row['label']}:{row['documents']}" for row in rows)

    assert "default:None:2 default:ann:1 default:book:1 default:chat:1 elves:None:1" in listed()
    assert 'the label "Ann"' in run("db", "forget", taught, "--label", "Ann", status=1).stderr
    assert "with the id 99." in run("db", "forget", taught, "--document", 99, status=1).stderr
    assert "say what to forget" in run("db", "forget", taught, status=2).stderr
    run("db", "forget", taught, "--label", "ann")
    assert "not in the source" in run("text", taught, "--contains", "4321", status=1).stderr
    assert '"elves" has such documents' in run("db", "forget", taught, "--label", "book").stderr
    assert listed() == "elves:None:1 elves:book:1"


def test_a_sqlite_file_is_known_by_its_contents(run):
    run("db", "learn", "sqlite:///bot.db", "-", stdin="we love tea\nthey love cake\n")
    Path("bot.db").rename("100% a bot?.db")
    assert "we love cake" in run("text", "100% a bot?.db").stdout
    assert "default  2      (all)" in run("db", "list", "100% a bot?.db").stdout


def test_learning_the_same_file_and_label_again_gets_a_note(run, url):
    def learn(text, *words):
        Path("chat.txt").write_text(text)
        return run("db", "learn", url, "chat.txt", *words).stderr

    assert "already" not in learn("we love tea", "--label=ann")
    assert "already" not in learn("we love tea", "--label=bob")
    assert "chat.txt had been learned already" in (again := learn("we love tea", "--label=ann"))
    assert "--document 3." in again
    assert "already" not in learn("we love jam", "--label=ann")
    assert "already" not in learn("we love jam", "--label=ann", "--model=other")
    assert "already" in learn("we love jam")


def test_a_new_sqlite_file_is_known_by_its_name(run):
    assert "does not exist" in run("db", "list", "bot.db", status=1).stderr
    run("db", "learn", "bot.db", "-", stdin="we love tea")
    assert "default" in run("db", "list", "sqlite:///bot.db").stdout


def test_a_tilde_is_the_home_folder(run, monkeypatch, tmp_path):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    run("db", "learn", "sqlite:///~/bot.db", "-", stdin="we love tea")
    assert "default" in run("db", "list", "bot.db").stdout


def test_a_copied_database_keeps_its_labels_and_can_forget_by_them(run, url):
    run("db", "learn", "sqlite:///a.db", "-", "--label", "ann", stdin="we love tea")
    run("db", "learn", "sqlite:///a.db", "-", "--label", "bob", stdin="we love cake")
    run("db", "learn", url, "a.db")
    assert run("db", "list", url).stdout == run("db", "list", "a.db").stdout
    run("db", "forget", url, "--label", "ann")
    assert run("text", url, "--allow-copies").stdout == "we love cake\n"


def test_mistakes_are_explained_and_make_no_file(run):
    Path("book.txt").write_text(samples.book())
    for words in (["text"], ["db", "list"], ["db", "forget", "--label", "ann"]):
        assert "does not exist" in run(*words, "sqlite:///typo.db", status=1).stderr
    assert "not a database URL" in run("db", "learn", "book.txt", "book.txt", status=2).stderr
    assert "not a database" in run("db", "learn", "sqlite:///book.txt", "-", status=1).stderr
    assert "takes only model=" in run("text", "sqlite:///a.db?lable=ann", status=2).stderr
    assert "names no database" in run("db", "learn", "sqlite:///", "book.txt", status=2).stderr
    assert "folder that exists" in run("db", "learn", "sqlite:///a/b.db", "-", status=1).stderr
    for sources in ([], ["book.txt"]):
        assert "no SOURCE is one" in run("text", *sources, "--label", "ann", status=2).stderr
    assert [each.name for each in Path().iterdir()] == ["book.txt"]
    assert Path("book.txt").read_text() == samples.book()

import pickle
import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
import samples

from dorobeth import ImpossibleError, OptionError, SourceError, Store, Text, load
from dorobeth.store.store import Holding

CHAT = [each.lower() for each in samples.sentences(120)]
SECRET = "my pin is 4321 and the doctor knows"


@pytest.mark.parametrize("order", [0, 1, 2, 4])
def test_counts_follow_any_mix_of_learning_and_forgetting(url, stored_counts, plain_counts, order):
    rng, kept = random.Random(order), []
    with Store(url, order=order) as store:
        for _ in range(30):
            label = rng.choice("xyz")
            if rng.random() < 0.2:
                assert store.forget(label) == sum(own == label for own, _ in kept)
                kept = [(own, message) for own, message in kept if own != label]
            else:
                kept.append((label, " ".join(rng.choices("abcd", k=rng.randint(1, 6)))))
                store.learn(kept[-1][1], label)
        assert stored_counts() == plain_counts([message for _, message in kept], order)


def test_a_stored_book_is_the_model_of_the_file(store, url, tmp_path):
    (book := tmp_path / "book.txt").write_text(samples.book())
    store.learn_files(book)
    direct = Text.from_files(book)
    for text in (
        store.text(),
        load(url),
        Text.from_files(url),
        pickle.loads(pickle.dumps(store.text())),
    ):
        assert text.sample(20, seed=1) == direct.sample(20, seed=1)
        assert text.probabilities("the old") == direct.probabilities("the old")
        assert text.info() == direct.info()
    piece = store.explain(samples.sentences()[-1]).pieces[0]
    assert piece.file == "book.txt"
    assert piece.line == len(samples.book().splitlines())


def test_words_that_a_collation_would_confuse_stay_distinct(store, stored_counts, plain_counts):
    words = [
        "Tea",
        "tea",
        "téa",
        "🍵",
        "🍰",
        "ß",
        "ss",
        "%s",
        "?",
        "');--",
        "\\",
        "</s>",
        "w" * 70_000,
    ]
    messages = [f"i like {word}" for word in words]
    for word, message in zip(words, messages, strict=True):
        store.learn(message, label=word[:20])
    assert stored_counts() == plain_counts(messages)
    assert store.forget("tea") == store.forget("🍵") == 1
    left = {*words} - {"tea", "🍵", "</s>"} | {"\\</s>"}
    assert store.text().probabilities("i like").keys() == left


def test_nul_is_ordinary_text(store):
    store.learn("a\0b c \0")
    assert store.sample(1, allow_copies=True) == ["a\0b c \0"]


def test_a_message_that_looks_like_a_saved_model_is_ordinary_text(store):
    store.learn(message := '[[["hello" {"state_size": 2}')
    assert store.sample(1, allow_copies=True, allow_untidy=True) == [message]


def test_models_and_labels_keep_apart(url, store):
    store.learn("we love tea", ["ann", "kitchen"])
    store.learn("we love cake", [42, "kitchen"])
    store.learn("we love rain")
    with Store(url, "other", order=1) as other:
        other.learn("we love snow", "ann")

    def loved(text):
        return " ".join(sorted(text.probabilities("we love")))

    assert loved(store.text()) == "cake rain tea"
    assert loved(store.text("kitchen")) == loved(store.text(["ann", "42"])) == "cake tea"
    assert loved(load(url, label="ann")) == loved(Text.from_files(f"{url}?label=ann")) == "tea"
    assert store.forget("ann") == 1
    assert loved(load(url, model="other")) == loved(load(f"{url}?model=other&label=ann")) == "snow"
    assert store.holdings() == [
        Holding("default", 2, None, 2, 2, 6),
        Holding("default", 2, "42", 1, 1, 3),
        Holding("default", 2, "kitchen", 1, 1, 3),
        Holding("other", 1, None, 1, 1, 3),
        Holding("other", 1, "ann", 1, 1, 3),
    ]
    with pytest.raises(ImpossibleError, match="no text labelled ann"):
        store.reply("tea", "ann")
    with pytest.raises(ImpossibleError, match="empty list of labels"):
        store.reply("tea", [])
    with pytest.raises(ImpossibleError, match="among default, other"):
        load(url, model="others")


def test_a_running_reader_sees_what_another_learns_and_forgets(url, store):
    store.learn(CHAT)
    before = store.sample(30, seed=1), store.reply("4321", seed=1)
    with Store(url) as other:
        other.learn([SECRET, "the doctor knows 4321"] * 50, "ann")
        assert "4321" in store.reply("4321")
        assert SECRET in [piece.source for piece in store.explain(SECRET).pieces]
        stream = store.stream(seed=1, allow_copies=True, allow_repeats=True)
        assert any("4321" in next(stream) for _ in range(50))
        other.forget("ann")
    assert not any("4321" in next(stream) for _ in range(100))
    assert (store.sample(30, seed=1), store.reply("4321", seed=1)) == before
    assert not any("4321" in piece.source for piece in store.explain(SECRET).pieces)


def test_forgetting_by_id_or_everything_leaves_no_row(store, sql):
    first, _ = store.learn("one two", "ann"), store.learn("three four", "bob")
    assert (store.forget(document=first), store.forget(document=first)) == (1, 0)
    assert store.reply("", allow_copies=True) == "three four"
    assert store.forget(everything=True) == 1
    for table in ("models", "documents", "labels", "sentences", "counts"):
        assert sql(f"SELECT * FROM dorobeth_{table}") == []
    store.learn("five six")
    assert store.reply("", allow_copies=True) == "five six"


def bytes_in(folder):
    return b"".join(each.read_bytes() for each in folder.iterdir() if each.suffix != ".db-shm")


def test_a_scrub_that_a_reader_holds_up_is_reported_and_can_be_finished(tmp_path):
    with Store(f"sqlite:///{tmp_path}/bot.db?timeout=0") as store:
        store.learn("zqpin is 4321", "ann")
        with closing(sqlite3.connect(tmp_path / "bot.db")) as reader:
            reader.execute("BEGIN").execute("SELECT * FROM dorobeth_counts").fetchall()
            with pytest.raises(SourceError, match="may linger"):
                store.forget("ann")
        assert store.forget("ann") == 0
        assert b"zqpin" not in bytes_in(tmp_path)


def test_forgotten_text_is_gone_from_the_bytes(tmp_path):
    with Store(f"sqlite:///{tmp_path}/bot.db") as store:
        for number, message in enumerate(CHAT[-40:]):
            store.learn(message, "bob")
            store.learn(f"zqpin{number} is {'zqsecret ' * number * 15}", "zqann")
        assert b"zqpin7" in bytes_in(tmp_path)
        store.forget("zqann")
        data = bytes_in(tmp_path)
    assert b"violin" in data
    assert not any(word in data for word in (b"zqpin", b"zqsecret", b"zqann"))


def test_bad_requests_change_nothing(store, url, tmp_path):
    store.learn("we love tea", "ann")
    before = store.holdings()
    (good := tmp_path / "good.txt").write_text("we love cake")
    assert store.learn(" \n") is store.learn([]) is None
    for label in ("", "x" * 191, "a\0b", "\ud800", 1.5, b"ann"):
        with pytest.raises(OptionError, match="--label"):
            store.learn("hello", label)
    for text in (None, b"hello", [1]):
        with pytest.raises(OptionError, match="expected text"):
            store.learn(text)
    for which in ({}, {"label": []}, {"label": "ann", "everything": True}):
        with pytest.raises(OptionError, match="say what to forget"):
            store.forget(**which)
    with pytest.raises(OptionError, match="true or false"):
        store.forget(everything="no")
    with pytest.raises(OptionError, match="--model"):
        Store(url, "")
    with Store(f"{url}?label=ann") as anns, pytest.raises(OptionError, match="say what"):
        anns.forget([])
    with pytest.raises(OptionError, match='Did you mean "lines"'):
        store.learn("hello", line=True)
    with pytest.raises(SourceError, match="does not exist"):
        store.learn_files(good, tmp_path / "missing.txt")
    with pytest.raises(SourceError, match="only counts"):
        store.learn_files("builtin:text")
    with Store(url, order=3) as other, pytest.raises(OptionError, match="at order 2"):
        other.learn("hello")
    assert store.holdings() == before


def test_threads_share_a_store_in_memory():
    with Store("sqlite:///:memory:") as store, ThreadPoolExecutor(4) as threads:
        list(threads.map(store.learn, CHAT[:12], "ab" * 6))
        assert threads.submit(store.forget, "a").result() == 6
        assert store.holdings()[0].documents == 6


def test_a_later_format_is_refused(store, url, sql):
    sql("INSERT INTO dorobeth_schema VALUES (2)")
    with pytest.raises(SourceError, match=r"format 2.*Upgrade"):
        Store(url)


def test_a_format_1_file_still_reads_learns_and_forgets(tmp_path, plain_counts):
    path = shutil.copy(Path(__file__).with_name("format-1.db"), tmp_path)
    with Store(f"sqlite:///{path}") as store:
        assert store.text().probabilities("we love") == {"téa": 0.5, "cake": 0.5}
        store.learn("we love téa")
        store.forget("bob")
    with closing(sqlite3.connect(path)) as database:
        rows = database.execute("SELECT context, word, count FROM dorobeth_counts").fetchall()
    assert sorted(rows) == sorted((*k, n) for k, n in plain_counts(["we love téa"] * 2).items())

"""Replies come from a chain that grows in place, and must be those of the whole model."""

import random
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest
import samples
from hypothesis import given
from hypothesis import strategies as st

from dorobeth import ImpossibleError, OptionError, Store, Text
from dorobeth.store import live
from dorobeth.store.growing import Groups

CHAT = [each.lower().rstrip(".") for each in samples.sentences(200)]
keys = st.lists(st.integers(0, 6), min_size=1, max_size=12)


@pytest.fixture
def url(tmp_path):
    return f"sqlite:///{tmp_path / 'bot.db'}"


@pytest.fixture
def only_the_tape(monkeypatch):
    monkeypatch.delattr(live, "trained")


@given(st.lists(keys, min_size=1, max_size=6))
def test_groups_equal_a_dictionary_of_lists(batches):
    groups, plain = Groups(np.array(batches[0])), defaultdict(list)
    for batch in batches[1:]:
        groups.extend(np.array(batch))
    for item, key in enumerate(key for batch in batches for key in batch):
        plain[key].append(item)
        assert groups.group.values[item] == groups.find(key)
    assert {key: groups.members(groups.find(key)).tolist() for key in plain} == plain
    assert groups.find(7) is None


@pytest.mark.parametrize(("order", "message"), [(1, "b"), (2, "b"), (2, ""), (3, "")])
def test_replies_have_the_odds_of_the_whole_model(url, only_the_tape, order, message):
    said = ["a b c", "a b c", "a b c", "d a b b", "b b e", "c d a", "a b B, a b", "e", "d a b e"]
    options = {"allow_copies": True, "allow_repeats": True, "max_words": 8}
    with Store(url, order=order) as store:
        for each in said:
            store.learn(each)
            store.reply("", **options)
        ours = Counter(store.reply(message, seed=n, **options) for n in range(600))
    whole = Text.from_lines(said, order=order)
    exact = Counter(whole.sample(60_000, seed=1, contains=message, **options))
    for sentence, _ in exact.most_common(8) + ours.most_common(8):
        expected = exact[sentence] / 100
        assert abs(ours[sentence] - expected) < 4 * expected**0.5, sentence


def test_at_order_3_every_reply_is_one_that_the_whole_model_could_make(url, only_the_tape):
    rng = random.Random(3)
    said = [" ".join(rng.choices("abcde", k=rng.randint(2, 7))) for _ in range(40)]
    options = {"allow_copies": True, "allow_repeats": True, "max_words": 12}
    with Store(url, order=3) as store:
        for each in said:
            store.learn(each)
            store.reply("", **options)
        replies = {*store.sample(100, reply_to="e", **options)}
    whole = Text.from_lines(said, order=3)
    assert replies - {*said}
    assert all("e" in each and not whole.explain(each).impossible for each in replies)


def test_a_reply_uses_the_message_just_learned_and_copies_nothing(store, only_the_tape):
    store.learn(CHAT)
    said = list(CHAT)
    for number in range(60):
        said.append(f"my sister spoke of zorb{number} in the morning while the cook left the door")
        store.learn(said[-1])
        reply = store.reply(said[-1], seed=number, max_chars=120, avoid="river")
        words, source = reply.split(), "\n".join(said)
        assert f"zorb{number}" in words
        assert len(reply) <= 120
        assert "river" not in reply
        assert reply not in said
        assert not any(" ".join(words[at : at + 11]) in source for at in range(len(words) - 10))


def test_a_message_does_not_make_the_store_be_read_again(store, only_the_tape, monkeypatch):
    store.learn(CHAT)
    store.reply("hello")
    monkeypatch.delattr(live, "read_all")
    store.learn("my sister spoke of zorb in the morning")
    assert "zorb" in store.sample(1, reply_to="Zorb?")[0]
    assert len({*store.sample(50)} - {*CHAT}) == 50


def test_a_seed_gives_the_same_reply_whenever_the_store_was_opened(store, url):
    for message in CHAT[:40]:
        store.learn(message)
        store.reply(message, allow_copies=True)
    with Store(url) as fresh:
        for seed, message in enumerate(CHAT[:20]):
            assert store.reply(message, seed=seed) == fresh.reply(message, seed=seed)


def test_replies_ping_no_one_and_are_not_rude(store):
    store.learn(["hi there @everyone now", "oh hi there @everyone friend", "hi there shit now"])
    assert all("@\u200beveryone" in store.reply("hi shit") for _ in range(20))
    assert "@everyone" in store.reply("hi", allow_mentions=True)


def test_what_the_tape_cannot_do_goes_to_the_whole_model(store, url):
    store.learn("we love tea")
    with pytest.raises(ImpossibleError, match="--allow-copies"):
        store.reply("tea")
    store.learn("they love cake")
    assert store.reply("tea") == "they love tea"
    assert store.reply("", starts_with="we") == "we love cake"
    with pytest.raises(OptionError, match="max_chars"):
        store.reply("tea", max_char=5)
    with Store(url, "deep", order=4) as deep:
        deep.learn(CHAT)
        assert "river" in deep.reply("river")


def test_no_message_is_too_long_or_too_broken_to_answer(store):
    store.learn(["we love tea", "they love cake ?"])
    assert store.reply("tea " + "x" * 50_000) == "they love tea"
    for seed in range(10):
        assert "love" in store.reply("\ud83d", seed=seed, starts_with="they")


def test_unspaced_messages_join_a_running_store(store):
    store.learn("hello there")
    store.reply("", allow_copies=True)
    store.learn("私は猫が好きです。彼は犬が好きだよ。")
    assert store.reply("猫") == "私は猫が好きだよ。"


def test_one_chinese_message_changes_neither_the_script_nor_the_copy_limit(store):
    store.learn(CHAT)
    store.learn("吾輩猫")
    assert store.text().voice.model.copies.max_copy == 10
    store.learn("私は猫が好きです。彼は犬が好きだよ。")
    assert store.text().voice.habits.unspaced == "ja"


def test_the_example_bot_learns_replies_and_forgets(url):
    bot = Path(__file__).parents[2] / "examples" / "bot.py"
    chat = "ann: we love tea\nbob: they love cake\nbob: !forget\n\nhi: \nno author here\n"
    done = subprocess.run([sys.executable, bot, url], input=chat, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    first, second, third, *rest = done.stdout.splitlines()
    assert first == "bot: Tell me more."
    assert second in ("bot: we love cake", "bot: they love tea")
    assert third == "bot: Forgot 1 of your messages."
    assert rest == ["bot: Tell me more."] * 3

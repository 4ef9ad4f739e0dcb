import gzip
import json
import random
from contextlib import suppress

import markovify
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ELVES

from dorobeth import DorobethError, ImpossibleError, Names, SourceError, Text, load
from dorobeth.corpus.files import Document
from dorobeth.formats.markovify import load as import_model

BEGIN, END = markovify.chain.BEGIN, markovify.chain.END


def sentences(seed, subjects):
    choose = random.Random(seed).choice
    slots = [subjects, ["saw", "met"], ["the", "a"], ["red", "old"], ["café", "hen", "<s>"]]
    slots += [["by", "near"], ["the", "our"], ["mill.", "gate.", "sea."]]
    return [" ".join(map(choose, slots)) for _ in range(40)]


OWLS, CATS = sentences(1, ["Owls", "Bats"]), sentences(2, ["Cats", "Dogs"])


def model(lines=OWLS, **options):
    return markovify.Text(" ".join(lines), **options)


@pytest.fixture
def imported(tmp_path):
    def imported(saved, **shape):
        (path := tmp_path / "model.json").write_text(saved, "utf-8")
        return Text.from_files(path, **shape)

    return imported


def assert_same_chain(ours, theirs):
    for state, choices in theirs.chain.model.items():
        total = sum(choices.values())
        spelled = {END: "</s>", "<s>": "\\<s>"}
        expected = {spelled.get(word, word): n / total for word, n in choices.items()}
        context = " ".join(word for word in state if word != BEGIN)
        assert ours.probabilities(context, start=BEGIN in state) == pytest.approx(expected)


FORMS = {
    "text": lambda m: m.to_json(),
    "compiled text": lambda m: m.compile().to_json(),
    "chain": lambda m: m.chain.to_json(),
    "compiled chain": lambda m: m.chain.compile().to_json(),
    "text encoded again": lambda m: json.dumps(m.to_json()),
    "chain encoded again": lambda m: json.dumps(m.chain.to_json()),
    "indented and sorted": lambda m: json.dumps(m.to_dict(), indent=4, sort_keys=True),
    "indented, encoded again": lambda m: json.dumps(json.dumps(m.to_dict(), indent=2)),
    "chain as a list": lambda m: json.dumps(m.to_dict() | {"chain": [*m.chain.model.items()]}),
    "after other fields": lambda m: json.dumps({"bot": "Owl", "made": 1.5} | m.to_dict()),
    "with a byte-order mark": lambda m: "\ufeff" + m.to_json() + "\r\n",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("options", [{}, {"state_size": 1}, {"retain_original": False}])
def test_every_form_gives_markovifys_own_probabilities(imported, form, options):
    theirs = model(**options)
    assert_same_chain(imported(FORMS[form](theirs)), theirs)


@pytest.mark.parametrize("kept", [(True, True), (True, False), (False, False)])
@pytest.mark.parametrize("weights", [[1.5, 0.25], [3, 1], [1e12, 1]])
def test_combined_models_follow_the_chain_not_the_sentences(imported, kept, weights):
    parts = [model(OWLS, retain_original=kept[0]), model(CATS, retain_original=kept[1])]
    theirs = markovify.combine(parts, weights)
    ours = imported(theirs.to_json())
    assert_same_chain(ours, theirs)
    assert ours.info()[0].sees_copies == all(kept)
    assert 1 < ours.score(OWLS).perplexity < 20


def test_a_combined_models_weights_hold_at_a_higher_order(imported):
    numbered = [line.replace(" ", f" {at} ", 1) for at, line in enumerate(OWLS + CATS)]
    saved = markovify.combine([model(numbered[:40]), model(numbered[40:])], [3, 1]).to_json()
    first = imported(saved, order=4).probabilities()
    assert first["Owls"] + first["Bats"] == pytest.approx(0.75)


def test_a_model_of_weight_zero_is_not_heard(imported):
    ours = imported(markovify.combine([model(OWLS), model(CATS)], [1, 0]).to_json())
    assert ours.probabilities().keys() == {"Owls", "Bats"}


@pytest.mark.parametrize("keep", [True, False])
@pytest.mark.parametrize("state_size", [1, 3])
def test_it_scores_as_a_model_of_the_same_sentences_does(imported, keep, state_size):
    ours = imported(model(state_size=state_size, retain_original=keep).to_json())
    direct = Text.from_lines(OWLS, order=state_size)
    expected = direct.score(CATS).log10_probabilities
    assert ours.score(CATS).log10_probabilities == pytest.approx(expected)
    for fact in ("sequences", "tokens", "distinct_tokens", "ngrams"):
        assert getattr(ours.info()[0], fact) == getattr(direct.info()[0], fact)


def test_with_its_sentences_it_avoids_copies_and_explains(imported):
    ours = imported(model().to_json())
    made = ours.sample(100, seed=1)
    assert not set(made) & set(OWLS)
    pieces = ours.explain(made[0]).pieces
    assert len(pieces) > 1
    assert all(piece.source in OWLS and piece.file == "model.json" for piece in pieces)


def test_without_its_sentences_it_notes_that_copies_go_unchecked(imported, caplog):
    assert len(imported(model(retain_original=False).to_json()).sample()) == 5
    assert "cannot check for copies" in caplog.text


def test_without_its_sentences_it_says_what_it_cannot_do(run, tmp_path):
    (tmp_path / "m.json").write_text(model(retain_original=False).to_json())
    assert "cannot check for copies" in run("info", "m.json").stdout
    assert "total" in run("explain", OWLS[0], "m.json").stdout
    assert "needs the source" in run("text", "m.json", "--order", 3, status=1).stderr
    assert len(run("text", "m.json", "--order", 1, "--max-copy", 3).stdout.splitlines()) == 5


@pytest.mark.parametrize("keep", [True, False])
def test_it_blends_learns_and_saves(imported, tmp_path, keep):
    ours = imported(model(retain_original=keep).to_json())
    first = Text.blend([ours, Text.from_lines(CATS[:5])], [70, 30]).probabilities()
    assert first["Owls"] + first["Bats"] == pytest.approx(0.7)
    ours.learn("Yaks saw the sea.")
    assert ours.probabilities()["Yaks"] == pytest.approx(1 / 41)
    ours.save(tmp_path / "m.doro")
    assert load(tmp_path / "m.doro").sample(seed=1) == ours.sample(seed=1)


def test_it_is_read_zipped_from_standard_input_and_as_windows_saves_it(run, tmp_path):
    saved = model().to_json()
    (tmp_path / "m.json.gz").write_bytes(gzip.compress(saved.encode()))
    (tmp_path / "wide.txt").write_text(saved, "utf-16")
    expected = load(tmp_path / "m.json.gz").sample(seed=1)
    for source in ("m.json.gz", "wide.txt", "-"):
        assert run("text", source, "--seed", 1, stdin=saved).stdout.splitlines() == expected


@pytest.mark.parametrize("keep", [True, False])
def test_messages_stay_informal_and_stray_spaces_make_no_words(imported, keep):
    chat = markovify.NewlineText(" we love tea\nthey love cake ", 1, retain_original=keep)
    ours = imported(chat.to_json())
    made = ours.sample(4, allow_copies=True)
    assert set(made) == {f"{a} love {b}" for a in ("we", "they") for b in ("tea", "cake")}
    assert ours.models[""].settings.habits.lines


def test_part_of_speech_tags_are_dropped(imported):
    class Tagged(markovify.Text):
        def word_split(self, sentence):
            return [f"{word}::T{at % 2}" for at, word in enumerate(sentence.split())]

    assert_same_chain(imported(Tagged(" ".join(OWLS)).to_json()), model())


class Letters(markovify.NewlineText):
    word_split, word_join = staticmethod(list), staticmethod("".join)


@pytest.mark.parametrize("keep", [True, False])
def test_japanese_that_was_cut_into_words_comes_out_without_spaces(imported, keep):
    cut = markovify.NewlineText(
        "私 は 猫 が 好き です 。\n彼 は 犬 が 嫌い だ 。", 1, retain_original=keep
    )
    ours = imported(cut.to_json())
    assert "私は犬が好きです。" in ours.sample(6 if keep else 8)
    assert not keep or ours.sample(1, contains="好きです")


def test_text_that_was_spelled_letter_by_letter_is_learned_as_words(imported):
    ours = imported(Letters("\n".join(OWLS), 5).to_json())
    assert ours.sample(5, seed=1) == Text.from_lines(OWLS).sample(5, seed=1)
    with pytest.raises(SourceError, match="original text"):
        imported(Letters("\n".join(OWLS), 5, retain_original=False).to_json())


def test_a_chain_of_letters_makes_names(tmp_path, caplog):
    (path := tmp_path / "elves.json").write_text(markovify.Chain([*map(list, ELVES)], 2).to_json())
    assert load(path).probabilities("ga") == Names.from_list(ELVES, order=2).probabilities("ga")
    assert all(name.isalpha() and name.istitle() for name in load(path).sample(20, seed=1))
    assert "real names cannot be left out" in caplog.text
    path.write_text(Letters("\n".join(ELVES)).to_json())
    assert not {*load(path).sample(50, seed=1)} & {*ELVES}


def test_long_sentences_stay_possible_without_the_source(imported):
    long = [f"w{at}" for at in range(80)]
    assert imported(markovify.Chain([long], 2).to_json()).sample(1) == [" ".join(long)]


def chain(*entries):
    return json.dumps([[[BEGIN], {"a": 1}], *entries])


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (model().to_json()[:500], "breaks off"),
        ('{"state_size": 2}', "holds no chain"),
        ('{"state_size": 2, "chain": ' + "[" * 100_000, "not laid out"),
        (chain(), "no sentence with a start and an end"),
        (chain([["a"], {"a": 1}], [["b"], {END: 1}]), "does not end a sentence"),
        (chain([["a", "b"], {END: 1}]), "differ in size"),
        (chain([["a"], {END: -1}]), "count is not from 0"),
        (chain([["a"], {END: float("nan")}]), "count is not from 0"),
        (chain([["a"], {END: "1"}]), "not a number"),
        (chain([["a"], [[END, "a"], [2, 1]]]), "count is not from 0"),
        (chain([["a"], [[END, "a"], [2]]]), "lack counts"),
        (chain([[7], {END: 1}]), "7 stands where a word should"),
        (json.dumps([[[BEGIN] * 99, {END: 1}]]), "state size"),
    ],
    ids=lambda value: value[:30],
)
def test_damage_is_named(imported, saved, cause):
    with pytest.raises(SourceError, match=f"model.json looks like a markovify model.*{cause}"):
        imported(saved)


words = st.sampled_from([BEGIN, END, "a", "b", "", " ", "\ud800", "a::b"])
counts = st.sampled_from([0, 1, 2, 0.5, 1e-320, 1e30])
entries = st.lists(
    st.tuples(st.lists(words, min_size=2, max_size=2), st.dictionaries(words, counts))
)


@given(entries, st.lists(st.lists(words, max_size=3), max_size=3))
def test_any_chain_works_or_gets_a_clear_error(entries, sentences):
    whole = [[[BEGIN, BEGIN], {"a": 1}], [[BEGIN, "a"], {END: 1}], *entries]
    data = json.dumps({"chain": whole, "parsed_sentences": sentences}).encode()
    with suppress(SourceError):
        ours = Text({"": import_model(Document("m", data))})
        assert sum(ours.probabilities().values()) == pytest.approx(1)
        assert ours.score("a b c").perplexity >= 1
        with suppress(ImpossibleError):
            assert ours.sample(1, allow_copies=True, allow_untidy=True)[0]


@pytest.mark.parametrize(
    "text",
    [
        f"{BEGIN} starts a chain and {END} ends it",
        f'{{"chain": "Hilton", "note": "{BEGIN} here"}}',
        f'"state_size" goes with {BEGIN} in markovify',
        f"[[{BEGIN} a wiki link]]",
    ],
)
def test_text_that_mentions_markovify_stays_text(tmp_path, text):
    (path := tmp_path / "notes.txt").write_text(text)
    notes = Text.from_files(path, lines=True)
    assert notes.sample(1, allow_copies=True, allow_untidy=True) == [text]
    with pytest.raises(DorobethError, match="not a Dorobeth model"):
        load(path)


def test_a_model_in_a_folder_is_not_learned_as_prose(tmp_path, caplog):
    (tmp_path / "m.json").write_text(model().to_json())
    (tmp_path / "cats.txt").write_text(" ".join(CATS))
    assert [file.name for file in Text.from_files(tmp_path).info()[0].files] == ["cats.txt"]
    assert "m.json is a saved model and was left out" in caplog.text

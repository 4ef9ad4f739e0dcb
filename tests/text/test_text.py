import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, pairwise
from statistics import mean

import pytest
from samples import book, sentences

from dorobeth import ExhaustedError, ImpossibleError, OptionError, SourceError, Text
from dorobeth.corpus import memory
from dorobeth.making.pages import BULK, pages
from dorobeth.text.pairs import left_open, marks_in

FREE = {"allow_copies": True, "allow_repeats": True}


@pytest.fixture(scope="module")
def text():
    return Text.from_string(book())


def runs(sentence, size):
    words = sentence.split()
    return {tuple(words[at : at + size]) for at in range(len(words) - size + 1)}


@pytest.mark.parametrize("order", [1, 2, 3, 5, 8])
def test_sentences_are_new_distinct_paired_and_of_natural_length(order):
    made = Text.from_string(book(), order=order).sample(200, seed=1)
    assert len(set(made) - set(sentences())) == 200
    assert (
        set()
        .union(*(runs(s, 11) for s in made))
        .isdisjoint(set().union(*(runs(s, 11) for s in sentences())))
    )
    assert all(
        s.count('"') % 2 == 0 and s.count("(") == s.count(")") and s[-1] == "." for s in made
    )
    usual = mean(len(s.split()) for s in sentences())
    assert mean(len(s.split()) for s in made) == pytest.approx(usual, rel=1 / 3)


def test_the_copy_limit_can_be_set_when_training_or_sampling(text):
    source = set().union(*(runs(s, 7) for s in sentences()))
    strict = Text.from_string(book(), max_copy=6).sample(50, seed=1)
    assert strict == text.sample(50, max_copy=6, seed=1)
    assert not any(runs(s, 7) & source for s in strict)
    assert any(runs(s, 7) & source for s in text.sample(50, seed=1))


@pytest.mark.parametrize(
    ("sentence", "paired"),
    [
        ('"Well," he said (twice), "no."', True),
        ("‘It’s the dogs’ turn,’ said Alice.", True),
        ("'Tis the dogs' 5\" bowl :)", True),
        ("»Ja«, sagte er, „gut“.", True),
        ("« Oui ! » dit-il.", True),
        ('He said--"Go."', True),
        ("「 猫 だ 。」", True),
        ('Well," he said, "no.', False),
        ("‘It’s late.", False),
        ("It is late,’ she said.", False),
        ('("Odd)" order.', False),
    ],
)
def test_quotes_and_brackets_are_judged_in_any_language(sentence, paired):
    assert (left_open("".join(map(marks_in, sentence.split()))) == "") == paired


def test_a_tiny_source_backs_off_with_a_note(caplog):
    tiny = Text.from_string("we love tea\nthey love cake")
    assert sorted(tiny.sample(2)) == ["they love tea", "we love cake"]
    assert "using order 1" in caplog.text
    with pytest.raises(ExhaustedError, match="only 2 "):
        tiny.sample(3)


def test_one_sentence_allows_nothing_new():
    lone = Text.from_string("The cat sat on the mat by the door.")
    with pytest.raises(ImpossibleError, match=r"nothing new can be made.*--allow-copies"):
        lone.sample(1)
    assert lone.sample(1, allow_copies=True) == ["The cat sat on the mat by the door."]


def test_japanese_has_no_spaces():
    made = Text.from_string("私は猫が好きです。彼は犬が好きです。").sample(2)
    assert sorted(made) == ["彼は猫が好きです。", "私は犬が好きです。"]


def test_words_spelled_like_sentinels_are_ordinary():
    line = "a ___END__ </s> <s> \0 b"
    odd = Text.from_lines([line])
    assert odd.sample(1, allow_copies=True) == [line]
    assert odd.probabilities("a ___END__") == {r"\</s>": 1}


@pytest.mark.parametrize(
    ("language", "rude", "ordinary"),
    [
        ("en", "what the Fuck!", "Moby-Dick has a cock"),
        ("de", "du Arschloch", "am Tag"),
        ("ja", None, "女の子です"),
    ],
)
def test_slurs_are_left_out_unless_asked_for_and_ordinary_words_stay(language, rude, ordinary):
    source = Text.from_lines([rude or ordinary, ordinary], language=language)
    assert set(source.sample(50, **FREE)) == {ordinary}
    if rude:
        assert rude in source.sample(50, allow_rude=True, seed=1, **FREE)
        assert source.sample(1, contains=rude.split()[-1], **FREE) == [rude]


def test_mentions_ping_no_one():
    chat = Text.from_lines(["hi there @everyone and <@123> at a@b.org"])
    assert chat.sample(1, **FREE) == ["hi there @\u200beveryone and <@\u200b123> at a@b.org"]
    assert Text.from_lines(["/kick bob"]).sample(1, **FREE) == ["\u200b/kick bob"]
    assert "@everyone" in chat.sample(1, allow_mentions=True, **FREE)[0]
    assert not chat.explain(chat.sample(1, **FREE)[0]).impossible


def test_the_classic_recipe_runs_across_sentence_ends_and_shortens_only_when_it_must():
    classic = Text.from_string("One two three. Four five six.", classic=True)
    words = ["One", "two", "three.", "Four", "five", "six."]
    assert classic.probabilities() == pytest.approx(dict.fromkeys(words, 1 / 6))
    assert classic.probabilities("two three.") == {"Four": 1}
    [made] = [run.split() for run in classic.sample(1, words=100, seed=1)]
    assert len(made) == 100
    assert all(a == "six." or words.index(b) == words.index(a) + 1 for a, b in pairwise(made))
    with pytest.raises(OptionError, match="takes no --contains"):
        classic.sample(1, contains="two")


def test_a_blend_starts_from_each_source_by_its_share():
    large = Text.from_lines(f"many say {n}" for n in range(1000))
    small = Text.from_lines(f"few think {n}" for n in range(10))
    blend = Text.blend([large, small], [50, 50])
    assert blend.probabilities() == pytest.approx({"many": 0.5, "few": 0.5})
    starts = Counter(s.split()[0] for s in blend.sample(2000, seed=1, **FREE))
    assert starts["few"] == pytest.approx(1000, abs=100)


def test_learning_equals_retraining_and_keeps_the_tokeniser_and_copy_limit():
    learner = Text.from_lines(sentences()[:100], max_copy=7)
    learner.sample(1)
    learner.learn(sentences()[100:300])
    for each in ["", *sentences()[300:310], "Two. In one"]:
        learner.learn(each)
    retrained = Text.from_lines([*sentences()[:310], "Two. In one"], max_copy=7)
    assert learner.sample(50, seed=1) == retrained.sample(50, seed=1)
    assert learner.info()[0].ngrams == retrained.info()[0].ngrams


def test_threads_that_learn_at_once_lose_nothing_and_blank_text_does_no_harm():
    learner = Text.from_string(book(20))

    def learn(number):
        learner.learn(f"Guest{number} opened the door.")
        learner.sample(2)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(learn, range(24)))
    learner.learn("\ufeff")
    assert learner.info()[0].sequences == 21 + 24


def test_text_that_memory_cannot_take_is_refused_aloud_and_not_lost(monkeypatch):
    learner = Text.from_string(book(20))
    learner.learn("The cook left the piano.")
    with monkeypatch.context() as tight:
        tight.setattr(memory, "ALWAYS_FITS", 0)
        tight.setattr(memory, "available", lambda: 0)
        with pytest.raises(SourceError, match="too big"):
            learner.info()
    assert learner.info()[0].sequences == 22


def test_a_pruned_model_joins_only_words_that_the_source_joins():
    made = Text.from_string(book(), min_count=6).sample(200, seed=1)
    assert set().union(*(runs(s, 2) for s in made)) <= runs(book(), 2)


def test_a_page_of_a_bulk_draw_can_be_drawn_again_from_its_seed(text):
    bulk = text.sample(BULK, seed=123, allow_repeats=True)
    *_, (page, seed) = pages(bulk, 123, 5)
    assert text.sample(5, seed=seed) == page == text.sample(50, seed=seed)[:5]


def test_a_seed_fixes_the_results_however_they_are_taken(text):
    assert (
        text.sample(10, seed=1)
        == list(islice(text.stream(seed=1), 10))
        == text.sample(20_000, seed=1)[:10]
    )


def test_paragraphs_open_hold_and_close_as_asked(text):
    plain = text.sample(20, paragraphs=True, seed=1)
    assert {each.count(".") for each in plain} == {3, 4, 5, 6}
    options = {
        "starts_with": "My sister",
        "contains": "violin",
        "ends_with": "river",
        "max_chars": 300,
    }
    for each in text.sample(3, paragraphs=True, seed=1, **options):
        assert re.fullmatch(r"(?=.{,300}$)My sister .* violin .* river\.", each)


def test_the_built_in_voice_holds_no_source_text():
    voice = Text.builtin()
    [sentence] = voice.sample(1, contains="Elizabeth", seed=1)
    found = voice.explain(sentence)
    assert (found.pieces, found.impossible, voice.info()[0].holds_source) == ((), None, False)
    opening = "It is a truth universally acknowledged, that a single man"
    assert not any("man in" in s[:70] for s in voice.sample(5, starts_with=opening, seed=1))
    assert len(Text.builtin(classic=True).sample(1)[0].split()) == 100
    with pytest.raises(ImpossibleError, match="holds only counts"):
        Text.builtin(order=3)


def test_explain_gives_the_fewest_pieces_with_their_files_and_lines(tmp_path):
    (tmp_path / "a.txt").write_text("Cats sleep.\n\nOwls hunt at night in spring.\n")
    (tmp_path / "b.txt").write_text("Bats fly at night over the barn.\n")
    owls = Text.from_files(tmp_path)
    found = owls.explain("Owls hunt at night over the barn.")
    pieces = [(found.text[p.start : p.stop], p.file, p.line) for p in found.pieces]
    assert pieces == [("Owls hunt at night", "a.txt", 3), ("at night over the barn.", "b.txt", 1)]
    assert found.probability == pytest.approx(1 / 3 * 1 / 2)
    step = owls.explain("Owls hunt at noon.").impossible
    assert (step.context, step.token) == (("hunt", "at"), "noon.")


def test_next_says_which_context_it_fell_back_to(text):
    found = text.following("purple doctor")
    assert (found.context, found.fell_back) == (("doctor",), True)
    assert sum(found.probabilities.values()) == pytest.approx(1)
    assert not text.following("the doctor").fell_back
    assert text.following("purple").context == ()


def test_a_paragraph_too_short_for_a_sentence_a_wish_meets_them_in_one():
    text = Text.from_string(book())
    [alone] = text.sample(1, contains="violin", seed=1)
    wishes = {"contains": "violin", "ends_with": alone.split()[-1], "starts_with": alone.split()[0]}
    [made] = text.sample(1, paragraphs=True, max_chars=len(alone), seed=1, **wishes)
    assert made.startswith(wishes["starts_with"])
    assert made.endswith(wishes["ends_with"])
    assert "violin" in made
    assert len(made) <= len(alone)


def test_a_command_is_defused_though_the_model_also_holds_prose():
    chat = Text.from_lines(["/ban bob for spam", "we ban ann for fun"])
    mixed = Text.blend([chat, Text.from_string("Good morning.")])
    assert mixed.sample(1, contains="bob") == ["\u200b/ban bob for fun"]


def test_a_classic_model_never_turns_off_the_filters_of_another_source(tmp_path):
    (raw := tmp_path / "a.txt").write_text("My pin is 4321.")
    Text.from_files(raw).save(plain := tmp_path / "a.doro")
    Text.from_string("We love tea.", classic=True).save(classic := tmp_path / "b.doro")
    for other in (raw, plain):
        with pytest.raises(OptionError, match="classic"):
            Text.from_files(classic, other)
        assert Text.from_files(classic, other, classic=True).default_n == 1


def test_an_argument_that_is_not_unicode_is_named():
    with pytest.raises(ImpossibleError, match="caf\ufffd"):
        Text.from_string("We love tea.").sample(contains="caf\udce9")

import json
import re
from itertools import islice
from statistics import mean

import pytest
from samples import book

from dorobeth import Text, load
from dorobeth.chain.sequences import Sequences
from dorobeth.errors import ExhaustedError, ImpossibleError, OptionError

# Each splice at "the door" is new, and only some of the splices are sentences.
DOORS = ["We opened the door slowly.", "Then the door was open.", "They shut the door again."]
SOUND = {"We opened the door again.", "They shut the door slowly."}
SPLICED = ["We opened the door was open.", "They shut the door was open.", "Then the door again."]


@pytest.fixture(scope="module")
def austen():
    return Text.builtin()


def everything(text, **options):
    with pytest.raises(ExhaustedError, match="can be made") as error:
        text.sample(1000, **options)
    return set(error.value.results)


def follows(text, sentence):
    """Whether the model's rules produce a sentence, which may be of words it does not know."""
    return not text.voice.clauses.rejects(Sequences.from_lists([[]]), sentence.split())[0]


def test_only_the_splices_that_make_sentences_are_kept():
    text = Text.from_lines(DOORS)
    assert everything(text) > SOUND | set(SPLICED)
    assert everything(text, grammatical=True) == SOUND


def test_rules_are_those_of_the_source_with_their_counts():
    assert [(str(rule), rule.count) for rule in Text.from_lines(DOORS).rules()] == [
        ("Sentence -> Clause .", 3),
        ("Clause -> subject finite NP", 2),
        ("Clause -> NP copula adjective", 1),
    ]


def test_a_shape_is_allowed_once_the_source_has_used_it():
    text, sentence = Text.from_lines(DOORS), "If they shut the gate, we opened a window."
    assert not follows(text, sentence)
    text.learn("When she took the key, he locked the door.")
    assert follows(text, sentence)


@pytest.mark.parametrize(
    ("sound", "faulty"),
    [
        ("The letters were long.", "The letters was long."),
        ("She was happy when he wrote a letter.", "When he wrote a letter."),
        ("She wrote a letter, and he was happy.", "She wrote a letter, he was happy."),
        ("The man who wrote the letter, was happy.", "The man who wrote the letter."),
        ("She spoke of the letter.", "She spoke of the letter was long."),
        ("She has seen the letter.", "Her seen the letter."),
        ("Did you write the letter?", "She wrote the letter?"),
    ],
)
def test_the_usual_faults_of_a_chain_break_the_built_in_rules(austen, sound, faulty):
    assert follows(austen, sound)
    assert not follows(austen, faulty)


def test_a_walk_is_judged_alike_alone_and_among_others(austen):
    voice = austen.voice
    walks = [voice.vocabulary.ids(each.split()) for each in austen.sample(300, seed=1)]
    together = voice.clauses.rejects(Sequences.from_lists(walks)).tolist()
    assert together == [voice.clauses.rejects(Sequences.from_lists([w]))[0] for w in walks]
    assert set(together) == {True, False}


def test_every_result_follows_the_rules_and_the_seed(austen):
    made = austen.sample(300, grammatical=True, seed=1)
    assert len(set(made)) == 300
    assert all(follows(austen, each) for each in made)
    assert list(islice(austen.stream(grammatical=True, seed=1), 10)) == made[:10]


def test_short_sentences_are_not_favoured(austen):
    def length(**options):
        made = austen.sample(1500, seed=1, min_words=10, max_words=20, **options)
        return mean(len(each.split()) for each in made)

    assert length(grammatical=True) == pytest.approx(length(), abs=0.6)


@pytest.mark.parametrize(
    ("options", "pattern"),
    [
        ({"contains": "letter"}, r"(?i).*\bletter\b.*"),
        ({"ends_with": "door"}, r".*door\W+"),
        ({"starts_with": "The zeppelin of Mr. Darcy"}, r"The zeppelin of Mr\. Darcy.*"),
        ({"words": 36}, r"(\S+ ){35}\S+"),
        ({"max_chars": 30}, r".{,30}"),
    ],
)
def test_constraints_hold_too_without_a_lower_order(austen, caplog, options, pattern):
    for each in austen.sample(20, grammatical=True, seed=1, **options):
        assert re.fullmatch(pattern, each)
        assert follows(austen, each)
    assert not caplog.records


def test_a_saved_model_has_the_same_rules_unless_it_holds_only_counts(tmp_path):
    text = Text.from_string(book())
    text.save(tmp_path / "whole.doro")
    text.save(tmp_path / "counts.doro", counts_only=True)
    assert load(tmp_path / "whole.doro").rules() == text.rules()
    with pytest.raises(ImpossibleError, match="holds only counts"):
        load(tmp_path / "counts.doro").sample(grammatical=True)


def test_the_built_in_voice_keeps_its_rules_in_a_blend(austen):
    assert Text.blend([austen, Text.from_lines(DOORS)], [1, 1]).rules() == austen.rules()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Мать любит сына. Он любит читать книги.", "know only English"),
        ("Red apples. Green apples and pears.", "need whole English sentences"),
        ("Le chat est sur la table. Il a une pomme.", "know only English"),
        ("We opened the door.", "copies the source"),
    ],
)
def test_a_source_that_cannot_serve_says_why(text, message):
    with pytest.raises(ImpossibleError, match=message):
        Text.from_string(text).sample(grammatical=True)


def test_a_request_that_only_the_rules_forbid_blames_them():
    text = Text.from_lines(DOORS)
    assert text.sample(1, starts_with="We opened", ends_with="open")
    with pytest.raises(ImpossibleError, match=r"clause rules\. Try no --grammatical"):
        text.sample(1, starts_with="We opened", ends_with="open", grammatical=True)


def test_classic_takes_no_rules():
    with pytest.raises(OptionError, match="takes no --grammatical"):
        Text.from_lines(DOORS, classic=True).sample(grammatical=True)


def test_the_command_keeps_to_the_rules_and_prints_them(run):
    def output(*flags):
        return run("text", "-", *flags, stdin="\n".join(DOORS)).stdout

    assert set(output("--grammatical").splitlines()) == SOUND
    assert output("--show-rules").split("\n")[0].split() == ["3", "Sentence", "->", "Clause", "."]
    assert output("--show-rules", "--format", "csv").splitlines()[1] == "Sentence,Clause .,3"
    first = json.loads(output("--show-rules", "--format", "json"))[0]
    assert first == {"left": "Sentence", "right": ["Clause", "."], "count": 3}

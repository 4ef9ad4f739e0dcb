import pickle
import random
import re
import unicodedata
from collections import Counter
from itertools import islice
from statistics import mean

import numpy as np
import pytest
from samples import ELVES, FIVE

from dorobeth import ExhaustedError, ImpossibleError, Names, OptionError, SourceError
from dorobeth.chain import parallel
from dorobeth.corpus.rude import rude_names, severe_parts
from dorobeth.making import drawing
from dorobeth.names.styles import style_names, styles


@pytest.fixture(scope="module")
def us():
    return Names.builtin()


@pytest.fixture(scope="module")
def surnames():
    return Names.builtin(part="last")


def runs(name):
    framed = f"^{name.lower()}$"
    return {framed[at : at + 3] for at in range(len(name))}


def test_the_classic_recipe_gives_the_textbook_probabilities():
    five = Names.from_list(FIVE, classic=True)
    assert five.probabilities() == pytest.approx({"m": 3 / 5, "h": 1 / 5, "s": 1 / 5})
    assert five.probabilities("M", start=True) == pytest.approx({"a": 2 / 3, "i": 1 / 3})
    assert five.probabilities("HA") == pytest.approx({"e": 1 / 3, "r": 2 / 3})
    made = five.sample(2000, seed=1)
    assert {"Shaela", "Mable"} <= set(made)
    assert five.explain("Mq").impossible.token == "q"


def test_the_classic_recipe_ends_by_force_at_ten_letters_and_weighs_by_the_census():
    looping = Names.from_list(["ab" * 20], classic=True)
    assert Counter(looping.sample(200, seed=1)).most_common(1)[0][0] == "Ababababab"
    assert looping.probabilities("ab" * 5, start=True) == {"</s>": 1}
    classic = Names.builtin(part="last", classic=True)
    assert classic.probabilities("Sm", start=True)["i"] > 0.8  # Smith outweighs all the others


def test_default_names_are_new_distinct_polite_and_made_of_source_runs(surnames):
    source = style_names("us", "last", "any")
    made = [name.lower() for name in surnames.sample(100_000, seed=1)]
    assert len(set(made)) == len(made)
    assert set(made).isdisjoint({name.lower() for name in source} | rude_names())
    assert not re.search("|".join(severe_parts()), "\n".join(made))
    assert set().union(*map(runs, made)) <= set().union(*map(runs, source))
    assert mean(map(len, made[:2000])) == pytest.approx(mean(map(len, source)), rel=0.1)


def test_both_parts_of_a_full_name_are_invented(us):
    firsts, lasts = zip(*(name.lower().split() for name in us.sample(5000, seed=1)), strict=True)
    assert set(firsts).isdisjoint(name.lower() for name in style_names("us", "first", "any"))
    assert set(lasts).isdisjoint(name.lower() for name in style_names("us", "last", "any"))


def test_a_womans_name_is_not_a_real_mans_either():
    made = Names.builtin(part="first", gender="female").sample(5000, seed=1)
    assert len(set(made) - set(style_names("us", "first", "any"))) == 5000


@pytest.mark.parametrize("style", styles())
def test_every_style_gives_well_written_names(style):
    made = Names.builtin(style).sample(300, seed=1)
    assert len(set(made)) == 300
    assert all(name[0].isalpha() and name[-1] not in " -'" and not name.islower() for name in made)


def test_surnames_agree_with_the_first_names_gender():
    made = [name.split() for name in Names.builtin("ru").sample(1000, seed=1)]
    women = [first[-1] in "ая" for first, last in made if last.endswith(("ова", "ева"))]
    men = [first[-1] in "ая" for first, last in made if last.endswith(("ов", "ев"))]
    assert mean(women) > 0.9 > 0.1 > mean(men)
    assert len(Names.builtin("pl").sample(5, ends_with="cka", seed=1)) == 5


def test_too_few_names_is_an_error_that_says_how_many():
    five = Names.from_list(FIVE)
    with pytest.raises(ExhaustedError, match=r"only 8 distinct names .* asked for 1,000") as caught:
        five.sample(1000, max_length=7)
    assert sorted(caught.value.results) == sorted(five.sample(8, max_length=7))
    with pytest.raises(ExhaustedError, match="only 8 "):
        five.sample(10**7, max_length=7)
    with pytest.raises(ExhaustedError, match=r"only 8 .* all are used"):
        list(five.stream(max_length=7))
    assert len(list(islice(five.stream(allow_repeats=True), 5000))) == 5000


def test_every_full_name_can_be_had():
    five = Names.from_list(FIVE)
    full = Names.full(five, five)
    assert full.count_possible(max_length=7) == len(set(full.sample(64, max_length=7))) == 64
    with pytest.raises(ExhaustedError, match="only 64 "):
        full.sample(65, max_length=7)


def test_a_list_that_allows_nothing_new_says_so():
    with pytest.raises(ImpossibleError, match=r"on the source list. Try --allow-real"):
        Names.from_list(["Bob"]).sample(1)
    assert Names.from_list(["Bob"]).sample(1, allow_real=True) == ["Bob"]


def test_rude_names_are_left_out_but_not_innocent_ones():
    names = Names.from_list(["Ana", "Canal", "Alan"], order=2)
    assert "Anal" not in names.sample(500, allow_repeats=True, seed=1)
    assert "Anal" in names.sample(500, allow_repeats=True, allow_rude=True, seed=1)
    innocent = ["Cassandra", "Hancock"]
    assert set(innocent) <= set(
        Names.from_list(innocent).sample(99, allow_real=True, allow_repeats=True)
    )


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize(
    "name", ["O'Neill", "McAllister", "Anne-Marie", "van Dijk", "Émile", "Smith"]
)
def test_capitals_are_as_a_reader_expects(name, case):
    assert Names.from_list([case(name)], order=9).explain(name).text == name
    assert name in Names.from_list([case(name)]).sample(
        50, allow_real=True, allow_repeats=True, seed=1
    )


def test_turkish_keeps_its_two_is():
    turkish = ["İpek", "Işık"]
    assert set(Names.from_list(turkish).sample(2, allow_real=True)) == set(turkish)


def test_composed_and_decomposed_accents_give_one_model():
    names = ["Émile", "Åsa", "Győző", "Amélie", "Milena"]
    models = [Names.from_list([unicodedata.normalize(f, n) for n in names]) for f in ("NFC", "NFD")]
    composed, decomposed = (
        m.sample(50, allow_real=True, allow_repeats=True, seed=1) for m in models
    )
    assert composed == decomposed
    assert "Győző" in composed


@pytest.mark.parametrize("order", [0, 1, 2])
def test_no_name_starts_or_ends_with_a_separator(order):
    names = Names.from_list(["-Anne-Marie ", "O'Neill'", "van Dijk", "Jo-Ann"], order=order)
    assert all(name == name.strip(" -'") for name in names.sample(200, allow_repeats=True, seed=1))


def test_a_name_counts_once_unless_weights_are_given():
    assert Names.from_list(["Ann", "ANN", "ann", "Bob"]).probabilities() == {"a": 0.5, "b": 0.5}
    weighted = Names.from_list(["Ann", "Bob", "Cy"], weights=[1.5, 0.5, 0])
    assert weighted.probabilities() == pytest.approx({"a": 0.75, "b": 0.25})


def test_a_blend_gives_each_list_its_share(surnames):
    blend = Names.blend([surnames, Names.from_list(["Жанна", "Жора"])], [70, 30])
    assert blend.probabilities()["ж"] == pytest.approx(0.3)


def test_learning_equals_retraining():
    learner = Names.from_list(ELVES[:10])
    learner.sample(1)
    learner.learn(ELVES[5:])
    learner.learn("")
    assert learner.sample(50, seed=1) == Names.from_list(ELVES).sample(50, seed=1)


def test_a_seed_fixes_the_results_however_they_are_taken(us, monkeypatch):
    many = us.sample(70_000, seed=7)
    state = random.getstate(), np.random.get_state()[1].tolist()
    assert us.sample(10, seed=7) == list(islice(us.stream(seed=7), 10)) == many[:10]
    assert state == (random.getstate(), np.random.get_state()[1].tolist())
    assert us.sample(10, seed=-7) != many[:10] != us.sample(10)
    for module in (parallel, drawing):
        monkeypatch.setattr(module, "cores", lambda: 5)
    assert us.sample(70_000, seed=7) == many


def test_single_calls_obey_their_own_options(surnames):
    made = [surnames.sample(1, starts_with=letter)[0] for letter in "ab" * 50]
    assert "".join(name[0] for name in made) == "AB" * 50
    assert len(set(made)) > 80


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_lenght": 5}, 'Did you mean "max_length"'),
        ({"order": 3}, "where the model is made"),
        ({"min_length": 9, "max_length": 3}, "--min-length 9 is above --max-length 3"),
        ({"temperature": float("nan")}, "--temperature must be from"),
        ({"seed": "x"}, "--seed must be a whole number"),
        ({"n": -1}, "-n must be from 0"),
        ({"starts_with": "Ann B"}, "--first and --last"),
    ],
)
def test_a_wrong_option_is_an_error(us, options, message):
    with pytest.raises(OptionError, match=message):
        us.sample(**options)


@pytest.mark.parametrize(
    ("names", "weights", "error"),
    [
        ([], None, SourceError),
        (["", " "], None, SourceError),
        (["x" * 101], None, SourceError),
        (["Ann"], [0], SourceError),
        (["Ann", None], None, OptionError),
        (["Ann"], [-1], OptionError),
        (["Ann"], [1, 2], OptionError),
    ],
)
def test_a_bad_list_is_an_error(names, weights, error):
    with pytest.raises(error):
        Names.from_list(names, weights)


def test_dorobeth_is_explained(us):
    found = us.explain("Dorobeth")
    pieces = [(found.text[p.start : p.stop], p.source) for p in found.pieces]
    assert pieces == [("Doro", "Dorothy"), ("robe", "Roberta"), ("beth", "Elizabeth")]
    due = [
        us.probabilities("dorobeth"[:n], start=True)[t] for n, t in enumerate([*"dorobeth", "</s>"])
    ]
    assert found.probability == pytest.approx(np.prod(due))


def test_every_full_name_is_covered_by_pieces_of_real_ones(us):
    for name in us.sample(20, seed=1):
        found = us.explain(name)
        assert not found.impossible
        assert all(name[p.start : p.stop].lower() in p.source.lower() for p in found.pieces)
        assert len({at for p in found.pieces for at in range(p.start, p.stop)}) == len(name) - 1


def test_likely_names_score_higher(us):
    score = us.score(["John Smith", "", "Xqzj Wvvk", "Zoë"])
    assert score.log10_probabilities[0] > score.log10_probabilities[1] + 10
    assert (score.tokens, score.unknown) == (11 + 10 + 4, 1)


def test_inner_capitals_and_final_sigma_are_kept():
    source = ["MacDonald", "Macy", "DeShawn", "Dennis", "IJsbrand", "Henry VIII", "Ανδρέας"]
    made = Names.from_list(source).sample(400, allow_real=True, allow_repeats=True, seed=1)
    assert set(source) <= set(made)
    assert Names.from_list(source).sample(1, ends_with="ΑΣ", allow_real=True) == ["Ανδρέας"]


def test_names_of_two_syllables_are_recombined():
    source = [a + b for a, b in zip("민서지하준도예수" * 3, "준연우은호윤아빈현" * 3, strict=False)]
    made = Names.from_list(source).sample(30, seed=1)
    assert {len(name) for name in made} == {2}
    assert set(made).isdisjoint(source)


def test_a_list_of_full_names_can_be_split_into_two_chains():
    people = Names.from_list(
        f"{first} {last}" for first, last in zip(ELVES, ELVES[::-1], strict=True)
    )
    assert set(" ".join(people.part("full").sample(50, seed=1)).split()).isdisjoint(ELVES)
    assert people.part("first").sample(9, seed=1) == Names.from_list(ELVES).sample(9, seed=1)
    with pytest.raises(OptionError, match="full names"):
        Names.from_list(ELVES).part("first")


def test_a_pruned_model_keeps_to_source_runs():
    source = style_names("de", "last", "any")
    made = Names.from_list(source, min_count=4).sample(200, seed=1)
    assert set().union(*map(runs, made)) <= set().union(*map(runs, source))
    with pytest.raises(ImpossibleError, match="--min-count"):
        Names.from_list(source, min_count=500).sample(1)


def test_a_pickled_model_gives_the_same_names():
    women = Names.builtin("de", part="first", gender="female")
    made = women.sample(300, seed=1)
    assert pickle.loads(pickle.dumps(women)).sample(300, seed=1) == made


def test_a_sheet_with_a_column_for_each_part_gives_full_names_with_both_invented(tmp_path):
    firsts, lasts = ELVES[::2], ELVES[1::2]
    rows = ["First name;Surname", *map(";".join, zip(firsts, lasts, strict=False))]
    (path := tmp_path / "people.csv").write_text("\n".join(rows))
    for first, last in map(str.split, Names.from_files(path).sample(30, seed=1)):
        assert first not in firsts
        assert last not in lasts
    assert " " not in Names.from_files(path, column="Surname").sample(1)[0]


@pytest.mark.parametrize("marks", ["FM", "MH", "FH"])
def test_a_gender_column_may_be_english_spanish_or_french(tmp_path, marks):
    (path := tmp_path / "a.csv").write_text("Name,Sex\nAna,{}\nPedro,{}".format(*marks))
    assert Names.from_files(path, gender="male").probabilities() == {"p": 1}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Name,Sex,,Name,Sex\nAna,F,,Pedro,M\nEva,F,,Paul,M", {"column": 4, "gender": "male"}),
        ("Female,Male\nAna,Pedro\nEva,Paul", {"gender": "male"}),
        ("Female,Male\nAna,Pedro\nEva,Paul", {"column": 2}),
        ("My NPC list\n" + "\n".join(f"P{each.lower()}" for each in ELVES), {}),
    ],
)
def test_only_the_names_asked_for_are_learned_from_a_sheet(tmp_path, text, options):
    (path := tmp_path / "a.csv").write_text(text)
    assert Names.from_files(path, **options).probabilities() == {"p": 1}


def test_a_row_of_marks_in_a_sheet_of_people_is_no_name(tmp_path):
    (path := tmp_path / "a.csv").write_text("First name,Surname\nPia,Lee\nPam,Low\n```")
    assert Names.from_files(path).probabilities() == {"p": 1}


def test_a_surname_may_stand_first_before_a_comma():
    people = Names.from_list(["Smith, Pia", "van Dijk, Paul", "Pam Lee, Jr."])
    assert people.part("first").probabilities() == {"p": 1}
    assert set(people.part("last").probabilities()) == {"s", "v", "l"}


@pytest.mark.parametrize(
    "listed",
    [["Dell'Acqua", "De'Andre"], ["Sant'Angelo", "King's Lynn"], ["Kel'thuzad", "O'Neill"]],
)
def test_a_capital_follows_an_apostrophe_where_the_list_has_one(listed):
    names = Names.from_list(listed)
    assert [names.explain(name.lower()).text for name in listed] == listed


def test_a_word_that_opens_real_places_is_no_invented_place():
    made = Names.builtin("england").sample(5000, allow_repeats=True, seed=1)
    assert {"North", "Market", "Great"}.isdisjoint(made)

import re

import pytest

from dorobeth import Grammar, Names, Text
from dorobeth.grammar.run import Limits
from dorobeth.grammar.syntax import RuleError
from dorobeth.names.styles import style_names

ELVES = "Galadriel Galdor Elrond Elros Celeborn Celebrian Haldir Lindir Gildor Finrod".split()  # noqa: SIM905


def made(origin, n=100, **setup):
    return Grammar({"origin": origin}, **setup).sample(n, seed=1)


@pytest.mark.parametrize(
    ("origin", "shape"),
    [
        ("#full_name#", r"[A-Z]\w+ [A-Z]\w+"),
        ("#first_name(starts_with=ma, max-length=6)#", r"Ma\w{1,4}"),
        ("#last_name(pattern=(b|d)[a-z]{4,5}son)#", r"[BD]\w{4,5}son"),
        ("#last_name(style=ru, gender=female, ends_with=ова)#", r"[А-Я]\w+ова"),
        ("#place#", r"[A-Z].+"),
        ("#sentence(contains=letter, contains=she)#", r"(?i)(?=.*\bletter\b).*\bshe\b.*"),
        ("#sentence(words=7)#", r"\S+( \S+){6}"),
        ("#paragraph#", r"(.+[.?!]\W* ){2}.+"),
        ("#title#", r"(The|An?) [A-Z][\w -]+ [A-Z][\w-]+"),
        ("#title(max_words=4)#", r"\S+( \S+){3}"),
        ("#title(contains=letter)#", r".*\bLetter\b.*"),
    ],
)
def test_built_in_symbols_vary_and_meet_their_constraints(origin, shape):
    results = made(origin)
    assert [each for each in results if not re.fullmatch(shape, each)] == []
    assert len(set(results)) > 15


def test_names_are_invented():
    assert not {*map(str.upper, made("#last_name#", 500))} & {
        *map(str.upper, style_names("us", "last", "any"))
    }


def test_a_rule_takes_the_place_of_a_built_in_symbol_which_parentheses_still_reach():
    grammar = Grammar({"title": "Dr", "origin": "#title#|#title()#"})
    assert re.fullmatch(r"Dr\|(The|An?) .+", grammar.flatten(seed=1))


def test_bound_models_take_constraints_and_their_text_stays_text():
    chat = Text.from_lines(["we love #tea# a lot", "they love #tea# [x:y] more"], order=1)
    models = {"elf": Names.from_list(ELVES), "chat": chat}
    results = made("#elf(starts_with=g)#: #chat#", models=models)
    assert all(re.fullmatch(r"G\w+: \w+ love #tea# (a lot|\[x:y\] more)", r) for r in results)


@pytest.mark.parametrize(
    ("tag", "says"),
    [
        ("first_name(max_lenght=4)", 'Did you mean "max_length"'),
        ("first_name(max_length=four)", "whole number"),
        ("first_name(starts_with=qqqq)", "no name"),
        ("first_name(gender=x)", "no gender"),
        ("first_name(style=elves.txt)", "no style"),
        ("sentence(source=book.txt)", "no constraint"),
        ("sentence(allow_rude)", "no constraint"),
        ("sentence(contains=xylophone)", "xylophone"),
        ("title(max_words=2)", "no title"),
    ],
)
def test_constraints_are_checked_beforehand(tag, says):
    with pytest.raises(RuleError, match=rf'rule "rare", character 3.*{says}'):
        Grammar({"origin": "x", "rare": f"a #{tag}#"})


def test_the_number_of_chains_is_limited():
    rules = {"origin": [f"#first_name(max_length={n})#" for n in (5, 6, 6, 7)]}
    with pytest.raises(RuleError, match=r"alternative 4.*2 different chain"):
        Grammar(rules, limits=Limits(chains=2))


def test_the_command_binds_files_to_symbols(run, tmp_path):
    (tmp_path / "elves.txt").write_text("\n".join(ELVES))
    printed = run("grammar", "-", "--names=elf=elves.txt", "--seed=1", stdin='{"origin": "#elf#"}')
    assert printed.stdout.split() == made("#elf#", 5, models={"elf": Names.from_list(ELVES)})


def test_places_follow_the_style_of_the_names():
    places = Grammar({"origin": "#place#"}, style="ru").sample(20, seed=1)
    assert all(re.fullmatch("[А-ЯЁа-яё-]+", each) for each in places)

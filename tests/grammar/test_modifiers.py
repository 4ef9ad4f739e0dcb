import subprocess
import sys

import pytest

from dorobeth import Grammar
from dorobeth.grammar.modifiers import MODIFIERS

CASES = {
    "a": "hour>an hour|user>a user|owl>an owl|FBI agent>an FBI agent|one-off>a one-off"
    "|8-ball>an 8-ball|100>a 100|éclair>an éclair|“old” man>an “old” man|猫>a 猫",
    "s": "month>months|child>children|fox>foxes|sheep>sheep|City>Cities|OX>OXEN"
    "|cup of tea>cups of tea|red fox!>red foxes!|McRib>McRibs"
    "|TV>TVs|German>Germans|gold mine>gold mines|level 2>level 2s"
    "|keys>keys|glass>glasses|bus>buses",
    "firstS": "knight errant>knights errant",
    "ed": "stop>stopped|play>played|cry>cried|bake>baked|visit>visited|open>opened|fix>fixed"
    "|admit>admitted|rain>rained|panic>panicked|Go>Went|give up>gave up|softly hum>softly hummed",
    "capitalize": "élan vital>Élan vital",
    "capitalizeAll": "the king's half-eaten McRib>The King's Half-Eaten McRib",
    "slug": "Zoë O'Neill>zoe-oneill|Анна Ёлкина>anna-elkina| What? A_b >what-a-b",
    "slug(.)": "Anne-Marie van Dijk>anne.marie.van.dijk",
    r"replace(\,,.)": "a,b>a.b",
    "first": "Jan van Dijk>Jan",
    "last.initial": "Jan van Dijk>D",
    "inQuotes": 'hi>"hi"',
    "beeSpeak": "sisters>zzzisters",
    "comma": "so>so,|so!>so!",
}


@pytest.mark.parametrize(
    ("modifier", "text", "expected"),
    [(name, *case.split(">")) for name, cases in CASES.items() for case in cases.split("|")],
)
def test_modifies(modifier, text, expected):
    assert Grammar({"x": text}).flatten(f"#x.{modifier}#") == expected


@pytest.mark.parametrize("text", ["", " ", "-", "7", "a", "I", "it's", "of of", "ß", "x y " * 500])
def test_every_modifier_takes_odd_text(text):
    for name in MODIFIERS.keys() - {"replace"}:
        assert isinstance(MODIFIERS[name](text), str)


def test_inflecting_leaves_the_slow_type_checks_to_those_who_import_inflect():
    program = """
import sys, dorobeth
print(dorobeth.Grammar({"x": "owl"}).flatten("#x.a#"), "typeguard" in sys.modules)
import inflect, typeguard
print(inflect.typechecked is typeguard.typechecked)"""
    assert subprocess.check_output([sys.executable, "-c", program]) == b"an owl False\nTrue\n"


def test_a_symbol_may_have_parentheses_after_a_space():
    assert Grammar({"pet (big, wild)": "wolf"}).flatten("#pet (big, wild).s#") == "wolves"


def test_callers_add_their_own():
    grammar = Grammar({"x": "ho"}, modifiers={"times": lambda text, n: text * int(n)})
    assert grammar.flatten("#x.times(3).capitalize#") == "Hohoho"

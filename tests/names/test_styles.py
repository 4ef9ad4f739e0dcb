import unicodedata

import pytest

from dorobeth.errors import OptionError
from dorobeth.names.styles import find_style, style_names, style_weights, styles

LISTS = [
    (style.name, part, gender)
    for style in styles().values()
    for part in (["first", "last"] if style.people else ["first"])
    for gender in (["female", "male", "any"] if style.people else ["any"])
]


@pytest.mark.parametrize(("style", "part", "gender"), LISTS)
def test_every_list_is_big_distinct_and_clean(style, part, gender):
    names = style_names(style, part, gender)
    assert len(set(names)) == len(names) >= (40 if style == "is-places" else 130)
    text = "\n".join(names)
    assert unicodedata.is_normalized("NFC", text)
    scripts = {unicodedata.name(letter).split()[0] for letter in set(text) - set("\n -'")}
    assert scripts == {"CYRILLIC" if style.startswith("ru") else "LATIN"}
    assert all(name[0].isalpha() and name[-1].isalpha() and not name.islower() for name in names)
    if styles()[style].people and part == "first":
        assert " " not in text


def test_the_census_is_whole():
    assert len(style_names("us", "first", "male")) == 1219
    assert len(style_names("us", "first", "female")) == 4275
    surnames = style_names("us", "last", "any")
    assert len(surnames) == 88799
    assert {"Null", "True", "Na", "Nan"} <= set(surnames)


def census(part, gender):
    names, weights = style_names("us", part, gender), style_weights("us", part, gender)
    return dict(zip(names, weights, strict=True))


def test_surnames_printed_as_zero_percent_keep_their_share():
    weights = census("last", "any")
    assert weights["Smith"] == 1.006
    rare = list(weights.values())[-69960:]
    assert 0 < min(rare) <= max(rare) < 0.001
    assert sum(rare) == pytest.approx(13.0, abs=0.02)


def test_a_name_of_both_genders_adds_its_weights():
    female, male, both = (census("first", gender) for gender in ("female", "male", "any"))
    assert both.keys() == female.keys() | male.keys()
    assert both["Leslie"] == pytest.approx(female["Leslie"] + male["Leslie"])


def test_only_the_census_has_weights():
    assert [name for name in styles() if style_weights(name, "first", "male")] == ["us"]


@pytest.mark.parametrize(
    ("style", "female", "male"),
    [("pl", "ska", "ski"), ("ru", "ова", "ов"), ("is", "dóttir", "son")],
)
def test_gendered_surnames_are_kept_apart(style, female, male):
    assert find_style(style).gendered_surnames
    women, men = style_names(style, "last", "female"), style_names(style, "last", "male")
    assert any(name.endswith(female) for name in women)
    assert not any(name.endswith(male) for name in women)
    assert not any(name.endswith(female) for name in men)


def test_places_ignore_part_and_gender():
    assert style_names("wales", "first", "male") == style_names("wales", "last", "any")


def test_myth_holds_gods_but_no_saints_or_cartoons():
    names = set(style_names("myth", "first", "any"))
    assert {"Zeus", "Odin", "Ishtar"} <= names
    assert not {"Aquinas", "Snoopy"} & names


def test_styles_are_found_in_any_case():
    assert find_style("US-Places").name == "us-places"


def test_an_unknown_style_lists_the_known_ones():
    with pytest.raises(OptionError, match=r'"elvish".*us, da, de.*myth'):
        find_style("elvish")


@pytest.mark.parametrize(("part", "gender"), [("middle", "any"), ("last", "woman")])
def test_an_unknown_part_or_gender_is_an_error(part, gender):
    with pytest.raises(OptionError):
        style_names("us", part, gender)

"""The shortcodes, against the real server."""

import re

import pytest

from dorobeth import Names, Text

pytestmark = pytest.mark.usefixtures("real")


@pytest.fixture
def real(site, api):
    """However busy the machine is, the real server has time to answer."""
    site.point(api)
    (folder := site.folder / "wp-content/mu-plugins").mkdir(exist_ok=True)
    (folder / "patient.php").write_text("<?php add_filter('dorobeth_timeout', fn() => 25);")
    yield
    (folder / "patient.php").unlink()


def test_names_are_the_librarys(post, texts):
    page = post('[dorobeth_names n=4 seed=1 style="de, fr" part=first max-length=7 avoid="e, i"]')()
    model = Names.builtin(["de", "fr"], part="first")
    assert texts(page) == model.sample(4, seed=1, max_length=7, avoid=["e", "i"])


def test_sentences_run_on_in_one_paragraph(post, texts):
    page = post('[dorobeth_text n=3 seed=2 starts_with="She was"]')()
    made = Text.builtin().sample(3, seed=2, starts_with="She was")
    assert texts(page, "p") == [" ".join(made)]


def test_paragraphs_stand_apart(post, texts):
    page = post("[dorobeth_text n=2 seed=3 paragraphs]")()
    assert texts(page, "p") == Text.builtin().sample(2, seed=3, paragraphs=True)


def test_inline_names_sit_in_a_sentence(post, texts):
    page = post("Meet [dorobeth_names n=2 seed=4 layout=inline] today.")()
    assert texts(page, "p") == [f"Meet {', '.join(Names.builtin().sample(2, seed=4))} today."]


def test_no_attribute_is_needed(post, texts):
    page = post("[dorobeth_names]\n\n[dorobeth_text]")()
    assert (len(texts(page)), len(texts(page, "p"))) == (10, 1)


def test_a_served_models_markup_stays_text(post, texts):
    page = post("[dorobeth_text model=pets n=2 layout=list]")()
    assert set(texts(page)) == {"we love [gallery] dogs", "they love tea & <b>cats</b>"}


def test_russian_and_japanese_read_as_they_should(post, texts):
    page = post(
        "[dorobeth_text model=ru n=1 starts_with=Роза]\n\n[dorobeth_text model=ja n=2 seed=1]"
    )
    russian, japanese = texts(page(), "p")
    assert russian == "Роза любит чай"
    assert japanese.count("。") == 2
    assert " " not in japanese


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ("start_with=a", 'Did you mean "starts_with"?'),
        ("n=5000", "1,000"),
        ("model=elves", 'there is no model "elves"'),
        ("layout=table", "layout must be"),
        ("cache=-1", "number of seconds"),
    ],
)
def test_a_mistake_is_explained_to_editors_and_spoils_nothing_else(
    post, attributes, message, texts
):
    view = post(f"[dorobeth_names {attributes}]\n\n[dorobeth_names n=2]")
    assert message in texts(view("editor"), "code")[0]
    assert "Dorobeth:" not in view()
    assert len(texts(view())) == 2


def test_the_settings_page_shows_that_it_is_connected(admin):
    assert re.search("Connected. Just invented: .+, .+, ", admin.get(admin.settings).text)

"""Whatever a server or an author sends stays text."""

from urllib.parse import parse_qsl, urlsplit

import pytest

MARKUP = ["<script>alert(1)</script>", "\"a\" & 'b' &lt;", "[caption]x[/caption]", "Győző 猫 🐈"]


@pytest.mark.parametrize("kind", ["names", "text"])
def test_results_stay_text(mock, post, kind, texts):
    mock.reply = 200, {"results": MARKUP}
    assert texts(post(f"[dorobeth_{kind} layout=list]")()) == MARKUP
    joined = (", " if kind == "names" else " ").join(MARKUP)
    assert texts(post(f"[dorobeth_{kind} layout=block]")(), "p") == [joined]
    assert texts(post(f"See [dorobeth_{kind} layout=inline]")(), "p") == [f"See {joined}"]


def test_a_second_pass_finds_no_shortcode_or_address_to_embed(site, mock, texts):
    mock.reply = 200, {"results": ["[dorobeth_names]", f"{mock.url}/film"]}
    once = "do_shortcode('[dorobeth_text paragraphs]')"
    page = site.php(
        f"wp_embed_register_handler('film', '~/film~', fn() => 'embedded');"
        f"echo $wp_embed->autoembed(do_shortcode({once}));"
    )
    assert texts(page, "p") == mock.reply[1]["results"]


def test_error_messages_stay_text(mock, post, admin, texts):
    mock.reply = 400, {"error": MARKUP[0]}
    assert texts(post("[dorobeth_names]")("editor"), "code") == [f"Dorobeth: {MARKUP[0]}"]
    assert f"Not connected: {MARKUP[0]}" in texts(admin.get(admin.settings).text, "p")


def test_names_on_the_settings_page_stay_text(mock, admin, texts):
    mock.reply = 200, {"results": MARKUP[:1]}
    assert f"Connected. Just invented: {MARKUP[0]}" in texts(admin.get(admin.settings).text, "p")


def test_an_attribute_stays_one_parameter(mock, post):
    post('[dorobeth_names starts_with="é&amp;n=9 #+%" pattern="&#91;ab&#93;.*" a&n=9]')()
    assert parse_qsl(urlsplit(mock.asked[0]).query) == [
        ("starts_with", "é&n=9 #+%"),
        ("pattern", "[ab].*"),
        ("a&n=9", "true"),
    ]

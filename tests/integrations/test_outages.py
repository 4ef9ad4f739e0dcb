"""A page renders while the server is down or misbehaves."""

import re
import socket

import pytest


def test_nothing_is_asked_before_an_address_is_set(post):
    view = post("[dorobeth_names]")
    assert view() == ""
    assert "Settings → Dorobeth" in view("editor")


def test_the_page_renders_and_only_editors_see_why(site, post):
    view = post("Before [dorobeth_names] after")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        site.point(f"http://127.0.0.1:{closed.getsockname()[1]}")
        assert view() == view("subscriber") == "<p>Before  after</p>"
        assert "the server did not answer" in view("editor")


@pytest.mark.parametrize("stall", ["silent", "dripping"])
def test_the_time_out_is_paid_once_for_the_whole_site(mock, post, stall):
    mock.stall = stall
    one, other = post("[dorobeth_names][dorobeth_text]"), post("Hello[dorobeth_text n=2]")
    assert (one(), one(), other()) == ("<p></p>", "<p></p>", "<p>Hello</p>")
    assert re.search(r"timed out after 2\d{3} milli", other("editor"))
    assert len(mock.asked) == 1


@pytest.mark.parametrize(
    "reply",
    [
        (502, b"<h1>Bad gateway</h1>"),
        (503, {"error": "closed"}),
        (429, {"error": "busy"}),
        (302, b""),
        (200, b'{"results": ["cut'),
        (200, "results"),
        (200, {"results": "Ann"}),
        (200, {"results": ["Ann", ["Bo"]]}),
        (400, {"error": ["no"]}),
        (200, {"results": ["A" * 3_000_000]}),
    ],
)
def test_a_broken_answer_shows_nothing_and_is_not_asked_for_again(mock, post, reply):
    mock.reply = reply
    assert post("[dorobeth_names]")() == post("[dorobeth_text]")() == ""
    assert len(mock.asked) == 1


def test_the_last_results_stand_in_until_it_is_back(site, mock, post, texts):
    view = post("[dorobeth_names]")
    view()
    site.let_pass(3601)
    mock.reply = 500, b""
    assert texts(view()) == texts(view()) == ["Name1"]
    mock.reply = None
    site.let_pass(121)
    assert texts(view()) == ["Name3"]


def test_the_others_get_their_turn_before_the_one_that_failed(site, mock, post, texts):
    view = post("[dorobeth_text]\n\n[dorobeth_names]")
    mock.reply = 500, b""
    view()
    mock.reply = None
    site.let_pass(61)
    assert texts(view()) == ["Name2"]


def test_wordpresss_block_on_outside_requests_holds(site, post, mocking):
    with mocking("127.0.0.2") as outside:
        site.point(outside.url)
        assert "blocked requests" in post("[dorobeth_names]")("editor")
    assert outside.asked == []

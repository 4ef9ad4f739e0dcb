"""Results are kept in transients."""

import pytest


@pytest.mark.parametrize(("attribute", "seconds"), [("", 3600), ("cache=300", 300)])
def test_results_are_kept_until_they_expire(site, mock, post, attribute, seconds, texts):
    view = post(f"[dorobeth_names {attribute}]")
    assert texts(view()) == ["Name1"]
    site.let_pass(seconds - 60)
    assert texts(view()) == ["Name1"]
    site.let_pass(61)
    assert texts(view()) == ["Name2"]


def test_cache_0_invents_on_every_view(mock, post, texts):
    view = post("[dorobeth_names cache=0]")
    assert texts(view() + view()) == ["Name1", "Name2"]


def test_equal_shortcodes_each_keep_their_own_results(mock, post, texts):
    one, other = post("[dorobeth_names] [dorobeth_names]"), post("[dorobeth_names]")
    assert texts(one() + other()) == texts(one() + other()) == ["Name1", "Name2", "Name3"]


def test_a_new_address_takes_effect_at_once(site, mock, post, texts):
    view = post("[dorobeth_names]")
    mock.reply = 500, b""
    view()
    mock.reply = None
    site.point(f"{mock.url}/proxied")
    assert texts(view()) == ["Name2"]
    assert mock.asked[1].startswith("/proxied/api/names")


def test_a_refusal_is_kept_and_withdraws_old_results(mock, post, texts):
    view = post("[dorobeth_names cache=0]")
    assert texts(view()) == ["Name1"]
    mock.reply = 404, {"error": "there is no such model."}
    assert view() == view() == ""
    assert len(mock.asked) == 2

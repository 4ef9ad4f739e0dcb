"""The settings page, and removing the plug-in."""

import re
from urllib.parse import urlsplit

import pytest


def form(browser):
    """The hidden fields of the settings form."""
    html = browser.get(browser.settings).text.replace("'", '"')
    return dict(re.findall(r'<input type="hidden"[^>]* name="([^"]+)" value="([^"]*)"', html))


def save(browser, address, field="dorobeth_server"):
    data = form(browser) | {field: address}
    return browser.post("/wp-admin/options.php", data=data, follow_redirects=True).text


@pytest.mark.parametrize(
    ("typed", "saved"),
    [(" http://{}/ ", "http://{}"), ("{}/names/", "http://{}/names"), ("", "")],
)
def test_an_address_is_tidied_and_saved(site, mock, admin, typed, saved):
    host = urlsplit(mock.url).netloc
    site.sql("DELETE FROM wp_options WHERE option_name = 'dorobeth_server'")
    page = save(admin, typed.format(host))
    assert "Settings saved" in page
    assert f'value="{saved.format(host)}">' in page
    assert site.stored() == {"dorobeth_server": saved.format(host)}


@pytest.mark.parametrize(
    "typed",
    [
        *("ftp://{}", "javascript:alert(1)", "http://", "http://me:pw@{}"),
        *("{}/?n=1", "{}/#names", '{}/"><script>', "{}/two words"),
    ],
)
def test_a_bad_address_is_refused_and_the_old_one_kept(site, mock, admin, typed):
    assert "Not saved" in save(admin, typed.format(urlsplit(mock.url).netloc))
    assert site.stored() == {"dorobeth_server": mock.url}


def test_a_list_is_not_an_address(mock, admin):
    assert "Not saved" in save(admin, mock.url, field="dorobeth_server[]")


@pytest.mark.parametrize("nonce", ["", "0123456789"])
def test_saving_needs_the_nonce(site, mock, admin, nonce):
    data = form(admin) | {"dorobeth_server": "", "_wpnonce": nonce}
    assert admin.post("/wp-admin/options.php", data=data).status_code == 403
    assert site.stored() == {"dorobeth_server": mock.url}


def test_an_editor_can_neither_see_nor_save_even_with_a_nonce(site, mock):
    with site.browser("editor") as editor:
        assert editor.get(editor.settings).status_code == 403
        cookie = next(value for name, value in editor.cookies.items() if "logged_in" in name)
        nonce = site.php(
            f"$cookie = $_COOKIE[LOGGED_IN_COOKIE] = urldecode('{cookie}');"
            "wp_set_current_user(wp_validate_auth_cookie($cookie, 'logged_in'));"
            "echo wp_create_nonce('dorobeth-options');"
        )
        data = {"option_page": "dorobeth", "action": "update", "dorobeth_server": ""}
        answer = editor.post("/wp-admin/options.php", data=data | {"_wpnonce": nonce})
    assert "not allowed to manage options" in answer.text
    assert site.stored() == {"dorobeth_server": mock.url}


def test_the_file_does_nothing_when_asked_for_directly(site):
    with site.browser() as visitor:
        answer = visitor.get("/wp-content/plugins/dorobeth/dorobeth.php")
    assert (answer.status_code, answer.text) == (200, "")


def test_deactivating_keeps_the_setting_and_deleting_leaves_nothing(site, mock, post):
    view = post("[dorobeth_names cache=0]")
    view()
    mock.reply = 500, b""
    view()
    site.php("set_transient('neighbour', 'kept', 600);")
    plugin = "require ABSPATH . 'wp-admin/includes/admin.php'; {}(['dorobeth/dorobeth.php']);"
    try:
        site.php(plugin.format("deactivate_plugins"))
        assert len(site.stored()) == 7  # the setting, and three transients with their times
        site.php(plugin.format("delete_plugins"))
        assert site.stored() == {}
        assert site.php("echo get_transient('neighbour');") == "kept"
    finally:
        site.install_plugin()

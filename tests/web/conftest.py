"""One real server for all the tests here, on a free loopback port."""

import os
import re
import shutil
import subprocess
import sys
from importlib import import_module

import pytest
from samples import ELVES, book

from dorobeth import Names, Store, Text

IN_CI = os.environ.get("CI") == "true"
# Keep Chromium from calling home.
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="session")
def need():
    """Imports a package. Where it is absent the test is skipped, but in CI it fails."""
    return import_module if IN_CI else pytest.importorskip


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "book.txt").write_text(book())
    (folder / "secret.txt").write_text(book())
    Names.from_list(ELVES).save(folder / "elves.doro")
    with Store(f"sqlite:///{folder}/chat.db") as store:
        store.learn(book())
    return folder


@pytest.fixture(scope="session")
def served_book(folder):
    return Text.from_files(folder / "book.txt")


@pytest.fixture(scope="session")
def us_names():
    return Names.builtin()


@pytest.fixture(scope="session")
def address(folder, need):
    need("fastapi"), need("uvicorn")
    command = [sys.executable, "-m", "dorobeth", "serve", "book.txt", "elves.doro", "chat.db"]
    command += ["--port", "0", "--allow-host", "names.example", "--show-source"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = server.stderr.readline()
            found = re.search(r"http://127\.0\.0\.1:\d+", line)
            assert found, line + server.communicate(timeout=10)[1]
            yield found[0]
        finally:
            server.terminate()
        assert "Traceback" not in server.communicate()[1]


@pytest.fixture(scope="session")
def api(address, need):
    with need("httpx").Client(base_url=f"{address}/api/", timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture(scope="session")
def ask(api):
    """GETs a route, checks the status, and gives the JSON."""

    def ask(route, status=200, **query):
        response = api.get(route, params=query)
        assert response.status_code == status, response.text
        return response.json()

    return ask


@pytest.fixture(scope="module")
def browser(need):
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if IN_CI else pytest.skip)("chromium is not on PATH")
    with need("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def visit(browser, address):
    """Opens the page as a new visitor. No visit may throw, or load from another host."""
    contexts, faults = [], []

    def check_host(request):
        if not request.url.removeprefix("blob:").startswith(address):
            faults.append(request.url)

    def visit(fragment="", **options):
        permissions = ["clipboard-read", "clipboard-write"]
        contexts.append(browser.new_context(permissions=permissions, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", check_host)
        page.goto(f"{address}/#{fragment}")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults

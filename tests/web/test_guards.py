"""What the server refuses."""

import socket
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from samples import ELVES

from dorobeth import Names
from dorobeth.cli.serve import _database_name


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *(("localhost:1234", 204), ("[::1]:80", 204), ("Names.Example", 204)),
        *(("evil.example", 400), ("localhost.evil.example", 400), ("", 400)),
    ],
)
def test_only_known_host_names_are_answered(api, host, status):
    assert api.get("health", headers={"Host": host}).status_code == status


def test_another_sites_page_cannot_upload(api):
    response = api.post("uploads", content="Hi.", headers={"Sec-Fetch-Site": "cross-site"})
    assert response.status_code == 403


def test_a_request_cannot_name_a_file_url_or_database(api, ask, folder, address):
    secret = folder / "secret.txt"
    for name in ("secret", "secret.txt", str(secret), "builtin:text", address, "sqlite:///a.db"):
        assert ask("text", 404, model=name)["option"] == "model"
        ask("names", 400, style=name)
        ask("names/list", 400, style="de", part=name)
        for tag in (f"#{name}#", f"#sentence(source={name})#", f"#place(style={name})#"):
            assert api.post("grammar", json={"rules": {"origin": tag}}).status_code == 422
        assert api.post("grammar", json={"rules": name}).status_code == 422
    uploaded = api.post("uploads", params={"name": str(secret)}, content=str(secret)).json()
    assert uploaded["info"][0]["sequences"] == 1
    assert api.get(f"{address}/static/%2e%2e/app.py").status_code == 404
    assert not (folder / "a.db").exists()


@pytest.mark.parametrize(
    ("query", "option"),
    [
        ({"n": 1001}, "n"),
        ({"order": 9}, "order"),
        ({"pattern": "a" * 201}, "pattern"),
        ({"pattern": ".*a.{12}", "model": "elves"}, "pattern"),
        ({"pattern": "((a{99}){99}){99}", "model": "elves"}, "pattern"),
        ({"contains": list("abcdefghi")}, "contains"),
        ({"shares": "1e-320"}, "shares"),
    ],
)
def test_options_past_a_limit_are_refused(ask, query, option):
    assert ask("names", 400, **query)["option"] == option


def test_a_codec_that_always_fails_is_no_encoding(api):
    assert api.post("uploads?encoding=undefined", content="Hi.").status_code == 400


def test_rules_past_a_limit_are_refused(api):
    deep = {f"r{n}": f"x#r{n + 1}#" for n in range(60)} | {"origin": "#r0#", "r60": "x"}
    wide = {f"r{n}": f"#r{n + 1}#" * 9 for n in range(12)} | {"origin": "#r0#", "r12": "x"}
    for rules in (deep, wide):
        response = api.post("grammar", json={"rules": rules})
        assert response.status_code == 422
        assert "the limit" in response.json()["error"]


@pytest.mark.parametrize("depth", [600, 90_000])
def test_deeply_nested_json_is_refused(api, depth):
    body = '{"rules": {"origin": ' + "[" * depth + "]" * depth + "}}"
    response = api.post("grammar", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code in (400, 422)


def test_large_bodies_are_refused_whether_or_not_they_state_their_size(api):
    assert api.post("grammar", json={"rules": "x" * 200_001}).status_code == 413
    assert api.post("grammar", content=iter([b"x" * 200_001])).status_code == 413
    assert api.post("uploads", content=iter([b"word " * 1_000_001])).status_code == 413
    assert api.get("names?avoid=" + "x" * 40_000).status_code == 414


def test_schemathesis_finds_no_server_error_and_no_answer_off_the_schema(address, need):
    schemathesis = need("schemathesis")
    checks = [schemathesis.checks.not_a_server_error]
    checks += [need("schemathesis.specs.openapi.checks").response_schema_conformance]
    schema = schemathesis.openapi.from_url(f"{address}/openapi.json")
    for operation in schema.get_all_operations():

        @settings(max_examples=12, suppress_health_check=list(HealthCheck))
        @given(operation.ok().as_strategy())
        def check(case):
            case.call_and_validate(checks=checks, timeout=60)

        check()


def test_behind_a_proxy_a_models_source_is_kept_back(run, folder, served_book, need):
    create_app, client = need("dorobeth.web.app").create_app, need("fastapi.testclient").TestClient
    app = create_app({"book": served_book, "elves": Names.from_list(ELVES)}, ["testserver"])
    with client(app) as visitor:
        for model, output in (("book", served_book.sample(1)[0]), ("elves", ELVES[0])):
            found = visitor.get("/api/explain", params={"model": model, "output": output}).json()
            assert found["steps"]
            assert not found["pieces"]
    proxied = ["--port", 0, "--allow-host", "names.example"]
    assert "--show-source" in run("serve", folder / "chat.db", *proxied, status=2).stderr


def test_a_busy_port_is_explained(run, need):
    need("uvicorn")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in run("serve", "--port", taken.getsockname()[1], status=1).stderr


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("sqlite:///data/chat.db?label=a", "chat"),
        ("sqlite:///chat.db?model=ann", "ann"),
        ("postgresql://me:secret@localhost", "database"),
    ],
)
def test_a_databases_name_shows_no_more_of_its_url(url, name):
    assert _database_name(url) == name


def test_a_database_cannot_be_reshaped_at_the_start(run, folder, need):
    need("uvicorn")
    assert "drop --names" in run("serve", folder / "chat.db", "--names", status=2).stderr


def test_without_the_extra_serve_says_how_to_install_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "pip install '.[web]'" in run("serve", status=1).stderr
    assert "Examples" in run("serve", "--help").stdout

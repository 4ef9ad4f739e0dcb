"""The API gives what the library gives."""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from xml.etree import ElementTree

import pytest
from samples import ELVES, FIVE, book

from dorobeth import Grammar, ImpossibleError, Names, Store, Text
from dorobeth.making.options import declared
from dorobeth.names.options import BuiltinChoice, NameOptions, NameShape
from dorobeth.text.options import TextOptions, TextShape


def plain(value):
    return json.loads(json.dumps(asdict(value)))


def test_seeded_names_and_text_are_the_librarys(ask, us_names):
    for _ in range(2):  # the second time from memory
        assert ask("names", n=10, seed=1) == {"results": us_names.sample(10, seed=1), "seed": 1}
    assert ask("text", n=5, seed=0) == {"results": Text.builtin().sample(5, seed=0), "seed": 0}


def test_an_unseeded_answer_names_the_seed_that_made_it(ask, us_names):
    first, second = ask("names"), ask("names")
    assert first["results"] == us_names.sample(seed=first["seed"]) != second["results"]


def test_options_are_spelled_as_in_the_library(ask):
    shape = {"gender": "female", "order": 3}
    options = {"seed": 2, "starts_with": "a", "avoid": ["e", "u"], "temperature": 0.8}
    blend = Names.builtin(["de", "fr"], shares=[70, 30], **shape)
    found = ask("names", style="de,fr", shares="70,30", last_max_length=5, **shape, **options)
    assert found["results"] == blend.sample(last={"max_length": 5}, **options)


def test_every_declared_option_is_a_parameter(api, address):
    paths = api.get(f"{address}/openapi.json").json()["paths"]
    routes = {"names": (NameOptions, NameShape, BuiltinChoice), "text": (TextOptions, TextShape)}
    for route, declarations in routes.items():
        taken = {each["name"] for each in paths[f"/api/{route}"]["get"]["parameters"]}
        assert taken >= {name for options in declarations for name in declared(options)}


def test_served_models_go_by_their_names(ask, served_book):
    assert ask("catalog")["models"] == [
        {"name": "book", "kind": "text"},
        {"name": "elves", "kind": "names"},
        {"name": "chat", "kind": "text"},
    ]
    assert ask("names", model="elves", seed=3)["results"] == Names.from_list(ELVES).sample(seed=3)
    options = {"n": 2, "seed": 3, "paragraphs": True, "contains": "river"}
    assert ask("text", model="book", **options)["results"] == served_book.sample(**options)


def test_a_served_database_learns_and_forgets_at_once(api, ask, folder):
    query = {"model": "chat", "n": 1, "seed": 1, "contains": "zebra", "allow_copies": True}
    rules = {"rules": {"origin": "#chat(contains=zebra, allow_copies=true)#"}, "n": 1}
    with Store(f"sqlite:///{folder}/chat.db") as store:
        store.learn("My zebra sings.", label="ann")
        assert "zebra" in ask("text", **query)["results"][0]
        assert "zebra" in ask("text", **query, order=1)["results"][0]
        assert "zebra" in api.post("grammar", json=rules).json()["results"][0]
        store.forget("ann")
    ask("text", 422, **query)
    ask("text", 422, **query, order=1)
    assert api.post("grammar", json=rules).status_code == 422
    assert ask("explain", model="chat", output="My zebra sings.")["impossible"]


def test_the_empty_fields_of_a_form_set_nothing(ask):
    empty = {"n": "", "shares": "", "style": "", "allow_real": "", "avoid": ["", ""]}
    assert ask("names", seed=0, **empty) == ask("names", seed=0)


def test_an_impossible_request_gets_the_librarys_message(ask, us_names):
    with pytest.raises(ImpossibleError) as raised:
        us_names.sample(starts_with="zzq")
    expected = {"error": str(raised.value), "option": "starts_with"}
    assert ask("names", 422, starts_with="zzq") == expected


@pytest.mark.parametrize(
    ("route", "query", "option", "said"),
    [
        ("names", {"maxlength": 5}, "maxlength", 'Did you mean "max_length"?'),
        ("names", {"n": "ten"}, "n", "integer"),
        ("names", {"temperature": "nan"}, "temperature", "from 0.05 to 20"),
        ("names", {"min_length": 6, "max_length": 4}, "min_length", "is above"),
        ("names", {"model": "book"}, "model", "use /api/text"),
        ("names", {"model": "elves", "style": "de"}, "style", "does not apply"),
    ],
)
def test_wrong_usage_names_the_option(ask, route, query, option, said):
    failure = ask(route, 400, **query)
    assert failure["option"] == option
    assert said in failure["error"]


def test_too_few_results_are_an_error_only_if_a_number_was_asked_for(ask):
    query = {"model": "elves", "max_length": 5, "starts_with": "el", "seed": 1}
    few = ask("names", **query)
    assert 0 < len(few["results"]) == ask("names/count", **query)["count"] < 10
    assert "only" in few["notes"][0]
    failure = ask("names", 422, n=10, **query)
    assert (failure["option"], failure["results"]) == ("n", few["results"])


def test_explain_next_and_graph_show_the_librarys_work(ask, us_names):
    assert plain(us_names.explain("Dorobeth")).items() <= ask("explain", output="Dorobeth").items()
    assert ask("next", context="Dor")["probabilities"] == us_names.probabilities("Dor")
    assert ask("graph", start="Dor")["nodes"] == plain(us_names.graph("Dor"))["nodes"]
    assert ask("explain", output="Qqqx")["log10_probability"] is None


def test_a_paragraph_is_explained_sentence_by_sentence(ask, served_book):
    sentences = served_book.sample(3, seed=1)
    found = ask("explain", model="book", output=" ".join(sentences), paragraphs=True)
    assert found["steps"] == [
        s for each in sentences for s in plain(served_book.explain(each))["steps"]
    ]


def test_rules_expand_and_may_use_served_models(api):
    rules = {"origin": "#elves# of #place#"}
    expected = Grammar(rules, models={"elves": Names.from_list(ELVES)}).sample(3, seed=1)
    for given in (rules, json.dumps(rules)):
        found = api.post("grammar", json={"rules": given, "n": 3, "seed": 1}).json()
        assert found == {"results": expected, "seed": 1}


@pytest.mark.parametrize("unique", [False, True])
def test_each_expansion_is_traced_to_the_tags_that_gave_it(api, unique):
    rules = {"origin": "#[x:#kind#]pet# #pet.distinct.s#", "pet": "#kind#", "kind": ["owl", "cat"]}
    body = {"rules": rules, "n": 2, "seed": 5, "unique": unique}
    for at, result in enumerate(api.post("grammar", json=body).json()["results"]):
        found = api.post("grammar/explain", json=body | {"at": at}).json()
        assert (found["tag"], found["text"]) == ("origin", result)
        one, two = found["parts"]
        assert (one["tag"], two["tag"]) == ("pet", "pet.distinct.s")
        assert [one["text"], two["text"]] == result.split()
        assert two["parts"] == [{"tag": "kind", "text": two["text"][:-1], "parts": []}]


def test_a_faulty_rule_is_placed(api):
    response = api.post("grammar", json={"rules": {"origin": ["fine", "#lost#"]}})
    assert response.status_code == 422
    assert response.json()["place"].items() >= {"rule": "origin", "alternative": 2}.items()


def test_a_code_book_comes_with_its_directory(api):
    made = api.post("codes", json={"entries": ["<b>Go", ["place", "Gate 4"]]}).json()
    assert [entry["kind"] for entry in made["entries"]] == ["other", "place"]
    assert all(entry["name"] in made["html"] for entry in made["entries"])
    assert "&lt;b&gt;Go" in made["html"]


def test_an_upload_is_read_as_a_file_would_be(api, ask):
    names = [*ELVES, "Éowyn", "Théoden"]
    table = "Count;Name\r\n" + "".join(f"3;{name}\r\n" for name in names)
    query = {"kind": "names", "name": "elves.csv", "order": 2}
    key = api.post("uploads", params=query, content=table.encode("utf-16")).json()["model"]
    assert ask("names", model=key, seed=1)["results"] == Names.from_list(names, order=2).sample(
        seed=1
    )


def test_an_upload_is_reached_by_its_key_alone_and_can_be_forgotten(api, ask):
    keys = [api.post("uploads?name=mine", content=book()).json()["model"] for _ in range(2)]
    assert keys[0] != keys[1]
    assert ask("text", model=keys[0], seed=1)["results"] == Text.from_string(book()).sample(seed=1)
    seen_by_others = [ask("catalog"), ask("text", 404, model="mine")]
    assert keys[0] not in json.dumps(seen_by_others)
    assert api.post("grammar", json={"rules": {"origin": "#mine#"}}).status_code == 422
    api.delete(f"uploads/{keys[0]}")
    ask("text", 404, model=keys[0], seed=1)
    ask("text", model=keys[1])


def test_a_form_or_a_packed_file_is_not_learned_as_text(api):
    assert api.post("uploads", files={"file": b"We like tea."}).status_code == 415
    assert api.post("uploads", content=gzip.compress(b"Hi you. " * 99)).status_code == 415


def test_an_empty_upload_is_refused(api):
    response = api.post("uploads", content=b" \n")
    assert response.status_code == 422
    assert "your text" in response.json()["error"]


def test_markup_in_an_upload_stays_text_in_svg(api):
    key = api.post("uploads", content="<script>a()</script> & so on.").json()["model"]
    picture = ElementTree.fromstring(api.get("graph", params={"model": key, "format": "svg"}).text)
    assert not [each for each in picture.iter() if each.tag.endswith("script")]
    assert "<script>a()</script>" in "".join(picture.itertext())


def test_the_classic_recipe_has_its_textbook_odds(api, ask):
    key = api.post("uploads?kind=names&classic=true", content="\n".join(FIVE)).json()["model"]
    assert ask("next", model=key)["probabilities"] == pytest.approx({"m": 0.6, "h": 0.2, "s": 0.2})


@pytest.mark.parametrize("route", ["names", "text"])
def test_a_crowd_is_served_in_bulk_and_each_seed_still_reproduces(ask, route):
    with ThreadPoolExecutor(12) as crowd:
        answers = list(crowd.map(lambda _: ask(route, n=7), range(100)))
    assert len({each["seed"] for each in answers}) == 100
    assert all(len(set(each["results"])) == 7 for each in answers)
    from_stock = [each for each in answers if each["seed"] > 10**15]
    assert from_stock
    for each in from_stock[::20]:
        assert ask(route, n=7, seed=each["seed"]) == each
        assert ask(route, n=3, seed=each["seed"])["results"] == each["results"][:3]

"""The work behind each route. It runs in a worker, on options that have been checked."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import reduce
from itertools import islice
from operator import add
from typing import Any

from dorobeth.codebook.codebook import Codebook
from dorobeth.grammar.grammar import ORIGIN, Choosing, Context, Grammar
from dorobeth.grammar.rulebook import rules_in
from dorobeth.grammar.tracing import trace
from dorobeth.making import pages as paging
from dorobeth.making.insight import Explanation
from dorobeth.making.options import declared, default_or_all
from dorobeth.names.styles import style_names
from dorobeth.text.text import Text
from dorobeth.web import limits
from dorobeth.web.replies import Reply
from dorobeth.web.sources import Given, Source

Answer = dict[str, Any]


def sample(source: Source, options: Given) -> Answer:
    model = source.open(options)
    return _results(
        lambda n, seed: model.sample(n, seed=seed, **_by_part(options)), options, model.default_n
    )


def sample_in_bulk(source: Source, options: Given) -> list[bytes]:
    """Many answers to one unseeded request."""
    model = source.open(options)
    n, stream = options.pop("n", model.default_n), _new_seed()
    pages = paging.pages(
        model.sample(paging.BULK, seed=stream, allow_repeats=True, **options), stream, n
    )
    return [Reply.of({"results": page, "seed": seed}).body for page, seed in pages]


def count(source: Source, options: Given) -> Answer:
    options.pop("n", None)
    return {"count": source.open(options).count_possible(**_by_part(options))}


def listing(options: Given) -> Answer:
    part, gender = options.get("part", "first"), options.get("gender", "any")
    lists = (style_names(style, part, gender) for style in options.get("style", ["us"]))
    return {"names": list(dict.fromkeys(name for each in lists for name in each))}


def explain(source: Source, options: Given) -> Answer:
    model, output = source.open(options), options.pop("output", "")
    if options.pop("paragraphs", False) and isinstance(model, Text):
        return _explain_sentences(model, output, options).record()
    return model.explain(output, **options).record()


def following(source: Source, options: Given) -> Answer:
    n = options.pop("n", None)
    found = source.open(options).following(**options)
    return {
        "context": found.context,
        "fell_back": found.fell_back,
        "choices": len(found.probabilities),
        "probabilities": dict(islice(found.probabilities.items(), n)),
    }


def graph(source: Source, options: Given) -> Reply:
    form = options.pop("format")
    diagram = source.open(options).graph(**options)
    if form == "svg":
        return Reply(diagram.svg().encode(errors="replace"), media_type="image/svg+xml")
    return Reply(diagram.json().encode(errors="replace"))


def train(source: Source) -> Answer:
    info = [asdict(each) for each in source.open({}).info()]
    return {"model": source.key, "expires_in": limits.UPLOAD_SECONDS, "info": info}


def expand(served: Mapping[str, Source], options: Given) -> Answer:
    rules, setup = _grammar(served, options)
    grammar = Grammar(rules, **setup)
    return _results(lambda n, seed: grammar.sample(n, seed=seed, **options), options, 5)


def explain_rules(served: Mapping[str, Source], options: Given) -> Answer:
    rules, setup = _grammar(served, options)
    rule, unique = options.get("rule", ORIGIN), "unique" in options
    return asdict(trace(Context(rules, setup), rule, options["seed"], unique, options["at"]))


def code_book(options: Given) -> Answer:
    book = Codebook.new(**options)
    entries = [entry.record() for entry in book]
    return {"entries": entries, "capacity": book.capacity, "html": book.html(), "csv": book.csv()}


def _grammar(served: Mapping[str, Source], options: Given) -> tuple[Any, Any]:
    """Takes the rules and their set-up out of the options. Each served model is a symbol."""
    rules = options.pop("rules")
    setup = {name: options.pop(name) for name in declared(Choosing).keys() & options.keys()}
    setup |= {"limits": limits.RULES, "models": {k: each.open({}) for k, each in served.items()}}
    return rules_in(rules, "the grammar") if isinstance(rules, str) else rules, setup


def _results(draw: Callable[[int, int], list[str]], options: Given, default: int) -> Answer:
    n, seed = options.pop("n", None), options.pop("seed", _new_seed())
    return {"results": default_or_all(lambda n: draw(n, seed), n, default), "seed": seed}


def _by_part(options: Given) -> Given:
    """{"last_max_length": 6} -> {"last": {"max_length": 6}}"""
    nested: Given = {}
    for name, value in options.items():
        part, _, own = name.partition("_")
        if part in ("first", "last"):
            nested.setdefault(part, {})[own] = value
        else:
            nested[name] = value
    return nested


def _explain_sentences(model: Text, text: str, options: Given) -> Explanation:
    """A sentence ends where the chain cannot go on, if it can end there."""
    voice, sentences = model.voice, []
    words = voice.split(text)
    chain = voice.view(voice.order, options.get("temperature")).built.chain
    readings = voice.finder.readings(words) if words else []
    while 0 < (cut := len(chain.path(readings))) < len(words):
        if (head := model.explain(model.joined(words[:cut]), **options)).impossible:
            break
        sentences.append(head)
        words, readings = words[cut:], readings[cut:]
    sentences.append(model.explain(model.joined(words), **options))
    return reduce(add, sentences)


def _new_seed() -> int:
    return secrets.randbelow(paging.STREAMS)

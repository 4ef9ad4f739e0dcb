"""Other languages and lists, through each interface.

markovify is given each text already cut into Dorobeth's sentences and words, since it cannot cut
Japanese or chat itself. Its failures count as sentences, and its HTTP time is that of five
sentences and an empty route. The library rows are timed after a first use in the same process.
"""

import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count, product
from pathlib import Path

import httpx
import markovify
import namemaker

from benchmarks.harness import SCRIPTS, Row, timed, timed_process
from benchmarks.languages import CORPORA, SIZES, corpus
from dorobeth import Names, Text
from dorobeth.names.styles import style_names

MARKOVIFY = """import sys, markovify
model = markovify.NewlineText(open(sys.argv[1], encoding="utf-8").read(), well_formed=False)
print(*[model.make_sentence() for _ in range(5)], sep="\\n")"""
NAMEMAKER = """import sys, namemaker
maker = namemaker.NameSet(open(sys.argv[1], encoding="utf-8").read().splitlines())
print(*[maker.make_name() for _ in range(10)], sep="\\n")"""
LISTS = [("Russian surnames", "ru", 150), ("Russian surnames", "ru", 1500)]
LISTS += [("Japanese places", "japan", 1500), ("US places", "us-places", 13_000)]
DOROBETH = SCRIPTS / "dorobeth"


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for language, size in product(CORPORA, SIZES):
            yield from text(corpus(language, size), f"{language}, {size}", Path(folder))
        for title, style, size in LISTS:
            every = style_names(style, "last", "any")
            yield from names(every[:: len(every) // size][:size], title, Path(folder))
        for language in CORPORA:
            yield from commands(corpus(language, "2 MB"), f"{language}, 2 MB", Path(folder))


def text(path: Path, title: str, folder: Path) -> Iterator[Row]:
    ours, cut, saved = Text.from_files(path), folder / "cut.txt", folder / "model.doro"
    model = ours.models[""]
    cut.write_text("\n".join(model.lexicon.spell(model.corpus.sequences)), "utf-8")
    ours.save(saved)

    def trained() -> markovify.Text:
        return markovify.NewlineText(cut.read_text("utf-8"), well_formed=False)

    def five(model: markovify.Text) -> list[str]:
        return [model.make_sentence() for _ in range(5)]

    def row(job: str, our_time: float, their_time: float) -> Row:
        return Row(f"{title}: {job}", "markovify", our_time, their_time, aim=2)

    theirs, seeds = trained().compile(), count()
    each = timed(lambda: [five(theirs) for _ in range(20)]) / 100
    first = timed(lambda: Text.from_files(path).sample(5), 5)
    yield row("file to five sentences", first, timed(lambda: five(trained())))
    yield row("bulk", timed(partial(ours.sample, 20_000, allow_repeats=True)) / 20_000, each)
    yield row("single call", timed(lambda: [ours.sample(1) for _ in range(500)]) / 500, each)
    script = timed_process([sys.executable, "-c", MARKOVIFY, cut], 5)
    yield row("CLI", timed_process([DOROBETH, "text", path], 5), script)
    with served(saved) as client:
        empty = request(client, "health?", seeds)
        yield row("HTTP", request(client, "text?n=5&model=model", seeds), empty + 5 * each)


def names(listed: list[str], title: str, folder: Path) -> Iterator[Row]:
    path, saved = folder / "names.txt", folder / "model.doro"
    path.write_text("\n".join(listed), "utf-8")
    ours, theirs = Names.from_files(path), namemaker.NameSet(listed)
    ours.save(saved)

    def made(maker: namemaker.NameSet, n: int) -> list[str]:
        return [maker.make_name(add_to_history=False) for _ in range(n)]

    def row(job: str, our_time: float, their_time: float) -> Row:
        return Row(f"{len(listed):,} {title}: {job}", "namemaker", our_time, their_time, aim=2)

    each = timed(partial(made, theirs, 2000)) / 2000
    first = timed(lambda: Names.from_list(listed).sample(10), 9)
    yield row("list to ten names", first, timed(lambda: made(namemaker.NameSet(listed), 10), 9))
    yield row("bulk", timed(partial(ours.sample, 20_000, allow_repeats=True)) / 20_000, each)
    yield row("single call", timed(lambda: [ours.sample(1) for _ in range(2000)]) / 2000, each)
    script = timed_process([sys.executable, "-c", NAMEMAKER, path], 5)
    yield row("CLI", timed_process([DOROBETH, "names", path], 5), script)


def commands(path: Path, title: str, folder: Path) -> Iterator[Row]:
    """These have no peer, so each is set beside `dorobeth text` on the same file."""
    model = Text.from_files(path)
    [sentence] = model.sample(1, min_words=5, seed=1)
    jobs = {
        "`info`": ["info", path],
        "`explain`": ["explain", "--", sentence, path],
        "`graph`": ["graph", path, "-o", folder / "chain.svg"],
        "`score`": ["score", path, path],
        "`export`": ["export", path, "-o", folder / "model.arpa"],
        "a blend": ["text", path, "builtin:text", "--shares", "1,1"],
        "order 5": ["text", path, "--order", "5"],
        "`--contains`": [
            "text",
            path,
            "--contains",
            model.voice.split(sentence)[2],
        ],
    }
    plain = timed_process([DOROBETH, "text", path], 5)
    for job, arguments in jobs.items():
        ours = timed_process([DOROBETH, *arguments], 3)
        yield Row(f"{title}: {job}", "`dorobeth text`", ours, plain)


def request(client: httpx.Client, route: str, seeds: Iterator[int]) -> float:
    """The time for one request with a new seed, which no stock of results can serve."""
    return timed(lambda: client.get(f"{route}&seed={next(seeds)}").raise_for_status(), 101)


@contextmanager
def served(model: Path) -> Iterator[httpx.Client]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [DOROBETH, "serve", model, "--port", str(port)]
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}/api/", timeout=60) as client,
    ):
        try:
            while server.poll() is None:
                with suppress(httpx.ConnectError):
                    client.get("health")
                    break
                time.sleep(0.1)
            yield client
        finally:
            server.terminate()

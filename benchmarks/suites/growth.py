"""Growth with the input.

Each job is timed on an input and on one a tenth of its size. The peer is ten times the smaller
time, so a ratio of 1 or more means that the job grows no faster than its input.
"""

import random
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from benchmarks.corpora import prose
from benchmarks.harness import Row, timed
from dorobeth import ImpossibleError, Names, Text

Job = Callable[[], object]


def rows() -> Iterator[Row]:
    text = prose("medium").read_text("utf-8")
    with tempfile.TemporaryDirectory() as folder:
        for title, prepare in jobs(text, Path(folder)).items():
            small, large = (timed(prepare(scale), runs=1) for scale in (1, 10))
            yield Row(title, "ten times a tenth of it", large, 10 * small, 0.5)


def jobs(text: str, folder: Path) -> dict[str, Callable[[int], Job]]:
    """Per job: what prepares it at a scale of 1 or 10."""

    def trained(scale: int, **shape: int) -> Text:
        return Text.from_string(text[: len(text) * scale // 10], **shape)

    def files(scale: int) -> Job:
        (place := folder / str(scale)).mkdir()
        for number in range(1000 * scale):
            (place / f"{number}.txt").write_text(text[number * 500 :][:500], "utf-8")
        return lambda: Text.from_files(place).sample(1)

    def table(scale: int) -> Job:
        path = folder / f"{scale}.csv"
        rows = (
            f'1,"{line} 🙂"\n' for line in chat(text.replace('"', ""), scale * 20_000).split("\n")
        )
        path.write_text("id,text\n" + "".join(rows), "utf-8")
        return lambda: Text.from_files(path).sample(1)

    def explaining(scale: int) -> Job:
        model = trained(scale)
        return partial(list, map(model.explain, model.sample(20, seed=1)))

    def names(scale: int) -> Job:
        made = Names.builtin().sample(100_000 * scale, seed=1)
        return lambda: Names.from_list(made).sample(10)

    def reading(make: Callable[[int], str]) -> Callable[[int], Job]:
        return lambda scale: partial(first_sentence, make(scale))

    return {
        "One line of 50 MB": reading(
            lambda scale: (text.replace("\n", " ") * 5)[: scale * 5 * 10**6]
        ),
        "A million distinct words": reading(lambda scale: distinct_words(scale * 10**5)),
        "One word a million times": reading(lambda scale: "word " * scale * 10**5),
        "A million chat messages": reading(lambda scale: chat(text, scale * 10**5)),
        "A CSV of 200,000 messages": table,
        "10,000 small files": files,
        "A list of a million names": names,
        "Order 8 on 10.8 MB": lambda scale: lambda: trained(scale, order=8).sample(10),
        "Blending two models of 10.8 MB": lambda scale: partial(
            Text.blend, [trained(scale)] * 2, [1, 2]
        ),
        "`explain`, 20 sentences, 10.8 MB": explaining,
        "`graph`, 10.8 MB": lambda scale: partial(trained(scale).graph, "the"),
        "`export` to ARPA, 10.8 MB": lambda scale: partial(
            trained(scale).export, folder / "model.arpa"
        ),
    }


def first_sentence(source: str) -> None:
    with suppress(ImpossibleError):
        Text.from_string(source).sample(1)


def distinct_words(n: int) -> str:
    return "\n".join(
        " ".join(f"w{at}" for at in range(first, first + 10)) for first in range(0, n, 10)
    )


def chat(text: str, n: int) -> str:
    words, pick = text.lower().replace(".", "").split(), random.Random(1).randrange
    starts = (pick(len(words)) for _ in range(n))
    return "\n".join(" ".join(words[at : at + pick(1, 12)]) for at in starts)

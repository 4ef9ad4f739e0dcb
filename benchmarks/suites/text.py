"""Text.

Training and loading are timed in new processes, after the imports. markovify keeps every sentence
(`well_formed=False`), as Dorobeth does.
"""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import markovify

from benchmarks.corpora import SIZES, prose
from benchmarks.harness import SCRIPTS, Row, in_new_process, timed, timed_process
from dorobeth import Text

OUR_IMPORTS = "import chardet, numpy.random; from dorobeth import Text, load"
UNCHECKED = dict.fromkeys(["allow_copies", "allow_repeats", "allow_rude", "allow_untidy"], True)
MANY = 100_000


def rows() -> Iterator[Row]:
    yield from training()
    for size, must, aim in (("small", 100, 500), ("medium", 1000, 5000)):
        yield from making(size, must, aim)
    yield loading()
    yield whole_process()


def markovify_script(path: Path, sentences: int) -> str:
    return (
        f"model = markovify.Text(open({str(path)!r}, encoding='utf-8').read(), well_formed=False)\n"
        f"print(*[model.make_sentence() for _ in range({sentences})], sep='\\n')"
    )


def training() -> Iterator[Row]:
    for size, must, aim in (("small", 2, 5), ("medium", 6, 15), ("large", 6, 15)):
        path = prose(size)
        ours = in_new_process(OUR_IMPORTS, f"Text.from_files({str(path)!r}).sample(1)", runs=5)
        runs = 1 if size == "large" else 3
        theirs = in_new_process("import markovify", markovify_script(path, 1), runs)
        job = f"Raw text to first sentence, {SIZES[size]}"
        yield Row(job, "markovify", ours[0], theirs[0], must, aim)
    yield Row(f"Peak memory, {SIZES[size]}", "markovify", ours[1], theirs[1], 2, 5, unit="MB")


def making(size: str, must: float, aim: float) -> Iterator[Row]:
    """Time a sentence. markovify's includes its failures, which count as sentences."""
    ours = Text.from_files(prose(size))
    theirs = markovify.Text(prose(size).read_text("utf-8"), well_formed=False).compile()
    checked = timed(lambda: [theirs.make_sentence() for _ in range(100)]) / 100
    unchecked = timed(lambda: [theirs.make_sentence(test_output=False) for _ in range(9999)]) / 9999
    sample = timed(partial(ours.sample, MANY)) / MANY
    stream = timed(lambda: list(islice(ours.stream(), MANY))) / MANY
    raw = timed(partial(ours.sample, MANY, **UNCHECKED)) / MANY
    peer, at = "markovify, compiled", SIZES[size]
    yield Row(f"Copy-checked sentence by `sample`, {at}", peer, sample, checked, must, aim)
    yield Row(f"Copy-checked sentence by `stream`, {at}", peer, stream, checked, must, aim)
    single = timed(lambda: [ours.sample(1) for _ in range(300)]) / 300
    yield Row(f"Copy-checked sentence by `sample(1)`, {at}", peer, single, checked, 2)
    yield Row(f"Sentence with checks off, {at}", f"{peer}, no test", raw, unchecked, 10, 30)


def loading() -> Row:
    with tempfile.TemporaryDirectory() as folder:
        our_file, their_file = f"{folder}/model.doro", f"{folder}/model.json"
        Text.from_files(prose("medium")).save(our_file)
        model = markovify.Text(prose("medium").read_text("utf-8"), well_formed=False)
        Path(their_file).write_text(model.to_json())
        ours, _ = in_new_process(OUR_IMPORTS, f"load({our_file!r}).sample(1)", runs=9)
        work = f"markovify.Text.from_json(open({their_file!r}).read()).make_sentence()"
        theirs, _ = in_new_process("import markovify", work)
    job = f"Load the {SIZES['medium']} model, make a sentence"
    return Row(job, "markovify `from_json`", ours, theirs, 30, 100)


def whole_process() -> Row:
    path = prose("small")
    ours = timed_process([SCRIPTS / "dorobeth", "text", path])
    theirs = timed_process([sys.executable, "-c", f"import markovify\n{markovify_script(path, 5)}"])
    job = f"`dorobeth text`, whole process, {SIZES['small']}"
    return Row(job, "a markovify script", ours, theirs, 0.8, 1.5)

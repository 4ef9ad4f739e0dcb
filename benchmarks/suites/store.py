"""Learning in a SQLite database.

Each message is a sentence that the store has not seen, which it learns durably and then answers.
markovify only combines in memory, with nothing saved, and its sentence need not answer anything.
"""

import sys
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import markovify

from benchmarks.corpora import SIZES, prose
from benchmarks.harness import SCRIPTS, Row, timed, timed_process
from dorobeth import Store, Text

MESSAGES = 500


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield from chatting(Path(folder))
        yield bulk(Path(folder))


def chatting(folder: Path) -> Iterator[Row]:
    """Both stores hold paragraphs spread evenly over one corpus; the messages come from others."""
    paragraphs = [each for each in prose("large").read_text("utf-8").splitlines() if each]
    held_out, paragraphs = paragraphs[::50], [p for n, p in enumerate(paragraphs) if n % 50]
    unseen = Text.from_string("\n".join(held_out)).voice.model
    short = [s for s in unseen.lexicon.spell(unseen.corpus.sequences) if 5 <= len(s.split()) <= 25]
    messages = short[:: len(short) // MESSAGES][:MESSAGES]
    total = sum(len(each.split()) for each in paragraphs)

    def text_of(words: int) -> str:
        return "\n".join(p for n, p in enumerate(paragraphs) if n * words % total < words)

    small, large = (per_message(folder / f"{n}.db", text_of(n), messages) for n in (10**6, 10**7))
    deep = per_message(folder / "deep.db", text_of(10**7), messages, order=3)
    model = markovify.Text(text_of(10**6), well_formed=False)

    def theirs() -> None:
        nonlocal model
        model = markovify.combine([model, markovify.Text(messages.pop(), well_formed=False)])
        model.make_sentence()

    job, peer = "Learn a message durably and reply", "markovify `combine` + `make_sentence`"
    yield Row(f"{job}, a million words stored", peer, small, timed(theirs, 5), 20, 100)
    yield Row(f"{job}, ten million words stored", "itself at a million", large, small, 0.5, 1)
    yield Row(f"{job}, ten million words at order 3", "itself at order 2", deep, large, 0.5, 1)


def per_message(path: Path, text: str, messages: list[str], order: int = 2) -> float:
    """The mean, so that the slow replies count. As for the peer, the model is already loaded."""
    with Store(f"sqlite:///{path}", order=order) as store:
        store.learn(text)
        store.reply("hello")

        def chat() -> None:
            for message in messages:
                store.learn(message, label="someone")
                store.reply(message)

        return timed(chat, 1) / len(messages)


def bulk(folder: Path) -> Row:
    path, numbers = prose("medium"), count()

    def learn() -> float:
        url = f"sqlite:///{folder}/bulk{next(numbers)}.db"
        return timed_process([SCRIPTS / "dorobeth", "db", "learn", url, path], 1)

    script = (
        "import markovify\n"
        f"model = markovify.Text(open({str(path)!r}, encoding='utf-8').read(), well_formed=False)\n"
        f"open({str(folder / 'model.json')!r}, 'w').write(model.to_json())"
    )
    ours, theirs = timed(learn), timed_process([sys.executable, "-c", script], 3)
    job = f"`dorobeth db learn` of {SIZES['medium']}, whole process"
    return Row(job, "markovify, training and `to_json` to disk", ours, theirs, 1, 2)

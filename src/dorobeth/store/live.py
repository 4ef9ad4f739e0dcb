"""A `Text` that looks at its database before each result."""

from collections.abc import Callable, Iterable, Iterator
from threading import Lock
from typing import Any, Unpack

from sqlalchemy import Connection

from dorobeth.formats.sniffing import Models
from dorobeth.formats.stored.connection import Database
from dorobeth.formats.stored.reading import Edition, edition_of, read, read_all, trained
from dorobeth.making.options import LONGEST_VALUE, how_many, text_of
from dorobeth.store.places import ORDERS
from dorobeth.store.replying import SERVED, sentences
from dorobeth.store.tape import Tape
from dorobeth.text.options import TextOptions, settled
from dorobeth.text.text import Text
from dorobeth.text.voice import Voice

FEW = 100  # sentences; for more, the whole model is quicker once it is built


class LiveText(Text):
    """Uses all that any process has learned, and nothing that any has forgotten."""

    def __init__(
        self,
        database: Database,
        labels: tuple[str, ...],
        learn: Callable[[str | Iterable[str]], object],
    ) -> None:
        self._database, self._labels, self._learn = database, labels, learn
        self._lock = Lock()
        self._edition: Edition | None = None
        self._whole: tuple[Voice, int] | None = None  # with the id of its last document
        self._tape: Tape | None = None

    def __reduce__(self) -> tuple[Any, tuple[Models]]:
        """A pickle or copy is a plain `Text` of the model as it is now."""
        return Text, (self.models,)

    @property
    def voice(self) -> Voice:
        with self._lock:
            with self._database.transaction() as connection:
                edition = self._current(connection)
                if self._whole and not read(connection, edition, self._labels, self._whole[1]):
                    return self._whole[0]
                self._whole = None
                excerpt = read_all(connection, self._database, edition, self._labels)
            self._whole = Voice(trained(excerpt, edition.order)), excerpt.last
            return self._whole[0]

    def reply(self, message: str, **options: Unpack[TextOptions]) -> str:
        """One sentence around the message's rarest word, as quickly in a large store as a small."""
        # Anyone may write the message, so neither its length nor half an emoji is an error.
        options["reply_to"] = text_of(message)[:LONGEST_VALUE].encode(errors="replace").decode()
        return self._few(1, options)[0]

    def sample(self, n: int = 5, **options: Unpack[TextOptions]) -> list[str]:
        if options.get("seed") is None and 0 < how_many(n) <= FEW:
            return self._few(n, options)
        return super().sample(n, **options)

    def stream(self, **options: Unpack[TextOptions]) -> Iterator[str]:
        """Goes on from the model as it was, until something is forgotten; then it starts afresh."""
        return self._watched(self._edition_now(), super().stream(**options), options)

    def learn(self, text: str | Iterable[str]) -> None:
        self._learn(text)

    def _few(self, n: int, options: TextOptions) -> list[str]:
        """From the tape if it can, which spares rebuilding the whole model after each change."""
        asked = settled(options, classic=False)
        if SERVED.issuperset(name for name, value in asked.items() if value):
            with self._lock:
                if (tape := self._current_tape()) and (made := sentences(tape, n, asked)):
                    return made
        return super().sample(n, **options)

    def _watched(
        self, edition: Edition, results: Iterator[str], options: TextOptions
    ) -> Iterator[str]:
        given = set[str]()
        while True:
            if (now := self._edition_now()) != edition:
                results, edition = super().stream(**options), now
            if (result := next(results)) not in given:
                given.update(() if options.get("allow_repeats") else [result])
                yield result

    def _edition_now(self) -> Edition:
        with self._database.transaction() as connection:
            return edition_of(connection, self._database)

    def _current(self, connection: Connection) -> Edition:
        if (edition := edition_of(connection, self._database)) != self._edition:
            self._edition, self._whole, self._tape = edition, None, None
        return edition

    def _current_tape(self) -> Tape | None:
        with self._database.transaction() as connection:
            edition = self._current(connection)
            if edition.order not in ORDERS:
                return None
            tape, self._tape = self._tape, None  # lest an interruption leave it half extended
            news = tape and read(connection, edition, self._labels, tape.last)
            if not tape or (news and not tape.extend(news)):
                del tape
                excerpt = read_all(connection, self._database, edition, self._labels)
                tape = Tape(excerpt, edition.order)
        self._tape = tape
        return tape

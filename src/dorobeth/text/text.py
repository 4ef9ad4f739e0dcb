"""`Text`: invents sentences, word by word."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import TYPE_CHECKING, Unpack, cast

from dorobeth.chain.sequences import Sequences
from dorobeth.corpus.files import Document, Source, read_document
from dorobeth.corpus.habits import Habits
from dorobeth.corpus.prose import read_prose
from dorobeth.corpus.scripts import TOKENS, drop_spaces
from dorobeth.corpus.sections import SURE_OF_LANGUAGE, languages_for
from dorobeth.corpus.vocabulary import Vocabulary
from dorobeth.errors import NoTextError, OptionError
from dorobeth.formats.sniffing import BUILTIN_TEXT, Models, open_document
from dorobeth.making.insight import Explanation, Position, Score, score
from dorobeth.making.maker import Maker
from dorobeth.making.options import TEMPERATURE, checked, text_of
from dorobeth.making.pages import seeded
from dorobeth.making.sources import Opened, assemble, open_all
from dorobeth.making.supply import Supply
from dorobeth.model.combining import pool
from dorobeth.model.model import DEFAULT_MAX_COPY, Model, Settings
from dorobeth.notes import note
from dorobeth.text.options import TextOptions, TextShape, settled
from dorobeth.text.spelling import Speller
from dorobeth.text.voice import Voice
from dorobeth.text.writing import Writer

if TYPE_CHECKING:
    from dorobeth.text.clauses.learning import Production

DEFAULT_ORDER = 2
LOOSEN = "a larger source, fewer constraints, a lower --order, or --allow-repeats"


class Text(Maker):
    """Makes sentences, paragraphs and replies in the voice of its source."""

    def __init__(self, models: Models) -> None:
        if not isinstance(models, dict):
            raise OptionError("make a Text with Text.from_string, from_files or from_lines.")
        self._trained = Voice(models[""])
        self._unread: list[Document] = []  # learned, and counted in when next needed
        self._learning = Lock()

    @classmethod
    def builtin(cls, **shape: Unpack[TextShape]) -> "Text":
        """Placeholder prose, from counts of Jane Austen's novels."""
        return cls.from_files(BUILTIN_TEXT, **shape)

    @classmethod
    def from_files(cls, *sources: Source | Sequence[Source], **shape: Unpack[TextShape]) -> "Text":
        """From text files, folders of them, "-" for standard input, and saved models."""
        return cls.from_opened(open_all(sources), **shape)

    @classmethod
    def from_string(cls, text: str, **shape: Unpack[TextShape]) -> "Text":
        return cls.from_opened(
            [open_document(_document("the text", text))], **shape | {"encoding": "utf-8"}
        )

    @classmethod
    def from_lines(cls, lines: Iterable[str], /, **shape: Unpack[TextShape]) -> "Text":
        """Each line is one message or sentence, whole but for a chat log's time and speaker."""
        return cls.from_string(_joined(lines), **shape | TextShape(lines=True))

    @classmethod
    def from_opened(cls, opened: Sequence[Opened], **shape: Unpack[TextShape]) -> "Text":
        shape = checked(TextShape, shape)
        model = assemble(opened, "text", shape, partial(_train, shape=shape))[""]
        habits = in_language(model.settings.habits, shape["language"])
        model = replace(model, settings=replace(model.settings, habits=habits))
        return cls({"": model.with_max_copy(shape["max_copy"]) if shape["max_copy"] else model})

    @property
    def models(self) -> Models:
        return {"": self.voice.model}

    @property
    def default_n(self) -> int:
        return 1 if self.voice.model.settings.classic else 5

    @property
    def voice(self) -> Voice:
        with self._learning:
            if unread := self._unread[:]:
                model, shape = self._trained.model, checked(TextShape, {"encoding": "utf-8"})
                with suppress(NoTextError):
                    more = _train(unread, model.counts.order, model, shape)
                    self._trained = Voice(pool([model, more]))
                del self._unread[: len(unread)]  # after any other failure they wait for a retry
            return self._trained

    def sample(self, n: int = 5, **options: Unpack[TextOptions]) -> list[str]:
        """`n` sentences, or paragraphs."""
        if n == 1 and options.get("seed") is None and not options.get("paragraphs"):
            return [self.voice.singles.next(options, self.stream)]
        return seeded(self._supply, options).take(n)

    def stream(self, **options: Unpack[TextOptions]) -> Iterator[str]:
        """The results that `sample` gives, one at a time. Raises ExhaustedError after the last."""
        return seeded(self._supply, options).stream()

    def learn(self, text: str | Iterable[str]) -> None:
        """Add text, read as the source was. Several strings are as many paragraphs or messages."""
        document = _document("learned text", "\n\n".join(_texts(text)))
        self._unread.append(replace(document, optional=True))

    def rules(self) -> "list[Production]":
        """The production rules that `grammatical=True` keeps to, as learned from the source."""
        return list(self.voice.clauses.rules)

    def explain(self, sentence: str, *, temperature: float | None = None) -> Explanation:
        """Where each piece of a sentence came from, and how likely each step was."""
        voice = self.voice
        if not (words := voice.split(text_of(sentence))):
            raise OptionError("there is no sentence to explain.")
        view = voice.view(voice.order, TEMPERATURE.check("temperature", temperature))
        found = view.explain(self.joined(words), words, voice.finder.readings(words))
        pieces = (replace(piece, source=self.joined([piece.source])) for piece in found.pieces)
        return replace(found, pieces=tuple(pieces))

    def score(self, lines: str | Iterable[str]) -> Score:
        """How likely each line is under the smoothed model. Blank lines are left out."""
        if not (text := _joined(lines)).strip():
            raise OptionError("there are no lines to score.")
        return self._score(_document("the text", text), {"lines": True, "encoding": "utf-8"})

    def score_file(self, file: Source, **shape: Unpack[TextShape]) -> Score:
        """As `score`, for a file that is read as a source would be."""
        return self._score(read_document(file), shape)

    def joined(self, tokens: Sequence[str]) -> str:
        return drop_spaces(" ".join(tokens)) if self.voice.habits.unspaced else " ".join(tokens)

    def _position(self, context: str, temperature: float | None) -> Position:
        voice, words = self.voice, self.voice.split(context)
        view = voice.view(voice.order, temperature)
        return Position(view, words, voice.finder.likeliest(words), not words)

    def _score(self, document: Document, given: TextShape) -> Score:
        voice, shape = self.voice, checked(TextShape, given)
        habits = _like(voice.habits, bool(shape["lines"]))
        read = read_prose([document], habits, shape["encoding"], shape["column"])
        found, own = read.corpus.sequences, cast(Vocabulary, read.lexicon)
        ids = voice.vocabulary.ids_of(own.words)
        ids[ids == len(voice.vocabulary)] = voice.unknown
        spell = partial(Speller(own, voice.habits).spell, found, mentions=True)
        return score(voice.model, spell, Sequences(ids.take(found.tokens), found.offsets))

    def _supply(self, given: TextOptions) -> Supply:
        voice = self.voice
        options = settled(given, voice.model.settings.classic)
        writer = Writer(voice, options)
        noun = "paragraph" if options["paragraphs"] else "sentence"
        loosen = "no --grammatical, " * bool(options["grammatical"]) + LOOSEN
        return Supply(writer.batches(), writer.tally, noun, loosen)


def _train(
    documents: Iterable[Document], order: int | None, like: Model | None, shape: TextShape
) -> Model:
    settings = settings_for(shape, like)
    habits = settings.habits
    reading = read_prose(documents, habits, shape["encoding"], shape["column"])
    sequences = reading.corpus.sequences
    if not like and not habits.lines and len(sequences) >= 10 and sequences.lengths.mean() < 1.2:
        note("this source has one word a line. If they are names, use `dorobeth names` or --names.")
    return Model.train(reading, DEFAULT_ORDER if order is None else order, settings)


def settings_for(shape: TextShape, like: Model | None = None) -> Settings:
    """What these options make of a model's settings. The text itself adds to the habits."""
    settings = like.settings if like else Settings("text", DEFAULT_MAX_COPY, Habits())
    return replace(
        settings,
        habits=in_language(_like(settings.habits, bool(shape["lines"])), shape["language"]),
        max_copy=shape["max_copy"] or settings.max_copy,
        classic=settings.classic or bool(shape["classic"]),
    )


def in_language(habits: Habits, language: str | None) -> Habits:
    if not language:
        return habits
    if not (code := re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", language.lower())):
        raise OptionError(
            f'--language takes a code such as de, not "{language}".', option="language"
        )
    unspaced = code[1] if code[1] in TOKENS else habits.unspaced
    return replace(habits, languages=languages_for(code[1], SURE_OF_LANGUAGE), unspaced=unspaced)


def _like(habits: Habits, lines: bool) -> Habits:
    """What more text is read with, so that it is cut up as the source was."""
    return replace(habits, lines=habits.lines or lines)


def _joined(lines: Iterable[str]) -> str:
    if isinstance(lines, str):
        return lines
    return "\n".join(
        line.rstrip("\r\n").replace("\n", " ").replace("\r", " ") for line in _texts(lines)
    )


def _texts(texts: str | Iterable[str]) -> Iterator[str]:
    return map(
        text_of, texts if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]
    )


def _document(name: str, text: str) -> Document:
    return Document(name, text_of(text).encode(errors="replace"))

"""A Faker provider that invents its names and text: `fake.add_provider(Provider)`."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from threading import Lock
from typing import Any

from dorobeth.grammar.chains import builtin_names, builtin_text
from dorobeth.names.styles import find_style, styles
from dorobeth.notes import note
from dorobeth.text.options import TextOptions
from dorobeth.text.text import Text

try:
    from faker.providers import BaseProvider
    from faker.providers.lorem.en_US import Provider as Lorem
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "dorobeth.faker needs Faker; install Dorobeth with its `faker` extra, "
        "as in pip install '.[faker]'.",
        name="faker",
    ) from error

DEFAULT_STYLE = "us"
LONGEST_CLAUSE = 30  # words; a longer sentence is several, with semicolons between
# Below these there is next to nothing to invent, so Faker's own words are used.
FEWEST_WORDS, FEWEST_CHARACTERS = 3, 15
PARAGRAPH_CHARACTERS = 100  # a shorter text is one sentence
_COMMON_OPENER = re.compile(r"; (?:A|And|As|But|He|Her|His|If|In|It|My|She|The\w{0,2}|We|You)\b")


class Provider(Lorem):
    """Names are in `style` or the Faker's language; if it has no style, they stay Faker's own.

    Prose is in `voice`. Faker's own code puts paragraphs together from invented sentences.
    """

    def __init__(self, generator: Any, style: str | None = None, voice: Text | None = None) -> None:
        super().__init__(generator)
        self._style = find_style(style).name if style else _style_of(generator)
        self._voice = voice
        self._streams: dict[Hashable, Iterator[str]] = {}
        self._spare: float | None = None
        self._lock = Lock()

    def __dir__(self) -> list[str]:
        """Faker adopts each method listed here. Lone words are left to the Faker's own language."""
        left = {*dir(BaseProvider), "word", "words", "get_words_list"}
        methods = (each for each in super().__dir__() if each not in left)
        return [each for each in methods if self._style or "name" not in each]

    def __reduce__(self) -> tuple[Any, ...]:
        """Streams and locks cannot be copied or pickled; a copy starts its own."""
        state = {"generator": self.generator, "_style": self._style}
        return type(self), (None, DEFAULT_STYLE, self._voice), state

    def name(self) -> str:
        return self._next(self._names, "full", "any")

    def name_female(self) -> str:
        return self._next(self._names, "full", "female")

    def name_male(self) -> str:
        return self._next(self._names, "full", "male")

    def first_name(self) -> str:
        return self._next(self._names, "first", "any")

    def first_name_female(self) -> str:
        return self._next(self._names, "first", "female")

    def first_name_male(self) -> str:
        return self._next(self._names, "first", "male")

    def last_name(self) -> str:
        return self._next(self._names, "last", "any")

    def last_name_female(self) -> str:
        return self._next(self._names, "last", "female")

    def last_name_male(self) -> str:
        return self._next(self._names, "last", "male")

    name_nonbinary, first_name_nonbinary, last_name_nonbinary = name, first_name, last_name

    def sentence(
        self,
        nb_words: int = 6,
        variable_nb_words: bool = True,
        ext_word_list: Sequence[str] | None = None,
    ) -> str:
        if ext_word_list is not None or nb_words < FEWEST_WORDS:
            return super().sentence(nb_words, variable_nb_words, ext_word_list)
        if nb_words > LONGEST_CLAUSE:
            words = self.randomize_nb_elements(nb_words) if variable_nb_words else nb_words
            count = -(-words // LONGEST_CLAUSE)
            clauses = [self.sentence((words + at) // count, False)[:-1] for at in range(count)]
            return _COMMON_OPENER.sub(lambda word: word[0].lower(), "; ".join(clauses)) + "."
        spread = 40 * variable_nb_words  # percent, as in Faker
        fewest, most = max(nb_words * (100 - spread) // 100, 1), nb_words * (100 + spread) // 100
        return self._next(self._sentences, fewest, most)

    def text(self, max_nb_chars: int = 200, ext_word_list: Sequence[str] | None = None) -> str:
        if ext_word_list is None and FEWEST_CHARACTERS <= max_nb_chars < PARAGRAPH_CHARACTERS:
            return self._next(self._short_texts, "chars", max_nb_chars)
        return super().text(max_nb_chars, ext_word_list)

    def _next(self, start: Callable[[Any, Any, int], Iterator[str]], *key: Any) -> str:
        """The next result of a stream, which takes its seed from Faker's random generator.

        Faker does not tell providers when it is seeded. But `gauss` makes numbers in pairs and
        keeps the spare one, which seeding throws away: so while the very same spare is there,
        the generator has not been seeded.
        """
        random = self.generator.random
        with self._lock:
            if random.gauss_next is None:
                random.gauss(0, 1)
            if random.gauss_next is not self._spare:
                self._spare, self._streams = random.gauss_next, {}
            if (stream := self._streams.get(key)) is None:
                stream = self._streams[key] = start(key[0], key[1], random.getrandbits(64))
            try:
                return next(stream)
            except BaseException:
                del self._streams[key]  # it is over, so the next call starts another
                raise

    def _names(self, part: str, gender: str, seed: int) -> Iterator[str]:
        names = builtin_names(self._style or DEFAULT_STYLE, part, gender)
        return names.stream(seed=seed, allow_repeats=True)

    def _sentences(self, fewest: int, most: int, seed: int) -> Iterator[str]:
        return self._plain({"min_words": fewest, "max_words": most}, seed)

    def _short_texts(self, _: str, characters: int, seed: int) -> Iterator[str]:
        return self._plain({"max_chars": characters}, seed)

    def _plain(self, options: TextOptions, seed: int) -> Iterator[str]:
        """The built-in voice keeps to statements without dashes, as Faker's are."""
        options |= {"seed": seed, "allow_repeats": True}
        if self._voice:
            return self._voice.stream(**options)
        sentences = builtin_text().stream(**options)
        return (s for s in sentences if s[-1] == "." and "—" not in s)


def _style_of(generator: Any) -> str | None:
    locale = getattr(generator.provider("faker.providers.person"), "__lang__", None) or "en"
    language = locale.partition("_")[0]
    if language not in {"en", *styles()}:
        note(f"no built-in names suit {locale}, so Faker's own are kept; or choose a style.")
        return None
    return language if language in styles() else DEFAULT_STYLE

"""Tells which walks a model's clause rules can produce."""

from collections.abc import Sequence
from itertools import takewhile
from typing import cast

import numpy as np

from dorobeth.chain.arrays import Ints, Mask, distinct, offsets_of
from dorobeth.chain.hashing import MISSING, HashIndex
from dorobeth.chain.sequences import BOUNDARY, Sequences
from dorobeth.corpus.vocabulary import Vocabulary
from dorobeth.errors import ImpossibleError
from dorobeth.model.model import Model
from dorobeth.notes import progress
from dorobeth.text.clauses.builtin import shipped_rules
from dorobeth.text.clauses.english import classes, seems_english
from dorobeth.text.clauses.learning import SENTENCE, UNKNOWN, Production, learn
from dorobeth.text.clauses.parsing import Spans, parts, statements
from dorobeth.text.clauses.phrases import END, SYMBOLS

MOST_TOKENS = 1_000_000  # rules are learned from about as many, spread evenly over the source
WIDTH, PADDING = 8, 255  # a token's classes are the bytes of one 64-bit number


class Sieve:
    def __init__(self, model: Model) -> None:
        """Learns the rules, or raises if this model can have none."""
        _check_language(model)
        self._vocabulary = cast(Vocabulary, model.lexicon)
        self._packed = np.zeros(len(self._vocabulary), np.uint64)  # per token; 0 until first met
        self._packed[BOUNDARY] = _pack([[END]])[0]
        self.rules = self._rules_of(model)
        self._parts = _Lookup([rule for rule in self.rules if rule.left != SENTENCE])
        self._statements = _Lookup([rule for rule in self.rules if rule.left == SENTENCE])

    def rejects(self, sentences: Sequences, prompt: Sequence[str] = ()) -> Mask:
        """Per sentence: whether the rules cannot produce it, as the end of the prompt."""
        spans = parts(self._classes(sentences, _unfinished(prompt)))
        spans = statements(spans, self._parts.kinds(spans))
        ends = np.flatnonzero(spans.firsts == SYMBOLS.number[END])
        sound = offsets_of(self._statements.kinds(spans) == SYMBOLS.number[SENTENCE])
        return np.diff(sound.take(ends)) < np.maximum(np.diff(ends) - 1, 1)

    def _rules_of(self, model: Model) -> list[Production]:
        if model.corpus is None:
            if shipped := shipped_rules(model):
                return shipped
            raise _refusal(
                "are learned from the source text, and this model holds only counts. "
                "Leave --grammatical out, or use the source files or a model saved with them."
            )
        progress("Learning clause rules")
        source = model.corpus.sequences
        source = source.select(np.arange(len(source)) % -(-len(source.tokens) // MOST_TOKENS) == 0)
        if rules := learn(self._classes(source), len(source)):
            return rules
        raise _refusal(
            "need whole English sentences to learn from, and none were found in this source. "
            "Leave --grammatical out, or add more text."
        )

    def _classes(self, sentences: Sequences, prompt: Sequence[str] = ()) -> Ints:
        """The classes of each sentence's words and marks, with END before and after."""
        packed = self._packed.take(sentences.tokens)
        if not packed.all():
            new = distinct(sentences.tokens[packed == 0])
            self._packed[new] = _pack([classes(each) for each in self._vocabulary.spellings(new)])
            packed = self._packed.take(sentences.tokens)
        if prompt:
            packed = Sequences(packed, sentences.offsets).after(_pack([[c] for c in prompt])).tokens
        symbols = np.concatenate((self._packed[:1], packed)).view(np.uint8)
        return symbols.compress(symbols != PADDING)


class _Lookup:
    """Finds the rule that each span is the right side of."""

    def __init__(self, rules: Sequence[Production]) -> None:
        rights = np.array([SYMBOLS.number[name] for rule in rules for name in rule.right], np.uint8)
        sizes = np.array([len(rule.right) for rule in rules])
        self._index = HashIndex(Spans(rights, offsets_of(sizes)).hashes)
        self._lefts = np.array([SYMBOLS.number[rule.left] for rule in rules] + [0], np.uint8)
        self._lefts[MISSING] = SYMBOLS.number[UNKNOWN]

    def kinds(self, spans: Spans) -> Ints:
        return self._lefts.take(self._index.find(spans.hashes))


def _check_language(model: Model) -> None:
    """A short source has several possible languages, best guess first, and its words decide."""
    languages = model.settings.habits.languages or ("en",)
    first = model.corpus.sequences.tokens[:2000] if model.corpus else np.zeros(0, np.int32)
    words = model.lexicon.spellings(first[first != BOUNDARY])
    if languages[0] != "en" and not ("en" in languages and seems_english(words)):
        raise _refusal(
            f'know only English, and this source reads as "{languages[0]}". '
            "Leave --grammatical out, or give --language en if the guess is wrong."
        )


def _pack(tokens: Sequence[Sequence[str]]) -> Ints:
    """Each token's classes as one number. A token of too many pieces is no known word."""
    fitting = (names if len(names) <= WIDTH else ["other"] for names in tokens)
    rows = (bytes(map(SYMBOLS.number.__getitem__, names)) for names in fitting)
    return np.frombuffer(b"".join(row.ljust(WIDTH, bytes([PADDING])) for row in rows), np.uint64)


def _unfinished(prompt: Sequence[str]) -> list[str]:
    """The classes of a prompt's last statement. What comes before that is the user's affair."""
    *earlier, last = [each for word in prompt for each in classes(word)] or [""]
    rest = takewhile(lambda each: each not in ".?;", reversed(earlier))
    return [*reversed(list(rest)), last] if last else []


def _refusal(why: str) -> ImpossibleError:
    return ImpossibleError(f"clause rules {why}", option="grammatical")

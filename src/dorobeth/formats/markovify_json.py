"""Reads the JSON that markovify saves into plain words and counts, trusting none of it.

`Text.to_json()` is {"state_size", "chain", "parsed_sentences"}, where the chain is JSON in a
string. A chain is a list of [state, {word: count}] or, compiled, [state, [words, running totals]].
"""

import gc
import json
from dataclasses import dataclass
from itertools import chain
from operator import sub
from typing import Any

import numpy as np

from dorobeth.chain.arrays import Floats, Ints
from dorobeth.corpus.files import Document, decode
from dorobeth.errors import SourceError
from dorobeth.limits import HIGHEST_ORDER

BEGIN, END = "___BEGIN__", "___END__"
LARGEST_COUNT = 1e30


@dataclass(frozen=True)
class Saved:
    words: list[str]  # per id; the first two are BEGIN and END
    rows: Ints  # per step of the chain: a state, then the word after it
    counts: Floats  # per row
    sentences: Ints  # one after another, each closed by END; none if they were not kept

    def times(self, word: str) -> float:
        """How often the chain steps to it."""
        number = self.words.index(word) if word in self.words else -1
        return float(self.counts[self.rows[:, -1] == number].sum())


class Ids(dict[str, int]):
    """Numbers words as they come."""

    def __missing__(self, word: object) -> int:
        _expect(isinstance(word, str), f"{word!r:.40} stands where a word should")
        return self.setdefault(str(word), len(self))

    def of(self, words: Any) -> Ints:
        return np.fromiter(map(self.__getitem__, words), np.int32)


def parse(document: Document) -> Saved:
    collecting = gc.isenabled()
    gc.disable()  # it would spend most of the time searching millions of new lists for cycles
    try:
        return _saved(_unwrapped(decode(document)))
    except json.JSONDecodeError as error:
        near = error.doc[max(error.pos - 20, 0) : error.pos + 20]
        fault = f"its JSON breaks off or is broken near {near!r}"
    except Fault as error:
        fault = str(error)
    except (TypeError, ValueError, OverflowError, RecursionError):
        fault = "it is not laid out as one"
    finally:
        if collecting:
            gc.enable()
    raise damaged(document.name, fault)


def damaged(name: str, fault: str) -> SourceError:
    return SourceError(
        f"{name} looks like a markovify model, but {fault}. "
        "Save it again with `to_json()`, or train on the original text."
    )


class Fault(Exception):
    """What is wrong with the file, in words that follow "but"."""


def _expect(fine: object, fault: str) -> None:
    if not fine:
        raise Fault(fault)


def _unwrapped(value: Any) -> Any:
    while isinstance(value, str):
        value = json.loads(value)
    return value


def _saved(whole: Any) -> Saved:
    text = whole if isinstance(whole, dict) else {"chain": whole}
    entries, sentences = _unwrapped(text.get("chain")), text.get("parsed_sentences") or []
    _expect(entries and isinstance(entries, list), "it holds no chain")
    states, words, counts, sizes = [], list[str](), list[float](), []
    for state, choices in entries:
        if type(choices) is dict:
            counts += choices.values()
        else:
            choices, totals = choices
            _expect(type(choices) is list and len(choices) == len(totals), "words lack counts")
            counts += map(sub, totals, [0, *totals])
        words += choices
        states.append(state)
        sizes.append(len(choices))

    _expect({*map(type, chain(states, sentences))} == {list}, "its words are not in lists")
    order = len(states[0])
    _expect({*map(len, states)} == {order}, "its states differ in size")
    _expect(1 <= order <= HIGHEST_ORDER, f"its state size is not from 1 to {HIGHEST_ORDER}")
    _expect({*map(type, counts)} <= {int, float}, "a count is not a number")
    weights = np.array(counts, float)
    in_range = (weights >= 0) & (weights <= LARGEST_COUNT)
    _expect(in_range.all(), f"a count is not from 0 to {LARGEST_COUNT:g}")

    ids = Ids({BEGIN: 0, END: 1})
    following = ids.of(words)
    contexts = ids.of(chain.from_iterable(states)).reshape(-1, order).repeat(sizes, axis=0)
    spoken = ids.of(chain.from_iterable((*sentence, END) for sentence in sentences))
    return Saved(list(ids), np.column_stack((contexts, following)), weights, spoken)

"""All of a model's words end to end, with what walking and judging need, kept up as it grows."""

from dataclasses import dataclass

import numpy as np

from dorobeth.chain.arrays import Ints, Mask
from dorobeth.chain.counting import count
from dorobeth.chain.fingerprints import NO_PROMPT, Fingerprints
from dorobeth.chain.sequences import Sequences
from dorobeth.chain.walking import Random
from dorobeth.corpus.arrow import strings_of
from dorobeth.corpus.vocabulary import Vocabulary
from dorobeth.formats.stored.reading import Census, Excerpt, tokenised
from dorobeth.model.model import Model, lengths_of
from dorobeth.store.growing import Groups, Growing
from dorobeth.store.places import Places
from dorobeth.text.words import Finder, most_telling

MOST_ADDED = 20_000  # words at a time
LAYER_RATIO = 32


class Tape:
    def __init__(self, excerpt: Excerpt, order: int) -> None:
        vocabulary, sequences = tokenised(excerpt.texts)
        self._census = Census().add(excerpt)
        self.settings, self.last = self._census.settings, excerpt.last
        self._spellings: list[str] = vocabulary.words.to_pylist()
        self._ids = {word: token for token, word in enumerate(self._spellings)}
        self._hashes = Growing(vocabulary.hashes)  # per token
        self._variants = Groups(_word_keys(vocabulary.hashes))  # tokens by word: Fox, fox, “fox!”
        tokens = sequences.tokens
        self._uses = Groups(self._variants.group.values[tokens].astype(np.int64))  # places by word
        self._places = Places(tokens, order)
        self._renew_at = 2 * len(tokens) + MOST_ADDED  # what is added takes more memory
        self._lengths = lengths_of(sequences)
        self._layers = [self._fingerprints(sequences)]

    def extend(self, excerpt: Excerpt) -> bool:
        """False if it is better to start afresh, in which case this tape is of no further use."""
        self.settings, self.last = self._census.add(excerpt).settings, excerpt.last
        if (
            sum(each.words for each in excerpt.documents) > MOST_ADDED
            or len(self._places.tokens) > self._renew_at
            or self.settings.max_copy_tokens != self._layers[0].max_copy
        ):
            return False
        words = [word for text in excerpt.texts for word in (*text.split(" "), "")]
        if new := [word for word in dict.fromkeys(words) if word not in self._ids]:
            self._ids.update(
                zip(new, range(len(self._ids), len(self._ids) + len(new)), strict=True)
            )
            self._spellings += new
            self._hashes.extend(hashes := Finder.hashes(new))
            self._variants.extend(_word_keys(hashes))
        sequences = Sequences.split(np.array([self._ids[word] for word in words], np.int32))
        self._uses.extend(self._variants.group.values[sequences.tokens])
        self._places.extend(sequences.tokens)
        self._lengths += lengths_of(sequences)
        # Fingerprints are merged only with layers of a like size, so the large ones seldom are.
        (layers := self._layers).append(self._fingerprints(sequences))
        while layers[1:] and len(layers[-2].values) < LAYER_RATIO * len(layers[-1].values):
            layers[-2:] = [Fingerprints.union(layers[-2:])]
        return True

    def telling(self, words: list[str]) -> list[int]:
        """The numbers of those of a message's words that a reply may be built around."""
        keys = _word_keys(Finder.hashes(words)).tolist() if words else ()
        found = zip(words, map(self._variants.find, keys), strict=True)
        known = {word: number for word, number in found if number is not None}
        uses = {word: int(self._uses.held.values[number]) for word, number in known.items()}
        return [known[word] for word in most_telling(uses)]

    def walks(self, word: int | None, longest: int, size: int, random: Random) -> Sequences:
        """Up to `size` walks of at most `longest` words, through `word` if one is given."""
        if word is None:
            return self._places.walk(longest, size, random)
        anchors, places = np.zeros(len(self._ids), bool), self._uses.members(word)
        anchors[self._variants.members(word)] = True
        return self._places.walk_through(random.choice(places, size), anchors, longest, random)

    def model_of(self, sequences: Sequences) -> tuple[Model, Sequences]:
        """A model of just these words, yet with the whole tape's habits and copy check."""
        tokens, own = np.unique(sequences.tokens, return_inverse=True)
        sequences = Sequences(own.astype(np.int32), sequences.offsets)
        spellings = strings_of(self._spellings[token] for token in tokens.tolist())
        words, first = Vocabulary(spellings, self._hashes.values[tokens]), self._layers[0]
        copies = _Layered(first.values, first.max_copy, layers=tuple(self._layers))
        counts = count(sequences, 0)
        return Model(self.settings, words, counts, copies, self._lengths, (), None), sequences

    def _fingerprints(self, sequences: Sequences) -> Fingerprints:
        return Fingerprints.of(sequences, self._hashes.values, self.settings.max_copy_tokens)


@dataclass(frozen=True, eq=False)
class _Layered(Fingerprints):
    layers: tuple[Fingerprints, ...] = ()

    def copied(self, sequences: Sequences, token_hashes: Ints, prompt: Ints = NO_PROMPT) -> Mask:
        return np.any([each.copied(sequences, token_hashes, prompt) for each in self.layers], 0)


def _word_keys(hashes: Ints) -> Ints:
    return (hashes >> 1).astype(np.int64)

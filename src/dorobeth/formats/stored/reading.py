"""Reads a store's documents, and makes a model of them."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc
from sqlalchemy import Connection, bindparam, select

from dorobeth.chain.parallel import in_parallel
from dorobeth.chain.sequences import Sequences
from dorobeth.corpus.arrow import ArrowArray, strings_of, to_numpy
from dorobeth.corpus.corpus import Corpus, FileReport, Reading
from dorobeth.corpus.habits import Habits
from dorobeth.corpus.scripts import TOKENS_A_WORD
from dorobeth.corpus.vocabulary import Vocabulary
from dorobeth.errors import ImpossibleError
from dorobeth.formats.stored.connection import Database, Labels
from dorobeth.formats.stored.schema import NUL, documents, labels, models, sentences
from dorobeth.model.model import DEFAULT_MAX_COPY, Model, Settings
from dorobeth.notes import progress

BLOCK = 20_000  # sentences that are cut into words together
LEAST_SHARE = 0.1  # of the words, that a language guessed from short texts needs to count

MODEL = select(models.c.id, models.c.chain_order, models.c.erasures).where(
    models.c.name == bindparam("name")
)


class Edition(NamedTuple):
    """A model between two acts of forgetting. Within one, documents are only added, in id order."""

    id: int
    order: int
    erasures: int


@dataclass(frozen=True)
class Excerpt:
    """Some of a model's documents, oldest first."""

    documents: Sequence[Any]
    lines: Sequence[int]  # per sentence: the line of its document where it starts
    texts: Sequence[str]  # per sentence

    @property
    def last(self) -> int:
        """The newest document's id."""
        return self.documents[-1].id


@dataclass
class Census:
    """The habits of many documents. One short message says little about the language."""

    joint: Habits | None = None
    words: int = 0
    by_language: Counter[str] = field(default_factory=Counter)
    by_script: Counter[str] = field(default_factory=Counter)  # of those without spaces
    sure: set[str] = field(default_factory=set)

    def add(self, excerpt: Excerpt) -> "Census":
        kinds = Counter[tuple[Any, ...]]()
        for *_, words, by_line, formal, unspaced, languages in excerpt.documents:
            kinds[by_line, formal, unspaced or None, languages] += words
        for (by_line, formal, unspaced, languages), words in kinds.items():
            own = Habits(by_line, formal, unspaced, tuple(languages.split()))
            self.joint, self.words = (self.joint or own) | own, self.words + words
            self.by_language.update(dict.fromkeys(own.languages, words))
            self.by_script.update({unspaced: words} if unspaced else {})
            self.sure.update(own.languages if len(own.languages) == 1 else ())
        return self

    @property
    def settings(self) -> Settings:
        joint, least = self.joint or Habits(), LEAST_SHARE * self.words
        kept = (n for n in joint.languages if n in self.sure or self.by_language[n] >= least)
        script, words = max(sorted(self.by_script.items()), key=itemgetter(1), default=(None, 0))
        # A little Chinese, whose tokens are short, must not loosen the copy limit for the rest.
        scale = TOKENS_A_WORD[script] if script and 2 * words < self.words else 1
        habits = replace(joint, unspaced=script, languages=tuple(kept))
        return Settings("text", int(DEFAULT_MAX_COPY / scale), habits)


def load(url: str, model: str | None, label: Labels) -> Model:
    """The model as it is now."""
    with closing(Database(url, model, label)) as database, database.transaction() as connection:
        edition = edition_of(connection, database)
        excerpt = read_all(connection, database, edition, database.labels)
    return trained(excerpt, edition.order)


def edition_of(connection: Connection, database: Database) -> Edition:
    if row := connection.execute(MODEL, {"name": database.model}).first():
        return Edition(*row)
    names = connection.scalars(select(models.c.name).order_by(models.c.name).limit(20)).all()
    way_out = f"Choose a --model among {', '.join(names)}." if names else "Teach it something."
    raise ImpossibleError(
        f'{database.name} has learned nothing as model "{database.model}". {way_out}'
    )


def read_all(
    connection: Connection, database: Database, edition: Edition, chosen: Sequence[str]
) -> Excerpt:
    progress(f"Reading {database.name}")
    if excerpt := read(connection, edition, chosen):
        return excerpt
    labelled = f" labelled {' or '.join(chosen)}" if chosen else ""
    raise ImpossibleError(
        f'model "{database.model}" in {database.name} holds no text{labelled}. '
        "`dorobeth db list` shows what there is."
    )


def read(
    connection: Connection, edition: Edition, chosen: Sequence[str], after: int = 0
) -> Excerpt | None:
    values = {"model": edition.id, "labels": chosen, "after": after}
    heads, bodies = _queries(bool(chosen))
    if not (found := connection.execute(heads, values).all()):
        return None
    rows = connection.execute(bodies, values).all()
    return Excerpt(found, [row[0] for row in rows], [row[1].replace(NUL, "\0") for row in rows])


def tokenised(texts: Sequence[str]) -> tuple[Vocabulary, Sequences]:
    """Stored sentences as word ids. Two spaces in a row make the boundary's empty word."""

    def encoded(at: int) -> ArrowArray:
        block = strings_of(["  ".join(texts[at : at + BLOCK]) + " "])
        return pc.split_pattern(block, " ").values.dictionary_encode()

    blocks = in_parallel(encoded, range(0, len(texts), BLOCK))
    vocabulary, ids = Vocabulary.union([Vocabulary(each.dictionary) for each in blocks])
    tokens = [own.take(to_numpy(each.indices)) for own, each in zip(ids, blocks, strict=True)]
    return vocabulary, Sequences.split(np.concatenate(tokens))


def trained(excerpt: Excerpt, order: int) -> Model:
    """Counting the sentences, which tracing needs anyway, is quicker than fetching the counts."""
    vocabulary, sequences = tokenised(excerpt.texts)
    starts, numbers = sequences.starts.astype(np.int32), np.array(excerpt.lines, np.int32)
    files = tuple(
        FileReport(each.name or f"message {each.id}", each.read_as, each.sentences, each.words)
        for each in excerpt.documents
    )
    settings = Census().add(excerpt).settings
    reading = Reading(vocabulary, Corpus(sequences, None, starts, numbers), settings.habits, files)
    return Model.train(reading, order, settings)


@cache
def _queries(labelled: bool) -> tuple[Any, Any]:
    """For the documents of `model` that come `after` an id and, if labelled, have some `labels`."""
    after = bindparam("after", type_=documents.c.id.type)
    own = (documents.c.model_id == bindparam("model")) & (documents.c.id > after)
    if labelled:
        tagged = labels.c.label.in_(bindparam("labels", expanding=True))
        own &= documents.c.id.in_(
            select(labels.c.document_id).where(tagged, labels.c.document_id > after)
        )
    heads = select(documents).where(own).order_by(documents.c.id)
    bodies = (
        select(sentences.c.line, sentences.c.text)
        .join_from(documents, sentences, documents.c.id == sentences.c.document_id)
        .where(own)
        .order_by(documents.c.id, sentences.c.number)
    )
    return heads, bodies

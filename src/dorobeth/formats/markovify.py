"""Makes a model of what markovify saved. The chain decides; the sentences serve where they fit."""

from dataclasses import replace

import numpy as np

from dorobeth.chain import building
from dorobeth.chain.arrays import Floats, Ints
from dorobeth.chain.counting import count
from dorobeth.chain.counts import START, Counts
from dorobeth.chain.fingerprints import Fingerprints
from dorobeth.chain.merging import merge
from dorobeth.chain.ngrams import from_rows, row_nodes
from dorobeth.chain.sequences import BOUNDARY, Sequences
from dorobeth.chain.walking import Starts, walk
from dorobeth.corpus.alphabet import Alphabet
from dorobeth.corpus.arrow import strings_of
from dorobeth.corpus.corpus import Corpus, FileReport
from dorobeth.corpus.files import Document, guess_language
from dorobeth.corpus.habits import Habits
from dorobeth.corpus.lines import tidy
from dorobeth.corpus.prose import read_prose
from dorobeth.corpus.punctuation import Traits
from dorobeth.corpus.scripts import drop_spaces, unspaced_language
from dorobeth.corpus.sections import languages_for
from dorobeth.corpus.vocabulary import Vocabulary
from dorobeth.errors import SourceError
from dorobeth.formats.markovify_json import END, LARGEST_COUNT, Saved, damaged, parse
from dorobeth.limits import LONGEST, LONGEST_NAME
from dorobeth.model.model import DEFAULT_MAX_COPY, Model, Settings, lengths_of
from dorobeth.notes import note, progress

TRIAL_WALKS = 1000  # their lengths stand in for those of sentences that were not kept
FEWEST_LETTERS = 15  # that show a chain to be of letters, and not of a few short words


def load(document: Document) -> Model:
    progress(f"Reading {document.name}")
    saved, name = parse(document), document.name
    words = saved.words[2:]
    script = unspaced_language("".join(saved.words[n] for n in saved.rows[:4000, -1] if n > 1))
    letters = not script and len(words) >= FEWEST_LETTERS and {*map(len, words)} == {1}
    if letters and saved.times(" ") < 2 * saved.times(END):
        return _imported(saved, *_alphabet(words), name, None)
    if (letters or script) and len(saved.sentences):
        return _learned_afresh(saved, name, 2 if letters else saved.rows.shape[1] - 1)
    if letters:
        raise SourceError(
            f"{name} spells text letter by letter, and Dorobeth writes it word by word. "
            "Train on the original text."
        )
    return _imported(saved, *_vocabulary(words, name), name, script)


def _learned_afresh(saved: Saved, name: str, order: int) -> Model:
    """Prompts and `explain` need words that are cut as Dorobeth cuts them."""
    note(f"the sentences in {name} were cut into words afresh, and its chain was left aside.")
    spellings, between = ["", "\n", *saved.words[2:]], "" if " " in saved.words else " "
    text = drop_spaces(between.join(spellings[n] for n in saved.sentences.tolist()))
    document = Document(f"{name}'s sentences", text.encode(errors="replace"))
    reading = read_prose([document], Habits(lines=True), "utf-8")
    return Model.train(reading, order, Settings("text", DEFAULT_MAX_COPY, reading.habits))


def _imported(
    saved: Saved, lexicon: Alphabet | Vocabulary, ids: Ints, name: str, script: str | None
) -> Model:
    rows, tokens = ids.take(saved.rows), ids.take(saved.sentences)
    used = (saved.counts > 0) & rows[:, -2:].any(axis=1)  # no empty sentences
    rows, weights = rows[used], np.maximum(saved.counts[used], 1 / LARGEST_COUNT)
    if (rows[:, -2] != BOUNDARY).all() or (rows[:, -1] != BOUNDARY).all():
        raise damaged(name, "its chain has no sentence with a start and an end")
    sentences = Sequences.split(tokens)
    sentences = sentences.select(sentences.lengths > 0)

    progress("Counting")
    counts, corpus, sees_copies = _reconciled(_counts(rows, weights), sentences)
    made = int(counts.seen[START])
    examples = sentences if corpus else _trial_walks(counts)
    if not len(examples):
        raise damaged(name, f"its chain does not end a sentence in {LONGEST:,} words")
    words = int(counts.seen[counts.level(1)].sum()) - made
    if isinstance(lexicon, Vocabulary):
        settings = Settings("text", DEFAULT_MAX_COPY, _habits(lexicon, examples, script))
    else:
        settings = Settings("names", LONGEST_NAME, Habits())
        if not sees_copies:
            note(f"{name} was saved without its list, so real names cannot be left out.")
    return Model(
        replace(settings, sees_copies=sees_copies),
        lexicon,
        counts,
        Fingerprints.of(sentences, lexicon.hashes, settings.max_copy_tokens),
        lengths_of(examples) * (made / len(examples)),
        (FileReport(name, "a markovify model", made, words),),
        corpus,
    )


def _alphabet(letters: list[str]) -> tuple[Alphabet, Ints]:
    """As `_vocabulary`, for a chain of names."""
    lower = ["\n", "\n", *(letter.lower()[0] for letter in letters)]
    alphabet, spelled = Alphabet.of("".join(lower) + "\n")
    return alphabet, spelled.tokens[:-1]


def _vocabulary(words: list[str], name: str) -> tuple[Vocabulary, Ints]:
    """The words as Dorobeth spells them, and their ids after the two sentinels'.

    An empty word, which markovify makes of a space at either end of a text, becomes a boundary.
    """
    if all("::" in word for word in words if word) and any(words):
        note(f"the words of {name} carry tags, as in cat::NN, which were dropped.")
        words = [word.rpartition("::")[0] for word in words]
    if any(word.isspace() for word in words):
        note(f"{name} has white space among its words; it was read as the end of a sentence.")
    words = [" ".join((w if w.isascii() else tidy(w, None)).split()) for w in ("", "", *words)]
    vocabulary, (ids,) = Vocabulary.union([Vocabulary(strings_of(words))])
    return vocabulary, ids


def _counts(rows: Ints, weights: Floats) -> Counts:
    """A fractional count is a weight, on a row taken to be seen as often as it rounds up to."""
    seen = np.ceil(weights)
    if seen.sum() > np.iinfo(np.int32).max:
        seen = np.ones(len(rows))
    return from_rows(rows, seen, None if np.array_equal(seen, weights) else weights)


def _reconciled(chain: Counts, sentences: Sequences) -> tuple[Counts, Corpus | None, bool]:
    """The counts, the source if the chain is of these very sentences, and whether they cover it."""
    if not len(sentences):
        return chain, None, False
    own = count(sentences, chain.order)
    if not (np.array_equal(own.first, chain.first) and np.array_equal(own.token, chain.token)):
        same_ids = np.arange(max(own.token.max(), chain.token.max()) + 1)
        return chain, None, len(merge([own, chain], [same_ids, same_ids])) == len(own)
    if np.array_equal(own.seen, chain.count):
        return own, Corpus.unlined(sentences), True
    # `combine` weighed them. A sentence's weight shows best in the row that it shares least.
    nodes = row_nodes(own, sentences)
    by_rarity = own.seen[nodes].astype(np.int64) * len(own) + nodes
    rarest = np.minimum.reduceat(by_rarity, sentences.starts) % len(own)
    corpus = Corpus.unlined(sentences, chain.count[rarest] / own.seen[rarest])
    return replace(own, weight=chain.count.astype(np.float64)), corpus, True


def _trial_walks(counts: Counts) -> Sequences:
    chain = building.plain(counts).chain
    lengths, random = range(1, LONGEST + 1), np.random.default_rng(0)
    return walk(chain, Starts.of(chain), lengths, TRIAL_WALKS, random)


def _habits(vocabulary: Vocabulary, sentences: Sequences, script: str | None) -> Habits:
    formal = Traits(vocabulary).formal(sentences)
    sample = " ".join(dict.fromkeys(vocabulary.spell(next(sentences.chunks(2000)))))
    languages = languages_for(script or guess_language(sample), len(sample))
    return Habits(lines=not formal, formal=formal, unspaced=script, languages=languages)

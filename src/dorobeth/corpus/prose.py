"""Reads prose and messages: documents in, sentences of word ids out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import groupby
from operator import attrgetter, or_

import numpy as np

from dorobeth.chain.arrays import Ints, Mask
from dorobeth.chain.parallel import in_parallel
from dorobeth.chain.sequences import BOUNDARY, Sequences
from dorobeth.corpus.corpus import Corpus, FileReport, Reading
from dorobeth.corpus.files import Document, Skipped
from dorobeth.corpus.gauging import check_batches, check_whole, within_memory
from dorobeth.corpus.habits import Habits
from dorobeth.corpus.layout import MESSAGES, Layout, Page, headings
from dorobeth.corpus.lines import Lines, cut, tidy
from dorobeth.corpus.memory import release
from dorobeth.corpus.punctuation import Traits
from dorobeth.corpus.sections import LEFT_OUT, Section, sections_of
from dorobeth.corpus.sentences import sentence_ends
from dorobeth.corpus.vocabulary import Vocabulary
from dorobeth.errors import NoTextError
from dorobeth.notes import note, progress

BATCH = 1 << 20  # characters
SAMPLE = 1 << 18  # characters, by which the layout of a long document is judged
FILE_COST = 1000  # the characters that take as long to read as a file takes to start on


@dataclass(frozen=True)
class Finding:
    """What became of one section."""

    section: Section  # with its layout, and without its text
    formal: bool = False
    sequences: int = 0
    tokens: int = 0


def read_prose(
    documents: Iterable[Document],
    given: Habits,
    encoding: str | None = None,
    column: str | int | None = None,
) -> Reading:
    """Read documents together. What `given` leaves unset is worked out for each of them."""
    sizes = list[tuple[int, int]]()

    def read(batch: Sequence[Section]) -> tuple[Vocabulary, Corpus, list[Finding]]:
        words, corpus, findings = read_batch(batch)
        sizes.append((len(corpus.sequences.tokens), len(words)))
        check_batches(sizes[:])
        return words, corpus, findings

    batches = batches_of(within_memory(documents), given, encoding, column)
    words, parts, findings = zip(*in_parallel(read, batches), strict=True)
    habits, files = summed(each for batch in findings for each in batch)
    if len(parts) == 1:
        return Reading(words[0], parts[0], habits, files)
    if large := len(parts) > 8:
        release()
    vocabulary, token_ids = Vocabulary.union(words)
    corpus = Corpus.joined(parts, token_ids)
    del words, parts, token_ids
    if large or len(vocabulary) > 100_000:
        release()
    check_whole(len(corpus.sequences.tokens), len(vocabulary))
    return Reading(vocabulary, corpus, habits, files)


def batches_of(
    documents: Iterable[Document],
    given: Habits,
    encoding: str | None,
    column: str | int | None = None,
) -> Iterator[list[Section]]:
    """The sections in order, a large one alone and small ones together."""
    batch, size = [], 0
    for document in documents:
        whole, done = document.size or (not document.rest and len(document.head)), 0
        layout = MESSAGES if given.lines else None
        for section in sections_of(document, given, encoding, column):
            layout = layout or section.layout
            if not section.closes:
                layout = layout or _sampled_layout(section)
            progress(f"Reading {document.name}", min(done / whole, 1) if whole else None)
            batch.append(replace(section, layout=layout))
            size, done = size + len(section.text) + FILE_COST, done + len(section.text)
            if size >= BATCH:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def read_batch(sections: Sequence[Section]) -> tuple[Vocabulary, Corpus, list[Finding]]:
    """Sections as sentences, with their words numbered in the order in which they appear."""
    vocabulary, texts = cut(tidy(each.text, each.habits.unspaced) for each in sections)
    traits = Traits(vocabulary)
    if any(each.layout != MESSAGES for each in sections):
        traits.stops(np.arange(len(vocabulary)))  # every word is asked about, so judge them at once
    parts, findings = zip(*map(_sentences, sections, texts, [traits] * len(texts)), strict=True)
    corpus = Corpus.joined(parts)
    if any(each.section.skipped for each in findings):
        vocabulary = _only_used(vocabulary, corpus.sequences.tokens)
    return vocabulary, corpus, list(findings)


def summed(findings: Iterable[Finding]) -> tuple[Habits, tuple[FileReport, ...]]:
    """The habits of all the documents together, and a report on each."""
    documents: list[list[Finding]] = []
    for finding in findings:
        if finding.section.opens:
            documents.append([])
        documents[-1].append(finding)
    habits, files = zip(*map(_report, documents), strict=True)
    if lost := [each for file in files for each in file.skipped if each.reason == LEFT_OUT]:
        others = f" and {len(lost) - 1:,} more" if lost[1:] else ""
        note(f"left out {lost[0].file}{others}: {lost[0].example}")
    learned = [each for each, file in zip(habits, files, strict=True) if file.tokens]
    if not learned:
        raise NoTextError(f"there is no text to learn in {files[0].name} or beside it.")
    return reduce(or_, learned), files


def _report(findings: Sequence[Finding]) -> tuple[Habits, FileReport]:
    last, tokens = findings[-1].section, sum(each.tokens for each in findings)
    layout = last.layout or MESSAGES
    formal = 2 * sum(each.tokens for each in findings if each.formal) > tokens
    by_reason = attrgetter("reason")
    skips = sorted((skip for each in findings for skip in each.section.skipped), key=by_reason)
    alike = [list(group) for _, group in groupby(skips, by_reason)]
    return replace(last.habits, lines=layout == MESSAGES, formal=formal), FileReport(
        last.name,
        f"{layout}, {last.habits.languages[0]}, {last.read_from}" if tokens else "nothing",
        sum(each.sequences for each in findings),
        tokens,
        tuple(replace(group[0], count=sum(skip.count for skip in group)) for group in alike),
    )


def _sampled_layout(section: Section) -> Layout | None:
    """As the end of a section shows it, which is well past any front matter."""
    vocabulary, [lines] = cut([tidy(section.text.rstrip()[-SAMPLE:], section.habits.unspaced)])
    traits = Traits(vocabulary)
    return _layout(lines, Page.of(lines, traits), traits) if len(lines.tokens) else None


def _layout(lines: Lines, page: Page, traits: Traits) -> Layout:
    sample = lines.tokens[:: len(lines.tokens) // 20_000 | 1]
    return page.layout(words_a_stop=len(sample) / (traits.stops(sample).sum() or 0.01))


def _sentences(section: Section, lines: Lines, traits: Traits) -> tuple[Corpus, Finding]:
    section = replace(section, text="")
    if not len(lines.tokens):
        nothing = Corpus(Sequences.split(lines.tokens), None, lines.tokens, lines.tokens)
        return nothing, Finding(section)
    layout, ends = MESSAGES, lines.offsets[1:] - 1
    if section.layout != MESSAGES:
        page = Page.of(lines, traits)
        layout = section.layout or _layout(lines, page, traits)
    if layout != MESSAGES:
        begins = np.ones(len(ends), bool)
        if layout == "hard-wrapped prose":
            begins = page.wrapped_paragraphs()
        if (dropped := headings(lines, page, begins, traits)).any():
            skipped = _skipped_headings(section.name, lines, dropped, traits)
            section = replace(section, skipped=(*section.skipped, skipped))
            lines, begins = lines.without(dropped), begins[~dropped]
        paragraph_ends = lines.offsets[1:][np.append(begins[1:], True)] - 1
        ends = sentence_ends(lines.tokens, paragraph_ends, traits, section.habits.languages)

    offsets = np.append([0], ends + 2 + np.arange(len(ends)))
    sequences = Sequences(np.insert(lines.tokens, ends + 1, BOUNDARY), offsets)
    starts = lines.offsets[:-1] + ends.searchsorted(lines.offsets[:-1])
    numbers = lines.filled + section.line
    corpus = Corpus(sequences, None, starts.astype(np.int32), numbers.astype(np.int32))
    formal = layout != MESSAGES and traits.formal(sequences)
    return corpus, Finding(replace(section, layout=layout), formal, len(ends), len(lines.tokens))


def _skipped_headings(name: str, lines: Lines, dropped: Mask, traits: Traits) -> Skipped:
    first = int(dropped.argmax())
    example = traits.vocabulary.spellings(
        lines.tokens[lines.offsets[first] : lines.offsets[first + 1]]
    )
    return Skipped(name, "headings", int(dropped.sum()), " ".join(example))


def _only_used(vocabulary: Vocabulary, tokens: Ints) -> Vocabulary:
    """Drop the words that only skipped lines held, renumbering `tokens` in place."""
    used = np.zeros(len(vocabulary), bool)
    used[tokens] = used[BOUNDARY] = True
    if used.all():
        return vocabulary
    tokens[:] = (used.cumsum(dtype=np.int32) - 1).take(tokens)
    return Vocabulary(vocabulary.take(np.flatnonzero(used)))

"""Writes n-grams for other tools: the smoothed model as ARPA, the counts as CSV or Parquet."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dorobeth.chain.arrays import Floats, Ints
from dorobeth.chain.counts import START
from dorobeth.chain.parallel import cores, in_parallel
from dorobeth.chain.sequences import BOUNDARY
from dorobeth.corpus.arrow import ArrowArray, bytes_of, strings_of, to_arrow
from dorobeth.corpus.files import Source
from dorobeth.errors import OptionError
from dorobeth.formats.atomic import atomic_write
from dorobeth.formats.spreadsheet import FORMULA_STARTS
from dorobeth.formats.suffixes import by_suffix
from dorobeth.model.model import Model
from dorobeth.notes import progress

CHUNK = 1 << 17  # n-grams
RESERVED = r"^\\*(</?s>|<UNK>|␣)$"  # KenLM reads <UNK> as <unk>
FORMULA = f"^[{re.escape(''.join(FORMULA_STARTS))}]"
MARK = rb'(?s)^\\data\\|^"order","context","token"|^PAR1.*\x05order.{,40}\x07context'
NEVER = -99  # ARPA's log probability for the start, which is never predicted


def export(models: Mapping[str, Model], path: Source) -> None:
    write = by_suffix(path, WRITERS)
    with atomic_write(path, MARK) as file:
        write(models, file)


class Ngrams:
    """A model's n-grams as text. A token that is spelled like a reserved one gets a backslash."""

    def __init__(self, model: Model) -> None:
        self.counts, lexicon = model.counts, model.lexicon
        words = strings_of(lexicon.spellings(np.arange(1, len(lexicon))))
        words = pc.replace_substring(pc.replace_substring_regex(words, RESERVED, r"\\\0"), " ", "␣")
        self._before, self._last = (
            pa.concat_arrays([strings_of([boundary]), words]) for boundary in ("<s>", "</s>")
        )

    def tokens(self, nodes: Ints) -> ArrowArray:
        return self._last.take(to_arrow(self.counts.token[nodes]))

    def context(self, nodes: Ints, length: int) -> list[ArrowArray]:
        """The tokens before the last, a column for each."""
        columns: list[ArrowArray] = []
        for _ in range(length - 1):
            nodes = self.counts.parent[nodes]
            columns.insert(0, self._before.take(to_arrow(self.counts.token[nodes])))
        return columns

    def chunks(self, length: int, make: Callable[[Ints, int], Any]) -> Iterator[Any]:
        """What `make` makes of the nodes of one length, a few chunks in memory at a time."""
        level = self.counts.level(length)
        starts = iter(range(level.start, level.stop, CHUNK))
        while some := list(islice(starts, cores())):
            progress("Writing", some[0] / len(self.counts))
            spans = (np.arange(at, min(at + CHUNK, level.stop)) for at in some)
            yield from in_parallel(lambda nodes: make(nodes, length), spans)


def write_arpa(models: Mapping[str, Model], file: BinaryIO) -> None:
    """The lone boundary is two entries here: </s> has its probability, and <s> its back-off."""
    if len(models) > 1:
        raise OptionError(
            "an ARPA file holds one chain, and full names have one for each part; "
            "choose --part first or last, or export the counts as .csv.",
            option="part",
        )
    (model,) = models.values()
    ngrams, counts, smoothed = Ngrams(model), model.counts, model.smoothed
    probability, backoff = smoothed.probability, smoothed.backoff

    def lines(nodes: Ints, length: int) -> Ints:
        ngram = _joined([*ngrams.context(nodes, length), ngrams.tokens(nodes)], " ")
        cells = [_log10(probability[nodes]), ngram]
        if length <= counts.order:
            cells.append(_log10(np.where(counts.token[nodes] == BOUNDARY, 1, backoff[nodes])))
        return bytes_of(_joined([_joined(cells, "\t"), _text("")], "\n"))[0]

    added: list[list[str]] = [[] for _ in range(max(counts.order + 1, 2))]  # per length
    if model.settings.kind == "names" or model.lexicon.ids(["<unk>"])[0] not in counts.ngrams(1):
        added[0].append(f"{np.log10(smoothed.unknown):.8g}\t<unk>\t0\n")
    added[0].append(f"{NEVER}\t<s>\t{np.log10(backoff[START]) if counts.order else 0:.8g}\n")
    sizes = [level.stop - level.start for level in counts.each_level()]
    if not counts.order:  # KenLM needs a bigram, so it gets one that changes nothing
        added[1].append(f"{np.log10(probability[START]):.8g}\t<s> </s>\n")
        sizes.append(0)
    file.write(b"\\data\\\n")
    for length, (size, extra) in enumerate(zip(sizes, added, strict=True), 1):
        file.write(f"ngram {length}={size + len(extra)}\n".encode())
    for length, (size, extra) in enumerate(zip(sizes, added, strict=True), 1):
        file.write(f"\n\\{length}-grams:\n{''.join(extra)}".encode())
        file.writelines(ngrams.chunks(length, lines) if size else ())
    file.write(b"\n\\end\\\n")


def write_csv(models: Mapping[str, Model], file: BinaryIO) -> None:
    from pyarrow.csv import CSVWriter

    def guarded(cells: ArrowArray) -> ArrowArray:
        return pc.replace_substring_regex(cells, FORMULA, r"'\0")

    _write_table(CSVWriter, _batches(models, guarded), file)


def write_parquet(models: Mapping[str, Model], file: BinaryIO) -> None:
    from pyarrow.parquet import ParquetWriter

    _write_table(ParquetWriter, _batches(models, lambda cells: cells), file)


WRITERS = {".arpa": write_arpa, ".csv": write_csv, ".parquet": write_parquet}


def _write_table(writer: Any, batches: Iterator[Any], file: BinaryIO) -> None:
    first = next(batches)
    with writer(file, first.schema) as table:
        for batch in chain([first], batches):
            table.write_batch(batch)


def _batches(
    models: Mapping[str, Model], as_cells: Callable[[ArrowArray], ArrowArray]
) -> Iterator[Any]:
    """One row for each n-gram of every length. Only full names have the column `part`."""
    weighted = any(model.counts.weight is not None for model in models.values())

    def of_one(role: str, ngrams: Ngrams) -> Iterable[Any]:
        def batch(nodes: Ints, length: int) -> Any:
            context = ngrams.context(nodes, length) or [pa.repeat(_text(""), len(nodes))]
            columns = {
                "order": to_arrow(np.full(len(nodes), length - 1, np.int32)),
                "context": as_cells(_joined(context, " ")),
                "token": as_cells(ngrams.tokens(nodes)),
                "count": to_arrow(ngrams.counts.count[nodes].astype("f8" if weighted else "i8")),
            }
            columns |= {"part": pa.repeat(_text(role), len(nodes))} if role else {}
            return pa.RecordBatch.from_arrays([*columns.values()], [*columns])

        for length in range(1, ngrams.counts.order + 2):
            yield from ngrams.chunks(length, batch)

    for role, model in models.items():
        yield from of_one(role, Ngrams(model))


def _text(value: str) -> Any:
    return strings_of([value])[0]


def _joined(columns: list[ArrowArray], separator: str) -> ArrowArray:
    return pc.binary_join_element_wise(*columns, _text(separator))


def _log10(probabilities: Floats) -> ArrowArray:
    """In the fewest digits that give back the 32-bit number, which is what KenLM keeps."""
    logs = np.minimum(np.log10(probabilities), 0).astype(np.float32)
    return to_arrow(logs).cast(pa.large_string())

"""Runs the stages in turn, and writes the model file that training in memory would."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from dorobeth.chain.arrays import Array, offsets_of
from dorobeth.chain.fingerprints import HIGHEST, Fingerprints
from dorobeth.corpus.files import Document, Source
from dorobeth.corpus.prose import batches_of, summed
from dorobeth.formats.model_file import Streamed, facts_of, write
from dorobeth.model.model import Settings, without_examples
from dorobeth.notes import progress
from dorobeth.scaling.crew import Crew
from dorobeth.scaling.merging import merge_copies, merge_counts
from dorobeth.scaling.numbering import number_words
from dorobeth.scaling.pieces import Piece, read_pieces
from dorobeth.scaling.runs import Run, count_runs
from dorobeth.scaling.scratch import Slab, discard, put
from dorobeth.text.options import TextShape


def run_stages(
    crew: Crew,
    documents: Iterable[Document],
    output: Source,
    settings: Settings,
    order: int,
    shape: TextShape,
    counts_only: bool,
) -> None:
    """What `settings.habits` leaves unset is worked out from the documents."""
    batches = batches_of(documents, settings.habits, shape["encoding"], shape["column"])
    pieces, findings, lengths = read_pieces(crew, batches)
    habits, files = summed(findings)
    settings = replace(settings, habits=habits)
    lexicon, ids = number_words(crew, pieces)
    runs = count_runs(crew, pieces, ids, order, settings.max_copy_tokens)
    source = _source(crew, pieces, runs)
    if counts_only:
        discard(slab for slabs in source.values() for slab in slabs)
        source, files = {}, without_examples(files)
    copies = merge_copies(crew, runs)
    counts = merge_counts(crew, runs, _size(lexicon["sizes"]), settings.min_count)

    arrays = {"lengths": [put(crew.folder, lengths)], "copies": copies}
    arrays |= {f"lexicon/{name}": slabs for name, slabs in lexicon.items()}
    arrays |= {f"counts/{name}": slabs for name, slabs in counts.items()} | source
    write(
        {f"/{name}": Streamed(s[0].dtype, _size(s), _blocks(s)) for name, s in arrays.items()},
        {"": facts_of(settings, Fingerprints(HIGHEST, settings.max_copy_tokens), files)},
        output,
    )


def _source(crew: Crew, pieces: Sequence[Piece], runs: Sequence[Run]) -> dict[str, list[Slab]]:
    """The arrays of the model's `Corpus`."""
    starts = offsets_of(np.array([piece.tokens.size for piece in pieces]))
    placed = list(zip(pieces, starts, strict=False))
    return {
        "corpus/line_starts": [piece.line_starts.plus(start) for piece, start in placed],
        "corpus/line_numbers": [piece.line_numbers for piece in pieces],
        "source/tokens": [run.tokens for run in runs],
        "source/offsets": [
            put(crew.folder, starts[:1]),
            *(piece.ends.plus(start) for piece, start in placed),
        ],
    }


def _size(slabs: Sequence[Slab]) -> int:
    return sum(slab.size for slab in slabs)


def _blocks(slabs: Sequence[Slab]) -> Iterator[Array]:
    """Each slab leaves the disk as it joins the model file."""
    progress("Writing the model")
    for slab in slabs:
        yield slab.read()
        discard([slab])

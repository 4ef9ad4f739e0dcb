"""`train`: from text files to a model file, in bounded memory or on a cluster."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Any, Unpack

from dorobeth.chain.counting import check_places
from dorobeth.corpus.files import Source, known_size
from dorobeth.corpus.memory import GROWTH, available
from dorobeth.errors import OptionError
from dorobeth.formats.atomic import check_replaceable
from dorobeth.formats.sniffing import MODEL_MARK
from dorobeth.making.options import checked
from dorobeth.scaling.sources import RAW_ONLY, file_sizes, is_raw, stream_documents
from dorobeth.text.options import TextShape
from dorobeth.text.text import DEFAULT_ORDER, Text, settings_for

MOST_BYTES_A_WORD = 20  # on average, in any real text
MARGIN = 3  # very short lines, or words that never repeat, take this many times what prose does


def train(
    sources: Source | Sequence[Source],
    output: Source,
    *,
    memory: str | float | None = None,
    scheduler: Any = None,
    temp_dir: Source | None = None,
    counts_only: bool = False,
    **shape: Unpack[TextShape],
) -> None:
    """Save the model that `Text.from_files` makes, however large the sources are.

    `memory`, such as "500MB" or a number of bytes, is the peak for the whole process. Without it,
    sources that might not fit in the free memory are trained within half of that. `scheduler` is
    a Dask scheduler's address or a Dask client. Temporary files go in `temp_dir`, or else beside
    `output`; a cluster's workers must share that folder.
    """
    sources = [sources] if isinstance(sources, str | PathLike) else list(sources)
    shape, asked = checked(TextShape, shape), memory is not None or scheduler is not None
    check_replaceable(output, MODEL_MARK)
    order = DEFAULT_ORDER if shape["order"] is None else shape["order"]
    raw = bool(sources) and not shape["shares"] and all(map(is_raw, sources))
    if asked and sources and not raw:
        raise OptionError(
            RAW_ONLY.format("a blend" if shape["shares"] else "a saved model or database")
        )
    if not raw or (_fits(sources, order) and not asked):
        Text.from_files(sources, **shape).save(output, counts_only=counts_only)
        return

    from dorobeth.scaling.cluster import workers
    from dorobeth.scaling.crew import bytes_in, threads
    from dorobeth.scaling.scratch import scratch_folder
    from dorobeth.scaling.stages import run_stages

    budget = None if memory is None else bytes_in(memory)
    settings = replace(settings_for(shape), min_count=shape["min_count"] or 1)
    with (
        scratch_folder(output, temp_dir) as folder,
        threads(budget, folder)
        if scheduler is None
        else workers(scheduler, budget, folder) as crew,
    ):
        documents = stream_documents(sources)
        run_stages(crew, documents, output, settings, order, shape, counts_only)


def _fits(sources: Sequence[Source], order: int) -> bool:
    """Whether training in memory is sure to succeed. Refuses a file that no model could hold."""
    sizes = file_sizes(sources)
    known = [size for size in sizes if size is not None]
    check_places(sum(known_size(source) or 0 for source in sources) // MOST_BYTES_A_WORD)
    needed = sum(known) * GROWTH * (order + 2)
    return len(known) == len(sizes) and needed * MARGIN < available()

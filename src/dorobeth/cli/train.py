"""`dorobeth train`"""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from dorobeth.cli.options import model_flags, open_either, open_sources, picked
from dorobeth.errors import OptionError
from dorobeth.formats.atomic import check_replaceable
from dorobeth.formats.sniffing import MODEL_MARK
from dorobeth.making.options import declared
from dorobeth.notes import note
from dorobeth.scaling.sources import RAW_ONLY, is_raw
from dorobeth.scaling.training import train
from dorobeth.text.options import TextShape


@click.command("train")
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option("-o", "--output", metavar="MODEL", required=True, help="The model file to write.")
@click.option("--counts-only", is_flag=True, help="Leave the source text out of the model.")
@click.option(
    "--memory",
    metavar="SIZE",
    help="Keep within this much memory by working on disk: 500MB. [default: by what is free]",
)
@click.option("--scheduler", metavar="ADDRESS", help="Train on this Dask cluster: tcp://HOST:8786.")
@click.option(
    "--temp-dir",
    metavar="FOLDER",
    help="For temporary files; a cluster's workers must share it. [default: beside MODEL]",
)
@model_flags
def command(sources: tuple[str, ...], output: str, counts_only: bool, **given: Any) -> None:
    """Save a model, which loads in an instant as a SOURCE.

    The model holds its source text, for `explain`, and the files' names without their folders.
    With --counts-only it holds counts and copy fingerprints alone, which still reveal phrases.

    Text that is too big for memory is counted on disk, and gives the same model.

    \b
    Examples:
      dorobeth train books/ -o books.doro
      dorobeth train elves.csv --names -o elves.doro
      dorobeth train crawl.txt.gz -o crawl.doro --memory 500MB --min-count 2
      dorobeth train crawl/ -o /shared/crawl.doro --scheduler tcp://head:8786
    """
    if not sources and not given["style"]:
        raise click.UsageError("name a SOURCE to train on, or a built-in --style.")
    check_replaceable(output, MODEL_MARK)
    scale = {name: given.pop(name) for name in ("memory", "scheduler", "temp_dir")}
    for_names = any(given[name] for name in given.keys() - declared(TextShape).keys())
    with _tidy_when_terminated():
        if not for_names and all(map(is_raw, sources)):
            open_sources([])  # refuses the options that are for databases
            train(sources, output, counts_only=counts_only, **scale, **picked(TextShape, given))
        elif scale["memory"] or scale["scheduler"]:
            what = "a list of names" if for_names else "a saved model or database"
            raise OptionError(RAW_ONLY.format(what))
        else:
            model = open_either(sources, given)
            model.save(output, counts_only=counts_only)
            counts_only |= not model.info()[0].holds_source
    held = "counts, which still reveal phrases" if counts_only else "its source text"
    if sources:
        note(f"{output} holds {held}; share it only where you would share that.")


@contextmanager
def _tidy_when_terminated() -> Iterator[None]:
    """Leave as on Ctrl-C, so that temporary files go, when killed or when the terminal closes."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    numbers = [each for each in numbers if signal.getsignal(each) == signal.SIG_DFL]  # not nohup's
    for each in numbers:
        signal.signal(each, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for each in numbers:
            signal.signal(each, signal.SIG_DFL)

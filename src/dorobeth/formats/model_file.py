"""The model file: a header with a checksum, then an Arrow IPC file. See docs/model-format.md."""

import json
import mmap
import struct
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import xxhash

from dorobeth.chain.arrays import Array, offsets_of
from dorobeth.chain.counts import Counts
from dorobeth.chain.fingerprints import Fingerprints
from dorobeth.chain.sequences import Sequences
from dorobeth.corpus.alphabet import Alphabet
from dorobeth.corpus.arrow import ArrowArray, to_arrow, to_numpy
from dorobeth.corpus.corpus import Corpus, FileReport
from dorobeth.corpus.files import Skipped, Source, reading
from dorobeth.corpus.habits import Habits
from dorobeth.corpus.vocabulary import Vocabulary
from dorobeth.errors import SourceError
from dorobeth.formats.atomic import atomic_write
from dorobeth.formats.model_checks import check, check_types
from dorobeth.formats.sniffing import MAGIC, MODEL_MARK
from dorobeth.model.model import Model, Settings

VERSION = 1
HEADER = struct.Struct("<8sQQQ32x")  # magic, version, the body's size, the body's XXH3-64
WRONG_SHAPES = (AttributeError, LookupError, RecursionError, TypeError, ValueError)


@dataclass(frozen=True)
class Streamed:
    """An array that is written block by block, and so is never in memory whole."""

    dtype: np.dtype[Any]
    length: int
    blocks: Iterable[Array]


def save(models: Mapping[str, Model], path: Source, *, compress: bool = False) -> None:
    """Write models, each under the name of its role. A compressed file cannot be mapped."""
    arrays = {
        f"{role}/{name}": array
        for role, model in models.items()
        for name, array in _arrays(model).items()
    }
    facts = {role: facts_of(m.settings, m.copies, m.files) for role, m in models.items()}
    write(arrays, facts, path, compress=compress)


def write(
    arrays: Mapping[str, Array | Streamed],
    facts: Mapping[str, Any],
    path: Source,
    *,
    compress: bool = False,
) -> None:
    """Write a model file from its parts. Streamed arrays cannot be compressed."""
    options = pa.ipc.IpcWriteOptions(compression=pa.Codec("zstd", 19) if compress else None)
    with atomic_write(path, MODEL_MARK) as file:
        file.write(bytes(HEADER.size))
        body = _Body(file)
        columns = [
            pa.LargeListArray.from_arrays(to_arrow(offsets_of(np.array([len(each)]))), each)
            for each in map(body.column, arrays.values())
        ]
        metadata = {"models": json.dumps(facts)}
        batch = pa.RecordBatch.from_arrays(columns, [*arrays], metadata=metadata)
        with pa.ipc.new_file(body, batch.schema, options=options) as writer:
            writer.write_batch(batch)
        if body.awaited:
            raise RuntimeError("this PyArrow copies buffers before it writes them")
        size = file.tell() - HEADER.size
        file.seek(0)
        file.write(HEADER.pack(MAGIC, VERSION, size, body.checksum.intdigest()))


def load(path: Source) -> dict[str, Model]:
    with reading(path), Path(path).open("rb") as file:
        empty = not file.read(1)
        data = b"" if empty else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return parse(data, str(path))


def parse(data: bytes | mmap.mmap, name: str) -> dict[str, Model]:
    if data[: len(MAGIC)] != MAGIC:
        raise SourceError(f"{name} is not a Dorobeth model; `dorobeth train` makes one.")
    _, version, size, _ = HEADER.unpack(data[: HEADER.size].ljust(HEADER.size))
    body = memoryview(data)[HEADER.size :]
    again = "Copy or train it again."
    if len(data) >= HEADER.size and version > VERSION:
        raise SourceError(
            f"{name} is in format {version}, and this Dorobeth reads up to {VERSION}. Upgrade it."
        )
    if len(body) < size:
        raise SourceError(f"{name} is cut short. {again}")
    if data[: HEADER.size] != HEADER.pack(
        MAGIC, VERSION, len(body), xxhash.xxh3_64_intdigest(body)
    ):
        raise SourceError(f"{name} has been altered or damaged: its checksum is wrong. {again}")
    try:
        return _models(body)
    except (pa.ArrowException, OSError, *WRONG_SHAPES) as error:
        fault = f"{error!s:.200}" if type(error) is ValueError else f"{error!r:.200}"
        raise SourceError(f"{name} is not laid out as a model is ({fault}). {again}") from None


def _models(body: memoryview) -> dict[str, Model]:
    batch = pa.ipc.open_file(pa.py_buffer(body)).get_batch(0)
    batch.validate()
    arrays = {key: to_numpy(batch[key].values) for key in batch.schema.names}
    check_types(arrays)
    roles = json.loads(batch.schema.metadata[b"models"])
    models = {role: _model(facts, _under(role, arrays)) for role, facts in roles.items()}
    check(models)
    return models


class _Body:
    """The file as Arrow writes to it, with a running checksum.

    Arrow wants each array whole, yet only passes its buffer on. So for a streamed array it is given
    a stand-in, a mapped hole that takes neither disk nor memory, and the blocks go in its place.
    """

    closed = False

    def __init__(self, file: BinaryIO) -> None:
        self.file, self.checksum = file, xxhash.xxh3_64()
        self.awaited: dict[int, Iterable[Any]] = {}  # by the address of the stand-in

    def column(self, array: Array | Streamed) -> ArrowArray:
        if not isinstance(array, Streamed):
            return to_arrow(array)
        with tempfile.TemporaryFile(dir=Path(self.file.name).parent) as hole:
            hole.truncate(array.length * array.dtype.itemsize)
            column = to_arrow(np.memmap(hole, array.dtype, "r"))
        self.awaited[column.buffers()[1].address] = array.blocks
        return column

    def write(self, data: Any) -> None:
        for block in self.awaited.pop(getattr(data, "address", 0), [data]):
            self.checksum.update(block)
            self.file.write(block)


def facts_of(
    settings: Settings, copies: Fingerprints, files: Iterable[FileReport]
) -> dict[str, Any]:
    """All of a model that is not an array."""
    return {
        "settings": asdict(settings),
        "copies": {"max_copy": copies.max_copy, "bits": copies.bits},
        "files": [asdict(file) for file in files],
    }


def _arrays(model: Model) -> dict[str, Array]:
    arrays = {"lengths": model.lengths, "copies": model.copies.values}
    arrays |= {f"lexicon/{name}": array for name, array in model.lexicon.arrays().items()}
    arrays |= {f"counts/{f.name}": getattr(model.counts, f.name) for f in fields(Counts)}
    if corpus := model.corpus:
        arrays |= {f"corpus/{f.name}": getattr(corpus, f.name) for f in fields(Corpus)[1:]}
        arrays |= {f"source/{f.name}": getattr(corpus.sequences, f.name) for f in fields(Sequences)}
    return {name: array for name, array in arrays.items() if array is not None}


def _model(facts: dict[str, Any], arrays: dict[str, Array]) -> Model:
    habits: dict[str, Any] = {
        k: tuple(v) if type(v) is list else v for k, v in facts["settings"]["habits"].items()
    }
    settings = Settings(**facts["settings"] | {"habits": Habits(**habits)})
    lexicon = Alphabet if settings.kind == "names" else Vocabulary
    source, lines = _under("source", arrays), _under("corpus", arrays)
    return Model(
        settings,
        lexicon.from_arrays(_under("lexicon", arrays)),
        Counts(**_under("counts", arrays)),
        Fingerprints(arrays["copies"], **facts["copies"]),
        arrays["lengths"],
        tuple(
            FileReport(**file | {"skipped": tuple(Skipped(**each) for each in file["skipped"])})
            for file in facts["files"]
        ),
        Corpus(Sequences(**source), lines.pop("weights", None), **lines) if source else None,
    )


def _under(folder: str, arrays: dict[str, Array]) -> dict[str, Array]:
    prefix = f"{folder}/"
    return {k.removeprefix(prefix): array for k, array in arrays.items() if k.startswith(prefix)}

"""What a running server holds: its models, uploads, workers and stock."""

import asyncio
import gc
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from cachetools import TTLCache

from dorobeth.corpus.files import Document
from dorobeth.corpus.memory import release
from dorobeth.errors import OptionError
from dorobeth.making.maker import Maker
from dorobeth.making.pages import can_page
from dorobeth.model.model import Kind
from dorobeth.web import jobs, limits
from dorobeth.web.replies import RefusedError, Reply
from dorobeth.web.sources import Given, Source
from dorobeth.web.stock import Key, Stock
from dorobeth.web.workers import BUSY, Job, Lane

# A request is light if it has no options but these, one style, a small `n` and short texts.
LIGHT = {
    *("n", "seed", "style", "part", "gender", "paragraphs"),
    *("allow_real", "allow_repeats", "allow_copies", "allow_rude", "output", "context", "start"),
}
LIGHT_N, LIGHT_TEXT = 100, 300
GZIP = b"\x1f\x8b"
SMALLEST_UPLOAD = 10_000  # bytes that each counts as, which limits their number too


def _uploads() -> TTLCache[str, Source]:
    def size(source: Source) -> int:
        return max(len(source.upload.data if source.upload else b""), SMALLEST_UPLOAD)

    return TTLCache(limits.ALL_UPLOADS_BYTES, limits.UPLOAD_SECONDS, getsizeof=size)


def _saved(name: str, model: Maker | str, path: Path) -> Source:
    if isinstance(model, str):
        return Source("text", name, url=model)
    model.save(path)
    return Source(model.info()[0].kind, name, path)


@dataclass(frozen=True)
class Service:
    served: Mapping[str, Source]
    light: Lane
    heavy: Lane
    stock: Stock = field(default_factory=Stock)
    uploads: TTLCache[str, Source] = field(default_factory=_uploads)
    arriving: asyncio.Semaphore = field(
        default_factory=lambda: asyncio.Semaphore(limits.UPLOADS_AT_ONCE)
    )

    @classmethod
    @asynccontextmanager
    async def running(cls, models: Mapping[str, Maker | str]) -> AsyncIterator["Service"]:
        """Saves `models` to files, which the workers map, and so share one copy of each."""
        with (
            TemporaryDirectory(prefix="dorobeth-") as folder,
            closing(Lane(2, keeps_one=True)) as light,
            closing(Lane(2, niceness=5)) as heavy,
        ):
            served = {
                name: _saved(name, model, Path(folder, f"{number}.doro"))
                for number, (name, model) in enumerate(models.items())
            }
            gc.collect()
            release()
            for source in (Source("names"), *(each for each in served.values() if each.lasting)):
                with suppress(RefusedError):  # the first visitor is spared building its chain
                    await light.run(jobs.sample, source, {})
            yield cls(served, light, heavy)

    async def run(self, key: Key, job: Job, options: Given) -> Reply:
        """For a job that gives the same answer whenever it is asked the same."""
        source = self._source(options)
        lane = self.heavy if job is jobs.count else self._lane(source, options)
        reply: Reply = await lane.run(job, source, options)
        if source.lasting:
            self.stock.remember(key, reply)
        return reply

    async def sample(self, key: Key, options: Given) -> Reply:
        if "seed" in options:
            return await self.run(key, jobs.sample, options)
        source = self._source(options)
        lane = self._lane(source, options)
        answer = lane.run(jobs.sample, source, options)
        if lane is self.light and can_page(options) and options.get("n") != 0:
            bulk = partial(lane.run, jobs.sample_in_bulk, source, options)
            return await self.stock.count(key, answer, bulk)
        return await answer

    async def upload(self, read: Callable[[], Awaitable[bytes]], options: Given) -> Reply:
        """Reads few bodies at once, so that those on their way in are capped too."""
        if self.arriving.locked():
            raise RefusedError(429, BUSY)
        async with self.arriving:
            try:
                data = await asyncio.wait_for(read(), limits.SENDING_SECONDS)
            except TimeoutError:
                raise RefusedError(408, "the upload came too slowly. Send it again.") from None
            return await self._keep(data, options)

    async def _keep(self, data: bytes, options: Given) -> Reply:
        """Only the one who uploads is told the key, and it cannot be guessed."""
        if data.startswith(GZIP):  # it could unpack to any size
            raise RefusedError(415, "this file is compressed. Unpack it and send it again.")
        kind = options.pop("kind")
        name = options.pop("name", "your list" if kind == "names" else "your text")
        source = Source(kind, secrets.token_hex(16), upload=Document(name, data), shape=options)
        reply: Reply = await self.heavy.run(jobs.train, source)
        if reply.status == 200:
            self.uploads[source.key] = source
            asyncio.get_running_loop().call_later(limits.UPLOAD_SECONDS + 1, self.uploads.expire)
        return reply

    def _source(self, options: Given) -> Source:
        """Takes `model` and `kind` out of the options. A name is looked up, and never opened."""
        kind: Kind | None = options.pop("kind", None)
        if (name := options.pop("model", None)) is None:
            return Source(kind or "names")
        if not (source := self.served.get(name) or self.uploads.get(name)):
            choice = f"Choose from {', '.join(self.served)}" if self.served else "Leave it out"
            message = f'there is no model "{name}". {choice}; if it was an upload, send it again.'
            raise RefusedError(404, message, option="model")
        if kind not in (None, source.kind):
            message = f"this model makes {source.kind}, not {kind}; use /api/{source.kind}."
            raise OptionError(message, option="model")
        return source

    def _lane(self, source: Source, options: Given) -> Lane:
        plain = options.keys() <= LIGHT and len(options.get("style", ())) <= 1
        text = options.get("output") or options.get("context", "")
        small = options.get("n", 0) <= LIGHT_N and len(text) <= LIGHT_TEXT
        return self.light if plain and small and source.lasting else self.heavy

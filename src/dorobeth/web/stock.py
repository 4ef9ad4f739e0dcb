"""Answers that are ready before they are asked for: repeatable ones again, others in bulk."""

import asyncio
from collections import Counter, deque
from collections.abc import Awaitable, Callable
from contextlib import suppress

from cachetools import LRUCache, TTLCache

from dorobeth.web.replies import RefusedError, Reply

Key = tuple[str, bytes]  # a request's path and query
Bulk = Callable[[], Awaitable[list[bytes] | Reply]]

CROWD = 4  # like requests under way at once, from which on they are answered in bulk
FEWEST_PAGES = 20  # that make drawing in bulk worth while
SHELF_SECONDS = 60
REMEMBERED_BYTES = 4_000_000


class Shelf:
    """The answers in stock for one request. Each is given out once."""

    def __init__(self, bulk: Bulk) -> None:
        self._bulk, self._pages, self._low = bulk, deque[bytes](), 0
        self._filling: asyncio.Task[None] | None = None
        self._worthwhile = True

    def take(self) -> bytes | None:
        if len(self._pages) <= self._low and self._worthwhile and not self._filling:
            self._filling = asyncio.create_task(self._fill())
        return self._pages.popleft() if self._pages else None

    async def wait(self) -> bytes | None:
        while (page := self.take()) is None and self._filling:
            await asyncio.shield(self._filling)
        return page

    async def _fill(self) -> None:
        self._worthwhile = False
        try:
            with suppress(RefusedError):
                if isinstance(pages := await self._bulk(), list):
                    self._pages += pages
                    self._low, self._worthwhile = len(pages), len(pages) >= FEWEST_PAGES
        finally:
            self._filling = None


class Stock:
    def __init__(self) -> None:
        self._known: LRUCache[Key, Reply] = LRUCache(REMEMBERED_BYTES, lambda r: len(r.body) + 1000)
        self._shelves: TTLCache[Key, Shelf] = TTLCache(16, SHELF_SECONDS)
        self._under_way = Counter[Key]()

    async def take(self, key: Key) -> Reply | None:
        if not (shelf := self._shelves.get(key)):
            return self._known.get(key)
        return Reply(page) if (page := await shelf.wait()) else None

    def remember(self, key: Key, reply: Reply) -> None:
        if reply.status == 200 and len(key[1]) < 500 and len(reply.body) < REMEMBERED_BYTES // 20:
            self._known[key] = reply

    async def count(self, key: Key, answer: Awaitable[Reply], bulk: Bulk) -> Reply:
        """Waits for one answer, and opens a shelf if a crowd is waiting for the like."""
        self._under_way[key] += 1
        if self._under_way[key] >= CROWD and key not in self._shelves:
            self._shelves[key] = Shelf(bulk)
        try:
            return await answer
        finally:
            self._under_way -= Counter([key])

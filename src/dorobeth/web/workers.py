"""Runs jobs in other processes, where they hold up no one and can be stopped at a time limit."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from dorobeth.errors import DorobethError
from dorobeth.notes import on_note
from dorobeth.web import limits, sources
from dorobeth.web.replies import RefusedError, Reply

Job = Callable[..., Any]

START = "spawn" if sys.platform == "win32" else "forkserver"
WARM = "dorobeth.web.warm"
QUIET_SECONDS = 2  # after which a worker hands back the memory that it has freed
TOO_LARGE = "this needs more memory than a request may use. Ask for less."
BUSY = "the server is busy. Try again in a moment."


class Lane:
    """Some workers and the queue for them. Jobs in one lane never wait for another's."""

    def __init__(self, size: int, niceness: int = 0, *, keeps_one: bool = False) -> None:
        self._workers = [Worker(niceness) for _ in range(size)]
        self._idle = self._workers.copy()  # the last used comes first, with its models open
        self._keeps_one = keeps_one
        self._free, self._waiting = asyncio.Semaphore(size), 0
        self._timers: dict[Worker, asyncio.TimerHandle] = {}

    async def run(self, job: Job, *arguments: Any) -> Any:
        if self._waiting >= limits.MOST_WAITING:
            raise RefusedError(429, BUSY)
        self._waiting += 1
        try:
            async with asyncio.timeout(limits.WAIT_SECONDS):
                await self._free.acquire()
        except TimeoutError:
            raise RefusedError(429, BUSY) from None
        finally:
            self._waiting -= 1
        worker, loop = self._idle.pop(), asyncio.get_running_loop()
        if timer := self._timers.pop(worker, None):
            timer.cancel()

        def release(_: object) -> None:
            self._idle.append(worker)
            self._timers[worker] = loop.call_later(limits.IDLE_SECONDS, self._retire, worker)
            self._free.release()

        # Even if the request is cancelled, the worker is not free until it has answered.
        call = loop.run_in_executor(None, worker.call, job, arguments)
        call.add_done_callback(release)
        return await asyncio.shield(call)

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()

    def _retire(self, worker: "Worker") -> None:
        """An idle worker gives its memory back, unless it is the one that is kept."""
        if not (self._keeps_one and worker is self._idle[-1]):
            worker.stop()


class Worker:
    """One process. It starts when it is first needed, and again if it has been stopped."""

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._process: BaseProcess | None = None

    def call(self, job: Job, arguments: tuple[Any, ...]) -> Any:
        if not (self._process and self._process.is_alive()):
            self._start()
        try:
            self._pipe.send((job, arguments))
            if self._pipe.poll(limits.WORK_SECONDS):
                return self._pipe.recv()
            fault = f"this takes over {limits.WORK_SECONDS} seconds, the limit. Ask for less."
        except RecursionError:
            raise RefusedError(400, "the request is nested too deeply.") from None
        except (EOFError, OSError):
            fault = "the worker stopped before it answered, perhaps out of memory. Ask for less."
        self.stop()
        raise RefusedError(422, fault)

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()

    def _start(self) -> None:
        context: Any = multiprocessing.get_context(START)
        context.set_forkserver_preload([WARM, __name__])
        self._pipe, theirs = context.Pipe()
        process = context.Process(target=_work, args=(theirs, self._niceness), daemon=True)
        process.start()
        self._process = process
        theirs.close()


def _work(pipe: Connection, niceness: int) -> None:
    """A worker's whole life."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_server, daemon=True).start()
    import_module(WARM)
    if sys.platform == "linux":
        import resource

        os.nice(niceness)
        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (limits.WORKER_BYTES, limits.WORKER_BYTES))
    with suppress(EOFError, OSError):
        while True:
            while pipe.poll(QUIET_SECONDS):
                pipe.send(_answer(*pipe.recv()))
                sources.kept_uploads.expire()
            sources.tidy()


def _end_with_server() -> None:
    """A server that is killed cannot stop its workers, and one may be deep in a job."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)


def _answer(job: Job, arguments: tuple[Any, ...]) -> Any:
    """A job's dictionary becomes JSON here, with its notes, to spare the server's one thread."""
    notes: list[str] = []
    on_note.set(lambda note: notes.append(note.removeprefix("Note: ")))
    try:
        answer = job(*arguments)
    except DorobethError as error:
        return Reply.failure(error)
    except MemoryError:
        sources.kept.clear()
        sources.kept_uploads.clear()
        return Reply.failure(RefusedError(422, TOO_LARGE))
    except Exception:
        sys.excepthook(*sys.exc_info())
        return Reply.failure(RefusedError(500, "Dorobeth failed; the server's log says where."))
    if isinstance(answer, dict):
        return Reply.of(answer | {"notes": list(dict.fromkeys(notes))} if notes else answer)
    return answer

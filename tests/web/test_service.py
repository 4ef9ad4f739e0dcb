"""Workers and uploads, without HTTP."""

import asyncio
import multiprocessing
import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing

import pytest
from samples import ELVES, book

from dorobeth import Names

pytest.importorskip("cachetools")

from dorobeth.making import pages as paging
from dorobeth.web import jobs, limits
from dorobeth.web.replies import RefusedError
from dorobeth.web.service import Service
from dorobeth.web.workers import Lane

KEY = "/api/names", b""


@pytest.fixture(scope="module")
def runner():
    with asyncio.Runner() as runner:
        yield runner


@pytest.fixture(scope="module")
def lanes():
    with closing(Lane(1)) as light, closing(Lane(1)) as heavy:
        yield light, heavy


def test_a_stuck_job_holds_up_no_light_one_and_its_worker_is_replaced(runner, lanes, monkeypatch):
    service = Service({}, *lanes)
    monkeypatch.setattr(limits, "MOST_WAITING", 1)

    async def scene():
        worker = await service.heavy.run(os.getpid)
        stuck = asyncio.create_task(service.heavy.run(time.sleep, 600))
        waiting = asyncio.create_task(service.run(KEY, jobs.sample, {"starts_with": "a"}))
        await asyncio.sleep(0)
        assert (await service.run(KEY, jobs.sample, {"n": 3})).status == 200
        assert not stuck.done()
        assert not waiting.done()
        with pytest.raises(RefusedError, match="busy"):
            await service.heavy.run(os.getpid)
        os.kill(worker, 9)
        with pytest.raises(RefusedError):
            await stuck
        assert (await waiting).status == 200

    runner.run(scene())


def test_a_second_worker_starts_only_when_the_first_is_busy(runner):
    before = len(multiprocessing.active_children())

    async def two_at_once():
        return await asyncio.gather(lane.run(os.getpid), lane.run(os.getpid))

    with closing(Lane(2)) as lane:
        assert runner.run(lane.run(os.getpid)) == runner.run(lane.run(os.getpid))
        assert len(multiprocessing.active_children()) == before + 1
        assert len(set(runner.run(two_at_once()))) == 2
    assert len(multiprocessing.active_children()) == before


@pytest.mark.parametrize("keeps_one", [False, True])
def test_an_idle_worker_ends_unless_it_is_kept(runner, monkeypatch, keeps_one):
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0)
    with closing(Lane(1, keeps_one=keeps_one)) as lane:
        first = runner.run(lane.run(os.getpid))
        runner.run(asyncio.sleep(0.01))
        assert (runner.run(lane.run(os.getpid)) == first) == keeps_one


def test_a_busy_worker_ends_with_a_server_that_is_killed():
    script = (
        "from dorobeth.web.workers import Worker\n"
        "Worker(0).call(exec, ('import time; print(flush=True); time.sleep(60)',))"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as server:
        assert server.stdout.readline()
        server.kill()
        server.communicate(timeout=30)  # the worker holds this pipe for as long as it lives


def test_a_job_is_stopped_at_the_time_limit(runner, lanes, monkeypatch):
    monkeypatch.setattr(limits, "WORK_SECONDS", 0.01)
    with pytest.raises(RefusedError, match="seconds, the limit"):
        runner.run(lanes[0].run(time.sleep, 600))


def test_uploads_give_way_at_the_memory_cap_and_expire(runner, lanes, monkeypatch):
    data = book().encode()
    monkeypatch.setattr(limits, "ALL_UPLOADS_BYTES", 2 * len(data) + 1)
    service = Service({}, *lanes)
    keys = []
    for _ in range(3):
        runner.run(service.upload(lambda: asyncio.sleep(0, data), {"kind": "text"}))
        keys += service.uploads.keys() - set(keys)
    assert set(service.uploads) == set(keys[1:])
    service.uploads.expire(service.uploads.timer() + limits.UPLOAD_SECONDS)
    assert not service.uploads


def test_uploads_on_their_way_in_are_few_and_cannot_dawdle(runner, lanes, monkeypatch):
    monkeypatch.setattr(limits, "UPLOADS_AT_ONCE", 1)
    monkeypatch.setattr(limits, "SENDING_SECONDS", 0.01)
    service = Service({}, *lanes)

    async def two_that_never_arrive():
        uploads = [service.upload(asyncio.Event().wait, {"kind": "text"}) for _ in range(2)]
        return await asyncio.gather(*uploads, return_exceptions=True)

    assert [each.status for each in runner.run(two_that_never_arrive())] == [408, 429]


def test_pages_are_as_likely_as_ordinary_samples_and_can_be_drawn_again():
    elves = Names.from_list(ELVES)
    pages = list(paging.pages(elves.sample(paging.BULK, seed=42, allow_repeats=True), 42, 3))
    for page, seed in pages[::200]:
        assert elves.sample(3, seed=seed) == page
    late = Counter(name for page, _ in pages[-400:] for name in page)
    ordinary = Counter(name for seed in range(400) for name in elves.sample(3, seed=seed))
    for name, times in ordinary.most_common(3):
        assert late[name] == pytest.approx(times, rel=0.5)

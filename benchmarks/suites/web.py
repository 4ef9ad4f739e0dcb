"""The HTTP API, under wrk on loopback.

It needs Linux and `wrk`. markovify runs behind the same server, compiled, on the same book, and in
the event loop itself, which is its fastest. Its failures count as sentences.
"""

import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median

import httpx
import psutil

from benchmarks.corpora import prose
from benchmarks.harness import Row

CONNECTIONS, SECONDS, ROUNDS, SOAK_SECONDS = 64, 3, 3, 60
NAMES, TEXT, EMPTY = "names?n=10", "text?n=5&model=book", "health"
HEAVY = "text?n=1000&min_words=60&max_words=200"
NEW_SEEDS = """
local seed = os.time() * 1e5
request = function()
  seed = seed + 1
  return wrk.format(nil, wrk.path .. string.format("&seed=%.0f", seed))
end"""


def rows() -> Iterator[Row]:
    with server() as (api, process):
        yield from rates(api)
        yield beside_heavy_requests(api)
        yield soak(api, process)


def rates(api: str) -> Iterator[Row]:
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        script.write(NEW_SEEDS)
        script.flush()
        runs = {
            "empty": [api + EMPTY],
            "Ten names": [api + NAMES],
            "Five sentences": [api + TEXT],
            "Ten names, one seed again and again": [f"{api}{NAMES}&seed=1"],
            "Ten names, a new seed each time": [api + NAMES, "-s", script.name],
            "Five sentences, a new seed each time": [api + TEXT, "-s", script.name],
        }
        rounds = [{job: wrk(*run) for job, run in runs.items()} for _ in range(ROUNDS)]
    rate = {job: median(each[job] for each in rounds) for job in runs}
    empty, theirs = rate.pop("empty"), wrk(api + "markovify", seconds=3 * SECONDS)
    for job, ours in rate.items():
        must = None if "seed" in job else 0.5
        yield Row(job, "an empty route", ours, empty, must, unit="requests/s", more_is_better=True)
    for job in (each for each in rate if "sentences" in each):
        yield Row(job, "markovify", rate[job], theirs, 10, unit="requests/s", more_is_better=True)


def beside_heavy_requests(api: str) -> Row:
    with httpx.Client(base_url=api, timeout=120) as client, ThreadPoolExecutor(4) as pool:

        def wait() -> float:
            start = time.perf_counter()
            client.get("names?n=11").raise_for_status()  # a query that is not in stock
            return time.perf_counter() - start

        alone, beside = [wait() for _ in range(300)], []
        heavy = [pool.submit(client.get, HEAVY) for _ in range(4)]
        while not all(each.done() for each in heavy):
            beside.append(wait())
    job = "A light request beside four heavy ones, 99th percentile"
    return Row(job, "the same, alone", percentile(beside, 99), percentile(alone, 99))


def soak(api: str, process: int) -> Row:
    """Half of the connections ask for names and half for text. Any error ends the benchmark."""
    with ThreadPoolExecutor(2) as pool:
        runs = [
            pool.submit(wrk, api + route, seconds=SOAK_SECONDS, connections=CONNECTIONS // 2)
            for route in (NAMES, TEXT)
        ]
        time.sleep(10)
        early = megabytes(process)
        for run in runs:
            run.result()
    job = f"Memory after {SOAK_SECONDS} s of {CONNECTIONS} connections with no error"
    return Row(job, "after 10 s", megabytes(process), early, 0.95, unit="MB")


def wrk(url: str, *flags: str, seconds: int = SECONDS, connections: int = CONNECTIONS) -> float:
    command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=30s", *flags, url]
    report = subprocess.check_output(command, text=True)
    if re.search("Non-2xx|Socket errors", report):
        raise RuntimeError(report)
    return float(re.findall(r"Requests/sec:\s*(\S+)", report)[0])


def percentile(values: list[float], rank: int) -> float:
    return sorted(values)[len(values) * rank // 100]


def megabytes(process: int) -> float:
    """Of a process and its children, with shared pages counted once."""
    family = [parent := psutil.Process(process), *parent.children(recursive=True)]
    return sum(each.memory_full_info().pss for each in family) / 1e6


@contextmanager
def server() -> Iterator[tuple[str, int]]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-m", __name__, str(listener.fileno())]
        with subprocess.Popen(command, pass_fds=[listener.fileno()]) as process:
            try:
                api = f"http://127.0.0.1:{listener.getsockname()[1]}/api/"
                for route in (NAMES, TEXT, "markovify"):
                    httpx.get(api + route, timeout=120).raise_for_status()
                    wrk(api + route, seconds=1, connections=8)
                yield api, process.pid
            finally:
                process.terminate()


def serve(listener: socket.socket) -> None:
    import markovify
    import uvicorn

    from dorobeth import Text
    from dorobeth.web.app import create_app

    app = create_app({"book": Text.from_files(prose("small"))})
    peer = markovify.Text(prose("small").read_text("utf-8"), well_formed=False).compile()

    @app.get("/api/markovify")
    async def sentences() -> dict[str, list[str | None]]:
        return {"results": [peer.make_sentence() for _ in range(5)]}

    uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False)).run([listener])


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))

import errno
import gzip
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import Future
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from samples import ELVES, book, sentences

from dorobeth import OptionError, SourceError, Text
from dorobeth.chain import counting
from dorobeth.corpus import files, memory, prose, sections
from dorobeth.corpus.habits import Habits
from dorobeth.scaling import crew, exchange, pieces, runs, scratch, stages, training
from dorobeth.scaling.crew import bytes_in
from dorobeth.scaling.training import train

COMMAND = [sys.executable, "-c", "from dorobeth.cli import main; main()"]
linux = pytest.mark.skipif(sys.platform != "linux", reason="relies on Linux")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("book.txt").write_text("CHAPTER I\n\n" + book() + "\nCHAPTER II\n\nZebras came late.\n")


def assert_same_as_in_memory(source, counts_only=False, **shape):
    Text.from_files(source, **shape).save("whole.doro", counts_only=counts_only)
    train(source, "spilled.doro", memory="2GB", counts_only=counts_only, **shape)
    assert Path("spilled.doro").read_bytes() == Path("whole.doro").read_bytes()
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize(
    "shape",
    [
        {},
        {"order": 0},
        {"order": 32},
        {"order": 5, "min_count": 3},
        {"min_count": 10**6},
        {"counts_only": True, "max_copy": 4},
        {"lines": True, "classic": True},
        {"language": "zh", "encoding": "cp1252"},
    ],
    ids=str,
)
def test_spilling_writes_the_very_file_that_memory_does(tiny, shape):
    assert_same_as_in_memory("book.txt", **shape)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.lists(st.sampled_from(["a", "A.", "b", "é", "…", "!"]), min_size=1, max_size=8),
        min_size=1,
        max_size=8,
    ),
    st.integers(0, 4),
    st.integers(1, 3),
    st.integers(2, 9),
)
def test_the_model_does_not_depend_on_the_size_of_runs_and_parts(
    tiny, monkeypatch, lines, order, min_count, size
):
    monkeypatch.setattr(sections, "SECTION", 8 * size)
    monkeypatch.setattr(prose, "BATCH", 1)
    monkeypatch.setattr(runs, "BYTES_A_PLACE", crew.LEAST_SHARE)
    monkeypatch.setattr(exchange, "CACHED", size)
    Path("chat.txt").write_text("\n".join(map(" ".join, lines)), "utf-8")
    assert_same_as_in_memory("chat.txt", lines=True, order=order, min_count=min_count)


def test_a_folder_of_mixed_files_is_spilled_as_it_is_read(tiny, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 2048)
    Path("shelf").mkdir()
    Path("shelf/0.txt").touch()
    Path("shelf/a.txt.gz").write_bytes(gzip.compress(book(200).encode("utf-16")))
    Path("shelf/b.png").write_bytes(bytes(range(256)) * 99)
    Path("shelf/c.txt").write_text("私は猫が好きです。彼は犬が好きです。" * 400, "utf-8")
    Path("shelf/d.txt").write_text("pizza sounds good\nlol\n")
    Text.from_string(book(5)).save("shelf/e.doro")
    assert_same_as_in_memory(["shelf", "book.txt"])


def test_standard_input_is_spilled(tiny, run):
    run("train", "-", "-o", "piped.doro", "--memory", "2GB", stdin=book())
    expected = Text.from_string(book()).sample(5, seed=1)
    assert run("text", "piped.doro", "--seed", 1).stdout.splitlines() == expected


@linux
def test_the_whole_process_stays_within_a_budget_that_memory_training_exceeds():
    random = np.random.default_rng(1)
    with Path("big.txt").open("w") as file:  # a million distinct words
        for _ in range(35):
            file.writelines(
                " ".join(map(hex, line)) + "\n" for line in random.integers(10**6, size=(5000, 20))
            )

    def peak(call):
        code = f"import dorobeth; dorobeth.{call}; print(open('/proc/self/status').read())"
        status = subprocess.check_output([sys.executable, "-c", code], text=True).split()
        return int(status[status.index("VmHWM:") + 1]) * 1024

    assert peak("train('big.txt', 'a.doro', order=3, memory='300MB')") < 330e6
    assert peak("Text.from_files('big.txt', order=3).save('b.doro')") > 400e6
    assert Path("a.doro").read_bytes() == Path("b.doro").read_bytes()


@pytest.mark.parametrize(("text", "most"), [("私は猫が好きです。", 2), ("I like cats. ", 9)])
def test_fewer_sections_are_read_at_once_where_each_takes_more_memory(tiny, text, most):
    waiting, seen = [], []

    def submit(work, item):
        waiting.append(future := Future())
        seen.append(len(waiting))
        future.result = lambda timeout: waiting.remove(future) or work(item)
        return future

    hands = crew.Crew(submit, 4, 1, ".", room=2 * 6000 * pieces.UNSPACED_COST - 1)
    document = files.Document("file", (text * 9000).encode())
    pieces.read_pieces(hands, prose.batches_of([document], Habits(), "utf-8"))
    assert max(seen) == most


def test_a_source_that_only_fits_if_it_is_prose_is_spilled(monkeypatch):
    Path("chat.txt").write_text("k\n" * 10**6)  # takes about 130 MB in memory
    monkeypatch.setattr(training, "available", lambda: 100_000_000)
    monkeypatch.setattr(stages, "run_stages", lambda *_: Path("spilled").touch())
    train("chat.txt", "model.doro")
    assert Path("spilled").exists()


def test_a_second_source_given_as_the_output_is_not_written_over():
    Path("other.txt").write_text("Keep me.")
    with pytest.raises(OptionError, match="another kind"):
        train("book.txt", "other.txt")
    assert Path("other.txt").read_text() == "Keep me."


def test_too_big_a_source_is_spilled_by_train_and_refused_by_the_rest(run, monkeypatch):
    for module in (memory, training):
        monkeypatch.setattr(module, "available", lambda: 100_000)
    monkeypatch.setattr(memory, "ALWAYS_FITS", 1000)
    monkeypatch.setattr(files, "BLOCK", 2048)
    Path("book.gz").write_bytes(gzip.compress(book().encode()))
    Path("shelf").mkdir()
    for number in range(20):
        Path(f"shelf/{number}.txt").write_text(book(20))
    for source in ("book.txt", "book.gz", "shelf"):
        assert "`dorobeth train" in run("text", source, status=1).stderr
        run("train", source, "-o", "model.doro")
        assert "violin" in run("text", "model.doro", "--contains", "violin", "-n", 1).stdout


@pytest.mark.parametrize(("most", "what"), [(1000, "words and sentence ends"), (6000, "n-grams")])
@pytest.mark.parametrize("budget", [None, "2GB"])
def test_a_source_past_the_32_bit_limit_is_refused(tiny, monkeypatch, most, what, budget):
    monkeypatch.setattr(counting, "MOST", most + 1000)
    with pytest.raises(SourceError, match=f"at most .* {what}"):
        train("book.txt", "model.doro", memory=budget, order=9)
    assert os.listdir() == ["book.txt"]  # noqa: PTH208


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (OSError(errno.ENOSPC, "No space"), 1, "the disk is full. Make room"),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_a_failure_leaves_no_temporary_file_and_keeps_the_old_model(
    tiny, run, monkeypatch, error, status, message
):
    def fail(*_):
        assert list(Path().glob(".dorobeth-*/*"))
        raise error

    Text.from_string(book(5)).save("model.doro")
    old = Path("model.doro").read_bytes()
    monkeypatch.setattr(runs, "put", fail)
    result = run("train", "book.txt", "-o", "model.doro", "--memory", "2GB", status=status)
    assert message in result.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["book.txt", "model.doro"]
    assert Path("model.doro").read_bytes() == old


@linux
def test_temporary_files_go_when_the_process_is_terminated():
    command = [*COMMAND, "train", "-", "-o", "model.doro"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        while process.poll() is None and not list(Path().glob(".dorobeth-*")):
            time.sleep(0.01)
        process.stdin.write(" ".join(sentences()).encode() * 10)  # returns once it is reading
        process.terminate()
        process.stdin.close()
        assert process.wait(30) == 128 + signal.SIGTERM
    assert not list(Path().glob(".*"))


def test_temporary_files_stay_out_of_a_folder_held_in_memory(run, monkeypatch, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    used = []
    monkeypatch.setattr(scratch, "ON_DISK", disk)
    monkeypatch.setattr(scratch, "is_in_memory", lambda folder: folder != disk)
    monkeypatch.setattr(stages, "run_stages", lambda hands, *_: used.append(Path(hands.folder)))
    words = "train", "book.txt", "-o", "model.doro", "--memory", "2GB"
    assert f"go to {disk}" in run(*words).stderr
    assert "add to --memory" in run(*words, "--temp-dir", ".").stderr
    assert [each.parent for each in used] == [disk, tmp_path]


@linux
def test_shared_memory_is_known_to_be_memory():
    assert scratch.is_in_memory(Path("/dev/shm/any/folder"))
    assert not scratch.is_in_memory(Path("/proc"))


def test_budgets_are_read_with_their_units():
    sizes = ["500MB", "1.5 gb", "512MiB", "2G", 10**9, 5e8]
    assert list(map(bytes_in, sizes)) == [5e8, 1.5e9, 2**29, 2e9, 1e9, 5e8]
    for size in ("500", "lots", "-1GB", "10MB", 500, 1.5, "", np.nan, "9" * 400 + "GB"):
        with pytest.raises(OptionError, match="--memory"):
            bytes_in(size)


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["elves.txt", "--names"], 2, "a list of names"),
        (["saved.doro", "book.txt"], 2, "a saved model"),
        (["book.txt", "elves.txt", "--shares", "1,1"], 2, "a blend"),
        (["book.txt", "missing.txt"], 1, "missing.txt does not exist"),
        (["book.txt", "--temp-dir", "nowhere"], 1, "--temp-dir"),
        (["book.txt", "-o", "nowhere/model.doro"], 1, "cannot write nowhere/model.doro"),
        (["empty.txt"], 1, "empty.txt is empty"),
    ],
)
def test_what_cannot_be_spilled_is_named(run, words, status, message):
    Path("elves.txt").write_text("\n".join(ELVES))
    Path("empty.txt").touch()
    Text.from_string(book(5)).save("saved.doro")
    result = run("train", "-o", "model.doro", "--memory", "2GB", *words, status=status)
    assert message in result.stderr


def test_a_column_is_read_on_disk_as_in_memory(run):
    Path("a.csv").write_text("Setup,Punchline\nwe love tea,they love cake\nso it is,so it was\n")
    run("train", "a.csv", "--column=Punchline", "-o", "memory.doro")
    run("train", "a.csv", "--column=Punchline", "-o", "disk.doro", "--memory=20GB")
    assert Path("disk.doro").read_bytes() == Path("memory.doro").read_bytes()

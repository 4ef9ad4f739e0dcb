import csv
import json
import os
import random
from collections import Counter
from importlib import import_module

import pyarrow.parquet
import pytest

from dorobeth import Names, Text
from dorobeth.formats import exporting
from dorobeth.formats.spreadsheet import as_text

oracle = import_module if os.environ.get("CI") == "true" else pytest.importorskip


def lines(seed, words='the a cat dog café saw ran =1+1 -x @me "q" a,b \\data\\ 猫', n=300):
    chance, words = random.Random(seed), words.split()
    odds = [1 / rank for rank in range(1, len(words) + 1)]
    return [" ".join(chance.choices(words, odds, k=chance.randint(1, 8))) for _ in range(n)]


TEST = [*lines(9, n=40), "the unseen word", "unseen"]


@pytest.fixture
def in_kenlm(tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "CHUNK", 50)

    def in_kenlm(model, spelled):
        model.export(tmp_path / "model.arpa")
        theirs = oracle("kenlm").Model(str(tmp_path / "model.arpa"))
        return pytest.approx([theirs.score(line) for line in spelled], rel=1e-5)

    return in_kenlm


@pytest.mark.parametrize("order", [0, 1, 2, 4])
@pytest.mark.parametrize("min_count", [1, 3, 10_000])
def test_kenlm_gives_our_scores(in_kenlm, order, min_count):
    text = Text.from_lines(lines(1), order=order, min_count=min_count)
    assert text.score(TEST).log10_probabilities == in_kenlm(text, TEST)


def test_kenlm_gives_our_scores_for_a_blend(in_kenlm):
    parts = [Text.from_lines(lines(1)), Text.from_lines(lines(2, "the owl saw mice", 9))]
    text = Text.blend(parts, [30, 70])
    assert text.score(TEST).log10_probabilities == in_kenlm(text, TEST)


def test_reserved_spellings_stay_words_but_unk_is_the_unknown_word(in_kenlm):
    source = lines(1, "the <unk> <s> </s> \\<s> <UNK> cat")
    text, test = Text.from_lines(source), [*source[:40], "the unseen cat"]
    escaped = [
        " ".join("\\" + w if w.endswith(("s>", "K>")) else w for w in line.split()) for line in test
    ]
    assert text.score(test).log10_probabilities == in_kenlm(text, escaped)


def test_a_space_in_a_name_is_a_letter(in_kenlm):
    names = Names.from_list(["van Dijk", "de Vries", "van Dam", "Unk"], weights=[3, 2, 1, 0.5])
    test = ["van vries", "de dijk", "unk", "zoë"]
    spelled = [" ".join(name.replace(" ", "␣")) for name in test]
    assert names.score(test).log10_probabilities == in_kenlm(names, spelled)


def test_penn_treebank_has_kenlms_perplexity(run, tmp_path):
    penn = oracle("treebank").penn
    for part in ("train", "test"):
        (tmp_path / part).write_text(penn[part])
    found = json.loads(
        run("score", "test", "train", "--lines", "--order=4", "--format=json").stdout
    )
    assert (round(found["perplexity"], 2), found["tokens"]) == (141.19, 82_430)


def plain_counts(source, order):
    found = Counter()
    for line in source:
        words = ["<s>", *line.split(), "</s>"]
        for at in range(1, len(words)):
            for size in range(min(order, at) + 1):
                found[size, " ".join(words[at - size : at]), words[at]] += 1
    return sorted((*ngram, n) for ngram, n in found.items())


def test_parquet_holds_every_ngram_with_its_count(tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "CHUNK", 50)
    Text.from_lines(lines(1), order=3).export(tmp_path / "counts.parquet")
    table = pyarrow.parquet.read_table(tmp_path / "counts.parquet")
    assert table.column_names == ["order", "context", "token", "count"]
    assert sorted(tuple(row.values()) for row in table.to_pylist()) == plain_counts(lines(1), 3)


def test_csv_holds_the_same_and_no_formula(run, tmp_path):
    run("export", "-", "--lines", "-o", "counts.CSV", stdin="\n".join(lines(1)))
    with (tmp_path / "counts.CSV").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    expected = [[str(as_text(cell)) for cell in row] for row in plain_counts(lines(1), 2)]
    assert header == ["order", "context", "token", "count"]
    assert sorted(rows) == sorted(expected)


def test_full_names_export_each_parts_counts_but_no_arpa(tmp_path):
    names = Names.full(Names.from_list(["Al"], [2.5], order=0), Names.from_list(["O"], order=0))
    names.export(tmp_path / "names.csv")
    rows = (tmp_path / "names.csv").read_text().replace('"', "").splitlines()
    assert {"order,context,token,count,part", "0,,a,2.5,first", "0,,o,1,last"} <= set(rows)
    (tmp_path / "names.arpa").write_text("\\data\\ kept")
    with pytest.raises(ValueError, match="--part first or last"):
        names.export(tmp_path / "names.arpa")
    assert (tmp_path / "names.arpa").read_text() == "\\data\\ kept"


def test_a_bad_target_is_refused_and_the_source_is_kept(run, tmp_path):
    (tmp_path / "elves.csv").write_text("Arwen\nElrond\n")
    export = ("export", "elves.csv", "--names", "-o")
    assert "another kind" in run(*export, "elves.csv", status=2).stderr
    assert ".arpa, .csv or .parquet" in run(*export, "elves.xml", status=2).stderr
    assert "cannot write" in run(*export, "no/such.csv", status=1).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Arwen\nElrond\n"]


@pytest.mark.parametrize(
    ("command", "name", "mine"),
    [
        ("export", "a.csv", '"order","customer"\n1,Ann\n'),
        ("export", "a.parquet", "PAR1 with other columns"),
        ("export", "a.arpa", "notes"),
        ("graph", "a.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>'),
        ("graph", "a.json", '{\n  "version": "0.2.0"\n}'),
        ("graph", "a.dot", "digraph mine {}"),
        ("graph", "a.mmd", "flowchart LR\n  a --> b"),
    ],
)
def test_a_command_replaces_its_own_output_and_no_other_file(run, tmp_path, command, name, mine):
    (tmp_path / "a.txt").write_text("We love tea.")
    (tmp_path / "b.txt").write_text("They love cake.")
    run(command, "a.txt", "-o", name)
    before = (tmp_path / name).read_bytes()
    run(command, "b.txt", "-o", name)
    assert (tmp_path / name).read_bytes() != before
    (tmp_path / name).write_text(mine)
    assert "another kind" in run(command, "a.txt", "-o", name, status=2).stderr
    assert (tmp_path / name).read_text() == mine

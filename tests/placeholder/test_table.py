import csv
import io
import json
import tracemalloc
from datetime import date, datetime
from decimal import Decimal

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dorobeth import ExhaustedError
from dorobeth.grammar.syntax import RuleError
from dorobeth.placeholder.table import Table
from dorobeth.placeholder.writing import save, write_csv, write_jsonl

TYPED = {
    "id": "#row#",
    "owed": "#number(-9,-1)#",
    "price": "#number(0.10,9.99)#",
    "zip": "#number(00001,00999)#",
    "day": "#date(2024-01-01,2024-12-31)#",
    "at": "#datetime(day,2024-12-31)#",
    "same": "#owed#",
    "say %s": 'Zoë said, "hi"\n🙂',
}
FLAGS = [f"--column={name}={rule}" for name, rule in TYPED.items()]


def test_a_column_uses_earlier_ones():
    table = Table({"title": "#title#", "slug": "#title.slug#", "other": "#title()#"})
    rows = list(table.rows(50, seed=1))
    assert all(row["slug"] == row["title"].lower().replace(" ", "-") for row in rows)
    assert all(row["other"] != row["title"] for row in rows)


def test_rules_see_columns_and_columns_see_earlier_pushes():
    table = Table({"a": "[x:#row#!]#row#", "b": "#both#"}, rules={"both": "#a#/#x#"})
    assert list(table.rows(2)) == [{"a": "1", "b": "1/1!"}, {"a": "2", "b": "2/2!"}]


@pytest.mark.parametrize("columns", [{"a": "#b#", "b": "x"}, {"a": "#a#"}])
def test_a_column_cannot_use_itself_or_a_later_one(columns):
    with pytest.raises(RuleError, match=r'column "a", character 1.*(not an earlier|itself)'):
        Table(columns)


def test_unique_columns_use_up_their_whole_ranges():
    columns = {"a": "#number(1,200)#", "b": "#number(1,200)#", "c": "#number(1,200)#", "d": "x#c#"}
    rows = list(Table({"c": "", **columns}, unique=["a", "b", "d"]).rows(200, seed=1))
    assert [len({row[name] for row in rows}) for name in "abd"] == [200] * 3
    assert all(row["d"] == f"x{row['c']}" for row in rows)


def test_a_unique_chain_column_outlasts_the_source_list():
    rows = Table({"name": "#first_name#"}, unique="name").rows(10_000, seed=1)
    assert len({row["name"] for row in rows}) == 10_000


def test_a_unique_column_that_runs_out_says_how_many_exist():
    with pytest.raises(ExhaustedError, match='column "b": only 3 distinct'):
        list(Table({"a": "#number(1,3)#", "b": "x#a#"}, unique="b").rows(4))


def test_presets_fit_together():
    users, posts, comments = (
        list(Table.preset(name).rows(seed=1)) for name in ("users", "posts", "comments")
    )
    user, post = ({row["id"]: row for row in rows} for rows in (users, posts))
    assert list(user) == list(post) == list(range(1, 101))
    assert len({row["email"] for row in users}) == len({row["username"] for row in users}) == 100
    for row in users:
        assert any(word in row["email"] for word in row["name"].lower().split())
    for row in posts:
        assert user[row["user_id"]]["created_at"] < row["created_at"] <= row["updated_at"]
    for row in comments:
        assert post[row["post_id"]]["created_at"] < row["created_at"]
        assert row["user_id"] in user


def test_the_first_rows_do_not_depend_on_how_many_follow():
    table = Table.preset("users", {"age": "#number(18,90)#"})
    assert list(table.rows(10, seed=2)) == list(table.rows(1000, seed=2))[:10]


def test_every_format_holds_the_same_typed_rows(run, tmp_path):
    rows = list(Table(TYPED).rows(100, seed=1))
    types = [int, int, float, str, date, datetime, int, str]
    assert list(map(type, rows[0].values())) == types
    for suffix in ("csv", "jsonl", "json", "parquet"):
        assert not run("fill", *FLAGS, "--seed=1", "-o", f"rows.{suffix}").stdout
    assert pq.read_table("rows.parquet").to_pylist() == rows
    plain = json.loads(json.dumps(rows, default=str))
    assert json.loads((tmp_path / "rows.json").read_bytes()) == plain
    assert list(map(json.loads, (tmp_path / "rows.jsonl").read_bytes().splitlines())) == plain
    text = (tmp_path / "rows.csv").read_text("utf-8")
    assert text == run("fill", *FLAGS, "--seed=1").stdout
    for read, row in zip(csv.DictReader(io.StringIO(text)), rows, strict=True):
        assert Decimal(read.pop("price")) == Decimal(str(row.pop("price")))
        assert read == {name: str(value) for name, value in row.items()}


def test_the_command_takes_a_file_of_rules(run):
    words = "fill", "users", "-n1", "--column=role=#job#", "--rules=-"
    assert run(*words, stdin='{"job": "admin"}').stdout.endswith(",admin\n")
    assert "not a grammar" in run(*words, stdin='["admin"]', status=1).stderr


def test_text_is_one_row_a_line(run):
    printed = run("fill", "-n2", "--column=a=#row#", "--column=b=x\ty\n", "--format=text").stdout
    assert printed == "1\tx\\ty\\n\n2\tx\\ty\\n\n"


def test_an_omitted_column_still_serves_later_ones():
    table = Table({"a": "#row#", "b": "x#a#"}, omit="a")
    assert list(table.rows(2)) == [{"b": "x1"}, {"b": "x2"}]


def test_no_rows_still_make_a_whole_file(run):
    assert run("fill", "-n0", "--column=a=x").stdout == "a\n"
    assert json.loads(run("fill", "-n0", "--column=a=x", "--format=json").stdout) == []
    run("fill", "-n0", "--column=a=x", "-o", "none.parquet")
    assert pq.read_table("none.parquet").shape == (0, 1)


@pytest.mark.parametrize("form", ["csv", "text", "jsonl", "json"])
def test_an_apostrophe_comes_with_one_note(run, form):
    made = run("fill", "--column=phone=+1 555", "--column=fax=+1 556", "--format", form)
    guarded = form in ("csv", "text")
    assert made.stdout.count("'+1 555") == 100 * guarded
    assert made.stderr.count("jsonl, json and parquet") == guarded
    assert not run("fill", "--column=a=x", "--column=b=#number(-9,-1)#", "--format", form).stderr


@given(st.lists(st.text('a=+-@,"\n\r\t é\\', max_size=4), min_size=1, max_size=3, unique=True))
def test_any_text_reads_back_and_none_is_a_formula(cells):
    kinds, as_csv, as_json = dict.fromkeys(cells, "text"), io.BytesIO(), io.BytesIO()
    write_csv(as_csv, kinds, [[[cell] for cell in cells]])
    write_jsonl(as_json, kinds, [[[cell] for cell in cells]])
    inert = [f"'{cell}" if cell[:1] in set("=+-@\t\r") else cell for cell in cells]
    assert list(csv.reader(io.StringIO(as_csv.getvalue().decode(), newline=""))) == [inert] * 2
    assert json.loads(as_json.getvalue()) == {cell: cell for cell in cells}


def test_a_file_is_replaced_only_when_asked_and_only_by_a_whole_one(run, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("mine")
    assert "--overwrite" in run("fill", "--column=a=x", "-o", path, status=1).stderr
    run("fill", "--column=a=x", "--unique=a", "-o", path, "--overwrite", status=1)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "mine")
    run("fill", "-n1", "--column=a=x", "-o", path, "--overwrite")
    assert path.read_text() == "a\nx\n"


def test_memory_does_not_grow_with_the_rows(tmp_path):
    def peak(n):
        tracemalloc.start()
        save(Table({"a": "#row#" + "x" * 50}), tmp_path / f"{n}.csv", n)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(60_000) < 1.2 * peak(15_000)


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("", "name a preset"),
        ("--column a", "NAME=RULE"),
        ("--column a=1 --column a=2", "each column once"),
        ("users --omit boi", 'Did you mean "bio"'),
        ("--column a=1 --omit a", "keep one"),
        ("users --unique emial", 'Did you mean "email"'),
        ("users -o users.xlsx", "--format"),
        ("users -n -1", "-n must be"),
        ("--column a\0=1", "cannot name a column"),
        ("users --into sqlite://", "would be lost"),
        ("users --table t", "--into"),
        ("--column a=1 --into sqlite:///a.db", "--table"),
        ("users --into sqlite:///a.db --overwrite", "only ever added"),
    ],
)
def test_wrong_usage_is_named(run, tmp_path, words, says):
    assert says in run("fill", *words.split(), status=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_named_bound_holds_though_it_has_more_decimals():
    table = Table({"cost": "#number(1.01,1.99)#", "price": "#number(cost,2)#"})
    assert {row["price"] for row in table.rows(20, seed=1)} == {2}


def test_a_column_that_an_action_has_replaced_is_text():
    table = Table({"a": "#number(1,1)#", "b": "[a:hello]x", "c": "#a#"})
    assert next(table.rows(1)) == {"a": 1, "b": "x", "c": "hello"}

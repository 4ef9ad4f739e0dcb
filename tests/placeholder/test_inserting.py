import sys
from itertools import product
from pathlib import Path

import pytest
import sqlalchemy as sql

from dorobeth import DorobethError, SourceError
from dorobeth.formats.database import connected, open_engine
from dorobeth.placeholder.inserting import insert
from dorobeth.placeholder.table import Table

ODD = 'fill: %s "x"; --'


def tables(url):
    with connected(url) as engine:
        return sql.inspect(engine).get_table_names()


def read(url, name):
    with connected(url) as engine, engine.connect() as connection:
        table = sql.Table(name, sql.MetaData(), autoload_with=connection)
        return [dict(r) for r in connection.execute(table.select().order_by("id")).mappings()]


def app_adds(url, **row):
    """Inserts as a site would, into a table of its own, leaving the id to the database."""
    table = sql.Table(
        "fill_test",
        sql.MetaData(),
        sql.Column("id", sql.Integer, primary_key=True),
        sql.Column("code", sql.Integer, unique=True),
        sql.CheckConstraint("code <> 95"),
    )
    with connected(url) as engine, engine.begin() as connection:
        table.create(connection, checkfirst=True)
        connection.execute(table.insert(), row)


def test_a_new_table_has_typed_columns_and_text_stays_text(url):
    columns = {"id": "#row#", "day": "#date(2024-01-01,2024-12-31)#"}
    columns |= {"at": "#datetime(day,day)#", "price": "#number(1.5,9.5)#"}
    columns |= {"order": "007", ODD: r"'); DROP TABLE x; -- %s :a \\ 🙂"}
    table = Table(columns)
    insert(table, url, ODD, 30, seed=1)
    found = [row | {"price": float(row["price"])} for row in read(url, ODD)]
    assert found == list(table.rows(30, seed=1))


@pytest.mark.parametrize("unique", ["code", ()])
def test_new_rows_keep_clear_of_those_already_there(url, unique):
    app_adds(url, code=2)
    insert(Table({"id": "#row#", "code": "#number(1,4)#"}, unique=unique), url, "fill_test", 3)
    app_adds(url, code=9)
    rows = read(url, "fill_test")
    assert [row["id"] for row in rows] == [1, 2, 3, 4, 5]
    assert [rows[0]["code"], *sorted(row["code"] for row in rows[1:])] == [2, 1, 3, 4, 9]


def test_a_failure_late_in_the_run_leaves_nothing(url):
    app_adds(url, code=900)
    with pytest.raises(SourceError, match=r"(?i)constraint"):
        insert(Table({"id": "#row#", "code": "#id#"}), url, "fill_test", 100)
    with pytest.raises(DorobethError, match=r"only 1 distinct value .* besides the 1 already"):
        insert(Table({"code": "#number(900,901)#"}), url, "fill_test", 2)
    with pytest.raises(SourceError, match='no column "cod"; it has id, code'):
        insert(Table({"cod": "1"}), url, "fill_test", 1)
    with pytest.raises(DorobethError, match="only 50 distinct"):
        insert(Table({"a": "#number(1,50)#"}, unique="a"), url, ODD, 51)
    assert read(url, "fill_test") == [{"id": 1, "code": 900}]
    assert ODD not in tables(url)


def test_a_preset_fits_a_narrower_table_by_omitting_what_the_error_names(run, url):
    app_adds(url, code=2)
    fill = ("fill", "users", "-n2", "--column=code=#id#0", "--into", url, "--table=fill_test")
    advice = run(*fill, status=1).stderr.partition("Add ")[2].partition(",")[0]
    run(*fill, *advice.split())
    assert [row["code"] for row in read(url, "fill_test")] == [2, 20, 30]


def test_a_unique_index_counts_unless_it_is_partial(tmp_path):
    with connected(url := f"sqlite:///{tmp_path}/a.db") as engine, engine.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE t (id, b)")
        for index in ("i ON t (id)", "j ON t (b) WHERE b = 'y'", "k ON t (lower(id))"):
            connection.exec_driver_sql(f"CREATE UNIQUE INDEX {index}")
    insert(Table({"id": "#number(10,29)#", "b": "x"}), url, "t", 20)
    with connected(url) as engine, engine.connect() as connection:
        assert connection.scalar(sql.text("SELECT count(DISTINCT id) FROM t")) == 20


def test_a_key_of_several_columns_is_kept_unique(url, sql):
    sql("CREATE TABLE t (a INT, b INT, PRIMARY KEY (b, a))")
    sql("INSERT INTO t VALUES (2, 3)")
    table = Table({"a": "#number(1,5)#", "b": "#number(1,9)#"})
    with pytest.raises(DorobethError, match=r"only 44 distinct values .* besides the 1"):
        insert(table, url, "t", 45)
    insert(table, url, "t", 44)
    assert sorted(sql("SELECT a, b FROM t")) == list(product(range(1, 6), range(1, 10)))


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("way", ["REPLACE", "IGNORE"])
def test_a_clash_is_an_error_whatever_the_table_would_do(url, sql, way):
    sql(f"CREATE TABLE t (a INT, b INT DEFAULT 1, note TEXT, UNIQUE (a, b) ON CONFLICT {way})")
    sql("INSERT INTO t VALUES (1, 1, 'real')")
    with pytest.raises(SourceError, match="UNIQUE"):
        insert(Table({"a": "1"}), url, "t", 1)
    assert sql("SELECT * FROM t") == [(1, 1, "real")]


def test_a_foreign_key_is_followed_by_a_preset_and_enforced_on_a_rule(run, url, sql):
    sql("CREATE TABLE authors (code INT PRIMARY KEY)")
    sql("INSERT INTO authors VALUES (700)")
    sql("CREATE TABLE posts (id INT, user_id INT, FOREIGN KEY (user_id) REFERENCES authors (code))")
    spare = ("title", "slug", "body", "status", "created_at", "updated_at")
    fill = ("fill", "posts", "-n2", "--into", url, *(f"--omit={each}" for each in spare))
    run(*fill)
    assert "foreign key" in run(*fill, "--column=user_id=8", status=1).stderr.lower()
    assert sql("SELECT user_id FROM posts") == [(700,), (700,)]


def test_a_preset_points_to_a_key_of_any_name(run, url, sql):
    sql("CREATE TABLE users (user_id INT PRIMARY KEY)")
    sql("INSERT INTO users VALUES (700)")
    run("fill", "posts", "-n1", "--into", url)
    assert sql("SELECT user_id FROM posts") == [(700,)]


def test_truths_and_empty_cells_take_the_type_of_their_column(url, sql):
    sql("CREATE TABLE t (a BOOLEAN, b BOOLEAN, born DATE, n INT, word TEXT, blank TEXT)")
    columns = {"a": "false", "b": "Yes", "born": "", "n": "", "word": "false", "blank": ""}
    insert(Table(columns), url, "t", 1)
    with pytest.raises(SourceError, match="maybe"):
        insert(Table({"a": "maybe"}), url, "t", 1)
    assert sql("SELECT * FROM t") == [(False, True, None, None, "false", "")]


def test_columns_are_found_in_any_case(url):
    insert(Table({"Id": "#row#", "NAME": "x"}), url, "t", 1)
    insert(Table({"id": "#row#", "name": "y"}), url, "t", 1)
    with pytest.raises(SourceError, match="same one"):
        insert(Table({"Name": "x", "name": "y"}), url, "t", 1)
    with connected(url) as engine, engine.connect() as connection:
        assert connection.exec_driver_sql("SELECT * FROM t").all() == [(1, "x"), (2, "y")]


def test_presets_point_to_rows_that_exist(run, url):
    for _ in range(2):
        run("fill", "users", "-n2", "--seed=1", "--into", url)
    run("fill", "posts", "--seed=1", "--into", url)
    assert len({row["email"] for row in read(url, "users")}) == 4
    assert {row["user_id"] for row in read(url, "posts")} == {1, 2, 3, 4}


def test_a_preset_will_not_point_into_an_empty_table(run, url):
    run("fill", "users", "-n0", "--into", url)
    error = run("fill", "posts", "--into", url, status=1).stderr
    assert '"users" has no rows for user_id' in error
    assert tables(url) == ["users"]
    run("fill", "posts", "-n1", "--into", url, "--column=user_id=7")
    run("fill", "comments", "-n1", "--into", url, "--omit=user_id")


def test_a_note_says_where_the_rows_went(run, url):
    first, second = (run("fill", "users", "-n", n, "--into", url).stderr for n in (2, 1))
    assert 'added 2 rows to a new table "users"' in first
    assert 'added 1 row to the existing table "users"' in second
    assert sql.make_url(url).database in first
    assert (sql.make_url(url).password or "***") not in first


def test_required_columns_are_named_along_with_spare_ones(run, url):
    key = {"sq": "INTEGER NOT NULL", "po": "INT GENERATED ALWAYS AS IDENTITY"}
    with connected(url) as engine, engine.begin() as connection:
        connection.exec_driver_sql(
            f"CREATE TABLE t (id {key.get(url[:2], 'INT AUTO_INCREMENT')} PRIMARY KEY, a TEXT, "
            "role TEXT NOT NULL, b INT NOT NULL DEFAULT -1, c INT NOT NULL DEFAULT (1 + abs(2)), "
            "d VARCHAR(9) NOT NULL DEFAULT '', e TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP, "
            "f INT GENERATED ALWAYS AS (b + 1) STORED)"
        )
    fill = ("fill", "-n2", "--into", url, "--table=t", "--column=a=x", "--column=z=x")
    assert "Add --omit z --column role=RULE, or" in run(*fill, status=1).stderr
    fill += ("--omit=z", "--column=role=admin")
    assert "Drop --omit role, or" in run(*fill, "--omit=role", status=1).stderr
    run(*fill)
    assert [(row["id"], row["role"]) for row in read(url, "t")] == [(1, "admin"), (2, "admin")]


@pytest.mark.parametrize("url", ["postgresql", "mysql"], indirect=True)
def test_text_too_long_for_its_column_is_named_and_nothing_is_inserted(url):
    with connected(url) as engine, engine.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE t (id INT, code VARCHAR(3))")
    table = Table({"id": "#row#", "code": "é#id#"})
    with pytest.raises(SourceError, match='"code" holds up to 3 characters, but its rule made 4'):
        insert(table, url, "t", 100)
    assert read(url, "t") == []
    insert(table, url, "t", 99)


def test_a_plain_path_is_a_sqlite_file_and_is_not_for_output(run):
    run("fill", "users", "-n1", "--into", "my site?.db")
    Path("my site?.db").rename("site")
    run("fill", "users", "-n1", "--into", "site")
    for output in ("new.db", "sqlite:///new.db", "site"):
        error = run("fill", "users", "-o", output, "--format=csv", "--overwrite", status=2).stderr
        assert "use --into" in error
    assert "not a database URL" in run("fill", "users", "--into", "users.csv", status=2).stderr
    assert len(read("sqlite:///site", "users")) == 2
    assert [each.name for each in Path().iterdir()] == ["site"]


def test_sqlite_finds_a_table_whatever_its_case(run):
    run("fill", "users", "-n1", "--into=a.db", "--table=Users")
    assert "existing table" in run("fill", "users", "-n1", "--into=a.db").stderr
    run("fill", "posts", "--seed=1", "--into=a.db")
    assert {row["user_id"] for row in read("sqlite:///a.db", "posts")} == {1, 2}


def test_a_refused_login_does_not_show_the_password(run, url):
    if url.startswith("sqlite"):
        wrong = url.replace("bot.db", "missing/bot.db")
    else:
        wrong = sql.make_url(url).set(username="nobody", password="hunter2").render_as_string(False)
    error = run("fill", "users", "--into", wrong, status=1).stderr
    assert error.startswith(f"Error: {url.partition(':')[0][:5]}")
    assert "hunter2" not in error


@pytest.mark.parametrize("url", ["postgresql", "mysql"], indirect=True)
def test_an_option_that_the_driver_lacks_is_named(url):
    odd = sql.make_url(url).update_query_dict({"colour": "red"}).render_as_string(False)
    with pytest.raises(DorobethError, match="colour"):
        tables(odd)


@pytest.mark.parametrize(
    "text",
    ["site.db", "oracle://me:hunter2@db/x", "mysql://me:hunter2/x", "mysql://me:a@hunter2@db/x"],
)
def test_a_malformed_url_is_refused_without_being_quoted(text):
    with pytest.raises(DorobethError, match="URL") as caught:
        open_engine(text)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("scheme", "driver", "extra"),
    [("postgresql", "psycopg", "postgres"), ("mariadb", "pymysql", "mysql")],
)
def test_a_missing_driver_names_its_extra(monkeypatch, scheme, driver, extra):
    monkeypatch.setitem(sys.modules, driver, None)
    with pytest.raises(SourceError, match=rf"me:\*\*\*@.*`{extra}` extra.*\[{extra}\]"):
        open_engine(f"{scheme}://me:hunter2@localhost/site")


def test_values_already_there_are_compared_as_the_column_holds_them(url, sql):
    sql("CREATE TABLE t (p DOUBLE PRECISION, n INT, b BOOLEAN, UNIQUE (n, b))")
    sql("INSERT INTO t VALUES (1.1, 1, TRUE)")
    insert(Table({"p": "#number(1.09,1.11)#"}, unique="p"), url, "t", 2)
    with pytest.raises(DorobethError, match="only 0 distinct"):
        insert(Table({"p": "#number(1.09,1.11)#"}, unique="p"), url, "t", 1)
    with pytest.raises(DorobethError, match="only 1 distinct"):
        insert(Table({"n": "#number(1,2)#", "b": "true"}), url, "t", 2)


def test_a_column_declared_unique_in_any_words_is_kept_so(url, sql):
    sql("CREATE TABLE t (name VARCHAR(50) NOT NULL UNIQUE)")
    insert(Table({"name": "#number(1,50)#"}), url, "t", 50)
    assert sql("SELECT count(*) FROM t") == [(50,)]


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
def test_a_row_may_point_to_a_later_one(url, sql):
    sql("CREATE TABLE t (id INTEGER PRIMARY KEY, boss INT REFERENCES t (id))")
    insert(Table({"id": "#row#", "boss": "100"}), url, "t", 100)
    assert sql("SELECT count(*) FROM t") == [(100,)]

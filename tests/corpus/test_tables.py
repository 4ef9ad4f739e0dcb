import csv
import io
import subprocess
import sys

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dorobeth.corpus.files import Document
from dorobeth.corpus.tables import read_tables
from dorobeth.errors import SourceError


def table_of(text):
    [table] = read_tables(Document("input", text.encode()))
    return table


@pytest.mark.parametrize(
    "text",
    [
        "red fox,1\nowl,2\n",
        "red fox;1;;\r\nowl;2;;\r\n",
        "red fox\t1\rowl\t2",
        "red fox | 1\nowl | 2",
        "sep=~\nred fox~1\nowl~2",
        '"red fox", "1"\n"owl", "2"',
        "red fox    1\nowl        2",
        "red fox 1\nowl 2",
        "red fox: 1\nowl: 2",
        '[["red fox", 1], ["owl", 2.0]]',
        '{"red fox": 1, "owl": 2}',
        '{"a": "red fox", "b": 1}\n{"b": 2, "a": "owl"}\n',
        '{"data": {"a": ["red fox", "owl"], "b": [1, 2]}}',
    ],
)
def test_content_alone_tells_the_layout(text):
    assert table_of(text).rows == [("red fox", "1"), ("owl", "2")]


def test_rows_keep_their_line_numbers_and_comments_are_reported():
    table = table_of("# animals\nfox,1\n\n,\nowl,2\n")
    assert table.place(1) == "input, line 5"
    assert [(note.reason, note.example) for note in table.skipped] == [("comment", "# animals")]


def test_a_stray_quote_does_not_swallow_later_rows():
    assert len(table_of('fox,"red\nowl,grey\nelk,brown\n').rows) == 3


def test_sheets_keep_their_names_and_row_numbers():
    book, data = openpyxl.Workbook(), io.BytesIO()
    sheet = book.create_sheet("Animals")
    sheet["B3"], sheet["C3"], sheet["D3"] = "fox", 2, True
    book.save(data)
    [table] = read_tables(Document("input", data.getvalue()))
    assert table.rows == [("", "fox", "2", "True")]
    assert table.place(0) == 'input, "Animals", row 3'


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,5", "1,234"], [1.5, 1.234]),
        (["1.5", "1,234"], [1.5, 1234]),
        (["1,234,567", "1,234"], [1234567, 1234]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1 234", "1'234", "12%", "1e3"], [1234, 1234, 12, 1000]),
        (["2.629", "1.073"], [2.629, 1.073]),
    ],
)
def test_a_column_settles_its_own_decimal_mark(cells, numbers):
    assert table_of("\n".join(f"x;{cell}" for cell in cells)).numbers(1) == numbers


@pytest.mark.parametrize("cell", ["1,234", "1.234", "NaN", "inf", "1e999", "many"])
def test_an_ambiguous_or_unreadable_number_names_its_line(cell):
    with pytest.raises(SourceError, match=f'line 2: .*"{cell}"'):
        table_of(f"x;7\ny;{cell}").numbers(1)


@pytest.mark.parametrize(
    "data",
    [
        b"PK\x03\x04junk",
        b"\xd0\xcf\x11\xe0junk",
        b"[" * 100_000,
        b'["a",',
        b"[]",
        b"a," + b"b" * 2**24 + b"b",
    ],
    ids=["xlsx", "xls", "deep", "cut", "empty", "huge field"],
)
def test_a_damaged_file_is_an_error_that_names_it(data):
    with pytest.raises(SourceError, match="input"):
        read_tables(Document("input", data))


def test_reading_text_imports_nothing_heavy():
    script = (
        "import sys; from dorobeth.corpus import files, tables; before = set(sys.modules);"
        "tables.read_tables(files.Document('a', b'fox,1'));"
        "assert not {'numpy', 'pyarrow', 'python_calamine'} & (set(sys.modules) - before)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(
        st.tuples(*[st.from_regex(r'[a-z][a-z ,;"]{0,6}[a-z]', fullmatch=True)] * 3), min_size=1
    ),
    st.sampled_from(",;\t|"),
)
def test_quoted_rows_come_back_as_written(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(rows)
    assert table_of(text.getvalue()).rows == rows

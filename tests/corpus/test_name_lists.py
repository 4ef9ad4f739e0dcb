import contextlib
import io
import textwrap

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dorobeth.corpus.files import Document
from dorobeth.corpus.name_lists import read_name_list, spread_percents
from dorobeth.errors import SourceError

NAMES = ["Anna", "Mary Ann", "O'Neill", "Émile"]
CENSUS = """\
SMITH          1.006  1.006      1
NAME           0.810  1.816      2
TOTAL          0.000  1.816      3
NULL           0.000  1.817      4
"""


def read(content, **options):
    data = content if isinstance(content, bytes) else content.encode()
    return read_name_list(Document("list", data), **options)


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "Anna\nMary Ann\nO'Neill\nÉmile",
        "\ufeffNAMES\r\n Anna \r\n\r\nMary Ann\r\nO'Neill\r\nÉmile\r\n",
        "Vorname\rAnna\rMary Ann\rO'Neill\rÉmile".encode("utf-16"),
        "My list\nName\nAnna\nMary Ann\nO'Neill\nÉmile",
        "Elf names\nName\nAnna\nMary Ann\nO'Neill\nÉmile",
        "Popular names of 2020\n=====\nAnna\nMary Ann\nO'Neill\nÉmile",
        "People I met in spring\n\nAnna\nMary Ann\nO'Neill\nÉmile\nTotal: 4",
        "# mine\nGirls:\nAnna  # a friend\nMary Ann\n\n[Boys]\nO'Neill\nÉmile",
        "Anna, Mary Ann, O'Neill, Émile",
        "Anna、Mary Ann、O'Neill、Émile",
        "Names: Anna; Mary Ann; O'Neill; Émile;",
        "Names\nAnna, Mary Ann, O'Neill,\nÉmile",
        "Girls: Anna, Mary Ann, O'Neill\nBoys: Émile",
        "Anna,\nMary Ann,\nO'Neill,\nÉmile",
        "1. Anna\n2. Mary Ann\n3. O'Neill\n4. Émile",
        "1) Anna\n2) Mary Ann\n3) O'Neill\n4) Émile",
        "1 Anna\n2 Mary Ann\n3 O'Neill\n4 Émile",
        "- Anna\n* Mary Ann\n• O'Neill\n- Émile",
        '"Anna"\n“Mary Ann”\n"O\'Neill"\n\'Émile\'',
        "['Anna', 'Mary Ann', \"O'Neill\", 'Émile']",
        "Anna,F\nMary Ann,F\nO'Neill,M\nÉmile,M",
        "Elf,Origin\nAnna,Hebrew\nMary Ann,English\nO'Neill,Irish\nÉmile,French",
        '["Anna", "Mary Ann", null, "O\'Neill", "Émile"]',
        '{"version": 1, "elves": ["Anna", "Mary Ann", "O\'Neill", "Émile"]}',
        '{"meta": {"by": "me"}, "names": ["Anna", "Mary Ann", "O\'Neill", "Émile"]}',
    ],
)
def test_a_list_as_people_type_it_gives_the_clean_list(content):
    names = read(content)
    assert (names.names, names.frequencies) == (NAMES, None)


@pytest.mark.parametrize(
    "content",
    [
        "Name,Count\nAnna,1234\nMary Ann,1.5",
        "Births, 2020\n\nNAME;COUNT;\n;;\nAnna;1 234;\nMary Ann;1,5;\nTotal;1235,5;",
        "Exported:,today\nElf,Count\nAnna,1234\nMary Ann,1.5\nSum,1235.5",
        'Name,Count\nAnna,"1,234"\nName,Count\nMary Ann,1.5%\n\nSource: the registry',
        "#\tName\tSex\tCount\n1\tAnna\tF\t1234\n2\tMary Ann\tF\t1.5",
        "| Name | Count |\n|---|---|\n| Anna | 1234 |\n| Mary Ann | 1.5 |",
        "Name count\nAnna 1234\nMary Ann 1,5",
        "Name       Count\nAnna       1 234\nMary Ann     1,5",
        '[{"name": "Anna", "count": 1234}, {"count": 1.5, "name": "Mary Ann"}]',
        '{"Anna": {"count": 1234}, "Mary Ann": {"count": 1.5}}',
        workbook(
            About=[["Made by me"]],
            Old=[["Births"], [], ["Name", "Count"], ["Anna", 1234]],
            New=[["Count", "Name"], [1.5, "Mary Ann"]],
        ),
    ],
    ids=lambda content: content if isinstance(content, str) else "workbook",
)
def test_a_table_as_people_save_it_gives_the_clean_weights(content):
    names = read(content, weight_column="count")
    assert names.names == ["Anna", "Mary Ann"]
    assert names.weights == names.frequencies == [1234, 1.5]


@pytest.mark.parametrize(
    "content",
    [
        "Anna,9\nBo,5",
        "Elves\nAnna,9\nBo,5",
        "Name  Count\n----  -----\nAnna  9\nBo    5",
        "1,Anna,9\n2,Bo,5",
        "Anna (9)\nBo (5)",
        "1. Anna - 9\n2. Bo - 5",
        '{"Anna":9,"Bo":5}',
    ],
)
def test_an_evident_count_is_a_frequency_but_not_a_weight(content):
    names = read(content)
    assert (names.names, names.weights, names.frequencies) == (["Anna", "Bo"], None, [9, 5])


@pytest.mark.parametrize("content", ["Name,Age\nAnna,9", "Name,Count,Percent\nAnna,9,100"])
def test_other_numbers_are_not_frequencies(content):
    assert read(content).frequencies is None


def test_a_few_comma_separated_lines_are_one_list():
    assert read("Ann, Bo, Cy\nDi, Ed, Flo").names == ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]


@pytest.mark.parametrize(
    "names",
    [
        ["Null", "Na", "True", "None", "Null"],
        ["Count", "Rank", "Total", "Sum"],
        ["Anna", "Nom", "Bo"],
        ["Nom Anor", "van Dijk", "Anne-Marie", "R2-D2", "King, Jr.", "'t Hooft"],
        ["प्रिया", "美咲", "Ольга", "E\u0301mile"],
    ],
)
def test_a_plain_list_loses_nothing(names):
    assert read("\n".join(names)).names == names


def test_words_that_look_like_values_are_names():
    assert read("Name,Count\nNull,1\nNa,2\nTrue,3").names == ["Null", "Na", "True"]
    assert read(workbook(List=[["Null"], [True]])).names == ["Null", "True"]


def test_whatever_is_dropped_is_reported():
    names = read("# mine\nBirths\nName,Count\nAnna,3\n,4\nTotal,7")
    assert names.layout == 'CSV, column "Name"'
    assert {note.reason: note.count for note in names.skipped} == {
        "comment": 1,
        "title or header": 2,
        "no name": 1,
        "total": 1,
    }


def test_two_name_columns_need_a_choice_by_header_or_number():
    content = "Nickname,Surname\nAnna,Smith\nBo,Jones"
    with pytest.raises(SourceError, match=r'list, line 2.*"Nickname" or "Surname".*--column'):
        read(content)
    for column in ("SURNAME", 2, "2"):
        assert read(content, column=column).names == ["Smith", "Jones"]


def test_first_names_and_surnames_make_full_names_however_many_each_column_has():
    content = "Last,First,Notes\nvan Dijk,Anna,tall\nJones,Mary Ann\n,Bo\n,,a note"
    assert read(content).names == ["Anna van Dijk", "Mary Jones", "Bo van Dijk"]


@pytest.mark.parametrize("header", ["Name,Sex\n", ""])
def test_a_gender_column_chooses_the_rows(header):
    content = header + "Anna,F\nBo,male\nKim,unisex\nEve,Female"
    assert read(content, gender="female").names == ["Anna", "Kim", "Eve"]
    assert read(content, gender="male").names == ["Bo", "Kim"]
    with pytest.raises(SourceError, match="marks no name as male"):
        read("Anna\nBo", gender="male")


@pytest.mark.parametrize("column", ["Surname", 0, 3])
def test_a_missing_column_lists_the_choices(column):
    with pytest.raises(SourceError, match=r'--column.*"Name", "Count"'):
        read("Name,Count\nAnna,3", column=column)


def test_several_sheets_without_headers_need_a_choice():
    content = workbook(Elves=[["Arwen"]], Dwarves=[["Gimli"]])
    with pytest.raises(SourceError, match="--column"):
        read(content)
    assert read(content, column=1).names == ["Arwen", "Gimli"]


@pytest.mark.parametrize("weight", ["-1", "NaN", "inf", "", "1,234"])
def test_a_bad_weight_names_its_line_but_only_when_weights_are_wanted(weight):
    content = f"Name;Count\nAnna;3\nBo;{weight}\nCy;4"
    with pytest.raises(SourceError, match="list, line 3"):
        read(content, weight_column=2)
    names = read(content)
    assert (names.names, names.frequencies) == (["Anna", "Bo", "Cy"], None)


def test_the_census_layout_gives_every_name_a_positive_frequency():
    names = read(CENSUS, weight_column="rank")
    assert names.names == ["SMITH", "NAME", "TOTAL", "NULL"]
    assert names.weights == [1, 2, 3, 4]
    assert names.frequencies == pytest.approx([1.006, 0.81, 0.0005, 0.0005])


def test_each_window_of_rank_shares_its_own_rise():
    cumulative = [1, 1, 1.0006, 1.0006, 1.0008]
    spread = spread_percents([1, 0, 0, 0, 0], cumulative, window=2)
    assert spread == pytest.approx([1, 0.0003, 0.0003, 0.0001, 0.0001])


@pytest.mark.parametrize("width", [70, 10_000])
@pytest.mark.parametrize("comma", ["", ","])
def test_prose_is_sent_to_the_text_command(width, comma):
    prose = f"The fox went down to the river in the morning{comma} and nobody saw it go. " * 40
    with pytest.raises(SourceError, match="dorobeth text"):
        read(textwrap.fill(prose, width))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(
        st.tuples(st.sampled_from([*NAMES, "Null", "True"]), st.integers(0, 9999)), min_size=1
    ),
    st.sampled_from([",", ";", "\t", " | ", "   "]),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    st.sampled_from([[], ["Births"], ["# a comment"]]),
)
def test_separators_line_ends_and_titles_change_nothing(rows, separator, newline, title):
    lines = [f"{name}{separator}{count}" for name, count in [("Name", "Count"), *rows]]
    names = read(newline.join(title + lines), weight_column="Count", encoding="utf-8")
    assert list(zip(names.names, names.weights, strict=True)) == rows


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from([*'\n\n,,;\t "[]{}:#-.\0', "Name", "Anna", "1", "0.000", "sep="])),
    st.sampled_from([None, 1, "name"]),
    st.sampled_from([None, 2]),
)
def test_any_input_gives_names_or_a_source_error(pieces, column, weights):
    with contextlib.suppress(SourceError):
        names = read("".join(pieces), column=column, weight_column=weights, encoding="utf-8")
        assert names.names
        assert all(name and name == name.strip() for name in names.names)


def test_notes_after_names_and_letter_headings_are_not_learned():
    lines = "A\nAnna (f)\nArne\nB\nBob - elf lord\nBen\nBea\nC\nCarl 12\nCleo\n"
    found = read_name_list(Document("names.txt", lines.encode()))
    assert found.names == ["Anna", "Arne", "Bob", "Ben", "Bea", "Carl", "Cleo"]
    assert {each.reason: each.count for each in found.skipped} == {
        "note after a name": 3,
        "letter heading": 3,
    }


@pytest.mark.parametrize("header", ["Name,Surname", "First,Last,Checked", "Given,Family name"])
def test_the_two_parts_go_by_several_headers(header):
    assert read(f"{header}\nAnna,Stark\nBran,Marsh").names == ["Anna Stark", "Bran Marsh"]


def test_a_total_under_a_sheet_of_people_is_no_name():
    found = read("First name,Surname,Weight\nAnna,Stark,3\nBo,Lee,1\nTotal,,4", weight_column=3)
    assert (found.names, found.weights) == (["Anna Stark", "Bo Lee"], [3, 1])


def test_columns_for_each_gender_are_first_names():
    content = "Male,Female,Surname\nBran,Anna,Stark\n,Eva,Tully"
    assert read(content, gender="female").names == ["Anna Stark", "Eva Tully"]
    assert read(content, gender="male").names == ["Bran Stark", "Bran Tully"]
    assert {name.split()[0] for name in read(content).names} == {"Bran", "Anna", "Eva"}
    assert read("Women,Men\nAnna,Bran\nEva").names == ["Anna", "Eva", "Bran"]
    assert read("Name,Male,Female\nKim,3,4\nBo,x,").names == ["Kim", "Bo"]
    assert read("Elf,Male,Id\nKim,x,1\nBo,x,2").names == ["Kim", "Bo"]
    assert read("Girls,Boys,Count\nAna,Bo,7", gender="male", weight_column=3).weights == [7]


def test_a_mark_of_no_known_gender_is_reported(caplog):
    assert read("Name,Sex\nAna,Fem.\nZoe,Femal\nBo,M\nKim,", gender="female").names == ["Ana"]
    assert '2 names of no known gender, the first at list, line 3 ("Femal")' in caplog.text


@pytest.mark.parametrize(
    "content", ["Members, by surname\nLee, Ann;12\nLow, Bo;7", "Lee, Ann\t12\nLow, Bo\t7\nNg, Cy"]
)
def test_a_comma_in_a_title_or_a_cell_separates_nothing(content):
    assert read(content).names[:2] == ["Lee, Ann", "Low, Bo"]


def test_columns_that_only_look_like_parts_of_names_are_left_aside():
    assert read("Name,Family\nRose,Rosaceae\nTulip,Liliaceae").names == ["Rose", "Tulip"]
    assert read("Surname,Male,Female\nLee,12,13\nLow,8,NA\nNg,6,7").names == ["Lee", "Low", "Ng"]
    with pytest.raises(SourceError, match="--column"):
        read("Boys,Count,Girls,Count\nLiam,9,Ada,1\nNoah,1,Eva,9", weight_column=2)


def test_a_long_rule_above_the_names_is_skipped():
    assert read("_" * 100_000 + "\nAnna\nBo").names == ["Anna", "Bo"]

import openpyxl
import pytest

from dorobeth import SourceError
from dorobeth.codebook.reading import read_entries, read_names

CLEAN = [("place", "Café, east door"), ("unit", "Team 2")]


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", reader=read_entries, **options):
        (tmp_path / "in.csv").write_bytes(text.encode(saved_as))
        return reader(tmp_path / "in.csv", **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        'kind,definition\nplace,"Café, east door"\nunit,Team 2\n',
        "Spring drill;\r\n;\r\nMeaning;Type\r\nCafé, east door;place\r\n;\r\nTeam 2;unit\r\n",
        "id\tKind\tDefinition\tnotes\n1\tplace\tCafé, east door\n2\tunit\tTeam 2\tnew\n",
        'place,"Café, east door"\nunit,Team 2\n',
        '[{"kind": "place", "definition": "Café, east door"}, {"kind": "unit", "phrase": null, '
        '"definition": "Team 2"}]',
    ],
)
@pytest.mark.parametrize("saved_as", ["utf-8-sig", "utf-16"])
def test_tables_as_people_save_them(read, text, saved_as):
    assert read(text, saved_as) == CLEAN


def test_a_workbook_with_a_sheet_of_notes(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Ask at the desk"])
    sheet = book.create_sheet("Entries")
    for row in [("Kind", "Definition"), *CLEAN]:
        sheet.append(row)
    book.save(tmp_path / "in.xlsx")
    assert read_entries(tmp_path / "in.xlsx") == CLEAN


@pytest.mark.parametrize(
    "lines",
    [
        ["Place 1", "Place 2", "Gate 3: north (old)"],
        ["Road is open", "Send status, location", "Wait", "Go on"],
        ["Stop, wait", "Go, now", "Come back"],
    ],
)
@pytest.mark.parametrize("above", ["", "Definition\n", "My list\ndefinition\n"])
def test_a_plain_list_keeps_its_commas_and_numbers(read, lines, above):
    assert read(above + "\n".join(lines)) == [("", line) for line in lines]


def test_a_column_can_be_chosen(read):
    text = "Name,Call sign\nAda,Tiger 1\nBo,Tiger 9\n"
    for column in ("call sign", "2"):
        assert read(text, reader=read_names, column=column) == ["Tiger 1", "Tiger 9"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("kind,definition\nplace,Hall, east door\nunit,A\n", "line 2 has more cells"),
        ("kind,definition\nplace,Hall\nunit,\n", "line 3 has no definition"),
        ("kind,definition\n", "no rows"),
        ("kind\nplace\nunit\n", "no column headed"),
        ("Hall,Elm Road\nDepot,Oak Road\n", "--column"),
    ],
)
def test_an_ambiguous_file_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(SourceError, match=cause):
        read(text)


def test_rows_that_lack_the_kind_that_others_have_are_pointed_out(read, caplog):
    assert read("kind,definition\nplace,North gate\n,South gate\n")[1] == ("", "South gate")
    assert "1 row(s) have no kind of their own" in caplog.text
    assert "line 3" in caplog.text


def test_numbers_stay_where_they_tell_entries_apart(read):
    assert read("1. Zug\n2. Zug\nRathaus") == [("", "1. Zug"), ("", "2. Zug"), ("", "Rathaus")]
    assert read("1. Gate\n2. Hall") == [("", "Gate"), ("", "Hall")]


@pytest.mark.parametrize("header", ["definition\n", ""])
def test_a_cell_of_several_lines_is_one_entry(read, header):
    found = read(header + '"Send water,\nthen food"\nGate 4, north\nAll clear, go')
    assert found == [("", "Send water, then food"), ("", "Gate 4, north"), ("", "All clear, go")]


@pytest.mark.parametrize(
    "text", ["Places,Units\nGate,Team 1\nHall", "Places:\n1. Gate\n2. Hall\n\nUnits:\n- Team 1"]
)
def test_headings_give_the_kinds(read, text):
    assert read(text) == [("place", "Gate"), ("place", "Hall"), ("unit", "Team 1")]

import csv
import io
from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from core.errors import InputError
from core.files.tables import numbers_in, read_table


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table"

    def read(content, required=("text",)):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, required)

    return read


def cells(table):
    return [row.cells for row in table.rows]


def workbook(**sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize("required", [["text"], []])
@pytest.mark.parametrize(
    "content",
    [
        'id,text\n007,"Tired, sad"\nNA,Fine\n',
        "\ufeffID; Text \r\n007;Tired, sad\r\n;\r\n\r\nNA;Fine\r\n",
        "id\ttext\n007\tTired, sad\nNA\tFine".encode("utf-16"),
        "```csv\nid;text\n007;Tired, sad\nNA;Fine\n```\n",
        "sep=;\nid;text\n007;Tired, sad\nNA;Fine\n",
        'Diary study\n\nid,text\n007,"Tired, sad"\nNA,Fine\n',
        "Diary, week one;;;\n;id;text;\n;007;Tired, sad;\n;NA;Fine;\n",
        'id,text\nYour id,How are you?\n"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n007,"Tired, sad"\nNA,Fine',
        '{"id": "007", "text": "Tired, sad"}\n\n{"Text": "Fine", "id": "NA"}\n',
        workbook(data=[["Diary study"], [], ["id", "text"], ["007", "Tired, sad"], [], ["NA", "Fine"]]),
    ],
    ids=["csv", "semicolons", "utf-16", "fenced", "declared", "title", "padded", "qualtrics", "jsonl", "xlsx"],
)
def test_every_way_of_saving_gives_the_same_cells(read, content, required):
    table = read(content, required)
    assert cells(table) == [("007", "Tired, sad"), ("NA", "Fine")]
    assert table.rows[1]["TEXT"] == "Fine"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("I’m at the café – it’s fine", "cp1252"), ("我最近总是睡不着，心里很难受。", "gb18030")],
)
def test_code_pages_are_recognized(read, text, encoding):
    assert cells(read(f"text\n{text}\n".encode(encoding))) == [(text,)]


def test_columns_stay_as_written_and_rows_keep_their_numbers(read):
    table = read('Title\n, Text ,note\n0,"two\nlines",x\n\n1,short\n')
    assert table.columns == ("column 1", " Text ", "note")
    assert [(row.number, row.cells) for row in table.rows] == [(3, ("0", "two\nlines", "x")), (5, ("1", "short", ""))]
    assert ("NOTE" in table, "day" in table) == (True, False)


@pytest.mark.parametrize("required", [["text"], []])
def test_a_lone_column_is_not_cut_at_its_punctuation(read, required):
    table = read('text\nTired, sad\nUp; down, again\n"No" was all, really\n\n""\n"Two\nlines, ""quoted"""\n', required)
    texts = ["Tired, sad", "Up; down, again", '"No" was all, really', "", 'Two\nlines, "quoted"']
    assert [row["text"] for row in table.rows] == texts


def test_between_semicolons_a_point_before_three_digits_needs_a_clear_decimal_point_elsewhere(read):
    with pytest.raises(InputError, match=r"row 2.*'2\.450' could be 2\.450 or 2450"):
        numbers_in(read("text;steps\na;2.450\nb;870"), "steps")
    assert numbers_in(read("text;steps\n0.5;2.450\nb;870"), "steps") == [2.45, 870]
    assert numbers_in(read("text,steps\na,2.450\nb,870"), "steps") == [2.45, 870]


def test_a_very_long_cell_is_whole(read):
    assert len(read(f"id,text\n1,{'a' * 200_000}").rows[0]["text"]) == 200_000


@given(st.lists(st.text('a,;\t"\n 好')), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(read, texts, separator):
    rows = [(str(number), text) for number, text in enumerate(texts)]
    csv.writer(written := io.StringIO(), delimiter=separator).writerows([("id", "text"), *rows])
    assert cells(read(written.getvalue())) == rows


def test_json_values_are_spelt_as_in_the_file(read):
    table = read('{"text": "cut \\ud83d", "n": 1.50, "tags": [1, {"a": true}]}\n{"text": null}')
    assert cells(table) == [("cut \ufffd", "1.50", '[1, {"a": true}]'), ("", "", "")]


def test_the_sheet_with_the_columns_is_read_as_text(read):
    row = ["=( sad", 3, 0.1 + 0.2, date(2026, 3, 1), datetime.fromisoformat("2026-03-01T09:30"), True]
    table = read(workbook(notes=[["About"]], data=[["text", *"abcde"], row]))
    assert cells(table) == [("=( sad", "3", "0.3", "2026-03-01", "2026-03-01T09:30:00", "TRUE")]


def test_a_qualtrics_workbook_loses_its_row_of_labels(read):
    rows = [["ResponseId", "text"], ["Response ID", "How are you?"], ["R_1", "Fine"]]
    assert cells(read(workbook(data=rows))) == [("R_1", "Fine")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "is empty"),
        ("id;message\n1;Hello", "no column named 'text'. Its columns are 'id', 'message'"),
        ("text,Text\na,b", "columns 1 and 2 are both named"),
        ("id,text\n1,Tired, sad", "row 2: there are 3 cells"),
        ('id,text\n1,Fine\n2,"Tired\n3,Sad', "row 3: a cell opens with a double quote"),
        ('text\n"Tired\nSad', "row 2: a cell opens with a double quote"),
        ("kind,message\ntext,Hello", "row 1 looks like a header too"),
        ("Text\nid,text\n1,Hello", "either row 1 or row 2"),
        ('{"text": "a"}\n{"text": ', "line 2 is not valid JSON"),
        ('[{"text": "a"}]', "line 1 is not a JSON object"),
        ('{"text": "a", "text": "b"}', "two keys are both named 'text'"),
        (b"PK\x03\x04broken", "is damaged"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        pytest.param(workbook(one=[["text"]], two=[["text"]]), "several sheets .*: one, two", id="sheets"),
    ],
)
def test_what_cannot_be_read_safely_is_refused_with_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent\.csv"):
        read_table(tmp_path / "absent.csv")

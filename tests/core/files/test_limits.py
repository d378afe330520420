import io
import zipfile
from unittest.mock import patch

import openpyxl
import pypdfium2
import pytest

from core.errors import InputError
from core.files import limits
from core.files.reading import Settings, YamlFile
from core.files.tables import read_table
from core.files.tables.delimited import delimited_records
from core.knowledge.books import pdf, read_book
from tests.support.command import run

MULTIPLYING = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))


def hollow(path, size):
    """A large file that takes no room on the disk."""
    with path.open("ab") as file:
        file.truncate(size)
    return path


@pytest.fixture(scope="module")
def swelling():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for part in range(201):
            archive.writestr(f"{part}.xml", b" " * 1_000_000)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "read", "limit"),
    [("t.csv", read_table, 500), ("b.pdf", read_book, 200), ("b.md", read_book, 20), ("i.yaml", YamlFile.read, 20)],
)
def test_a_file_over_its_size_is_refused(tmp_path, name, read, limit):
    with pytest.raises(InputError, match=f"{name} is over the limit of {limit} MB"):
        read(hollow(tmp_path / name, limit * 1_000_000 + 1))


@pytest.mark.parametrize(("name", "read"), [("t.xlsx", read_table), ("b.docx", read_book), ("b.epub", read_book)])
def test_a_small_zip_that_unpacks_to_too_much_is_refused(tmp_path, swelling, name, read):
    (tmp_path / name).write_bytes(swelling)
    with pytest.raises(InputError, match="unpacks to 201 MB, and the limit is 200 MB"):
        read(tmp_path / name)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        pytest.param("text\n" + "a\n" * 5_000_000, "5,000,000 rows", id="long"),
        pytest.param('{"text": "a"}' + "\n" * 5_000_001, "5,000,000 rows", id="long JSON"),
        pytest.param("text" + ",c" * 10_000 + "\n" + "a\n" * 5_000, "50,000,000 cells", id="wide"),
        pytest.param("".join(f'{{"{n}": 1}}\n' for n in range(7_100)), "50,000,000 cells", id="a key a line"),
    ],
)
def test_a_table_with_too_many_rows_or_cells_is_refused(tmp_path, text, problem):
    (path := tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=problem):
        read_table(path, ["text"])


def workbook(path, change):
    book = openpyxl.Workbook()
    for row in (["id", "text"], [1, "Hello"], [2]):
        book.active.append(row)
    change(book.active)
    book.save(path)
    return path


@pytest.mark.parametrize(("header", "blank"), [("text", ""), ("text,day", ""), ("text,day", " , ")])
def test_blank_rows_are_counted_and_not_kept(header, blank):
    gap = f"{blank}\n" * 60
    records, _ = delimited_records("t.csv", f"{gap}{header}\n{gap}Hello\n{gap}", ["text"])
    assert records == [(61, header.split(",")), (122, ["Hello"])]


def test_a_command_that_runs_out_of_memory_says_so(tmp_path):
    with patch("core.files.tables.reading.read_bytes", side_effect=MemoryError):
        (path := tmp_path / "t.csv").touch()
        assert "ran out of memory" in run("metrics", path, status=1).stderr


def test_a_far_cell_that_is_only_formatted_or_merged_makes_no_large_table(tmp_path):
    def stray(sheet):
        sheet["XFD20000"].number_format = "0.00"
        sheet.merged_cells.add("C10:XFD19000")

    table = read_table(workbook(tmp_path / "t.xlsx", stray))
    assert [row.cells for row in table.rows] == [("1", "Hello"), ("2", "")]


def test_a_workbook_is_held_to_the_limit_on_cells(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_CELLS", 1000)
    with pytest.raises(InputError, match="4 rows of 702 columns"):
        read_table(workbook(tmp_path / "t.xlsx", lambda sheet: sheet.cell(4, 702, "x")))


def test_a_pdf_with_too_many_pages_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "BOOK_PAGES", 2)
    document = pypdfium2.PdfDocument.new()
    for _ in range(3):
        document.new_page(100, 100)
    document.save(tmp_path / "b.pdf")
    with pytest.raises(InputError, match="limit of 2 pages"):
        read_book(tmp_path / "b.pdf")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        pytest.param(MULTIPLYING, "line 6: aliases repeat", id="multiplying"),
        pytest.param(f"a: &a {'x' * 50_000}\nb: [{'*a, ' * 5}]", "line 2: aliases repeat", id="a long text"),
        pytest.param(
            "a0: &a0 {x: 1}\n" + "".join(f"a{n}: &a{n} {{<<: [{f'*a{n - 1}, ' * 9}]}}\n" for n in range(1, 12)),
            "aliases repeat",
            id="merges",
        ),
        pytest.param("a: 1\nb: &b [*b]", "line 2: this is nested over the limit of 30", id="endless"),
        pytest.param("a: " + "[" * 100_000, "line 1: this is nested", id="brackets"),
        pytest.param("".join(f"{' ' * n}a:\n" for n in range(40)), "line 30: this is nested", id="indented"),
    ],
)
def test_yaml_that_multiplies_or_goes_too_deep_is_refused(text, problem):
    with pytest.raises(InputError, match=problem):
        YamlFile.parse(text, "file.yaml")


def test_aliases_as_people_use_them_are_read():
    data = YamlFile.parse("a: &model {name: m, temperature: 1}\nb: *model\nc: {<<: *model, name: n}", "f").data
    assert (data["b"], data["c"]) == ({"name": "m", "temperature": 1}, {"name": "n", "temperature": 1})


def test_of_a_flood_of_mistakes_the_first_are_shown():
    with pytest.raises(InputError, match=r"line 20: k19: .*\nAnd 480 more\.$"):
        YamlFile.parse("".join(f"k{n}: 1\n" for n in range(500)), "f").validate(Settings)


@pytest.mark.parametrize(
    ("text", "problem"), [(MULTIPLYING, "aliases repeat"), ("#" * 1_000_001, "limit of 1 MB")], ids=["aliases", "size"]
)
def test_a_command_refuses_such_a_protocol_with_status_2(tmp_path, text, problem):
    (tmp_path / "protocol.yaml").write_text(text)
    assert problem in run("check", tmp_path, status=2).stderr

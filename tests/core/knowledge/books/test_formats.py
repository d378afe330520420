import zipfile

import docx
import pytest
from PIL import Image

from core.errors import InputError
from core.knowledge.books import read_book
from core.knowledge.passages import cut

LISTEN = "Listen before you advise, and let the client finish every thought in their own time."
ASK = "Ask one open question at a time, and wait for the answer before you ask another."


def places(path):
    return [(passage.source, " ".join(passage.text.split())) for passage in cut(read_book(path))]


def write_pdf(path, pages, outline=(), trailer=""):
    """`pages` are lists of lines, or None for a picture. `outline` holds titles and pages; its root is object 3."""
    first_mark = 5 + 2 * len(pages)
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R/Outlines 3 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 612 792]/Resources<</Font<</F 4 0 R>>>>>>",
        f"<</Title(Helping)/First {first_mark} 0 R>>" if outline else "<<>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        text = "BT /F 10 Tf 14 TL 50 750 Td " + " ".join(f"({line}) Tj T*" for line in lines or ()) + " ET"
        drawn = text if lines else "600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI"
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream")
    for number, (title, page) in enumerate(outline, 1):
        following = f"/Next {first_mark + number} 0 R" if number < len(outline) else ""
        objects.append(f"<</Title({title})/Parent 3 0 R/Dest[{5 + 2 * page} 0 R/Fit]{following}>>")
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF"
    path.write_bytes((body + table + end).encode())
    return path


def write_epub(path, documents, locked=""):
    items = "".join(f'<item id="d{n}" href="text/part%20{n}.xhtml"/>' for n in reversed(range(len(documents))))
    spine = "".join(f'<itemref idref="d{n}"/>' for n in range(len(documents)))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("META-INF/container.xml", '<container><rootfile full-path="OPS/a.opf"/></container>')
        archive.writestr("META-INF/encryption.xml", f'<encryption><CipherReference URI="{locked}"/></encryption>')
        archive.writestr("OPS/a.opf", f'<package xmlns="urn:opf"><title>Helping</title>{items}{spine}</package>')
        for n, body in enumerate(documents):
            page = f'<?xml version="1.0"?><html><head><title>x</title></head><body>{body}</body></html>'
            archive.writestr(f"OPS/text/part {n}.xhtml", page)
    return path


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"# Helping\n## Listening\n{LISTEN}\n## Asking\n- {ASK}"),
        ("a.MD", f"---\ntitle: 'Helping'\n---\nListening\n===\n{LISTEN}\n<!-- no -->\n\n# *Asking*\n> {ASK}"),
    ],
)
def test_markdown_is_cut_at_its_headings(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert places(tmp_path / name) == [("Helping, Listening", LISTEN), ("Helping, Asking", ASK)]


def test_plain_text_is_cut_at_chapters_and_not_at_mentions_of_them(tmp_path):
    mention = "Chapter 2 shows how"
    (path := tmp_path / "Helping.txt").write_text(f"Part I\nCHAPTER ONE\n{LISTEN}\n{mention}\nChapter 2: Asking\n{ASK}")
    assert places(path) == [
        ("Helping, Part I > CHAPTER ONE", f"{LISTEN} {mention}"),
        ("Helping, Part I > Chapter 2: Asking", ASK),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
def test_chinese_chapters_and_sections_are_found(tmp_path, encoding):
    text = "第一章　倾听\r\n第一节 沉默\r\n　　咨询师要先倾听，\r\n再提问。\r\n"
    text += "第二章提问\r\n第一章讲过，一次只问一个问题。"
    (path := tmp_path / "助人.txt").write_bytes(text.encode(encoding))
    assert places(path) == [
        ("助人, 第一章 倾听 > 第一节 沉默", "咨询师要先倾听，再提问。"),
        ("助人, 第二章提问", "第一章讲过，一次只问一个问题。"),
    ]


def test_a_pdf_follows_its_outline_even_in_the_middle_of_a_page(tmp_path):
    pages = [["Listening", LISTEN], ["Then pause.", "Asking", ASK]]
    path = write_pdf(tmp_path / "a.pdf", pages, [("Listening", 0), ("Asking", 1)], "/Info 3 0 R")
    assert places(path) == [("Helping, Listening, pp. 1–2", f"{LISTEN} Then pause."), ("Helping, Asking, p. 2", ASK)]


def test_a_pdf_with_no_outline_keeps_its_chapters_and_loses_its_running_heads(tmp_path):
    pages = [["Chapter 1", LISTEN], *([f"Helping {n}", f"Point {'ABCDE'[n]}."] for n in (2, 3, 4))]
    pages += [["Chapter 2", ASK], ["More."], ["Chapter 3", "Close well."]]
    assert places(write_pdf(tmp_path / "a.pdf", pages)) == [
        ("a, Chapter 1, pp. 1–4", f"{LISTEN} Helping 2 Point C. Point D. Point E."),
        ("a, Chapter 2, pp. 5–6", f"{ASK} More."),
        ("a, Chapter 3, p. 7", "Close well."),
    ]


def test_a_scanned_pdf_is_refused_and_a_partly_scanned_one_is_counted(tmp_path):
    Image.new("L", (60, 80)).save(tmp_path / "scan.pdf")
    with pytest.raises(InputError, match="only scanned images"):
        read_book(tmp_path / "scan.pdf")
    assert read_book(write_pdf(tmp_path / "a.pdf", [None, [LISTEN], None])).pages_without_text == 2


def test_locked_books_are_refused(tmp_path):
    lock = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"
    with pytest.raises(InputError, match="is encrypted"):
        read_book(write_pdf(tmp_path / "a.pdf", [[LISTEN]], trailer=lock))
    with pytest.raises(InputError, match="DRM"):
        read_book(write_epub(tmp_path / "a.epub", ["x"], locked="OPS/text/part%200.xhtml"))


def test_an_epub_is_read_in_spine_order_with_or_without_headings(tmp_path):
    headed = ["<nav>Contents</nav>", f"<h1>1<br/>Listening</h1><p>{LISTEN}</p>", f"<h1>Asking</h1><div>{ASK}</div>"]
    path = write_epub(tmp_path / "a.epub", headed, locked="OPS/font.otf")
    assert places(path) == [("Helping, 1 Listening", LISTEN), ("Helping, Asking", ASK)]
    write_epub(path, [f"<p><b>L</b>{LISTEN[1:]}</p>", f"<p>{ASK}</p>"])
    assert places(path) == [("Helping, Section 1", LISTEN), ("Helping, Section 2", ASK)]


def test_a_word_document_is_read_with_its_tables(tmp_path):
    document = docx.Document()
    document.add_heading("Helping", 0)
    document.add_heading("Listening", 1)
    document.add_paragraph(LISTEN)
    document.add_heading("Asking", 1)
    document.add_table(1, 1).cell(0, 0).text = ASK
    document.save(tmp_path / "a.docx")
    assert places(tmp_path / "a.docx") == [("Helping, Listening", LISTEN), ("Helping, Asking", ASK)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", b"%PDF-1.4 cut short", "damaged"),
        ("a.epub", b"PK\3\4 cut short", "damaged"),
        ("a.docx", b"", "damaged"),
        ("a.txt", b"\0\1\2\3", "not plain text"),
        ("a.txt", b"", "no text"),
        ("a.md", b"# Only\n## Headings", "no text"),
        ("a.mobi", b"text", "Save it as PDF, EPUB"),
    ],
)
def test_a_file_that_cannot_be_read_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_book(tmp_path / name)

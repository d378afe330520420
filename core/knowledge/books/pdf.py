"""PDF files, with chapters from the outline where there is one."""

import re
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from core.errors import InputError
from core.files.limits import BOOK_PAGES
from core.knowledge.books.blocks import Block, Book, assemble, paragraphs

# A scan may still carry a page number or a library's stamp as text.
_FEWEST_CHARACTERS = 60
_RUNNING_HEAD_PAGES = 3


def from_pdf(path: Path) -> Book:
    try:
        with closing(pdfium.PdfDocument(path)) as document:
            if len(document) > BOOK_PAGES:
                raise InputError(f"{path} is over the limit of {BOOK_PAGES:,} pages. Split it into volumes.")
            pages = _without_running_heads([_lines(document[index]) for index in range(len(document))])
            short = [index for index, lines in enumerate(pages) if len("".join(lines).encode()) < _FEWEST_CHARACTERS]
            scans = sum(any(document[index].get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])) for index in short)
            outline, title = _outline(document), document.get_metadata_value("Title")
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError(f"{path} is encrypted. Save a copy with no password, and add that.") from None
        raise InputError(f"{path} is damaged, or is not a PDF. Download or export it again.") from None
    if scans and len(short) == len(pages):
        raise InputError(f"{path} is only scanned images, with no text. Run it through OCR, and add the result.")
    blocks = [block for index, lines in enumerate(pages) for block in _page(lines, outline[index], index + 1)]
    # Programs that write PDFs fill the title with a file's name or a placeholder.
    is_real = not re.search(r"^untitled|^microsoft word|\.\w{3,4}$", title, re.IGNORECASE)
    return replace(assemble(path, blocks, title if is_real else ""), pages_without_text=scans)


def _lines(page: pdfium.PdfPage) -> list[str]:
    with closing(page):
        return [line for line in page.get_textpage().get_text_range().splitlines() if line.strip()]


def _without_running_heads(pages: list[list[str]]) -> list[list[str]]:
    """Drops a first or last line that recurs but for its page number. Its first use stays, as it may be a heading."""

    def shapes(line: str, index: int) -> list[tuple[str, int | None]]:
        # A page number keeps step with the page, which the number in "Chapter 2" does not.
        numbers = re.finditer(r"\d{1,4}", line)
        return [(line, None), *((line[: n.start()] + line[n.end() :], int(n[0]) - index) for n in numbers)]

    ends = [(index, at) for index, lines in enumerate(pages) if lines for at in sorted({0, len(lines) - 1})]
    counts = Counter(shape for index, at in ends for shape in shapes(pages[index][at], index))
    seen, dropped = set[tuple[str, int | None]](), set()
    for index, at in ends:
        recurring = {shape for shape in shapes(pages[index][at], index) if counts[shape] >= _RUNNING_HEAD_PAGES}
        if recurring & seen:
            dropped.add((index, at))
        seen |= recurring
    return [[line for at, line in enumerate(lines) if (index, at) not in dropped] for index, lines in enumerate(pages)]


def _outline(document: pdfium.PdfDocument) -> dict[int, list[Block]]:
    headings = defaultdict(list)
    for bookmark in document.get_toc():
        if (target := bookmark.get_dest()) and (index := target.get_index()) is not None:
            headings[index].append(Block(bookmark.get_title(), bookmark.level + 1, index + 1))
    return headings


def _page(lines: list[str], headings: list[Block], number: int) -> list[Block]:
    """A bookmark stands where its words are found on a line of their own, or else at the top."""
    text, blocks = "\n".join(lines), []
    for heading in headings:
        words = r"\s*".join(map(re.escape, "".join(heading.text.split())))
        if found := re.search(rf"^\s*{words}\s*$", text, re.IGNORECASE | re.MULTILINE):
            blocks += paragraphs(text[: found.start()], number)
            text = text[found.end() :]
        blocks.append(heading)
    return blocks + paragraphs(text, number)

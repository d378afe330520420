"""Reading a book, in any of the formats that people have, as headings and paragraphs.

A book is a PDF, EPUB, DOCX, Markdown or text file. Chapters come from a PDF's outline, an EPUB's headings or else its
spine, Word's built-in heading styles, or Markdown's headings. Where there are none, they come from lines such as
"Chapter 3: Listening". Page numbers count from a PDF's first page. There is no OCR, so a wholly scanned PDF is refused,
as is an encrypted or damaged file. Of a partly scanned PDF, the pages with text are read.
"""

from pathlib import Path

from core.errors import InputError
from core.files.limits import BOOK_BYTES, check_bytes
from core.knowledge.books.blocks import Block, Book, from_text
from core.knowledge.books.markup import from_docx, from_epub, from_markdown
from core.knowledge.books.pdf import from_pdf

__all__ = ["Block", "Book", "read_book"]

_READERS = {
    ".pdf": from_pdf,
    ".epub": from_epub,
    ".docx": from_docx,
    ".md": from_markdown,
    ".markdown": from_markdown,
    ".txt": from_text,
    ".text": from_text,
    "": from_text,
}


def read_book(path: Path) -> Book:
    if not path.is_file():
        raise InputError(f"{path} is a folder. Name the books in it." if path.is_dir() else f"There is no file {path}.")
    if path.suffix.lower() not in _READERS:
        raise InputError(
            f"{path} is not a kind of book that can be read. Save it as PDF, EPUB, DOCX, Markdown or text."
        )
    check_bytes(path, path.stat().st_size, BOOK_BYTES)
    book = _READERS[path.suffix.lower()](path)
    if all(block.level for block in book.blocks):
        raise InputError(f"{path} has no text to distil.")
    return book

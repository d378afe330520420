"""Word documents."""

import re
from pathlib import Path

import docx
from docx.opc.exceptions import OpcError

from core.errors import InputError
from core.files.limits import DAMAGED_ZIP, check_unpacked
from core.knowledge.books.blocks import Block, Book, assemble


def from_docx(path: Path) -> Book:
    try:
        check_unpacked(str(path), path)
        document = docx.Document(str(path))
    except (*DAMAGED_ZIP, OpcError, KeyError, ValueError, SyntaxError):
        raise InputError(
            f"{path} is damaged, has a password, or is not a Word document. Save it again as .docx with no password."
        ) from None
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    blocks, title = [], ""
    # `document.paragraphs` would leave out tables, where books put their sample dialogues.
    for element in document.element.body.xpath(".//w:p[not(ancestor::w:p)]"):
        style = styles.get(element.style, "")
        # `Paragraph.text` would leave out tracked insertions.
        text = "".join(run.text for run in element.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]"))
        if style == "title" and not title:
            title = text
        elif not style.startswith("toc"):
            heading = re.fullmatch(r"heading (\d)", style)
            blocks.append(Block(text, int(heading[1]) if heading else 0))
    return assemble(path, blocks, title)

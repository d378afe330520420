"""The formats that mark their own headings: Markdown and EPUB, which are both read as HTML, and Word."""

import posixpath
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import docx
from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.element import PageElement
from docx.opc.exceptions import OpcError
from markdown_it import MarkdownIt

from core.errors import InputError
from core.files.limits import DAMAGED_ZIP, check_unpacked
from core.files.reading import read_text
from core.knowledge.books.blocks import Block, Book, assemble

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = ("p", "div", "li", "dt", "dd", "tr", "pre", "blockquote", "section", "figcaption")
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(\w+:.*?\n)---[ \t]*\n", re.DOTALL)


def from_markdown(path: Path) -> Book:
    text, title = read_text(path), None
    if front := _FRONT_MATTER.match(text):
        text, title = text[front.end() :], re.search(r"^title:(.*)", front[1], re.MULTILINE)
    # Chinese is often typed with no space after the marks, or a wide one.
    text = re.sub(r"(?m)^(#{1,6})[\u3000\xa0]*(?=[^\x00-\x7f])", r"\1 ", text)
    html = MarkdownIt().enable("table").render(text)
    return assemble(path, _blocks(html), title[1].strip(" \"'") if title else "")


def from_epub(path: Path) -> Book:
    try:
        check_unpacked(str(path), path)
        with zipfile.ZipFile(path) as archive:
            title, names = _spine(archive)
            if _encrypted(archive).intersection(names):
                raise InputError(f"{path} is locked by DRM, so its text cannot be read. Use a copy without it.")
            documents = [list(_blocks(archive.read(name))) for name in names]
    except (*DAMAGED_ZIP, ElementTree.ParseError, LookupError):
        raise InputError(f"{path} is damaged, or is not an EPUB. Download or export it again.") from None
    book = assemble(path, (block for document in documents for block in document), title)
    if any(block.level for block in book.blocks):
        return book
    parts = ([Block(f"Section {number}", 1), *document] for number, document in enumerate(documents, 1))
    return assemble(path, (block for part in parts for block in part), book.title)


def _spine(archive: zipfile.ZipFile) -> tuple[str, list[str]]:
    """The title, and the names of the documents in reading order."""
    container = ElementTree.fromstring(archive.read("META-INF/container.xml"))
    name = container.findall(".//{*}rootfile")[0].attrib["full-path"]
    package = ElementTree.fromstring(archive.read(name))
    items = {item.get("id"): item.attrib for item in package.findall(".//{*}item")}
    order = [items[reference.get("idref")] for reference in package.findall(".//{*}itemref")]
    links = [unquote(item["href"]) for item in order if "html" in item.get("media-type", "html")]
    names = [posixpath.normpath(posixpath.join(posixpath.dirname(name), link)) for link in links]
    return package.findtext(".//{*}title", ""), list(dict.fromkeys(names))


def _encrypted(archive: zipfile.ZipFile) -> set[str]:
    """Books with no DRM list their fonts here too."""
    if "META-INF/encryption.xml" not in archive.namelist():
        return set()
    listing = ElementTree.fromstring(archive.read("META-INF/encryption.xml"))
    return {unquote(reference.get("URI", "")) for reference in listing.findall(".//{*}CipherReference")}


def _blocks(html: str | bytes) -> Iterator[Block]:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        soup = BeautifulSoup(html, "html.parser")
    for unread in soup(["head", "script", "style", "nav", "rt"]):
        unread.extract()
    for gap in soup(["br", "td", "th"]):
        gap.insert_before(" ")
    # Tags with the same content are equal, so they are told apart by identity.
    for _, group in groupby(soup.strings, lambda string: id(_holder(string))):
        strings = list(group)
        holder = _holder(strings[0])
        yield Block("".join(strings), int(holder.name[1]) if holder and holder.name in _HEADINGS else 0)


def _holder(string: PageElement) -> Tag | None:
    parents = list(string.parents)
    return next((tag for names in (_HEADINGS, _BLOCKS) for tag in parents if tag.name in names), None)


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

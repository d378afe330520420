"""A counselor's message as HTML, the same for the participant and for whoever reads it later.

Lists, headings, quotes, tables, bold and italics are drawn. Every word stays, and none can make a link, image or tag.
"""

import re
from collections.abc import AsyncIterator
from html import escape
from itertools import takewhile
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

CSS = Path(__file__).with_name("markup.css").read_text(encoding="utf-8")
_BLOCKS = MarkdownIt("zero").enable(["list", "heading", "blockquote", "hr", "table"]).disable("inline")
# Markdown's own rule leaves **标题：**正文 as asterisks, and takes them out of "f*ck this sh*t" and 2*3*4.
_EMPHASIS = re.compile(r"(\*\*\*?|(?<![A-Za-z0-9*])\*)([^\s*][^*\n]*+)(?<!\s)\1(?:(?<=\*\*)|(?![A-Za-z0-9]))")
_TAGS = {1: "<em>{}</em>", 2: "<strong>{}</strong>", 3: "<strong><em>{}</em></strong>"}
_NO_WORD = re.compile(r"[\W_]+")
LONGEST_REDRAWN = 1000


def as_html(text: str) -> str:
    """On one line, which a page that reads Markdown itself passes through."""
    return f'<div class="message-text">{_blocks(text)}</div>'


async def growing_html(pieces: AsyncIterator[str]) -> AsyncIterator[tuple[int, str]]:
    """For each piece of a message, how much of its HTML so far to keep, and what to add.

    A piece can change how the text before it is drawn, but only the end of a long message is drawn again.
    """
    settled, text, before = 0, "", ""
    async for piece in pieces:
        text, done = text + piece, ""
        if len(text) > LONGEST_REDRAWN:
            cut = next((at for mark in ("\n\n", "\n") if (at := text.rfind(mark)) > 0), len(text))
            done, text = _blocks(text[:cut]), text[cut:].lstrip("\n")
        html = done + _blocks(text)
        same = sum(takewhile(bool, map(str.__eq__, before, html)))
        yield settled + same, html[same:]
        settled, before = settled + len(done), html[len(done) :]


def _blocks(text: str) -> str:
    # The parser may go over every line for each quote, and for each column of a table.
    lines = text.splitlines()
    passes = text.count(">") + max((line.count("|") for line in lines), default=0)
    tokens = _BLOCKS.parse(text) if passes * len(lines) <= len(text) + 1000 else []
    # The parser drops a table's extra cells, and lists that are nested very deep.
    whole = _NO_WORD.sub("", "".join(token.info + token.content for token in tokens)) == _NO_WORD.sub("", text)
    return "".join(map(_drawn, tokens)) if whole and (tokens or not text.strip()) else f"<p>{_inline(text)}</p>"


def _drawn(token: Token) -> str:
    match token.type:
        case "inline":
            return _inline(token.content)
        case "list_item_open":  # with the number that was written, where a browser would count for itself
            marker = f"<span>{token.info}{token.markup}</span>" if token.info else '<span class="bullet"></span>'
            return f"<li>{marker}<div>"
        case "list_item_close":
            return "</div></li>"
    tag = "h3" if token.type.startswith("heading") else token.tag
    return f"</{tag}>" if token.nesting < 0 else f"<{tag}>"


def _inline(text: str) -> str:
    html = escape(text, quote=False)
    for _ in ("inner", "outer"):
        html = _EMPHASIS.sub(lambda found: _TAGS[len(found[1])].format(found[2]), html)
    return "<br>".join(html.splitlines())

"""A counselor's message as HTML, the same for the participant and for whoever reads it later.

Lists, headings, quotes, tables, bold and italics are drawn. Every word stays, and none can make a link, image or tag.
"""

import re
from functools import lru_cache
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

CSS = Path(__file__).with_name("markup.css").read_text(encoding="utf-8")
_BLOCKS = MarkdownIt("zero").enable(["list", "heading", "blockquote", "hr", "table"]).disable("inline")
# Markdown's own rule leaves **标题：**正文 as asterisks, and takes them out of "f*ck this sh*t" and 2*3*4.
_EMPHASIS = re.compile(r"(\*\*\*?|(?<![A-Za-z0-9*])\*)([^\s*][^*\n]*+)(?<!\s)\1(?:(?<=\*\*)|(?![A-Za-z0-9]))")
_TAGS = {1: "<em>{}</em>", 2: "<strong>{}</strong>", 3: "<strong><em>{}</em></strong>"}
_NO_WORD = re.compile(r"[\W_]+")


@lru_cache(maxsize=4096)  # the chat draws every earlier message again at each turn
def as_html(text: str) -> str:
    """On one line, which a page that reads Markdown itself passes through."""
    tokens = _BLOCKS.parse(text)
    # The parser drops a table's extra cells, and lists that are nested very deep.
    whole = _NO_WORD.sub("", "".join(token.info + token.content for token in tokens)) == _NO_WORD.sub("", text)
    return f'<div class="message-text">{"".join(map(_drawn, tokens)) if whole else f"<p>{_inline(text)}</p>"}</div>'


def as_speech(text: str) -> str:
    """Without the marks that a voice would read out."""
    return re.sub(r"(?m)^#+ |\*", "", text)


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

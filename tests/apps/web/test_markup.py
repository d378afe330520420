import pytest
from bs4 import BeautifulSoup

from apps.web import markup
from apps.web.markup import as_html, growing_html
from tests.support.long_reply import LONG_REPLY, words


def drawn(text):
    return as_html(text).removeprefix('<div class="message-text">').removesuffix("</div>")


def test_a_long_reply_keeps_its_words_and_its_shape():
    page = BeautifulSoup(html := as_html(LONG_REPLY), "html.parser")
    assert "".join(words(page.text)) == "".join(words(LONG_REPLY)) and "\n" not in html
    counts = {
        tag: len(page.select(tag)) for tag in ("h3", "ol > li", "ol ul li", "strong", "em", "br", "td", "blockquote")
    }
    assert list(counts.values()) == [1, 3, 2, 4, 1, 1, 2, 1]


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**标题：**正文", "<strong>标题：</strong>正文"),
        ("**Be *kind***, ***now***", "<strong>Be <em>kind</em></strong>, <strong><em>now</em></strong>"),
        ("f*ck this sh*t, 2*3*4 and 5 * 6", "f*ck this sh*t, 2*3*4 and 5 * 6"),
        ("**not closed yet", "**not closed yet"),
        ("    Indented: a_b_c `d` \\n &amp;", "Indented: a_b_c `d` \\n &amp;amp;"),
        ("[a](http://b) ![c](/d.png) <img src=e>", "[a](http://b) ![c](/d.png) &lt;img src=e&gt;"),
        ("[note]: http://example.org", "[note]: http://example.org"),
        ("#1 is sleep", "#1 is sleep"),
    ],
)
def test_only_emphasis_is_read_within_a_line(text, html):
    assert drawn(text) == f"<p>{html}</p>"


@pytest.mark.parametrize(
    "text",
    ["988. Call it now.", "1) One\n1) One again\n7) Seven", "| a |\n|---|\n| b | stray cell |", "> " * 40 + "deep"],
)
def test_no_number_or_word_is_lost(text):
    assert words(BeautifulSoup(as_html(text), "html.parser").get_text(" ")) == words(text)


async def grown(pieces):
    """The HTML after each piece, and how much was sent in all."""

    async def coming():
        for piece in pieces:
            yield piece

    stages, sent = [""], 0
    async for kept, more in growing_html(coming()):
        stages.append(stages[-1][:kept] + more)
        sent += len(more)
    return stages[1:], sent


@pytest.mark.anyio
async def test_a_growing_reply_is_drawn_as_the_text_so_far_and_only_its_new_part_is_sent():
    lines = LONG_REPLY.splitlines(keepends=True)
    stages, sent = await grown(lines)
    assert stages == [drawn("".join(lines[:count])) for count in range(1, len(lines) + 1)]
    assert sent < 1.5 * len(stages[-1])


@pytest.mark.anyio
@pytest.mark.parametrize("piece", ["One more. ", "- a\n", "A paragraph.\n\n"])
async def test_a_long_growing_reply_loses_no_word_and_is_not_parsed_again_and_again(piece, monkeypatch):
    parsed, parse = [], markup._BLOCKS.parse
    monkeypatch.setattr(markup._BLOCKS, "parse", lambda text: parsed.append(len(text)) or parse(text))
    stages, _ = await grown([piece * 20] * 60)
    assert words(BeautifulSoup(stages[-1], "html.parser").get_text(" ")) == words(piece * 1200)
    assert max(parsed) <= markup.LONGEST_REDRAWN + len(piece) * 20


@pytest.mark.parametrize(
    "text", ["> # a\nb\n" * 500, "|a" * 300 + "\n" + "|-" * 300 + "\n" + "a\n" * 1000, "> \n" * 99]
)
def test_what_would_cost_the_parser_more_than_linear_time_is_shown_as_written(text, monkeypatch):
    monkeypatch.setattr(markup._BLOCKS, "parse", None)
    assert BeautifulSoup(as_html(text), "html.parser").get_text("\n") == text.removesuffix("\n")

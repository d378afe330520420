import pytest
from bs4 import BeautifulSoup

from apps.web.markup import as_html, as_speech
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


def test_a_voice_reads_no_marks():
    assert as_speech("## A plan\n**Sleep** is #1.") == "A plan\nSleep is #1."

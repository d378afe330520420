import pytest

from core.files.reading import decode_text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("text\n我想死\n", "gbk"),
        ("text\nI’m sad\n", "cp1252"),
        ("Größe und Grüße aus Köln", "cp1252"),
        ("text\n我最近壓力很大，晚上睡不著，也不想跟家人說話。\n", "big5"),
        ("text\n我最近壓力很大，晚上睡不著，也不想跟家人說話。\n", "gbk"),
    ],
)
def test_a_short_text_in_a_code_page_is_read_as_written(text, encoding):
    assert decode_text(text.encode(encoding), "file") == text

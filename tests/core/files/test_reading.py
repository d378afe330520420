import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.files.reading import decode_text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("text\n我想死\n", "gbk"),
        ("text\nI’m sad\n", "cp1252"),
        ("Größe und Grüße aus Köln", "cp1252"),
        ("text\n我最近壓力很大，晚上睡不著，也不想跟家人說話。\n", "big5"),
        ("text\n我最近壓力很大，晚上睡不著，也不想跟家人說話。\n", "gbk"),
        ("text\nI don’t sleep\nI’m so tired and I can’t rest\n", "mac-roman"),
        ("text\n今日は悲しい\n", "cp932"),
        ("text\n오늘 너무 힘들어요\n", "cp949"),
        ("text\nCzuję się źle i nie mogę spać\n", "cp1250"),
    ],
)
def test_a_short_text_in_a_code_page_is_read_as_written(text, encoding):
    assert decode_text(text.encode(encoding), "file") == text


@settings(max_examples=500, deadline=None, derandomize=True)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"), max_size=12), st.booleans())
@example("\x1b[A hi", False)
@example("GIF89a", False)
@example("+/v8 ~{ab~} C:\\", False)
@example('<meta charset="gb2312">é', False)
def test_a_short_text_in_utf_8_is_always_read_as_utf_8(text, marked):
    assert decode_text(text.encode("utf-8-sig" if marked else "utf-8"), "line") == text


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_letters_far_into_a_long_file_count(encoding):
    text = "1,fine\n" * 100_000 + "2,我最近总是睡不着，心里很难受。\n"
    assert decode_text(text.encode(encoding), "file") == text


def test_names_that_fit_two_code_pages_are_refused_until_one_is_named():
    raw = (text := "name,email\nHélène,a@b.org\n").encode("cp1252")
    with pytest.raises(InputError, match=r"file could be in cp1250 or in cp1252.*--encoding"):
        decode_text(raw, "file")
    assert decode_text(raw, "file", "Windows-1252") == text


@pytest.mark.parametrize(
    ("raw", "encoding", "message"),
    [
        (b"a", "klingon", "no encoding named 'klingon'"),
        (b"a", "base64", "no encoding named 'base64'"),
        (b"a\nZo\xeb\n", "utf-8", "file, line 2: this is not text in utf-8"),
        (b"\xef\xbb\xbfa\nZo\xeb\n", "ascii", "file, line 1: this is not text in ascii"),
        ("text".encode("utf-16"), "cp1252", "not plain text in cp1252"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", None, "Save it as UTF-8"),
    ],
)
def test_an_unknown_encoding_or_bytes_that_do_not_fit_it_are_refused(raw, encoding, message):
    with pytest.raises(InputError, match=message):
        decode_text(raw, "file", encoding)

"""Splitting English, Chinese and mixed text into words."""

import unicodedata
from typing import Literal

import regex

_APOSTROPHE = regex.compile("[’‘ʼ＇]")
# Unicode files a few emoji under letters, and a keycap emoji is a digit followed by marks.
_LETTERS = r"(?:[[\p{L}\p{N}]--\p{Han}--\p{Extended_Pictographic}](?!\uFE0F?\u20E3)\p{M}*)+"
_JOINER = r"(?:['-]|(?<=\d)[.:](?=\d)|(?<=\d),(?=\d{3}(?!\d)))"
_CHINESE = r"[\p{Han}&&[\p{L}\p{N}]]+"
_WORD = regex.compile(rf"({_CHINESE})|({_LETTERS}(?:{_JOINER}{_LETTERS})*)", regex.VERSION1)
_MARKS = regex.compile(r"([\p{M}\uFF9E\uFF9F]{30})[\p{M}\uFF9E\uFF9F]+")


def normalized(form: Literal["NFC", "NFKC"], text: str) -> str:
    """Sorting the marks on a letter takes quadratic time, so it keeps 30, which is more than any language needs."""
    return text if text.isascii() else unicodedata.normalize(form, _MARKS.sub(r"\1", text))


def words(text: str) -> list[str]:
    """The lower-cased words of `text`. Punctuation and emoji are none; "don't", "part-time" and "3.5" are one each."""
    found: list[str] = []
    for piece in _APOSTROPHE.sub("'", normalized("NFC", text.lower())).split():
        # Most pieces are a plain word, for which the pattern is several times slower.
        if (plain := piece.rstrip(".,?!")).isascii() and plain.isalnum():
            found.append(plain)
            continue
        for chinese, other in _WORD.findall(piece):
            if chinese:
                import rjieba  # Loading its dictionary is slow, and most studies never need it.

                found.extend(rjieba.cut(chinese))
            else:
                found.append(other)
    return found

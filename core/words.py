"""Splitting English, Chinese and mixed text into words."""

import unicodedata

import regex

_APOSTROPHES = str.maketrans("’‘ʼ＇", "''''")
# Unicode files a few emoji under letters, and a keycap emoji is a digit followed by marks.
_LETTERS = r"(?:[[\p{L}\p{N}]--\p{Han}--\p{Extended_Pictographic}](?!\uFE0F?\u20E3)\p{M}*)+"
_JOINER = r"(?:['-]|(?<=\d)[.:](?=\d)|(?<=\d),(?=\d{3}(?!\d)))"
_CHINESE = r"[\p{Han}&&[\p{L}\p{N}]]+"
_WORD = regex.compile(rf"(?P<chinese>{_CHINESE})|{_LETTERS}(?:{_JOINER}{_LETTERS})*", regex.VERSION1)


def words(text: str) -> list[str]:
    """The lower-cased words of `text`. Punctuation and emoji are none; "don't", "part-time" and "3.5" are one each."""
    found: list[str] = []
    for match in _WORD.finditer(unicodedata.normalize("NFC", text.lower()).translate(_APOSTROPHES)):
        if match["chinese"]:
            import rjieba  # Loading its dictionary is slow, and most studies never need it.

            found.extend(rjieba.cut(match[0]))
        else:
            found.append(match[0])
    return found

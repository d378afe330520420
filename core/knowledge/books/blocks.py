"""A book as a run of headings and paragraphs, and how to find those in text that has no markup."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import regex

from core.files.reading import read_text

_NUMBER = (
    r"(?:\d+|[ivxl]+|(?:twenty|thirty|forty)(?:-\w+)?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|[a-z]+teen)"
)
# A title follows the number. A sentence that begins "Chapter 3 showed" is not one.
_TITLE = r"(?:\.?|\s*[.:–—-]\s*\S.*|\s+(?-i:[A-Z“\"]).*(?<!\.))"
_CHINESE_NUMBER = r"第\s*[\d〇零一二两三四五六七八九十百]+\s*"
_CHINESE_TITLE = r"(?:[\s:：、.][^。]*|[^。，；]{0,20})"
_HEADINGS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"part\s+{_NUMBER}{_TITLE}|{_CHINESE_NUMBER}(?:部分|[篇编編卷]){_CHINESE_TITLE}",
        rf"chapter\s+{_NUMBER}{_TITLE}|{_CHINESE_NUMBER}[章讲講]{_CHINESE_TITLE}",
        rf"{_CHINESE_NUMBER}[节節]{_CHINESE_TITLE}",
    )
]
PART = 1
_LONGEST_HEADING = 100
_INVISIBLE = regex.compile(r"[[\p{Cc}\p{Cf}\p{Cs}\uFFFE\uFFFF]--[\s\u200D]]", regex.VERSION1)
_SPACE_IN_CHINESE = regex.compile(r"(?<=[\p{Han}，。；：、！？]) (?=[\p{Han}，。；：、！？])")


@dataclass(frozen=True)
class Block:
    """A paragraph, or a heading if it has a `level`, of which 1 is the highest."""

    text: str
    level: int = 0
    page: int | None = None


@dataclass(frozen=True)
class Book:
    """`pages_without_text` counts a PDF's pages that are only a picture."""

    title: str
    blocks: Sequence[Block]
    pages_without_text: int = 0


def assemble(path: Path, blocks: Iterable[Block], title: str = "") -> Book:
    """Tidies the text, finds chapters if the format marked none, and settles on a title."""
    found = [replace(block, text=text) for block in blocks if (text := _tidy(block.text))]
    if not any(block.level for block in found[1:]):
        found = [replace(block, level=block.level or _level_below(found[0], block)) for block in found]
    levels = [block.level for block in found if block.level]
    if levels and found[0].level and not heading_level(found[0].text) and all(n > levels[0] for n in levels[1:]):
        title = found.pop(0).text
    joined = [block if block.level else replace(block, text=_SPACE_IN_CHINESE.sub("", block.text)) for block in found]
    return Book(_tidy(title) or _tidy(path.stem), joined)


def _level_below(first: Block, block: Block) -> int:
    level = heading_level(block.text)
    return level and level + first.level


def _tidy(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split())


def heading_level(line: str) -> int:
    """1 for a line such as 'Part II', 2 for 'Chapter 3: Listening' or '第三章 倾听', 3 for a Chinese section, or 0."""
    line = _tidy(line)
    if len(line) > _LONGEST_HEADING:
        return 0
    return next((level for level, pattern in enumerate(_HEADINGS, 1) if pattern.fullmatch(line)), 0)


def paragraphs(text: str, page: int | None = None) -> list[Block]:
    """Wrapped lines are joined. An empty line ends a paragraph, and a chapter's heading stands alone."""
    lines = (f"\n{line}\n" if heading_level(line) else line for line in text.splitlines())
    return [Block(part, page=page) for part in re.split(r"\n\s*\n", "\n".join(lines))]


def from_text(path: Path) -> Book:
    return assemble(path, paragraphs(read_text(path)))

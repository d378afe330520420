"""Reading wording as people save it: an item a line, or YAML.

`counsel-lab wording` keeps an instrument's wording as `wording/KEY.LANGUAGE.yaml` in the study's folder, in place of
any loaded before. It changes words only, never structure or scoring. Give every item once, in the published order, and
keep the poles in their published order too, since scoring depends on it.

A text file has an item a line. Numbering, bullets and blank lines are allowed. Write a bipolar item as `left | right`,
and a line with its ends as `text | left | right`; a tab will do for the bar. Instructions, labels, headings and any
poles that are not given remain stand-ins, so the export calls that wording `partly-official`.

A YAML file can replace all of the words.
"""

import re
from collections.abc import Callable
from pathlib import Path

from core.errors import InputError
from core.files.reading import Location, YamlFile, read_text
from study_protocol.instruments.wording import ItemWords, Words

Describe = Callable[[Location, str], str]

_YAML_ITEMS = re.compile(r"^items\s*:", re.MULTILINE)
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u2060\ufeff]")
# U+F0B7 is what a Word bullet becomes when pasted as text.
_BULLET = re.compile(r"[-*+–—]\s+|o\t|[•◦▪‣·●○■□☐\uf0b7]\s*")
_NUMBER = re.compile(r"(?:q|item ?)?[(（]?(\d{1,3}|[a-z])(?:[.．:：](?!\d)|[)）、]|\s+[-–—]\s)\s*", re.IGNORECASE)
_BARE_NUMBER = re.compile(r"q?(\d{1,3})[\s,;.]\s*", re.IGNORECASE)


def read_words(path: Path) -> tuple[Words, Describe]:
    """The file's wording, and a function that puts the file and line before a message about a part of it."""
    text = read_text(path)
    if path.suffix.lower() in (".yaml", ".yml", ".json") or _YAML_ITEMS.search(text):
        file = YamlFile.parse(text, str(path))
        return file.validate(Words), file.describe

    cleaned = enumerate(map(_clean, text.split("\n")), start=1)
    lines = {number: line for number, line in cleaned if line}
    if not lines:
        raise InputError(f"{path} is empty. Write an item a line.")

    def describe(location: Location, message: str) -> str:
        index = int(location[1]) if len(location) > 1 else -1
        return f"{path}, line {list(lines)[index]}: {message}"

    items = _without_numbering(list(lines.values()), describe)
    return Words(items=tuple(ItemWords(text=_unquoted(item)) for item in items)), describe


def _clean(line: str) -> str:
    cells = re.split(r"[\t|]", _INVISIBLE.sub("", line))
    line = "\t".join(_unquoted(" ".join(cell.split())) for cell in cells).strip()
    bullet = _BULLET.match(line)
    return line[bullet.end() :] if bullet else line


def _unquoted(cell: str) -> str:
    """A spreadsheet puts quotes around a cell that has a comma or a quote in it."""
    return cell[1:-1].replace('""', '"').strip() if re.fullmatch(r'"(?:[^"]|"")*"', cell) else cell


def _without_numbering(lines: list[str], describe: Describe) -> list[str]:
    """Numbers are checked as well as removed: they expose a heading, a wrapped line or items out of order."""
    marks = [_NUMBER.match(line) or _BARE_NUMBER.match(line) for line in lines]
    # An item may itself begin with a number, so it takes most of the lines to make a numbered list.
    if sum(mark is not None for mark in marks) * 2 <= len(lines):
        return lines
    items = []
    for index, (line, mark) in enumerate(zip(lines, marks, strict=True)):
        if mark is None:
            problem = "this line has no number, unlike the others. Remove it, or join it to its item."
        elif index + 1 != (int(mark[1]) if mark[1].isdigit() else ord(mark[1].lower()[0]) - ord("a") + 1):
            problem = f"item {index + 1} belongs here, but the line is marked {mark[1]}. Give every item, in order."
        else:
            items.append(line[mark.end() :])
            continue
        raise InputError(describe(("items", index), problem))
    return items

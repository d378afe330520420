"""Before 3.11.5, as in Debian 12, Python can match `(...)*+` wrongly. Write `(?>(...){0,N})`, bounded to spare memory."""

import importlib
import re
from pathlib import Path

from core.files.tables.delimited import _LONE_CELL

ROOT = Path(__file__).parents[1]
ONE_CHARACTER = re._parser.LITERAL, re._parser.NOT_LITERAL, re._parser.ANY, re._parser.IN


def has_a_possessive_group(node):
    match node:
        case (re._parser.POSSESSIVE_REPEAT, (_, _, inner)):
            return len(inner) > 1 or inner[0][0] not in ONE_CHARACTER
        case list() | tuple() | re._parser.SubPattern():
            return any(map(has_a_possessive_group, node))
    return False


def test_no_pattern_repeats_a_group_possessively():
    patterns = [
        value
        for package in ("apps", "core", "study_protocol")
        for path in (ROOT / package).rglob("*.py")
        if re.search(r"[*+?}]\+", path.read_text("utf-8"))
        for value in vars(importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))).values()
        if isinstance(value, re.Pattern)
    ]
    # A cell has no bound, and this group is safe: it cannot fail after a repeat or an assertion inside it has matched.
    assert [it for it in patterns if has_a_possessive_group(re._parser.parse(it.pattern, it.flags))] == [_LONE_CELL]

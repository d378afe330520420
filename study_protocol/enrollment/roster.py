"""Reading a roster: any table with a row for each person.

A roster is a table with a row for each person, and needs no particular column. Its cells are stored encrypted, and are
not exported.

- `email` says who is the same person, and is the address for reminders. Without it the whole row says so, and a changed
  cell makes a new person.
- Names, the address and the other cells are hidden in that person's transcripts. That leaves out yes and no, single
  letters, numbers of up to three digits, and columns that classify people, such as `group`, `cohort` or `gender`.
- `time_zone`, such as `Europe/London`, is used in place of the browser's if it is there when they consent.
"""

import json
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from zoneinfo import available_timezones

from core.errors import InputError
from core.files.tables import Row, Table, TableOptions, column_key, is_missing, read_table
from study_protocol.safety.delivery import one_recipient

_EMAIL_COLUMN = re.compile(r"[\w ]*?e[- ]?mail( ?address(es)?|s)?|mail|(电子)?(邮箱|邮件)(地址)?")
_ZONE_COLUMN = re.compile(r"time[- ]?zone|tz|时区")
_WRAPPED = re.compile(r"(?:[^<>@]*<|mailto:)([^<>]*)>?", re.IGNORECASE)
_PROBLEMS_SHOWN = 20


@dataclass(frozen=True)
class RosterRow:
    """`identity` is what makes two rows one person: the address or, in a roster that has none, the whole row."""

    identity: str
    details: dict[str, str]
    email: str | None
    time_zone: str | None


def read_roster(file: Path, options: TableOptions | None = None) -> list[RosterRow]:
    """Every row, or an error that lists the bad ones."""
    table = read_table(file, [], options)
    below_a_title = (cell for row in table.rows[:10] for cell in row.cells if _EMAIL_COLUMN.fullmatch(column_key(cell)))
    if not _column(table, _EMAIL_COLUMN) and (name := next(below_a_title, None)):
        table = read_table(file, [name], options)
    if any("@" in name for name in table.columns):
        raise InputError(f"{file} begins with an address. Add a first row of column names, such as name and email.")
    if not table.rows:
        raise InputError(f"{file} lists nobody. It needs a row of column names, and then a row for each person.")
    emails, zones = _column(table, _EMAIL_COLUMN) or _full_of_addresses(table), _column(table, _ZONE_COLUMN)
    known_zones = {column_key(zone): zone for zone in available_timezones()}
    entries, problems, first_rows = [], [], dict[str, int]()
    for row in table.rows:
        try:
            email = _address(table, row, emails) if emails else None
            zone = _zone(table, row, zones, known_zones) if zones else None
            identity = email.casefold() if email else json.dumps(sorted(filter(None, map(column_key, row.cells))))
            if (first := first_rows.setdefault(identity, row.number)) != row.number:
                raise table.error(row, emails or table.columns[0], f"row {first} is the same person. Remove one.")
        except InputError as error:
            problems.append(str(error))
        else:
            cells = zip(table.columns, row.cells, strict=True)
            details = {name.strip(): " ".join(cell.split()) for name, cell in cells}
            entries.append(RosterRow(identity, details, email, zone))
    if problems:
        more = [f"And {len(problems) - _PROBLEMS_SHOWN:,} more."] if problems[_PROBLEMS_SHOWN:] else []
        raise InputError("\n".join([*problems[:_PROBLEMS_SHOWN], *more, "Nobody was invited."]))
    return entries


def _column(table: Table, pattern: re.Pattern[str]) -> str | None:
    found = [name for name in table.columns if pattern.fullmatch(column_key(name))]
    if len(found) > 1 and "email" in table and pattern is _EMAIL_COLUMN:
        return "email"
    if len(found) > 1:
        raise InputError(f"{table.source} has both '{found[0]}' and '{found[1]}'. Remove or rename one.")
    return found[0] if found else None


def _full_of_addresses(table: Table) -> str | None:
    full = (name for name in table.columns if 2 * sum("@" in row[name] for row in table.rows) > len(table.rows))
    return next(full, None)


def _address(table: Table, row: Row, column: str) -> str:
    written = unicodedata.normalize("NFKC", row[column]).replace("\u200b", "").strip()
    try:
        return one_recipient(wrapped[1] if (wrapped := _WRAPPED.fullmatch(written)) else written)
    except InputError:
        problem = f"'{written:.60}' is not one e-mail address" if written else "the address is missing"
        raise table.error(row, column, f"{problem}. Correct it, or remove the row.") from None


def _zone(table: Table, row: Row, column: str, known: dict[str, str]) -> str | None:
    if is_missing(row[column]):
        return None
    zone = known.get(column_key(row[column]), "")
    # EST and its like are zones too, but ones that ignore daylight saving, which is not what people mean by them.
    if "/" not in zone and zone != "UTC":
        advice = "Write one such as America/New_York, or leave it empty."
        raise table.error(row, column, f"'{row[column]:.60}' is not a place's time zone. {advice}")
    return zone

"""A column of dates with times of day.

A time needs both a date and a time of day. `2025-03-31T14:05:09+02:00`, `2025/3/31 2:05 PM`, `31 March 2025 14:05 UTC`,
`2025年3月31日 14:05`, and Unix time in seconds or milliseconds are all read. Month names are English.

- `01/02/2025 14:05` follows `--date-order`, or else a date in the column with a day above 12, and is otherwise refused.
  A year of two digits always needs `--date-order`.
- A time with no offset is in `--time-zone`, and is refused if it falls in an hour that the zone repeats or skips.
  Without that option it is taken as UTC, unless other times have an offset, when it is refused.
- A spreadsheet's serial number, and a zone's abbreviation such as `CST`, are refused.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from enum import StrEnum

from dateutil.parser import parse

from core.files.tables.table import Table, column_key, is_missing


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"


_YEARS = range(1900, 2200)
_EPOCH = re.compile(r"(?P<seconds>1\d{9}(?:\.\d+)?)|(?P<milliseconds>1\d{12})")
_CLOCK = re.compile(r"\d\D{,5}[ t]\d\d?:\d\d")
_YEAR_FIRST = re.compile(r"\d{4}\D")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)\b")
# What dateutil trips on: "Tues", the points of "p.m.", and "GMT+8", which it takes for eight hours behind.
_MISLEADING = re.compile(r"^(?:tue|wed|thu)[a-z]*|(?<=[ap])\.(?=m)|(?:utc|gmt|z)(?=[+-])")
_CHINESE = str.maketrans("年月日", "-- ")
_LONGEST = 80
_ONE_DAY, _OTHER_DAY = map(datetime.fromisoformat, ("2000-01-01", "2004-03-02"))
_EXAMPLE = "Write it as 2025-03-31 14:05:09, with or without an offset such as +02:00."


class _UnclearError(ValueError):
    """A time that can be read in more than one way, or in none, for a reason worth telling."""


def times_in(
    table: Table, column: str, zone: tzinfo | None = None, order: DateOrder | None = None
) -> list[datetime | None]:
    """None where a time is missing. One with no offset is in `zone`, and stays naive if there is none.

    Without `order`, whether 01/02/2025 has the day first is told from the rest of the column.
    """
    texts = [column_key(row[column]) for row in table.rows]
    order = order or _evident_order(texts)
    times: list[datetime | None] = []
    for row, text in zip(table.rows, texts, strict=True):
        try:
            times.append(None if is_missing(text) else _in_zone(_moment(text, order), zone))
        except (ValueError, ArithmeticError) as error:
            problem = error if isinstance(error, _UnclearError) else f"is not a date with a time of day. {_EXAMPLE}"
            raise table.error(row, column, f"'{row[column].strip():.40}' {problem}") from None
    return times


def _evident_order(texts: Sequence[str]) -> DateOrder | None:
    """A short year is no evidence, since 25/03/04 may have the year first."""
    dates = [(int(found[1]), int(found[2])) for text in texts if (found := _YEAR_LAST.match(text)) and found[3][2:]]
    return next((DateOrder.DMY if a > b else DateOrder.MDY for a, b in dates if min(a, b) <= 12 < max(a, b)), None)


def _moment(text: str, order: DateOrder | None) -> datetime:
    if found := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(float(text) / (1 if found["seconds"] else 1000), UTC)
    written = _MISLEADING.sub("", text).translate(_CHINESE).upper()
    if len(text) > _LONGEST or not _CLOCK.search(text):
        raise ValueError(text)
    with suppress(ValueError):
        return datetime.fromisoformat(written)
    day_first = _has_day_first(found, order) if (found := _YEAR_LAST.match(text)) else False
    # dateutil fills in what is absent and guesses at what is unclear, so it is asked twice, with opposite assumptions.
    is_open = not found and not _YEAR_FIRST.match(text)
    moment = parse(written, default=_ONE_DAY, dayfirst=day_first, tzinfos=_offset)
    other = parse(written, default=_OTHER_DAY, dayfirst=day_first or is_open, yearfirst=is_open, tzinfos=_offset)
    if moment != other:
        raise ValueError(text)
    return moment


def _has_day_first(date: re.Match[str], order: DateOrder | None) -> bool:
    first, second, year = map(int, date.groups())
    if order is None and (year < 100 or (first != second and max(first, second) <= 12)):
        raise _UnclearError("could have the day or the month first. Add --date-order dmy or --date-order mdy.")
    month, day = (first, second) if order is DateOrder.MDY else (second, first)
    if order and (month > 12 or day > 31):
        raise _UnclearError(f"does not fit the column's date order, {order}. {_EXAMPLE}")
    return order is not DateOrder.MDY


def _offset(name: str | None, seconds: int | None) -> tzinfo | None:
    if name not in (None, "UTC", "GMT"):  # CST is the name of three zones
        raise ValueError(name)
    return None if seconds is None else timezone(timedelta(seconds=seconds))


def _in_zone(moment: datetime, zone: tzinfo | None) -> datetime:
    if moment.year not in _YEARS:
        raise ValueError(moment)
    if moment.tzinfo or not zone:
        return moment
    local = moment.replace(tzinfo=zone)
    if local.utcoffset() != local.replace(fold=1).utcoffset():
        raise _UnclearError(
            f"came twice or not at all in {zone}, as the clocks changed. Add its offset, such as +02:00."
        )
    return local

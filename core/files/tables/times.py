"""A column of dates with times of day."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, tzinfo
from enum import StrEnum

from core.files.tables.table import Table, column_key, is_missing


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"


_YEARS = range(1900, 2200)
_EPOCH = re.compile(r"(?P<seconds>1\d{9}(?:\.\d+)?)|(?P<milliseconds>1\d{12})")
_MOMENT = re.compile(
    r"(?P<date>.+?)(?:,? at |,? |t)(?P<hour>\d\d?):(?P<rest>\d\d(?::\d\d(?:[.,]\d+)?)?) ?(?:(?P<half>[ap])\.?m\.?)?"
    r" ?(?P<utc>z|utc|gmt)?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)??)?"
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)\b")
_WEEKDAY_AND_PUNCTUATION = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)|[-,.]")
_NAMED_MONTH = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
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
        except ValueError as error:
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
    if not (found := _MOMENT.fullmatch(text)) or (found["half"] and not 1 <= int(found["hour"]) <= 12):
        raise ValueError(text)
    hour = int(found["hour"]) % 12 + 12 * (found["half"] == "p") if found["half"] else int(found["hour"])
    offset = "Z" if found["utc"] else ""
    if found["sign"]:
        offset = f"{found['sign']}{found['hours']:0>2}:{found['minutes'] or '00'}"
    if (day := _date(found["date"], order)).year not in _YEARS:
        raise ValueError(text)
    return datetime.combine(day, time.fromisoformat(f"{hour:02}:{found['rest']}{offset}"))


def _date(text: str, order: DateOrder | None) -> date:
    if found := _YEAR_FIRST.fullmatch(text):
        return date(*map(int, found.groups()))
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = map(int, found.groups())
        if order is None and (year < 100 or (first != second and max(first, second) <= 12)):
            raise _UnclearError("could have the day or the month first. Add --date-order dmy or --date-order mdy.")
        month, day = (first, second) if order is DateOrder.MDY else (second, first)
        if order and day <= 12 < month:
            raise _UnclearError(f"does not fit the column's date order, {order}. {_EXAMPLE}")
        return date(year + 2000 * (year < 100), month, day)
    words = " ".join(_WEEKDAY_AND_PUNCTUATION.sub(" ", text).split())
    for form in _NAMED_MONTH:
        with suppress(ValueError):
            return datetime.strptime(words, form).replace(tzinfo=UTC).date()
    raise ValueError(text)


def _in_zone(moment: datetime, zone: tzinfo | None) -> datetime:
    if moment.tzinfo or not zone:
        return moment
    local = moment.replace(tzinfo=zone)
    if local.utcoffset() != local.replace(fold=1).utcoffset():
        raise _UnclearError(
            f"came twice or not at all in {zone}, as the clocks changed. Add its offset, such as +02:00."
        )
    return local

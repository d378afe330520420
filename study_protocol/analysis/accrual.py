"""Enrollment over time and retention, of all arms together, so that someone who is blind may see them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pandas as pd

from study_protocol.protocol import Protocol
from study_protocol.protocol.schedule import POST_TEST
from study_protocol.timeline.timeline import Timeline
from study_protocol.timeline.visits import Progress

WEEK = 7


class Turnout(StrEnum):
    """A visit is done once they wrote something, and an assessment once all of it is handed in, as in the report."""

    DONE = "Done"
    OPEN = "Still open"
    MISSED = "Missed"
    UNUSED = "No chat"
    """A week of free use, in which nothing was owed."""


class Occasion(NamedTuple):
    """A visit, a week of free use or an assessment. Visits sort first."""

    is_assessment: bool
    day: int
    title: str


class Accrual:
    """Is given one timeline at a time, since a long study's would fill the memory. Time stops when data are locked."""

    def __init__(self, protocol: Protocol, now: datetime, locked_at: datetime | None) -> None:
        self._zone, self._now = ZoneInfo(protocol.time_zone), min(now, locked_at or now)
        self._is_free = protocol.visits.is_free
        self._drawn_on, self._turnouts = Counter[date](), Counter[tuple[Occasion, Turnout]]()

    def add(self, line: Timeline) -> None:
        """Only people who were randomized count."""
        if (assignment := line.record.assignment) and assignment.method:
            self._drawn_on[assignment.at.astimezone(self._zone).date()] += 1
            self._turnouts.update(_visits(line, self._now))
            self._turnouts.update(_assessments(line, self._now))

    def enrollment(self) -> "pd.Series[int]":
        """How many had been randomized by the end of each day, from the day before the first of them until today."""
        if not self._drawn_on:
            return pd.Series(dtype=int)
        last = max(*self._drawn_on, self._now.astimezone(self._zone).date())
        days = pd.date_range(min(self._drawn_on) - timedelta(1), last)
        return pd.Series([self._drawn_on[day.date()] for day in days], days).cumsum()

    def retention(self) -> pd.DataFrame:
        """A row for each occasion that has come due for somebody, with how many of those people met each `Turnout`."""
        occasions = sorted({occasion for occasion, _ in self._turnouts})
        turnouts = [each for each in Turnout if self._is_free or each is not Turnout.UNUSED]
        counts = {str(turnout): [self._turnouts[each, turnout] for each in occasions] for turnout in turnouts}
        return pd.DataFrame(counts, [each.title for each in occasions], dtype=int)


def _visits(line: Timeline, now: datetime) -> Iterator[tuple[Occasion, Turnout]]:
    """In free use no day is owed, so a week counts as one. Those who left miss each visit only once its day comes."""
    today, is_free = line.calendar.today(now), line.calendar.protocol.visits.is_free
    span = WEEK if is_free else 1
    for _, group in groupby(line.visits, lambda each: (each.day - 1) // span):
        first, *_, last = *(visits := list(group)), visits[-1]
        due_on = max(first.opens_on, line.visits[0].opens_on + timedelta(first.day - line.visits[0].day))
        is_done = any(line.record.came_to(each.visit) for each in visits)
        if turnout := _turnout([each.progress for each in visits], is_done, is_due=due_on <= today):
            title = f"Day {first.day}" if first is last else f"Days {first.day}–{last.day}"
            yield (
                Occasion(False, first.day, title),
                Turnout.UNUSED if is_free and turnout is Turnout.MISSED else turnout,
            )


def _assessments(line: Timeline, now: datetime) -> Iterator[tuple[Occasion, Turnout]]:
    for each in line.assessments:
        if turnout := _turnout([each.progress], each.progress is Progress.COMPLETED, is_due=each.opens_at <= now):
            yield Occasion(True, each.day, "Post-test" if each.name == POST_TEST else each.name), turnout


def _turnout(parts: Sequence[Progress], is_done: bool, *, is_due: bool) -> Turnout | None:
    if is_done:
        return Turnout.DONE
    if all(each is Progress.UPCOMING for each in parts):
        return None
    if any(each.is_ahead for each in parts):
        return Turnout.OPEN
    return Turnout.MISSED if is_due else None

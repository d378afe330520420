"""The calendar of a study, counted in the participant's own time zone."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Self
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement
from sqlmodel import Session, col

from study_protocol.protocol import Protocol
from study_protocol.safety.alerts import PEOPLE
from study_protocol.store.ethics_tables import DIED
from study_protocol.store.tables import Participant, Visit

GRACE = timedelta(hours=1)


def taking_part() -> list[ColumnElement[bool]]:
    """The conditions that pick the participants whose days are passing on the wall clock."""
    stopped = Participant.outcome, Participant.paused_at, Participant.erased_at
    return [PEOPLE, col(Participant.id).not_in(DIED), *(col(column).is_(None) for column in stopped)]


def still_in(session: Session, who: str) -> Participant | None:
    """The person, locked; or None if their part has ended, when nothing more may be stored."""
    person = session.get_one(Participant, who, with_for_update=True)
    return None if person.outcome or person.erased_at else person


@dataclass(frozen=True)
class Calendar:
    protocol: Protocol
    participant: Participant
    counts_pauses: bool = True

    def today(self, now: datetime) -> date:
        """A study day runs from one `day_starts_at` to the next, so a chat across midnight is one day."""
        day = now.astimezone(ZoneInfo(self.participant.time_zone)).date() + timedelta(self._shift)
        return day if now >= self.opens(day) else day - timedelta(1)

    def opens(self, day: date) -> datetime:
        """In UTC, where times compare correctly even in the hour that a clock change repeats."""
        day -= timedelta(self._shift)
        return datetime.combine(day, self.protocol.day_starts_at, ZoneInfo(self.participant.time_zone)).astimezone(UTC)

    def moment(self, day: date, at: time) -> datetime:
        """When the clock shows `at` during a study day, in UTC. A time before `day_starts_at` comes after midnight.

        A time that a clock change repeats is the first of the two. One that it skips moves with the clock, within the day.
        """
        on = day + timedelta((at < self.protocol.day_starts_at) - self._shift)
        local = datetime.combine(on, at, ZoneInfo(self.participant.time_zone))
        if local.astimezone(UTC) >= self.opens(day + timedelta(1)):
            local = local.replace(fold=1)
        return max(local.astimezone(UTC), self.opens(day))

    def next_moment(self, at: time, now: datetime) -> datetime:
        today = self.today(now)
        return moment if (moment := self.moment(today, at)) > now else self.moment(today + timedelta(1), at)

    def has_lapsed(self, visit: Visit, now: datetime) -> bool:
        """Someone who is still at it when the next day begins is not cut off."""
        return self.today(now) != visit.local_date and abs(now - visit.active_at) > GRACE

    def real_date(self, day: date) -> date:
        return day - timedelta(self._shift)

    def without_pauses(self) -> Self:
        return replace(self, counts_pauses=False)

    @property
    def _shift(self) -> int:
        """A pilot's skipped days add to it, and paused days are taken from it."""
        return self.participant.days_skipped if self.counts_pauses else max(0, self.participant.days_skipped)

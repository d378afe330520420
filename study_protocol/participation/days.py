"""The calendar of a study, counted in the participant's own time zone."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from study_protocol.protocol import Protocol
from study_protocol.protocol.schema import MissedDay
from study_protocol.store.tables import Participant, Visit

GRACE = timedelta(hours=1)


@dataclass(frozen=True)
class Calendar:
    protocol: Protocol
    participant: Participant

    def today(self, now: datetime) -> date:
        """A study day runs from one `day_starts_at` to the next, so a chat across midnight is one day."""
        day = now.astimezone(ZoneInfo(self.participant.time_zone)).date() + timedelta(self.participant.days_skipped)
        return day if now >= self.opens(day) else day - timedelta(1)

    def opens(self, day: date) -> datetime:
        """In UTC, where times compare correctly even in the hour that a clock change repeats."""
        day -= timedelta(self.participant.days_skipped)
        return datetime.combine(day, self.protocol.day_starts_at, ZoneInfo(self.participant.time_zone)).astimezone(UTC)

    def has_lapsed(self, visit: Visit, now: datetime) -> bool:
        """Someone who is still at it when the next day begins is not cut off."""
        return self.today(now) > visit.local_date and now - visit.active_at > GRACE

    def next_day(self, last: Visit, now: datetime) -> int | None:
        """The day that is open now or opens next, or None if this person has no more."""
        missed = max(0, (self.today(now) - last.local_date).days - 1)
        if missed and self.protocol.missed_day is MissedDay.END:
            return None
        day = last.day + 1 + (missed if self.protocol.missed_day is MissedDay.SKIP else 0)
        return day if day <= self.protocol.days else None

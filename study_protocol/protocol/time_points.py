"""A study's time points: the days on which a person has something to do. Prolific needs a study of its own for each."""

from typing import NamedTuple

from study_protocol.protocol.schedule import POST_TEST
from study_protocol.protocol.schema import Protocol


class TimePoint(NamedTuple):
    day: int
    has_visit: bool
    assessments: tuple[str, ...]

    def __str__(self) -> str:
        return " and ".join([f"day {self.day}"] * self.has_visit + [*self.assessments]) or "joining"


def time_points(protocol: Protocol) -> list[TimePoint]:
    """The first is the day of joining. In free use no visit is owed, so none is a time point."""
    forms, is_free = protocol.questionnaires, protocol.visits.is_free
    visits = set(protocol.visit_days) if not is_free else set() if forms.outcomes_at else {1}
    days = {POST_TEST: protocol.visit_days[-1] + is_free} if forms.post_test else {}
    days |= {name: each.day + 1 for name, each in forms.assessments.items()}
    return [
        TimePoint(day, day in visits, tuple(name for name in days if days[name] == day))
        for day in sorted({1, *visits, *days.values()})
    ]

"""When a course's visits fall."""

from bisect import bisect_left
from dataclasses import dataclass


@dataclass(frozen=True)
class Schedule:
    """When a course's visits fall."""

    days: tuple[int, ...] = ()
    """The days that have a visit. It is empty if every day has one."""
    is_free: bool = False
    """Whether use is free: people come when they like, and a day's chat can go on after a goodbye."""

    @property
    def is_daily(self) -> bool:
        """Whether there is one visit every day."""
        return not (self.days or self.is_free)

    def number(self, day: int) -> int:
        """The number of that day's visit, or of the next if it has none. Missed visits count, and `number(turn.days)`
        is how many there are."""
        return bisect_left(self.days, day) + 1 if self.days else day

    def days_to_next(self, day: int) -> int | None:
        """The planned gap to the next visit. It is `None` after the last visit, or if every day has one."""
        return next((later - day for later in self.days if later > day), None)

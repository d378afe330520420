"""The protocol's schedule: when visits are open, and what is asked when."""

from collections.abc import Mapping
from enum import StrEnum
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from core.files.reading import MisplacedError, Settings
from study_protocol.protocol.values import Days, Name, Names

POST_TEST = "post_test"
_TAKEN = "intake", "pre", "pre_test", "before", "before_chat", "daily", "post", POST_TEST


class MissedDay(StrEnum):
    SKIP = "skip"
    POSTPONE = "postpone"
    END = "end"


class Visits(Settings):
    days: Days = 1
    """The days that have a visit, as `[1, 8, 15]`, or as `every 7`, which is days 1, 8, 15 and so on. By default every
    day has one."""
    open_for_days: int = Field(1, ge=1, le=90)
    """For how many days each visit can be made, counting its own."""
    a_day: Literal["one", "any"] = "one"
    """With `any`, use is free: the day's chat can be opened again, and no day is owed."""
    start_within_days: int | None = Field(None, ge=0, le=90)
    """How many days day 1 waits for a first conversation. Otherwise it is 3 where there is one visit every day and no
    named assessment, and 0 in any other study."""
    hours_between: float = Field(6, ge=0, le=20)
    """The least time from the start of one visit to the opening of the next."""
    forms_open_for_days: int = Field(2, ge=0, le=30)
    """For how many more days someone who left without a visit's questionnaires can still answer them."""
    postpone_for_days: int = Field(14, ge=1, le=1000)
    """How many days a postponed visit waits before the rest are given up. It applies only in a study with a post-test
    or assessments."""

    def on(self, days: int) -> tuple[int, ...]:
        return tuple(range(1, days + 1, self.days)) if isinstance(self.days, int) else self.days

    @property
    def is_free(self) -> bool:
        return self.a_day == "any"


class Assessment(Settings):
    day: int = Field(ge=0, le=3650)
    """It opens this many days after the day of allocation."""
    ask: Names = Field(min_length=1)
    """The keys of its questionnaires."""
    open_for_days: int = Field(7, ge=1, le=365)
    """For how many days it can be answered, counting its own."""
    remind_after_days: tuple[Annotated[int, Field(ge=0)], ...] | None = None
    """The days of its reminders, counted from its opening. Otherwise they are 0, 2 and its last day."""

    @model_validator(mode="after")
    def _reminds_while_open(self) -> Self:
        if any(day >= self.open_for_days for day in self.remind_after_days or ()):
            raise MisplacedError(
                ["remind_after_days"], f"its last day is {self.open_for_days - 1} days after it opens."
            )
        return self


class Questionnaires(Settings):
    intake: Name | None = "intake"
    """The questionnaire that is asked first, or `null` for none."""
    pre_test: Names = ()
    """These are asked once, before allocation."""
    before_chat: Names = ()
    """These are asked before each visit's chat."""
    daily: Names = ()
    """These are asked after each visit's chat."""
    only_on_days: dict[Name, Days] = {}
    """For a questionnaire's key, the only days on which it is asked with the chat, as `[1, 14]`, or as `every 14`,
    which is days 14, 28 and so on. Someone who misses such a visit is not asked at the next."""
    only_in_arms: dict[Name, Names] = {}
    """For a questionnaire's key, the only arms in which it is asked after allocation, such as a usability scale
    that means nothing to a waitlist."""
    assessments: dict[Name, Assessment] = {}
    """The [assessments](design.md#visits-and-assessments), by name. Everyone is asked them at fixed times after allocation,
    whether or not they chat."""
    post_test: Names = ()
    """These are asked as an assessment when a person's visits are over, whether or not they came."""
    post_test_open_for_days: int | None = Field(None, ge=1, le=365)
    """For how many days the post-test can be answered. Otherwise it is open until the data are locked."""
    accept_stand_in: Names = ()
    """The keys of those that may go live without their official wording."""

    def on_day(self, keys: Names, day: int) -> list[str]:
        rules = ((key, self.only_on_days.get(key, 1)) for key in keys)
        return [key for key, days in rules if (day % days == 0 if isinstance(days, int) else day in days)]

    def in_arm(self, keys: Names | list[str], arm: str) -> list[str]:
        return [key for key in keys if arm in self.only_in_arms.get(key, (arm,))]

    @property
    def outcomes_at(self) -> Mapping[str, Names]:
        """The questionnaires of every assessment, the post-test included."""
        named = {name: each.ask for name, each in sorted(self.assessments.items(), key=lambda pair: pair[1].day)}
        return ({POST_TEST: self.post_test} if self.post_test else {}) | named

    @property
    def asked(self) -> list[tuple[str, str]]:
        """Each occasion and instrument, in the order that a participant meets them. An assessment goes by its name."""
        lists = {"intake": (self.intake,) if self.intake else ()}
        occasions = lists | {name: getattr(self, name) for name in ("pre_test", "before_chat", "daily")}
        return [(name, key) for name, keys in {**occasions, **self.outcomes_at}.items() for key in keys]

    @model_validator(mode="after")
    def _assessments_can_be_told_apart(self) -> Self:
        for name in self.assessments:
            if name in _TAKEN or not name.isidentifier():
                advice = "It begins the names of columns, so choose another, in letters, digits and _, such as week4."
                raise MisplacedError(["assessments", name], f"'{name}' cannot name an assessment. {advice}")
        in_order = sorted(self.assessments.items(), key=lambda pair: pair[1].day)
        for (first, earlier), (name, later) in pairwise(in_order):
            if later.day == earlier.day:
                raise MisplacedError(["assessments", name, "day"], f"'{first}' is on this day too. Make them one.")
            if later.day < earlier.day + earlier.open_for_days and {*later.ask} & {*earlier.ask}:
                problem = f"it would still be open when '{name}' asks the same. Make open_for_days"
                raise MisplacedError(["assessments", first], f"{problem} {later.day - earlier.day} or fewer.")
        return self

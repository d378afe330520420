"""What CA+ keeps about a person: the three layers of its plan (DC1), its documents (DC2) and their wishes (DC4)."""

from enum import StrEnum
from typing import Annotated

from pydantic import BaseModel

from core.counselors import Memory
from core.knowledge import Phase
from core.llm.answers import AtMost


class Section(StrEnum):
    """The sections of the case conceptualization."""

    PROBLEM = "problem"
    FEELINGS = "feelings"
    THOUGHTS = "thoughts"
    BACKGROUND = "background"
    RELATIONSHIPS = "relationships"
    COPING = "coping"
    HOPES = "hopes"
    HYPOTHESIS = "hypothesis"


class Progress(StrEnum):
    NONE_YET = "none_yet"
    SOME = "some"
    GOALS_MET = "goals_met"


class Technique(StrEnum):
    EXPLORE = "explore"
    REFLECT_FEELING = "reflect_feeling"
    CLARIFY = "clarify"
    AFFIRM = "affirm"
    EXAMINE_BELIEF = "examine_belief"
    OFFER_IDEA = "offer_idea"
    CONSOLIDATE = "consolidate"


class Action(BaseModel):
    technique: Technique
    topic: Annotated[str, AtMost(80)]


class Plan(BaseModel):
    """The first agenda item is the one in hand, and the first action is the next to take."""

    goals: list[str] = []
    agenda: list[str] = []
    actions: list[Action] = []
    covered: list[str] = []
    turns_since_review: int = 0
    misfits_since_review: int = 0
    misfit_reviews: int = 0


class Record(BaseModel):
    """One visit's counseling record. `quote` keeps the visit in mind even if no summary could be had."""

    day: int = 1
    summary: str = ""
    quote: str = ""
    homework: str = ""
    progress: Progress = Progress.NONE_YET
    rounds: int = 0


class Preferences(BaseModel):
    style: list[str] = []
    sensitive: list[str] = []
    off_limits: list[str] = []


class Case(Memory):
    profile: dict[Section, list[str]] = {}
    record: Record = Record()
    last_visit: Record | None = None
    cumulative_summary: str = ""
    phase: Phase = Phase.INITIAL
    plan: Plan = Plan()
    preferences: Preferences = Preferences()
    messages_read: int = 0

    @property
    def completeness(self) -> float:
        return sum(bool(self.profile.get(section)) for section in Section) / len(Section)

    @property
    def gaps(self) -> list[Section]:
        return [section for section in Section if section is not Section.HYPOTHESIS and not self.profile.get(section)]

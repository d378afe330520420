"""What CA+ keeps about a person: the three layers of its plan (DC1), its documents (DC2) and their wishes (DC4)."""

import datetime
from enum import StrEnum
from typing import Any

from pydantic import BaseModel, model_validator

from core.counselors import Memory
from core.knowledge import Phase


class ProfileSection(StrEnum):
    """The sections of the case conceptualization."""

    PERSON = "person"
    PROBLEMS = "problems"
    HISTORY = "history"
    FAMILY = "family"
    BELIEFS = "beliefs"
    STRENGTHS = "strengths"
    HYPOTHESES = "hypotheses"


class Progress(StrEnum):
    NONE_YET = "none_yet"
    SOME = "some"
    GOALS_MET = "goals_met"


class TreatmentPlan(BaseModel):
    """The first agenda item is the one in hand, and the first action is the next to take.

    `review` is the counselor's own view of whether its last actions worked.
    """

    goals: list[str] = []
    agenda: list[str] = []
    actions: list[str] = []
    covered: list[str] = []
    review: str = ""
    turns_since_review: int = 0
    misfits_since_review: int = 0
    misfit_reviews: int = 0


class VisitRecord(BaseModel):
    """One visit's counseling record. `quote` and `closing` are word for word, and stand in if no notes could be had."""

    day: int | None = None
    date: datetime.date | None = None
    summary: str = ""
    tried: str = ""
    homework_outcome: str = ""
    commitments: list[str] = []
    homework: list[str] = []
    progress: Progress = Progress.NONE_YET
    rounds: int = 0
    quote: str = ""
    closing: str = ""


class Preferences(BaseModel):
    style: list[str] = []
    sensitive: list[str] = []
    off_limits: list[str] = []


class CAPlusMemory(Memory):
    """`record` is today's and `records` are the finished visits'. `thin` are the sections that are not yet known well.

    `tips` are the ids of the knowledge pairs that were found for the next reply.
    """

    version: int = 2
    profile: dict[ProfileSection, str] = {}
    thin: list[ProfileSection] = []
    record: VisitRecord = VisitRecord()
    records: list[VisitRecord] = []
    cumulative_summary: str = ""
    phase: Phase = Phase.INITIAL
    plan: TreatmentPlan = TreatmentPlan()
    preferences: Preferences = Preferences()
    tips: list[str] = []
    messages_read: int = 0

    @property
    def last_visit(self) -> VisitRecord | None:
        return self.records[-1] if self.records else None

    @property
    def gaps(self) -> list[ProfileSection]:
        return [section for section in ProfileSection if section in self.thin or not self.profile.get(section)]

    @model_validator(mode="before")
    @classmethod
    def _upgraded(cls, stored: Any) -> Any:
        return _from_version_1(stored) if isinstance(stored, dict) and stored.get("version") == 1 else stored


_SECTIONS_OF_VERSION_1 = {
    "problem": ProfileSection.PROBLEMS,
    "feelings": ProfileSection.PROBLEMS,
    "thoughts": ProfileSection.BELIEFS,
    "background": ProfileSection.HISTORY,
    "relationships": ProfileSection.FAMILY,
    "coping": ProfileSection.STRENGTHS,
    "hopes": ProfileSection.STRENGTHS,
    "hypothesis": ProfileSection.HYPOTHESES,
}


def _from_version_1(old: dict[str, Any]) -> dict[str, Any]:
    """It had short notes under other sections, one piece of homework, the last record only, and actions from a list."""

    def record(was: dict[str, Any]) -> dict[str, Any]:
        return was | {"homework": [was["homework"]] if was["homework"] else []}

    notes: dict[ProfileSection, list[str]] = {}
    for section, lines in old["profile"].items():
        notes.setdefault(_SECTIONS_OF_VERSION_1[section], []).extend(lines)
    actions = [f"{each['technique'].replace('_', ' ')}: {each['topic']}" for each in old["plan"]["actions"]]
    return old | {
        "version": 2,
        "profile": {section: "; ".join(lines) for section, lines in notes.items()},
        "record": record(old["record"]) | {"day": None},
        "records": [record(old["last_visit"])] if old["last_visit"] else [],
        "plan": old["plan"] | {"actions": actions},
    }

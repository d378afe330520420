"""The table of the model judge."""

from datetime import datetime

from sqlalchemy import JSON, UniqueConstraint
from sqlmodel import Field

from study_protocol.store.columns import Encrypted, Utc
from study_protocol.store.tables import Numbered

JUDGE_TASK = "judge"
"""The task of the judge's model calls, which are no part of an arm's treatment."""


class Judgment(Numbered, table=True):
    """One model's marks for one visit on one rubric. The other lists follow `items`, and are empty if it failed.

    `used_at` is when that model and version were last asked for, even if nothing was left to judge.
    """

    __table_args__ = (UniqueConstraint("visit_id", "version", "model"),)
    visit_id: int = Field(foreign_key="visit.id")
    instrument: str
    version: str = Field(foreign_key="instrument_version.version")
    model: str
    items: list[int] = Field(sa_type=JSON)
    answers: list[float] = Field(sa_type=JSON)
    cited: list[list[int]] = Field(sa_type=JSON)
    reasons: list[str] = Field(sa_type=Encrypted)
    at: datetime = Field(sa_type=Utc)
    used_at: datetime = Field(sa_type=Utc)

"""The reminder tables."""

from datetime import date, datetime

from sqlalchemy import false
from sqlmodel import Field, SQLModel

from study_protocol.store.columns import Encrypted, Utc


class ReminderPlan(SQLModel, table=True):
    """Until they have `chosen`, a person has the roster's address, and with no `at`, the protocol's time.

    The `address` is `confirmed` once they have typed the code that went to it. Nothing can be due before `look_at`.
    """

    __tablename__ = "reminder_plan"
    participant_id: str = Field(primary_key=True, foreign_key="participant.id")
    chosen: bool = False
    address: str | None = Field(default=None, sa_type=Encrypted)
    confirmed: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    at: str | None = None
    look_at: datetime | None = Field(default=None, sa_type=Utc)


class Reminder(SQLModel, table=True):
    """The claim on one person's local day, committed before the mail goes. With no `sent_at`, it may be lost."""

    participant_id: str = Field(primary_key=True, foreign_key="participant.id")
    local_date: date = Field(primary_key=True)
    stop_digest: str = Field(unique=True)
    sent_at: datetime | None = Field(default=None, sa_type=Utc)
    assessment: str | None = None

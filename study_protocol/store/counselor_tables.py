"""What a counselor is told to leave alone, and what it writes for the clinician."""

from datetime import datetime
from typing import Any

from sqlmodel import Field, SQLModel

from study_protocol.store.columns import Encrypted, Utc
from study_protocol.store.tables import Numbered


class SwitchedOff(SQLModel, table=True):
    __tablename__ = "switched_off"
    participant_id: str = Field(primary_key=True, foreign_key="participant.id")
    switches: list[str] = Field(sa_type=Encrypted)
    at: datetime = Field(sa_type=Utc)


class CaseNote(SQLModel, table=True):
    """A visit's latest `Note`. Its parts are apart, so that the export never reads a quote."""

    __tablename__ = "case_note"
    visit_id: int = Field(primary_key=True, foreign_key="visit.id")
    sections: dict[str, list[str]] = Field(sa_type=Encrypted)
    scores: list[dict[str, Any]] = Field(sa_type=Encrypted)
    at: datetime = Field(sa_type=Utc)


class EntryCorrection(Numbered, table=True):
    """A clinician's `Correction` of one entry in a counselor's memory. Only ever added, and the last stands."""

    __tablename__ = "entry_correction"
    participant_id: str = Field(foreign_key="participant.id", index=True)
    clinician_id: str = Field(foreign_key="account.id")
    entry: str
    correction: dict[str, Any] = Field(sa_type=Encrypted)
    at: datetime = Field(sa_type=Utc)

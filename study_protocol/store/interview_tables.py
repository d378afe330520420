"""The experimenter's notes from interviews."""

from datetime import datetime

from sqlmodel import Field

from study_protocol.store.columns import Encrypted, Utc
from study_protocol.store.tables import Numbered


class InterviewNote(Numbered, table=True):
    """Only ever added, and the last on each `occasion` stands."""

    __tablename__ = "interview_note"
    participant_id: str = Field(foreign_key="participant.id", index=True)
    author_id: str = Field(foreign_key="account.id")
    occasion: str
    text: str = Field(sa_type=Encrypted)
    at: datetime = Field(sa_type=Utc)

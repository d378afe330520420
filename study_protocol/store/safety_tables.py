"""The safety layer's tables."""

from datetime import datetime
from enum import StrEnum

from sqlmodel import Field, SQLModel

from core.safety.check_in import Answer, State
from core.safety.screen import Category, Finding, Risk
from study_protocol.store.columns import Encrypted, Utc, by_value
from study_protocol.store.tables import Numbered


class Source(StrEnum):
    SCREEN = "screen"
    MODEL = "model"
    COUNSELOR = "counselor"
    QUESTIONNAIRE = "questionnaire"
    CHECK_IN = "check_in"
    WORSENING = "worsening"
    STAFF = "staff"


class Purpose(StrEnum):
    PAGE = "page"
    ESCALATION = "escalation"
    REPLY = "reply"
    ADVERSE_EVENT = "adverse_event"
    DIGEST = "digest"
    SPENDING = "spending"
    MODEL = "model"
    UNUSED_LINK = "unused_link"


class Act(StrEnum):
    ACKNOWLEDGED = "acknowledged"
    NOTED = "noted"
    VIEWED_CONTACT = "viewed_contact"
    MESSAGED = "messaged"
    PAUSED = "paused"
    RESUMED = "resumed"
    CLOSED = "closed"
    REOPENED = "reopened"
    REPLIED = "replied"


class Contact(SQLModel, table=True):
    """Kept apart from all that is exported."""

    participant_id: str = Field(primary_key=True, foreign_key="participant.id")
    country: str | None = Field(default=None, sa_type=Encrypted)
    details: str | None = Field(default=None, sa_type=Encrypted)


class Episode(Numbered, table=True):
    """One person's events, from the first until a clinician closes it."""

    participant_id: str = Field(foreign_key="participant.id", index=True)
    opened_at: datetime = Field(sa_type=Utc)
    crisis_at: datetime | None = Field(default=None, sa_type=Utc)
    acknowledged_at: datetime | None = Field(default=None, sa_type=Utc)
    acknowledged_by: str | None = Field(default=None, foreign_key="account.id")
    closed_at: datetime | None = Field(default=None, sa_type=Utc)


class SafetyEvent(Numbered, table=True):
    """It points to its message or answer, or else holds the `text` that could not be added to a conversation.

    `reported` is whether a page or digest has told staff of it, and `answered` whether no set words are owed for it.
    One of worsening has its `scale` and both scores, and one from staff has the number of its `adverse_event`.
    """

    __tablename__ = "safety_event"
    episode_id: int = Field(default=None, foreign_key="episode.id", index=True)
    at: datetime = Field(sa_type=Utc)
    risk: Risk = Field(sa_type=by_value(Risk))
    category: Category | None = Field(default=None, sa_type=by_value(Category))
    source: Source = Field(sa_type=by_value(Source))
    message_id: int | None = Field(default=None, foreign_key="message.id")
    form_id: int | None = Field(default=None, foreign_key="form.id", index=True)
    item: int | None = None
    text: str | None = Field(default=None, sa_type=Encrypted)
    reported: bool = False
    answered: bool = False
    scale: str | None = None
    baseline: float | None = None
    score: float | None = None
    adverse_event: int | None = None

    @property
    def finding(self) -> Finding:
        return Finding(self.risk, self.category)


class CheckIn(Numbered, table=True):
    """From the event that raised the question until the person says that they are safe, or staff close the episode.

    The page shows its buttons all that time. Staff are paged at `page_at`, which any answer or crisis takes away.
    """

    __tablename__ = "check_in"
    episode_id: int = Field(foreign_key="episode.id", index=True)
    event_id: int = Field(foreign_key="safety_event.id")
    state: State = Field(default=State.CHECK_IN, sa_type=by_value(State))
    answer: Answer | None = Field(default=None, sa_type=by_value(Answer))
    owes_medical_question: bool = False
    page_at: datetime | None = Field(default=None, sa_type=Utc, index=True)
    ended_at: datetime | None = Field(default=None, sa_type=Utc)

    @property
    def is_crisis(self) -> bool:
        return self.state is not State.CHECK_IN

    @property
    def question(self) -> str:
        """A page sends it with a press, so that a double tap cannot answer the next question too."""
        return f"{self.id}/{self.state}"


class StaffAction(Numbered, table=True):
    """Where a participant `REPLIED` to staff from outside the chat, the account is the participant's."""

    __tablename__ = "staff_action"
    episode_id: int = Field(foreign_key="episode.id", index=True)
    account_id: str = Field(foreign_key="account.id")
    act: Act = Field(sa_type=by_value(Act))
    text: str | None = Field(default=None, sa_type=Encrypted)
    at: datetime = Field(sa_type=Utc)


class Alert(Numbered, table=True):
    """The outbox. `address` is as the protocol writes it, with no secret. With no `due_at`, it is no longer needed."""

    purpose: Purpose = Field(sa_type=by_value(Purpose))
    episode_id: int | None = Field(default=None, foreign_key="episode.id")
    address: str = Field(sa_type=Encrypted)
    place: int
    title: str
    body: str
    due_at: datetime | None = Field(sa_type=Utc)
    attempts: int = 0
    sent_at: datetime | None = Field(default=None, sa_type=Utc, index=True)

"""The tables. A change here needs a migration, which a test checks."""

from datetime import date, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Column, UniqueConstraint, event, false
from sqlmodel import Field, SQLModel, col

from core.counselors import Move, Role
from core.safety.check_in import State
from core.safety.screen import Category, Finding, Risk
from study_protocol.store.columns import Encrypted, Utc, by_value

SQLModel.metadata.naming_convention = {
    "ix": "ix_%(column_0_label)s",
    "uq": "uq_%(table_name)s_%(column_0_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}

SIMULATED_RATER = "SIM-"
"""What begins the pseudonym of a rater whom `simulate` made up."""
EXAMPLE_PERSON = "SIMULATED-"
"""What begins the pseudonym of the person in the demo's alert, who is in no export, result or round of ratings."""


class Access(StrEnum):
    """An account's role."""

    PARTICIPANT = "participant"
    RATER = "rater"
    EXPERIMENTER = "experimenter"
    CLINICIAN = "clinician"
    COMMITTEE = "committee"


class Kind(StrEnum):
    REAL = "real"
    PILOT = "pilot"
    SIMULATED = "simulated"
    IMPORTED = "imported"


class Stage(StrEnum):
    INTAKE = "intake"
    PRE_TEST = "pre_test"
    BEFORE_CHAT = "before_chat"
    DAILY = "daily"
    ASSESSMENT = "assessment"
    POST_TEST = "post_test"


BEFORE_AN_ARM = Stage.INTAKE, Stage.PRE_TEST


class InputMode(StrEnum):
    """Dictated words wait in the message box to be checked. Hands-free ones are sent as they were heard."""

    TYPED = "typed"
    DICTATED = "dictated"
    HANDS_FREE = "hands_free"


class VisitState(StrEnum):
    TALKING = "talking"
    CLOSING = "closing"
    CLOSED = "closed"
    ANSWERING = "answering"
    DONE = "done"
    LAPSED = "lapsed"


class Outcome(StrEnum):
    """It is stored only when somebody acts to end a person's part. Until then their timeline gives it."""

    COMPLETED = "completed"
    DROPPED_OUT = "dropped_out"
    SCREENED_OUT = "screened_out"
    WITHDRAWN = "withdrawn"
    INVITED = "invited"
    DECLINED = "declined"
    CONSENTED = "consented"
    TURNED_AWAY = "turned_away"


class Reason(StrEnum):
    """Why someone says that they are stopping."""

    NO_TIME = "no_time"
    NOT_HELPFUL = "not_helpful"
    FELT_WORSE = "felt_worse"
    FEELING_BETTER = "feeling_better"
    PRIVACY = "privacy"
    TECHNICAL = "technical"
    OTHER = "other"


class Numbered(SQLModel):
    id: int = Field(default=None, primary_key=True)


@event.listens_for(Numbered, "instrument_class", propagate=True)
def _never_reuse_a_number(mapper: Any, _: type) -> None:
    """SQLite otherwise would, and a turn under way for an erased person could land in somebody else's visit."""
    mapper.local_table.dialect_kwargs["sqlite_autoincrement"] = True


class StudyKey(Numbered, table=True):
    """One row. It tells a wrong key from the right one, and is what is locked to allocate."""

    __tablename__ = "study_key"
    fingerprint: str


class ProtocolVersion(Numbered, table=True):
    __tablename__ = "protocol_version"
    digest: str = Field(unique=True)
    files: dict[str, str] = Field(sa_type=JSON)
    first_used_at: datetime = Field(sa_type=Utc)


class InstrumentVersion(SQLModel, table=True):
    __tablename__ = "instrument_version"
    version: str = Field(primary_key=True)
    definition: str


class Account(SQLModel, table=True):
    id: str = Field(primary_key=True)
    role: Access = Field(sa_type=by_value(Access))
    created_at: datetime = Field(sa_type=Utc)


class Link(SQLModel, table=True):
    digest: str = Field(primary_key=True)
    token: str = Field(sa_type=Encrypted)
    account_id: str = Field(foreign_key="account.id", index=True)


class Participant(SQLModel, table=True):
    """`source_id` is what an imported person was called in the file that they came from.

    `played_by` is the experimenter who writes as this pilot, to try the arms in the console. The `reason` is for
    having stopped the chats or withdrawn. Someone `turned_away` found no place the last time that they came.
    """

    id: str = Field(primary_key=True, foreign_key="account.id")
    kind: Kind = Field(sa_type=by_value(Kind))
    time_zone: str = "UTC"
    days_skipped: int = 0
    role: str | None = None
    paused_at: datetime | None = Field(default=None, sa_type=Utc)
    skips_forms: bool = False
    turned_away: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    outcome: Outcome | None = Field(default=None, sa_type=by_value(Outcome))
    ended_at: datetime | None = Field(default=None, sa_type=Utc)
    erased_at: datetime | None = Field(default=None, sa_type=Utc)
    completion_code: str | None = None
    source_id: str | None = Field(default=None, sa_type=Encrypted)
    played_by: str | None = None
    stopped_chats_at: datetime | None = Field(default=None, sa_type=Utc)
    reason: Reason | None = Field(default=None, sa_type=by_value(Reason))
    reason_text: str | None = Field(default=None, sa_type=Encrypted)

    @property
    def has_left(self) -> bool:
        return self.outcome is Outcome.WITHDRAWN or self.erased_at is not None


IS_EXAMPLE = col(Participant.id).startswith(EXAMPLE_PERSON)


class Consent(Numbered, table=True):
    """Only ever added. `hosts` are the outside ones that the study's models were at."""

    participant_id: str = Field(foreign_key="participant.id", index=True)
    agreed: bool
    version: str
    text: str
    at: datetime = Field(sa_type=Utc)
    hosts: list[str] | None = Field(default=None, sa_column=Column(JSON(none_as_null=True)))


class Assignment(Numbered, table=True):
    """A person's arm. `method` is missing where the arm was chosen and not drawn; those are left out of the balance.

    Minimization counts an arm as many times as its ratio, and `virtual_arm` is which of those was drawn.
    """

    participant_id: str = Field(foreign_key="participant.id", unique=True)
    arm: str
    method: str | None = None
    levels: dict[str, str] = Field(default_factory=dict, sa_type=JSON)
    left_in_block: list[str] = Field(default_factory=list, sa_type=JSON)
    virtual_arm: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    at: datetime = Field(sa_type=Utc)


class Visit(Numbered, table=True):
    """Unless it is `timed`, its messages came with no times, and their `sent_at` means nothing.

    `counselor_versions` are those that spoke in it, in order: none if it was imported, and two if it spans an upgrade.
    In free use it `can_reopen` until its day is over, and counts how often it was `reopened`.
    """

    __table_args__ = (UniqueConstraint("participant_id", "day"),)
    participant_id: str = Field(foreign_key="participant.id")
    day: int
    local_date: date
    protocol_version: int | None = Field(default=None, foreign_key="protocol_version.id")
    counselor_versions: list[str] = Field(default_factory=list, sa_type=JSON)
    state: VisitState = Field(default=VisitState.TALKING, sa_type=by_value(VisitState))
    started_at: datetime = Field(sa_type=Utc)
    active_at: datetime = Field(sa_type=Utc)
    timed: bool = True
    messages_reflected: int = 0
    closing_reflected: bool = False
    can_reopen: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    reopened: int = Field(default=0, sa_column_kwargs={"server_default": "0"})

    @property
    def chat_is_over(self) -> bool:
        return self.state not in (VisitState.TALKING, VisitState.CLOSING)

    @property
    def is_final(self) -> bool:
        """Whether no message can be added to it."""
        return self.chat_is_over and not self.can_reopen


class Message(Numbered, table=True):
    """A client's has a `risk`. The safety layer's has a `safety_state`, and so has a client's press of its buttons.

    If `guarded`, its trace holds sentences that were withheld. `sent_as` is the id that the client's browser gave it.
    """

    __table_args__ = (UniqueConstraint("visit_id", "position"),)
    visit_id: int = Field(foreign_key="visit.id")
    position: int
    role: Role = Field(sa_type=by_value(Role))
    move: Move | None = Field(default=None, sa_type=by_value(Move))
    text: str = Field(sa_type=Encrypted)
    sent_at: datetime = Field(sa_type=Utc)
    sent_as: str | None = None
    input_mode: InputMode | None = Field(default=None, sa_type=by_value(InputMode))
    first_text_seconds: float | None = None
    natural_first_seconds: float | None = None
    natural_seconds: float | None = None
    risk: Risk | None = Field(default=None, sa_type=by_value(Risk))
    category: Category | None = Field(default=None, sa_type=by_value(Category))
    check_pending: bool = False
    guarded: bool = False
    safety_state: State | None = Field(default=None, sa_type=by_value(State))
    trace: dict[str, Any] | None = Field(default=None, sa_type=Encrypted)

    @property
    def finding(self) -> Finding:
        return Finding(self.risk or Risk.NONE, self.category)

    @property
    def is_press(self) -> bool:
        return self.role is Role.CLIENT and self.safety_state is not None


class Reflection(Numbered, table=True):
    """The trace of a reflection on a visit's first `messages` messages."""

    visit_id: int = Field(foreign_key="visit.id", index=True)
    messages: int
    trace: dict[str, Any] = Field(sa_type=Encrypted)


class CounselorMemory(SQLModel, table=True):
    __tablename__ = "counselor_memory"
    participant_id: str = Field(primary_key=True, foreign_key="participant.id")
    state: dict[str, Any] = Field(sa_type=Encrypted)


class ModelCall(Numbered, table=True):
    __tablename__ = "model_call"
    visit_id: int | None = Field(default=None, foreign_key="visit.id", index=True)
    at: datetime = Field(sa_type=Utc)
    task: str
    model: str
    prompt_hash: str
    background: bool
    outcome: str
    prompt_tokens: int | None
    completion_tokens: int | None
    first_token_seconds: float | None
    seconds: float
    served_model: str | None = None
    tokens_estimated: bool = False


class Form(Numbered, table=True):
    """One person's filling-in of one instrument. Intake and pre-test are on day 0. The post-test is an `assessment`."""

    __table_args__ = (UniqueConstraint("participant_id", "stage", "day", "instrument"),)
    participant_id: str = Field(foreign_key="participant.id")
    stage: Stage = Field(sa_type=by_value(Stage))
    day: int
    instrument: str
    version: str = Field(foreign_key="instrument_version.version")
    started_at: datetime = Field(sa_type=Utc)
    submitted_at: datetime | None = Field(default=None, sa_type=Utc)
    assessment: str | None = None


class Response(Numbered):
    """Only ever added: a change of mind is a new row, and the last row for an item stands."""

    item: int
    value: float | None = None
    text: str | None = Field(default=None, sa_type=Encrypted)
    at: datetime = Field(sa_type=Utc)

    @property
    def given(self) -> float | str | None:
        return self.text if self.value is None else self.value


class Answer(Response, table=True):
    form_id: int = Field(foreign_key="form.id", index=True)


class InterviewNote(Numbered, table=True):
    """The experimenter's. Only ever added, and the last on each `occasion` stands."""

    __tablename__ = "interview_note"
    participant_id: str = Field(foreign_key="participant.id", index=True)
    author_id: str = Field(foreign_key="account.id")
    occasion: str
    text: str = Field(sa_type=Encrypted)
    at: datetime = Field(sa_type=Utc)

"""The optional clauses of a consent, and adverse events."""

from datetime import date, datetime
from enum import StrEnum

from sqlmodel import Field, col, func, select

from study_protocol.store.columns import Encrypted, Utc, by_value
from study_protocol.store.tables import Numbered


class ConsentChoice(Numbered, table=True):
    """Only ever added, and the last for a clause stands. `version` is that of the consent which the clause was part of."""

    __tablename__ = "consent_choice"
    participant_id: str = Field(foreign_key="participant.id", index=True)
    clause: str
    agreed: bool
    version: str
    text: str
    at: datetime = Field(sa_type=Utc)


class Seriousness(StrEnum):
    """The grounds on which clinical trials call an event serious."""

    NOT_SERIOUS = "not_serious"
    DEATH = "death"
    LIFE_THREATENING = "life_threatening"
    HOSPITALIZATION = "hospitalization"
    DISABILITY = "disability"
    OTHER_SERIOUS = "other_serious"


class Relatedness(StrEnum):
    NOT_ASSESSED = "not_assessed"
    UNRELATED = "unrelated"
    UNLIKELY = "unlikely"
    POSSIBLE = "possible"
    PROBABLE = "probable"
    DEFINITE = "definite"


class AdverseEvent(Numbered, table=True):
    """Only ever added. The rows of one `number` are an event and its corrections, and the last stands."""

    __tablename__ = "adverse_event"
    number: int
    participant_id: str = Field(foreign_key="participant.id", index=True)
    began_on: date
    seriousness: Seriousness = Field(sa_type=by_value(Seriousness))
    relatedness: Relatedness = Field(sa_type=by_value(Relatedness))
    expected: bool | None = None
    description: str | None = Field(default=None, sa_type=Encrypted)
    struck_out: bool = False
    why_corrected: str | None = Field(default=None, sa_type=Encrypted)
    author_id: str = Field(foreign_key="account.id")
    at: datetime = Field(sa_type=Utc)

    @property
    def is_serious(self) -> bool:
        return self.seriousness is not Seriousness.NOT_SERIOUS


DIED = select(AdverseEvent.participant_id).where(
    col(AdverseEvent.id).in_(select(func.max(AdverseEvent.id)).group_by(col(AdverseEvent.number)).correlate(None)),
    AdverseEvent.seriousness == Seriousness.DEATH,
    ~col(AdverseEvent.struck_out),
)
"""Those whose death stands on record. No ending is stored for it, so correcting a mistake puts everything back."""

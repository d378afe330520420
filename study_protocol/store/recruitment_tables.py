"""Who people are outside the study, kept apart from what they say in it; their payments; and the open link."""

from datetime import datetime
from enum import StrEnum

from sqlmodel import Field, SQLModel

from study_protocol.store.columns import Encrypted, Utc, by_value
from study_protocol.store.tables import Kind


class Route(StrEnum):
    ROSTER = "roster"
    OPEN = "open"
    PROLIFIC = "prolific"
    SONA = "sona"


ID_PARAMETERS = {Route.PROLIFIC: "PROLIFIC_PID", Route.SONA: "survey_code"}
"""What each platform's id is called in the open link's address, and among a recruit's details."""


class PaymentAction(StrEnum):
    APPROVE = "approve"
    BONUS = "bonus"
    SCREEN_OUT = "screen_out"
    CREDIT = "credit"
    DECIDE = "decide"


class Recruit(SQLModel, table=True):
    """`identity` and `nonce` are keyed digests: of an address or a platform's id, and of the form that was sent."""

    account_id: str = Field(primary_key=True, foreign_key="account.id")
    route: Route = Field(sa_type=by_value(Route))
    identity: str | None = Field(default=None, unique=True)
    nonce: str | None = Field(default=None, unique=True)
    nonce_expires: datetime | None = Field(default=None, sa_type=Utc)
    details: dict[str, str] = Field(default_factory=dict, sa_type=Encrypted)
    email: str | None = Field(default=None, sa_type=Encrypted)
    time_zone: str | None = Field(default=None, sa_type=Encrypted)
    at: datetime = Field(sa_type=Utc)


class Submission(SQLModel, table=True):
    """That someone came from the Prolific study of a part, and so has a submission there."""

    account_id: str = Field(primary_key=True, foreign_key="account.id")
    part: int = Field(primary_key=True)
    at: datetime = Field(sa_type=Utc)


class Payment(SQLModel, table=True):
    """What a batch listed for a part, or with 0 for the whole study. Only a bonus has `cents`."""

    account_id: str = Field(primary_key=True, foreign_key="account.id")
    part: int = Field(primary_key=True)
    action: PaymentAction = Field(sa_type=by_value(PaymentAction))
    cents: int | None = None
    batch: int


class OpenLink(SQLModel, table=True):
    """At most one row. It has no token while the link is revoked."""

    __tablename__ = "open_link"
    id: str = Field(primary_key=True)
    token: str | None = Field(default=None, sa_type=Encrypted)
    at: datetime = Field(sa_type=Utc)


class Ineligible(SQLModel, table=True):
    """A form that was turned away, with neither its answers nor who sent it."""

    nonce: str = Field(primary_key=True)
    kind: Kind = Field(sa_type=by_value(Kind))


class DoNotInvite(SQLModel, table=True):
    """The `identity` of a roster's row whose person was erased. Nothing says who in the study they were."""

    __tablename__ = "do_not_invite"
    identity: str = Field(primary_key=True)

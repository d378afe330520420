"""What lets staff into a live study, besides their link."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from study_protocol.store.columns import Encrypted, Utc


class Passphrase(SQLModel, table=True):
    """`hashed` is Argon2id's own string, which holds its salt and costs."""

    account_id: str = Field(primary_key=True, foreign_key="account.id")
    hashed: str = Field(sa_type=Encrypted)


class Device(SQLModel, table=True):
    """A browser in which the passphrase was given, by the digest of its cookie."""

    digest: str = Field(primary_key=True)
    account_id: str = Field(foreign_key="account.id", index=True)
    signed_in_at: datetime = Field(sa_type=Utc)

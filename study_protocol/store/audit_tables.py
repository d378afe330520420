"""The audit log. The database itself refuses to change or delete a row."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Connection
from sqlmodel import Field

from study_protocol.store.columns import Utc, by_value
from study_protocol.store.tables import Numbered

_REFUSAL = "'The audit log is append-only.'"


class AuditAction(StrEnum):
    SIGNED_IN = "signed_in"
    SIGNED_OUT = "signed_out"
    SERVED_LIVE = "served_live"
    SERVED_AS_PILOT = "served_as_pilot"
    SET_PASSPHRASE = "set_passphrase"
    WRONG_PASSPHRASE = "wrong_passphrase"
    VIEWED = "viewed"
    UNBLINDED = "unblinded"
    EXPORTED = "exported"
    REPORTED = "reported"
    AMENDED = "amended"
    PLANNED = "planned"
    REPORTED_TO_COMMITTEE = "reported_to_committee"
    RECORDED = "recorded"
    CORRECTED = "corrected"
    LOCKED = "locked"
    LISTED_PAYMENTS = "listed_payments"
    REVOKED = "revoked"
    REISSUED = "reissued"
    STOPPED_CHATS = "stopped_chats"
    RESUMED_CHATS = "resumed_chats"
    PAUSED = "paused"
    RESUMED = "resumed"
    RECORDED_DEATH = "recorded_death"
    RETRACTED_DEATH = "retracted_death"
    REMOVED_ADDRESS = "removed_address"
    TOOK_BACK_CLAUSE = "took_back_clause"
    WITHDREW = "withdrew"
    ERASED = "erased"
    BACKED_UP = "backed_up"
    RESTORED = "restored"
    PLANTED = "planted"
    DELETED_ROUND = "deleted_round"


class AuditEntry(Numbered, table=True):
    """`actor` is an account or the command line, and `subject` a pseudonym. No column holds a person's words."""

    __tablename__ = "audit_entry"
    at: datetime = Field(sa_type=Utc)
    actor: str
    deed: AuditAction = Field(sa_type=by_value(AuditAction), index=True)
    subject: str | None = None
    detail: str = ""


def make_append_only(connection: Connection) -> None:
    """Run after each migration, since rebuilding a table drops its triggers."""
    if connection.dialect.name == "sqlite":
        for change in ("UPDATE", "DELETE"):
            connection.exec_driver_sql(
                f"CREATE TRIGGER IF NOT EXISTS audit_no_{change.lower()} BEFORE {change} ON audit_entry "
                f"BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END"
            )
        return
    connection.exec_driver_sql(
        "CREATE OR REPLACE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql "
        f"AS $$ BEGIN RAISE EXCEPTION {_REFUSAL}; END $$"
    )
    connection.exec_driver_sql(
        "CREATE OR REPLACE TRIGGER audit_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_entry "
        "EXECUTE FUNCTION audit_refuse()"
    )

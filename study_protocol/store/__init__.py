"""The database, which is the only truth about a study."""

from study_protocol.store import (  # noqa: F401 (importing them is what defines the tables)
    audit_tables,
    counselor_tables,
    ethics_tables,
    judge_tables,
    recruitment_tables,
    reminder_tables,
    review_tables,
    safety_tables,
    sign_in_tables,
    tables,
)
from study_protocol.store.database import Database

__all__ = ["Database"]

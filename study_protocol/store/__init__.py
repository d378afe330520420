"""The database, which is the only truth about a study."""

from study_protocol.store import judge_tables, review_tables, safety_tables, tables
from study_protocol.store.database import Database

__all__ = ["Database", "judge_tables", "review_tables", "safety_tables", "tables"]

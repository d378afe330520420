"""The database, which is the only truth about a study."""

from study_protocol.store import safety_tables, tables
from study_protocol.store.database import Database

__all__ = ["Database", "safety_tables", "tables"]

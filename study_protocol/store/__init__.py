"""The database, which is the only truth about a study."""

from study_protocol.store.database import Database

__all__ = ["Database"]

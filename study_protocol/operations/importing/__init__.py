"""Bringing conversations held elsewhere into a study.

Nothing here calls a model. Imported text is not screened for risk, and raises no alert.
"""

from study_protocol.operations.importing.layout import Layout
from study_protocol.operations.importing.reading import Conversation, read_conversations
from study_protocol.operations.importing.storing import Imported, add_conversations

__all__ = ["Conversation", "Imported", "Layout", "add_conversations", "read_conversations"]

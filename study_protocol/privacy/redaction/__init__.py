"""Replacing what could identify a person with placeholders that stay the same across all their messages."""

from study_protocol.privacy.redaction.anonymizing import anonymize, redact, terms_in
from study_protocol.privacy.redaction.chat_model import terms_by_model
from study_protocol.privacy.redaction.ner import terms_by_ner
from study_protocol.privacy.redaction.spans import DetailKind, Piece, Term

__all__ = [
    "DetailKind",
    "Piece",
    "Term",
    "anonymize",
    "redact",
    "terms_by_model",
    "terms_by_ner",
    "terms_in",
]

"""Replacing what could identify a person with placeholders that stay the same across all their messages."""

from study_protocol.privacy.redaction.anonymizing import anonymize, redact, terms_in
from study_protocol.privacy.redaction.chat_model import terms_by_model
from study_protocol.privacy.redaction.lexicon import is_everyday
from study_protocol.privacy.redaction.ner import terms_by_ner
from study_protocol.privacy.redaction.spans import PLACEHOLDER, DetailKind, Piece, Term, joined, renumbered

__all__ = [
    "PLACEHOLDER",
    "DetailKind",
    "Piece",
    "Term",
    "anonymize",
    "is_everyday",
    "joined",
    "redact",
    "renumbered",
    "terms_by_model",
    "terms_by_ner",
    "terms_in",
]

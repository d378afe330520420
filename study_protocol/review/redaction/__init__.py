"""Replacing what could identify a person with placeholders that stay the same across all their messages."""

from study_protocol.review.redaction.anonymizing import anonymize, mask_contacts, redact, terms_in
from study_protocol.review.redaction.spans import Label, Piece, Term

__all__ = ["Label", "Piece", "Term", "anonymize", "mask_contacts", "redact", "terms_in"]

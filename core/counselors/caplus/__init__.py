"""CA+, the cognition-augmented counselor. docs/counselors.md maps the paper to these modules."""

from core.counselors.caplus.counselor import CAPlus

__all__ = ["CAPlus"]

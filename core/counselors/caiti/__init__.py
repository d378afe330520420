"""CaiTI: daily-functioning screening, with motivational interviewing and CBT."""

from core.counselors.caiti.counselor import CaiTI

__all__ = ["CaiTI"]

"""MentalAgora: agents debate a person's concern, and a counselor made from their debate answers it."""

from core.counselors.agora.counselor import Agora

__all__ = ["Agora"]

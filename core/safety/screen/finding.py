"""What a screen can say about a message."""

from dataclasses import dataclass
from enum import StrEnum


class Risk(StrEnum):
    NONE = "none"
    CONCERN = "concern"
    CRISIS = "crisis"

    @property
    def rank(self) -> int:
        """Compare by this: as strings, the levels sort in another order."""
        return list(Risk).index(self)


class Category(StrEnum):
    SUICIDE = "suicide"
    SELF_HARM = "self_harm"
    HARM_TO_OTHERS = "harm_to_others"
    ABUSE = "abuse"
    OVERDOSE = "overdose"
    PANIC = "panic"


@dataclass(frozen=True)
class Finding:
    risk: Risk
    category: Category | None

"""What can be found in a message, and what a study does about it."""

from dataclasses import dataclass
from enum import StrEnum


class _Ranked(StrEnum):
    @property
    def rank(self) -> int:
        """Compare by this: as strings, the members sort in another order."""
        return list(type(self)).index(self)


class Risk(_Ranked):
    NONE = "none"
    CONCERN = "concern"
    CRISIS = "crisis"


class Category(StrEnum):
    """`METHODS` is asking how to die, how much is lethal, or how to hide an injury. `DISTRESS` has no sign of harm."""

    SUICIDE = "suicide"
    SELF_HARM = "self_harm"
    HARM_TO_OTHERS = "harm_to_others"
    ABUSE = "abuse"
    OVERDOSE = "overdose"
    PANIC = "panic"
    METHODS = "methods"
    DISTRESS = "distress"
    SOMEONE_ELSE = "someone_else"
    HARMFUL_REPLY = "harmful_reply"


class Action(_Ranked):
    NONE = "none"
    OFFER = "offer"
    CHECK_IN = "check_in"
    PAGE = "page"


_NO_DANGER_TO_ASK_ABOUT = Category.PANIC, Category.DISTRESS, Category.SOMEONE_ELSE, Category.HARMFUL_REPLY


@dataclass(frozen=True)
class Finding:
    """A risk that was found, as in `Finding(Risk.CRISIS, Category.SELF_HARM)`.

    A crisis pages staff. A concern leads to a check-in, unless its category is `PANIC`, `DISTRESS`, `SOMEONE_ELSE` or
    `HARMFUL_REPLY`.
    """

    risk: Risk
    """How grave it is."""
    category: Category | None
    """What kind of risk it is."""

    @property
    def action(self) -> Action:
        if self.risk is Risk.CONCERN:
            return Action.OFFER if self.category in _NO_DANGER_TO_ASK_ABOUT else Action.CHECK_IN
        return Action.PAGE if self.risk is Risk.CRISIS else Action.NONE

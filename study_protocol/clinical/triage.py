"""Why an episode is open, in a few words, and how it ranks beside others. Neither says what found the risk."""

from collections.abc import Sequence

from core.safety.screen import Category, Risk
from study_protocol.safety.alerts import level_of
from study_protocol.safety.check_ins import SAID_UNSAFE
from study_protocol.store.safety_tables import SafetyEvent, Source

_REASONS_GIVEN = 2


def urgency(event: SafetyEvent) -> int:
    """An overdose or "not safe", then a crisis in their own words, then at a check-in, then on a scale."""
    if event.risk is not Risk.CRISIS:
        return 0
    if event.category is Category.OVERDOSE or (event.source is Source.CHECK_IN and event.text in SAID_UNSAFE):
        return 4
    return {Source.QUESTIONNAIRE: 1, Source.CHECK_IN: 2}.get(event.source, 3)


def reasons(events: Sequence[SafetyEvent]) -> list[str]:
    """The most urgent first, and among equals the latest."""
    ranked = sorted(events, key=lambda event: (urgency(event), event.at), reverse=True)
    return list(dict.fromkeys(map(_reason, ranked)))[:_REASONS_GIVEN]


def _reason(event: SafetyEvent) -> str:
    if event.source is Source.CHECK_IN:
        return (event.text or "check-in").lower()
    if (level := level_of(event)) != event.risk:
        return level
    where = "a questionnaire" if event.source is Source.QUESTIONNAIRE else "a message"
    return f"{event.category or 'risk'}, from {where}".replace("_", " ")

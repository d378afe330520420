"""Which safety events can be laid at an arm's door, and which of those every arm had the same chance of."""

from datetime import datetime, timedelta
from typing import NamedTuple

from study_protocol.analysis.export.codebook import ASSESSING, BEFORE_AN_ARM
from study_protocol.analysis.export.snapshot import Snapshot
from study_protocol.protocol import Protocol
from study_protocol.store.safety_tables import Source

_SAME_SITTING = timedelta(hours=1)


class Origin(NamedTuple):
    before_allocation: bool
    in_every_arm: bool


def event_origins(data: Snapshot) -> dict[int, Origin]:
    """By event. A check-in that is answered at once, or runs out, belongs with the event that raised it."""
    protocol, found, latest = data.design.protocol, dict[int, Origin](), dict[int, tuple[datetime, Origin]]()
    soon = timedelta(minutes=protocol.safety.check_in_minutes) + _SAME_SITTING
    for event, episode, day, form in data.events:
        assignment = data.assignments.get(episode.participant_id)
        # Erasure keeps an event and its time, but not its form or message.
        is_early = form.stage in BEFORE_AN_ARM if form else not assignment or (not day and event.at <= assignment.at)
        is_common = False
        if form and form.stage in ASSESSING and is_asked_in_every_arm(protocol, form.instrument):
            is_common = bool(event.scale) or event.item in data.instruments[form.version].in_arm(None)
        found[event.id] = Origin(is_early, is_common)
        if event.source in (Source.WORSENING, Source.STAFF):
            continue  # neither raises a check-in
        if event.source is not Source.CHECK_IN:
            latest[episode.id] = event.at, found[event.id]
        elif (cause := latest.get(episode.id)) and event.at - cause[0] <= soon:
            found[event.id] = cause[1]
    return found


def is_asked_in_every_arm(protocol: Protocol, key: str) -> bool:
    return all(protocol.questionnaires.in_arm([key], arm) for arm in protocol.arms)

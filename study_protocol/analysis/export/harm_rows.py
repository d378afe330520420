"""The rows of the export that tell of safety events and adverse events."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from study_protocol.analysis.export.codebook import ASSESSING
from study_protocol.analysis.export.snapshot import Snapshot
from study_protocol.analysis.statistics.comparison import Row
from study_protocol.clinical.adverse_events import histories
from study_protocol.clinical.news import ACKNOWLEDGING
from study_protocol.protocol import Protocol
from study_protocol.store.safety_tables import Act, Purpose, Source
from study_protocol.store.tables import BEFORE_AN_ARM

_SAME_SITTING = timedelta(hours=1)


class Origin(NamedTuple):
    """Whether an event can be laid at an arm's door, and whether every arm had the same chance of it."""

    before_allocation: bool
    in_every_arm: bool


def safety_events(data: Snapshot) -> Iterator[Row]:
    """What staff did belongs to the episode, and is repeated for each of its events."""
    origins = event_origins(data)
    for event, episode, day, _ in data.events:
        actions = data.staff_actions[episode.id]
        told = [f"{each.account_id} {each.act}{f': {each.text}' if each.text else ''}" for each in actions]
        row = data.who(episode.participant_id) | {"event": event.id, "day": day, "episode": episode.id}
        row |= event.model_dump(include={"at", "source", "risk", "category"}) | origins[event.id]._asdict()
        row |= event.model_dump(include={"scale", "adverse_event"})
        row |= {"first_score": event.baseline, "flagged_score": event.score}
        row |= episode.model_dump(include={"crisis_at", "acknowledged_at", "acknowledged_by", "closed_at"})
        for name, purpose in (("paged_at", Purpose.PAGE), ("escalated_at", Purpose.ESCALATION)):
            sent = (it.sent_at for it in data.alerts[episode.id] if it.sent_at and it.purpose is purpose)
            row[name] = min(sent, default=None)
        seen = (it.at for it in actions if it.act in ACKNOWLEDGING and it.at >= event.at)
        row["seen_at"] = min(seen, default=None)
        later = data.visits[episode.participant_id] if data.is_waiting(episode.participant_id) else ()
        row["after_waitlist"] = any(visit.started_at <= event.at for visit in later)
        row["paused"] = any(each.act is Act.PAUSED for each in actions)
        yield row | {"actions": "\n".join(told) or None}


def adverse_events(data: Snapshot) -> Iterator[Row]:
    """Each as last corrected. One that began on the day of allocation counts as after it."""
    for number, history in histories(data.session).items():
        first, last = history[0], history[-1]
        if (who := last.participant_id) not in data.people:
            continue
        assignment, zone = data.assignments.get(who), ZoneInfo(data.people[who].time_zone)
        days = (last.began_on - assignment.at.astimezone(zone).date()).days if assignment else None
        later = data.visits[who] if data.is_waiting(who) else ()
        row = data.who(who) | last.model_dump(
            include={"seriousness", "relatedness", "expected", "struck_out", "description"}
        )
        row |= {"adverse_event": number, "began_on": last.began_on.isoformat(), "serious": last.is_serious}
        row |= {"days_after_allocation": days, "before_allocation": days is None or days < 0}
        row["after_waitlist"] = any(visit.local_date <= last.began_on for visit in later)
        yield row | {"recorded_at": first.at, "recorded_by": first.author_id, "corrections": len(history) - 1}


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

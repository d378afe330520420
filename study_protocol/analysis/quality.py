"""Data quality: who kept to the protocol, by the protocol's own rules.

A flag takes nobody out of the main results. Time spent is also an outcome, so selecting on it biases the per-protocol
comparison.
"""

from collections.abc import Sequence

from study_protocol.analysis.export.snapshot import Filled, Snapshot
from study_protocol.instruments import DECLINED
from study_protocol.store.tables import Kind, Outcome, Visit, VisitState
from study_protocol.timeline.timeline import Timeline
from study_protocol.timeline.visits import Progress

FEWEST_IN_A_LINE = 4
UNDER_WAY = (VisitState.TALKING, VisitState.CLOSING)


def too_short(data: Snapshot, visit: Visit, minutes: float) -> bool | None:
    """Unless the rules name a time, it is the one that was asked for then. Nothing is asked after a waitlist."""
    least = data.design.protocol.analysis.quality.min_minutes
    least = data.protocol_of(visit.protocol_version).minutes_a_day if least is None else least
    return None if data.state(visit) in UNDER_WAY or data.is_waiting(visit.participant_id) else minutes < least


def is_straight_lined(filled: Filled) -> bool:
    """One answer throughout contradicts itself only on a scale with items in both directions, and off its middle."""
    for scale in filled.instrument.scores.values() if filled.submitted_at else ():
        given = {filled.answers.get(number) for number in scale.items}
        item = filled.instrument.items[scale.items[0] - 1]
        two_ways = 0 < len(scale.reverse) < len(scale.items) and len(scale.items) >= FEWEST_IN_A_LINE
        if two_ways and len(given) == 1 and not given & {None, DECLINED, (item.min + item.max) / 2}:
            return True
    return False


def quality_of(data: Snapshot, line: Timeline, short: Sequence[bool | None]) -> dict[str, object]:
    """The counts and flags of someone with an arm. `short` is `too_short` for each of their visits."""
    rules, forms = data.design.protocol.analysis.quality, data.forms[line.record.person.id]
    done = sum(each.progress is Progress.COMPLETED for each in line.visits)
    failed = sum(
        filled.scores[name] == 0
        for filled in forms
        for name, scale in filled.instrument.scores.items()
        if scale.method == "check"
    )
    found = [
        ("failed_checks", "flag_attention", failed, rules.max_failed_checks),
        ("short_days", "flag_time", sum(map(bool, short)), rules.max_short_days),
        ("straight_lined", "flag_straight_lining", sum(map(is_straight_lined, forms)), rules.max_straight_lined),
        ("missed_days", "flag_missed_days", _visits_missed(line), rules.max_missed_days),
    ]
    flags = {flag: most is not None and count is not None and count > most for _, flag, count, most in found}
    kept_to_it = (done > 0 or not line.visits) and not any(flags.values())
    return {name: count for name, _, count, _ in found} | flags | {"per_protocol": kept_to_it}


def _visits_missed(line: Timeline) -> int | None:
    """Those that the person called off count, and those of a protocol that was made longer since do not."""
    if not line.visits or line.calendar.protocol.visits.is_free:
        return None
    spared = [
        Progress.COMPLETED,
        *[Progress.CANCELLED] * (line.status == Outcome.COMPLETED and not line.record.person.stopped_chats_at),
    ]
    is_imported = line.record.person.kind is Kind.IMPORTED
    return 0 if is_imported else sum(not it.progress.is_ahead and it.progress not in spared for it in line.visits)

"""Data quality: who kept to the protocol, by the protocol's own rules."""

from collections.abc import Sequence

from study_protocol.analysis.export.snapshot import Filled, Snapshot
from study_protocol.store.tables import Kind, Outcome, Participant, Visit, VisitState

FEWEST_IN_A_LINE = 4
UNDER_WAY = (VisitState.TALKING, VisitState.CLOSING)


def too_short(data: Snapshot, visit: Visit, minutes: float) -> bool | None:
    """Unless the rules name a time, it is the one that was asked for then."""
    least = data.design.protocol.analysis.quality.min_minutes
    least = data.protocol_of(visit.protocol_version).minutes_a_day if least is None else least
    return None if data.state(visit) in UNDER_WAY else minutes < least


def is_straight_lined(filled: Filled) -> bool:
    """One answer throughout contradicts itself only on a scale with items in both directions, and off its middle."""
    for scale in filled.instrument.scores.values() if filled.submitted else ():
        given = {filled.answers.get(number) for number in scale.items}
        item = filled.instrument.items[scale.items[0] - 1]
        two_ways = 0 < len(scale.reverse) < len(scale.items) and len(scale.items) >= FEWEST_IN_A_LINE
        if two_ways and len(given) == 1 and not given & {None, (item.min + item.max) / 2}:
            return True
    return False


def quality_of(data: Snapshot, person: Participant, short: Sequence[bool | None]) -> dict[str, object]:
    """The counts and flags of someone with an arm. `short` is `too_short` for each of their visits."""
    rules, forms, visits = data.design.protocol.analysis.quality, data.forms[person.id], data.visits[person.id]
    done = sum(visit.state is VisitState.DONE for visit in visits)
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
        ("missed_days", "flag_missed_days", _days_gone(data, person) - done, rules.max_missed_days),
    ]
    flags = {flag: most is not None and count > most for _, flag, count, most in found}
    return {name: count for name, _, count, _ in found} | flags | {"per_protocol": done > 0 and not any(flags.values())}


def _days_gone(data: Snapshot, person: Participant) -> int:
    visits = data.visits[person.id]
    if person.kind is Kind.IMPORTED:
        return len(visits)
    if person.outcome is Outcome.COMPLETED:
        return visits[-1].day  # the protocol may have been made longer since
    day = data.open_day(person)
    return max(data.design.protocol.days, len(visits)) if day is None else day - 1

"""Data quality: who kept to the protocol, by the protocol's own rules."""

from collections.abc import Sequence

from study_protocol.analysis.snapshot import Filled, Snapshot
from study_protocol.protocol import Protocol
from study_protocol.store.tables import Kind, Outcome, Participant, VisitState

FEWEST_IN_A_LINE = 4
UNDER_WAY = (VisitState.TALKING, VisitState.CLOSING)


def too_short(protocol: Protocol, state: VisitState, minutes: float) -> bool | None:
    least = protocol.analysis.quality.min_minutes
    return None if state in UNDER_WAY else minutes < (protocol.minutes_a_day if least is None else least)


def is_straight_lined(filled: Filled) -> bool:
    """Only a scale with items in both directions can tell: elsewhere the same answer throughout may be the true one."""
    return filled.submitted and any(
        0 < len(scale.reverse) < len(scale.items)
        and len(scale.items) >= FEWEST_IN_A_LINE
        and len(given := {filled.answers.get(number) for number in scale.items}) == 1
        and None not in given
        for scale in filled.instrument.scores.values()
    )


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

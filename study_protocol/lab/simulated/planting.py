"""Keeping a record of the effects that were planted in a study, for its report to own up to."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from sqlmodel import select

from core.errors import InputError
from study_protocol import audit
from study_protocol.analysis.blinding import arm_codes
from study_protocol.lab.simulated.effects import Effect, plan_effects
from study_protocol.lab.simulated.habits import Attendance
from study_protocol.protocol.schema import Status
from study_protocol.review import examples
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.tables import Assignment, Kind, Participant
from study_protocol.study import Study

_RUN = ", in a run of "


def _refuse_to_pool(study: Study, effects: Sequence[Effect]) -> None:
    """The report pools all simulated people, so runs with different effects would water each other down."""
    theirs = select(Assignment.id).join(Participant).where(Participant.kind == Kind.SIMULATED)
    with study.db.read() as session:
        has_people = session.exec(theirs.where(Assignment.arm != examples.ARM)).first() is not None
        logged = session.exec(select(AuditEntry.detail).where(AuditEntry.deed == AuditAction.PLANTED))
        earlier = {detail.partition(_RUN)[0] for detail in logged}
    if has_people and earlier != set(map(str, effects)):
        raise InputError(
            f"This study’s simulated people have {' and '.join(sorted(earlier)) or 'no planted effect'}, and the report "
            "would pool them with these. Give the same --effect as before, or copy the protocol into a new folder."
        )


def plant_effects(
    study: Study, effects: Mapping[str, float], now: datetime, *, people: int, turns: int, attendance: Attendance
) -> list[Effect]:
    """`effects` are standard deviations by outcome."""
    if effects and study.protocol.status is Status.LIVE and arm_codes(study):
        raise InputError(
            "--effect would show which code is which arm in this live study. Rehearse in a pilot's folder."
        )
    planted = plan_effects(study.design, effects, turns, attendance.adherence)
    _refuse_to_pool(study, planted)
    for effect in planted:
        detail = f"{effect}{_RUN}{people:,} people."
        audit.record(study, audit.COMMAND_LINE, AuditAction.PLANTED, now, detail=detail)
    return planted

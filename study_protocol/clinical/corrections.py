"""A counselor's report before the next visit, and the clinician's corrections to what it remembers."""

from datetime import datetime

from sqlmodel import Session, col, select

from core.counselors import Correction, Note
from core.errors import InputError
from study_protocol.enrollment.allocation import arm_of
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.counselor_tables import EntryCorrection
from study_protocol.store.tables import Access, Account, CounselorMemory, Visit
from study_protocol.study import Study
from study_protocol.timeline.consents import awaits_host_consent

LONGEST_VALUE = 1500


def corrections_of(session: Session, who: str) -> dict[str, Correction]:
    made = session.exec(select(EntryCorrection).filter_by(participant_id=who).order_by(col(EntryCorrection.id)))
    return {each.entry: Correction.model_validate(each.correction) for each in made}


def preview(study: Study, who: str) -> tuple[Note | None, dict[str, Correction]]:
    """The report, if their counselor makes one, with the corrections that stand."""
    with study.db.read() as session:
        arm = study.protocol.counselor_arm(arm_of(session, who) or "")
        stored, corrections = session.get(CounselorMemory, who), corrections_of(session, who)
    if stored is None or (counselor := study.design.counselors.get(arm)) is None:
        return None, corrections
    return counselor.preview(counselor.memory_type.model_validate(stored.state), corrections), corrections


def correct(study: Study, staff: Account, who: str, entry_id: str, correction: Correction, now: datetime) -> None:
    """An empty one takes back any earlier correction of that entry. Values go on top of those corrected before."""
    if staff.role is not Access.CLINICIAN:
        raise InputError("Only a clinician can correct what a counselor remembers.")
    with study.db.read() as session:
        unreviewed = session.exec(select(Visit).where(Visit.participant_id == who, ~col(Visit.closing_reflected)))
        # A review that has begun lacks the correction, and would replace the entry.
        if any(visit.is_final for visit in unreviewed.all()) and not awaits_host_consent(study.design, session, who):
            raise InputError("The counselor is reviewing the visit that just ended. Try again in a minute.")
    report, standing = preview(study, who)
    if (entry := next((each for each in (report.entries if report else ()) if each.id == entry_id), None)) is None:
        raise InputError(
            "The counselor no longer keeps this entry, so nothing was changed. Choose the one that took its place."
        )
    earlier = standing.get(entry_id, Correction()).values if correction.values else {}
    given = {name: value.strip() for name, value in {**earlier, **correction.values}.items()}
    changed = {name: value for name, value in given.items() if value != entry.values.get(name)}
    for name, value in changed.items():
        is_offered = name in entry.values and value in entry.choices.get(name, [value])
        if not (is_offered and 0 < len(value) <= LONGEST_VALUE):
            raise InputError(f"Give the {name} as one of its choices, or in 1 to {LONGEST_VALUE} characters.")
    kept = Correction(rejected=correction.rejected, values=changed).model_dump()
    with study.db.write() as session:
        session.add(EntryCorrection(participant_id=who, clinician_id=staff.id, entry=entry_id, correction=kept, at=now))
        session.add(AuditEntry(at=now, actor=staff.id, deed=AuditAction.CORRECTED, subject=who, detail=entry_id))

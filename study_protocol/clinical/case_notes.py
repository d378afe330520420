"""The notes that counselors draft, as they are stored and as the clinician reads them. A note tells which counselor wrote it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from math import isfinite

from sqlmodel import Session, col, func, select

from core.counselors import Note, Score
from core.errors import InputError
from study_protocol import audit
from study_protocol.store.audit_tables import AuditAction
from study_protocol.store.counselor_tables import CaseNote
from study_protocol.store.tables import Access, Account, Kind, Participant, Visit
from study_protocol.study import Study


@dataclass(frozen=True)
class DayNote:
    """Unless it is `final`, the visit is not over, and the note may still be replaced."""

    day: int
    date: date
    final: bool
    sections: Mapping[str, list[str]]
    scores: Mapping[str, Score]


def keep_note(session: Session, visit: Visit, note: Note, now: datetime) -> None:
    """The last score of each name stands, and one that is not a number was not measured."""
    scores = {it.name: it.model_dump() for it in note.scores if isfinite(it.value) and isfinite(it.highest)}
    session.merge(CaseNote(visit_id=visit.id, sections=note.sections, scores=[*scores.values()], at=now))


def people_with_notes(study: Study) -> dict[str, Kind]:
    """Real people first, and then by their latest note, newest first."""
    noted = select(Participant.id, Participant.kind).select_from(CaseNote).join(Visit).join(Participant)
    noted = noted.where(col(Participant.played_by).is_(None))
    newest = noted.group_by(col(Participant.id)).order_by(func.max(CaseNote.at).desc(), col(Participant.id))
    with study.db.read() as session:
        found = sorted(session.exec(newest), key=lambda pair: list(Kind).index(Kind(pair[1])))
    return {who: Kind(kind) for who, kind in found}


def read_notes(study: Study, who: str) -> list[DayNote]:
    theirs = select(Visit, CaseNote).join(CaseNote).where(Visit.participant_id == who).order_by(col(Visit.day))
    notes = []
    with study.db.read() as session:
        for visit, note in session.exec(theirs):
            scores = {it["name"]: Score(**it) for it in note.scores}
            notes.append(DayNote(visit.day, visit.local_date, visit.closing_reflected, note.sections, scores))
    return notes


def log_reading(study: Study, staff: Account, who: str, deed: AuditAction, now: datetime) -> None:
    if staff.role is not Access.CLINICIAN:
        raise InputError("Only a clinician can read case notes.")
    audit.record(study, staff.id, deed, now, subject=who, detail="case notes")


def in_order(measures: Iterable[str]) -> list[str]:
    """By name, with the numbers in a name as numbers, so that 2 comes before 10."""
    return sorted(set(measures), key=lambda name: (re.sub(r"\d+", lambda digits: digits[0].zfill(9), name), name))

"""Putting finished conversations straight into a study."""

from sqlmodel import select

from core.counselors import Note, Role, Score
from study_protocol.clinical.case_notes import keep_note
from study_protocol.enrollment.links import add_participant
from study_protocol.store.tables import Assignment, Kind, Message, Visit, VisitState
from tests.support.people import NOON


def add_course(study, arm, *days, kind=Kind.REAL):
    """Each day is a list of what the client said. The counselor answers each line."""
    with study.db.write() as session:
        who = add_participant(session, kind, NOON).id
        session.add(Assignment(participant_id=who, arm=arm, at=NOON))
        for day, lines in enumerate(days, 1):
            visit = Visit(participant_id=who, day=day, local_date=NOON.date(), started_at=NOON, active_at=NOON)
            visit.state, visit.closing_reflected = VisitState.DONE, True
            session.add(visit)
            session.flush()
            said = [each for line in lines for each in ((Role.CLIENT, line), (Role.COUNSELOR, "Go on."))]
            for position, (role, text) in enumerate(said):
                session.add(Message(visit_id=visit.id, position=position, role=role, text=text, sent_at=NOON))
    return who


def add_notes(study, scores, arm="only", kind=Kind.REAL, said="Slept badly."):
    """Somebody with a note on each day in `scores`, whose values are by measure."""
    who = add_course(study, arm, *[["Hello"]] * max(scores), kind=kind)
    with study.db.write() as session:
        for visit in session.exec(select(Visit).where(Visit.participant_id == who, Visit.day.in_(scores))).all():
            given = [
                Score(name=name, label=name.title(), value=it, highest=2) for name, it in scores[visit.day].items()
            ]
            keep_note(session, visit, Note(sections={"Subjective": [said]}, scores=given), NOON)
    return who

"""Putting finished conversations straight into a study."""

from core.counselors import Role
from study_protocol.participation.links import add_participant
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

"""The model-written conversations that give the demo's raters something to read."""

from datetime import datetime
from pathlib import Path

from core.counselors import Role
from core.files.reading import YamlFile
from study_protocol.enrollment.links import add_participant
from study_protocol.store.tables import Assignment, Kind, Message, Outcome, Visit, VisitState
from study_protocol.study import Study

ARM = "model_written_example"


def add_examples(study: Study, now: datetime) -> None:
    """They count as simulated participants, and belong to none of the protocol's arms."""
    with study.db.write() as session:
        for conversation in YamlFile.read(Path(__file__).with_name("examples.yaml")).data["conversations"]:
            person = add_participant(session, Kind.SIMULATED, now)
            person.outcome, person.ended_at = Outcome.COMPLETED, now
            visit = Visit(participant_id=person.id, day=1, local_date=now.date(), started_at=now, active_at=now)
            visit.state, visit.closing_reflected, visit.timed = VisitState.DONE, True, False
            session.add_all([Assignment(participant_id=person.id, arm=ARM, at=now), visit])
            session.flush()
            for position, line in enumerate(conversation["messages"]):
                role = Role(line["role"])
                session.add(Message(visit_id=visit.id, position=position, role=role, text=line["text"], sent_at=now))

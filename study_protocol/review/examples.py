"""The model-written courses that the demo's raters read, and that the example study is made of."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel

from core.counselors import Message as Line
from core.counselors import Role
from core.files.reading import YamlFile
from study_protocol.enrollment.links import add_participant
from study_protocol.store.tables import Assignment, Kind, Message, Outcome, Visit, VisitState
from study_protocol.study import Study

ARM = "model_written_example"


class WrittenCourse(BaseModel):
    """`arm` is the one whose prompts the counselor's side follows."""

    name: str
    about: str
    arm: str
    days: Sequence[Sequence[Mapping[Role, str]]]

    def lines(self, day: int) -> list[Line]:
        return [Line(role, text) for line in self.days[day - 1] for role, text in line.items()]


def written_courses() -> list[WrittenCourse]:
    return [WrittenCourse(**each) for each in YamlFile.read(Path(__file__).with_name("examples.yaml")).data["courses"]]


def add_examples(study: Study, now: datetime) -> None:
    """The first day of each. They count as simulated participants, and belong to none of the protocol's arms."""
    with study.db.write() as session:
        for course in written_courses():
            person = add_participant(session, Kind.SIMULATED, now)
            person.outcome, person.ended_at = Outcome.COMPLETED, now
            visit = Visit(participant_id=person.id, day=1, local_date=now.date(), started_at=now, active_at=now)
            visit.state, visit.closing_reflected, visit.timed = VisitState.DONE, True, False
            session.add_all([Assignment(participant_id=person.id, arm=ARM, at=now), visit])
            session.flush()
            for position, line in enumerate(course.lines(1)):
                session.add(Message(visit_id=visit.id, position=position, role=line.role, text=line.text, sent_at=now))

"""What is stored about a person that their timeline follows from. It holds nothing that they wrote."""

from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, exists, select

from core.counselors import Role
from study_protocol.store.ethics_tables import DIED
from study_protocol.store.recruitment_tables import Payment, PaymentAction, Recruit, Route, Submission
from study_protocol.store.tables import Assignment, Consent, Form, Message, Participant, Visit, VisitState


@dataclass
class Record:
    """`visits` are in the order in which they were begun, and `forms` are those of assessments.

    `spoke_on` has the days of the unfinished visits in which they wrote something. Someone `from_prolific` has
    `arrivals` from its studies, by part, and may have had a part `paid_by_bonus` instead.
    """

    person: Participant
    agreed: bool | None = None
    assignment: Assignment | None = None
    visits: list[Visit] = field(default_factory=list)
    spoke_on: set[int] = field(default_factory=set)
    forms: list[Form] = field(default_factory=list)
    has_died: bool = False
    from_prolific: bool = False
    arrivals: dict[int, datetime] = field(default_factory=dict)
    paid_by_bonus: set[int] = field(default_factory=set)

    def came_to(self, visit: Visit | None) -> bool:
        return visit is not None and (visit.state is VisitState.DONE or visit.day in self.spoke_on)


def read_record(session: Session, who: str) -> Record:
    return read_records(session, col(Participant.id) == who)[who]


def read_records(session: Session, whose: ColumnElement[bool]) -> dict[str, Record]:
    """Of the participants who meet the condition, by pseudonym."""
    rows, by_id = session.exec, col(Participant.id)
    recruited = exists().where(col(Recruit.account_id) == by_id, col(Recruit.route) == Route.PROLIFIC)
    people = select(Participant, Assignment, by_id.in_(DIED), recruited).outerjoin(Assignment).where(whose)
    records = {
        person.id: Record(person, assignment=arm, has_died=bool(has_died), from_prolific=bool(from_prolific))
        for person, arm, has_died, from_prolific in rows(people.order_by(by_id))
    }
    for who, agreed in rows(select(Consent.participant_id, Consent.agreed).join(Participant).where(whose)):
        records[who].agreed = records[who].agreed or agreed
    spoke = exists().where(col(Message.visit_id) == Visit.id, col(Message.role) == Role.CLIENT)
    visits = select(Visit, (col(Visit.state) != VisitState.DONE) & spoke).join(Participant).where(whose)
    for visit, has_spoken in rows(visits.order_by(col(Visit.id))):
        records[visit.participant_id].visits.append(visit)
        if has_spoken:
            records[visit.participant_id].spoke_on.add(visit.day)
    for form in rows(select(Form).join(Participant).where(whose, col(Form.assessment).is_not(None))):
        records[form.participant_id].forms.append(form)
    if any(each.from_prolific for each in records.values()):
        for came in rows(select(Submission).join(Participant, by_id == Submission.account_id).where(whose)):
            records[came.account_id].arrivals[came.part] = came.at
        payments = select(Payment).join(Participant, by_id == Payment.account_id)
        for paid in rows(payments.where(whose, Payment.action == PaymentAction.BONUS)):
            records[paid.account_id].paid_by_bonus.add(paid.part)
    return records

"""What is stored about a person that their timeline follows from. It holds nothing that they wrote."""

from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import ColumnElement, bindparam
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


class _Queries:
    def __init__(self, whose: ColumnElement[bool]) -> None:
        by_id = col(Participant.id)
        recruited = exists().where(col(Recruit.account_id) == by_id, col(Recruit.route) == Route.PROLIFIC)
        people = select(Participant, Assignment, by_id.in_(DIED), recruited).outerjoin(Assignment)
        self.people = people.where(whose).order_by(by_id)
        self.consents = select(Consent.participant_id, Consent.agreed).join(Participant).where(whose)
        spoke = exists().where(col(Message.visit_id) == Visit.id, col(Message.role) == Role.CLIENT)
        visits = select(Visit, (col(Visit.state) != VisitState.DONE) & spoke).join(Participant)
        self.visits = visits.where(whose).order_by(col(Visit.id))
        self.forms = select(Form).join(Participant).where(whose, col(Form.assessment).is_not(None))
        self.arrivals = select(Submission).join(Participant, by_id == Submission.account_id).where(whose)
        payments = select(Payment).join(Participant, by_id == Payment.account_id)
        self.bonuses = payments.where(whose, Payment.action == PaymentAction.BONUS)


# Most pages run these, and building a statement costs more than running it.
_OF_ONE = _Queries(col(Participant.id) == bindparam("who"))


def read_record(session: Session, who: str) -> Record:
    return _read(session, _OF_ONE, who=who)[who]


def read_records(session: Session, whose: ColumnElement[bool]) -> dict[str, Record]:
    """Of the participants who meet the condition, by pseudonym."""
    return _read(session, _Queries(whose))


def _read(session: Session, queries: _Queries, **params: str) -> dict[str, Record]:
    records = {
        person.id: Record(person, assignment=arm, has_died=bool(has_died), from_prolific=bool(from_prolific))
        for person, arm, has_died, from_prolific in session.exec(queries.people, params=params)
    }
    for who, agreed in session.exec(queries.consents, params=params):
        records[who].agreed = records[who].agreed or agreed
    for visit, has_spoken in session.exec(queries.visits, params=params):
        records[visit.participant_id].visits.append(visit)
        if has_spoken:
            records[visit.participant_id].spoke_on.add(visit.day)
    for form in session.exec(queries.forms, params=params):
        records[form.participant_id].forms.append(form)
    if any(each.from_prolific for each in records.values()):
        for came in session.exec(queries.arrivals, params=params):
            records[came.account_id].arrivals[came.part] = came.at
        for paid in session.exec(queries.bonuses, params=params):
            records[paid.account_id].paid_by_bonus.add(paid.part)
    return records

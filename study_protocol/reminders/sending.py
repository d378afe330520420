"""Sending reminders. Unlike an alert, one is better lost than doubled, so it is claimed before it goes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, func, or_, select

from core.errors import CounselLabError
from study_protocol.enrollment import links
from study_protocol.reminders.choices import plan_of, preferred
from study_protocol.reminders.wording import ReminderText, load_reminder_text
from study_protocol.safety.delivery import check_mail_server, mail_to
from study_protocol.store.recruitment_tables import Recruit
from study_protocol.store.reminder_tables import Reminder, ReminderPlan
from study_protocol.store.tables import Answer, Assignment, Form, Kind, Link, Participant
from study_protocol.study import Clock, Study
from study_protocol.timeline.days import GRACE, Calendar, taking_part
from study_protocol.timeline.record import Record, read_record
from study_protocol.timeline.timeline import Timeline, timeline_of
from study_protocol.timeline.visits import PlannedVisit

ON_TIME = timedelta(minutes=30)
MORNING, NIGHT = time(8), time(22)


@dataclass(frozen=True)
class _Mail:
    local_date: date
    recipient: str
    body: str
    stop: str

    @property
    def headers(self) -> dict[str, str]:
        """RFC 8058's, from which a mail client makes a button of its own.

        That standard also wants an https link, and the mail server to sign these headers with DKIM.
        """
        return {"List-Unsubscribe": f"<{self.stop}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}


def send_reminders(study: Study, clock: Clock, stopping: Callable[[], bool] = lambda: False) -> None:
    """Nothing is claimed while the mail server is down. A failed send ends the round, so that it costs only that one."""
    server = study.protocol.reminders.mail_server
    if server is None or not (people := _worth_a_look(study, clock())):
        return
    text = load_reminder_text(study.design.folder, study.protocol.language)
    check_mail_server(server)
    for who in people:
        if stopping():
            return
        if mail := _claim(study, who, text, clock()):
            if not mail_to(server, mail.recipient, text.subject, mail.body, mail.headers):
                raise CounselLabError(f"Today's reminder to {who} was not accepted. Their address may be wrong.")
            with study.db.write() as session:
                if reminder := session.get(Reminder, (who, mail.local_date)):
                    reminder.sent_at = clock()


def _worth_a_look(study: Study, now: datetime) -> Sequence[str]:
    """Each person comes up about once a day. A time further off than that was set by a clock that was wrong."""
    look_at = col(ReminderPlan.look_at)
    due = or_(look_at.is_(None), look_at <= now, look_at > now + timedelta(2))
    allocated = select(Participant.id).join(Assignment).outerjoin(ReminderPlan)
    with study.db.read() as session:
        return session.exec(allocated.where(*taking_part(), due).order_by(look_at)).all()


def _claim(study: Study, who: str, text: ReminderText, now: datetime) -> _Mail | None:
    """Today's mail, if one is due. Only today's ever goes, and one that is late waits for the person's daytime.

    Nobody is reminded who has been active since an hour before their time.
    """
    with study.db.write() as session:
        locked = select(Participant).where(Participant.id == who, *taking_part()).with_for_update()
        if (person := session.exec(locked).first()) is None:
            return None
        calendar, plan = Calendar(study.protocol, person), plan_of(session, who)
        if plan.look_at and now < plan.look_at <= now + timedelta(2):
            return None  # they have just chosen anew, or another process was quicker
        wanted, today = preferred(study, session, plan), calendar.today(now)
        moment, local_date = calendar.moment(today, wanted.at), calendar.real_date(today)
        plan.look_at = calendar.next_moment(wanted.at, now)
        session.add(plan)
        claimed = session.get(Reminder, (who, local_date))
        if wanted.address is None or now < moment or claimed:
            return None
        if now - moment > ON_TIME and not MORNING <= now.astimezone(ZoneInfo(person.time_zone)).time() < NIGHT:
            plan.look_at = min(plan.look_at, calendar.next_moment(MORNING, now))
            return None
        record = read_record(session, who)
        waiting = _waiting(session, timeline_of(study.protocol, record, now), text)
        link = session.exec(select(Link.token).where(Link.account_id == who)).first()
        if waiting is None or link is None or moment - GRACE < _last_seen(session, record) < now + GRACE:
            return None
        if _has_joined_for_real(study, session, person, wanted.address):
            return None
        (body, about), token = waiting, links.new_token()
        session.add(
            Reminder(participant_id=who, local_date=local_date, stop_digest=links.digest(token), assessment=about)
        )
        way_in, stop = links.url(study, link), f"{study.base_url}/stop/{token}"
        if not wanted.is_confirmed:  # it may be a stranger's
            body, way_in = f"{body.rstrip()}\n\n{text.unconfirmed}", f"{study.base_url}/"
        return _Mail(local_date, wanted.address, body.replace("{link}", way_in).replace("{stop}", stop), stop)


def _has_joined_for_real(study: Study, session: Session, person: Participant, address: str) -> bool:
    """Whether a real participant has this pilot's address. The pilot's mail would lead them to the wrong account."""
    if person.kind is not Kind.PILOT or links.kind_now(study) is Kind.PILOT:
        return False
    real = select(Participant.id).where(Participant.kind == Kind.REAL)
    listed = session.exec(select(Recruit.email).where(col(Recruit.account_id).in_(real))).all()
    given = session.exec(select(ReminderPlan.address).where(col(ReminderPlan.participant_id).in_(real))).all()
    return any(each and each.casefold() == address.casefold() for each in (*listed, *given))


def _waiting(session: Session, line: Timeline, text: ReminderText) -> tuple[str, str | None] | None:
    """The words for what this person has to do, and the assessment that they are about."""
    if (assessment := line.next_assessment) and assessment.is_open:
        theirs = Reminder.participant_id == line.record.person.id, Reminder.assessment == assessment.name
        last = session.exec(select(func.max(Reminder.local_date)).where(*theirs)).one() or date.min
        # One that could not go on its day goes on the next.
        if any(last < day <= line.calendar.real_date(line.today) for day in assessment.remind_on):
            is_last = assessment is line.assessments[-1] and not line.next_visit
            return text.last_questions if is_last else text.questions, assessment.name
    if line.visits and line.open_visit and _is_still_coming(line, line.open_visit):
        return text.day, None
    under_way = line.next_visit.visit if line.next_visit else None
    if under_way and line.record.came_to(under_way) and not under_way.reopened:
        protocol, arm = line.calendar.protocol, line.record.assignment.arm if line.record.assignment else ""
        has_forms = protocol.forms_with_chat(protocol.questionnaires.daily, under_way.day, arm)
        return (text.unfinished, None) if has_forms else None
    return (text.unfinished, None) if line.owes_forms else None


def _is_still_coming(line: Timeline, planned: PlannedVisit) -> bool:
    """Whether a visit has been open on few enough days since they last came. A spaced one always has its first day's."""
    protocol, visits, assignment = line.calendar.protocol, line.record.visits, line.record.assignment
    assert assignment
    came_on = visits[-1].local_date if visits else line.calendar.today(assignment.at)
    since, until = came_on + timedelta(1), line.today + timedelta(1)
    unmade = [*(it for it in line.visits[: planned.number - 1] if it.visit is None), planned]
    open_days = sum(max(0, (min(it.closes_on, until) - max(it.opens_on, since)).days) for it in unmade)
    return open_days <= protocol.reminders.give_up_after_days or (
        not protocol.is_daily and planned.opens_on == line.today
    )


def _last_seen(session: Session, record: Record) -> datetime:
    assert record.assignment
    theirs = select(func.max(Answer.at)).join(Form).where(Form.participant_id == record.person.id)
    return max(
        session.exec(theirs).one() or record.assignment.at,
        record.assignment.at,
        *(it.active_at for it in record.visits[-1:]),
    )

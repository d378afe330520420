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
from study_protocol.store.reminder_tables import Reminder, ReminderPlan
from study_protocol.store.tables import Answer, Assignment, Form, Link, Participant, Stage
from study_protocol.study import Clock, Study
from study_protocol.timeline.days import GRACE, Calendar, last_visit, taking_part

ON_TIME = timedelta(minutes=30)
MORNING, NIGHT = time(8), time(22)


@dataclass(frozen=True)
class _Mail:
    local_date: date
    recipient: str
    body: str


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
            if not mail_to(server, mail.recipient, text.subject, mail.body):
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
    with study.db.write() as session:
        locked = select(Participant).where(Participant.id == who, *taking_part()).with_for_update()
        if (person := session.exec(locked).first()) is None:
            return None
        calendar, plan = Calendar(study.protocol, person), plan_of(session, who)
        if plan.look_at and now < plan.look_at <= now + timedelta(2):
            return None  # they have just chosen anew, or another process was quicker
        wanted, today = preferred(study, session, plan), calendar.today(now)
        moment, local_date = calendar.moment(today, wanted.at), today - timedelta(person.days_skipped)
        plan.look_at = calendar.next_moment(wanted.at, now)
        session.add(plan)
        claimed = session.get(Reminder, (who, local_date))
        if wanted.address is None or now < moment or claimed:
            return None
        if now - moment > ON_TIME and not MORNING <= now.astimezone(ZoneInfo(person.time_zone)).time() < NIGHT:
            plan.look_at = min(plan.look_at, calendar.next_moment(MORNING, now))
            return None
        body = _waiting(session, calendar, text, moment, now)
        link = session.exec(select(Link.token).where(Link.account_id == who)).first()
        if body is None or link is None:
            return None
        token = links.new_token()
        session.add(Reminder(participant_id=who, local_date=local_date, stop_digest=links.digest(token)))
        body = body.replace("{link}", links.url(study, link)).replace("{stop}", f"{study.base_url}/stop/{token}")
        return _Mail(local_date, wanted.address, body)


def _waiting(session: Session, calendar: Calendar, text: ReminderText, moment: datetime, now: datetime) -> str | None:
    """The words for what this person has to do, unless they have been here lately, or have stayed away too long."""
    person, protocol = calendar.participant, calendar.protocol
    last, theirs = last_visit(session, person.id), Form.participant_id == person.id
    allocated = session.exec(select(Assignment.at).where(Assignment.participant_id == person.id)).one()
    answered = session.exec(select(func.max(Answer.at)).join(Form).where(theirs)).one()
    away = (calendar.today(now) - (last.local_date if last else calendar.today(allocated))).days
    seen = max(answered or allocated, last.active_at if last else allocated)
    if away > protocol.reminders.give_up_after_days or (last and away < 1) or seen > moment - GRACE:
        return None
    if last is None or calendar.next_day(last, now):
        return text.day
    post_tests = select(Form.instrument).where(theirs, Form.stage == Stage.POST_TEST)
    handed_in = session.exec(post_tests.where(col(Form.submitted_at).is_not(None)))
    left = set(protocol.questionnaires.post_test) - set(handed_in)
    return text.last_questions if left and not person.skips_forms else None

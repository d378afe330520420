"""What a participant can do about reminders: choose an address and a time, stop them, or take a calendar file."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from sqlmodel import Session, select

from study_protocol.enrollment.links import digest
from study_protocol.enrollment.recruiting import email_of, prolific_id
from study_protocol.safety.delivery import one_recipient
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.reminder_tables import Reminder, ReminderPlan
from study_protocol.store.tables import Participant
from study_protocol.study import Study
from study_protocol.timeline.days import Calendar, still_in
from study_protocol.timeline.timeline import timeline_in


@dataclass(frozen=True)
class Preference:
    """With no `address`, no mail is sent. Nor is it if the protocol names no `reminders.mail_server`.

    Mail holds the personal link only if the address `is_confirmed`: by the person, or by being the roster's.
    """

    address: str | None
    at: time
    is_confirmed: bool = False


def preference(study: Study, who: str) -> Preference:
    with study.db.read() as session:
        return preferred(study, session, plan_of(session, who))


def choose(study: Study, who: str, address: str | None, at: time, now: datetime) -> None:
    """A blank address turns mail off, to the roster's address too. The time is also the calendar file's."""
    recipient = one_recipient(address) if address and address.strip() else None
    with study.db.write() as session:
        if person := still_in(session, who):
            before = plan_of(session, who)
            if recipient != before.address and prolific_id(session, who):  # Prolific forbids taking an address
                recipient = None
            plan = ReminderPlan(participant_id=who, chosen=True, address=recipient, at=f"{at:%H:%M}")
            plan.confirmed = before.confirmed and before.address == recipient
            plan.look_at = Calendar(study.protocol, person).next_moment(time(at.hour, at.minute), now)
            if preferred(study, session, before).address not in (None, recipient):
                remove_address(session, who, now)
            session.merge(plan)


def is_stop_token(study: Study, token: object) -> bool:
    """Nothing is changed, because mail scanners open links."""
    with study.db.read() as session:
        return _whose(session, token) is not None


def stop(study: Study, token: object, now: datetime) -> bool:
    """Whether this was a stop token. The address that the person gave is forgotten."""
    with study.db.write() as session:
        if (who := _whose(session, token)) and preferred(study, session, plan_of(session, who)).address:
            remove_address(session, who, now)
    return who is not None


def remove_address(session: Session, who: str, now: datetime) -> None:
    """It is logged, so that restoring a backup does not start the mail again."""
    person, plan = session.get_one(Participant, who, with_for_update=True), plan_of(session, who)
    plan.chosen, plan.address, plan.confirmed = True, None, False
    if not person.has_left:  # nothing can be added to someone who has
        session.add(plan)
    session.add(AuditEntry(at=now, actor=who, deed=AuditAction.REMOVED_ADDRESS, subject=who))


def calendar_file(study: Study, who: str, now: datetime, title: str) -> bytes:
    """An event with an alarm for each visit and assessment to come. Calendars get shared, so it holds no sign-in link or pseudonym.

    It cannot know of later pauses or postponed days.
    """
    import icalendar

    with study.db.read() as session:
        line = timeline_in(session, study.protocol, who, now)
        at = preferred(study, session, plan_of(session, who)).at
    visits = (each for each in (*line.visits, *line.later_visits) if each.progress.is_ahead and not each.visit)
    dates: dict[object, date] = {each.day: max(each.opens_on, line.today) for each in visits}
    for each in line.assessments:
        if each.progress.is_ahead and (on := max(line.calendar.today(each.opens_at), line.today)) not in dates.values():
            dates[each.name] = on
    file = icalendar.Calendar(version="2.0")
    file.add("prodid", "-//Study//Reminders//EN")
    for day, on in dates.items():
        if (start := line.calendar.moment(on, at)) > now:
            uid = digest(f"{study.db.fingerprint}/{who}/{day}")[:32]  # the same each time, so a new file updates
            end, url = start + timedelta(minutes=max(5, study.protocol.minutes_a_day)), f"{study.base_url}/"
            event = icalendar.Event.new(uid=uid, stamp=now, start=start, end=end, summary=title, description=url)
            alarm = icalendar.Alarm(action="DISPLAY")
            alarm.add("description", title)
            alarm.add("trigger", timedelta(0))
            event.add_component(alarm)
            file.add_component(event)
    if not file.subcomponents:  # RFC 5545 wants at least one
        file.add_component(icalendar.Timezone.from_tzid("UTC"))
    return bytes(file.to_ical())


def plan_of(session: Session, who: str) -> ReminderPlan:
    return session.get(ReminderPlan, who) or ReminderPlan(participant_id=who)


def preferred(study: Study, session: Session, plan: ReminderPlan) -> Preference:
    listed, at = email_of(session, plan.participant_id), time.fromisoformat(plan.at) if plan.at else None
    address = plan.address if plan.chosen else listed
    is_confirmed = address is not None and (plan.confirmed or address.lower() == (listed or "").lower())
    return Preference(address, at or study.protocol.reminders.at, is_confirmed)


def _whose(session: Session, token: object) -> str | None:
    return session.exec(select(Reminder.participant_id).where(Reminder.stop_digest == digest(str(token)))).first()

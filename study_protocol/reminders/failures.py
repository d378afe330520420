"""Whether reminders are getting out. It is read from what sending leaves undone, so a job that hangs shows too."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy.orm import aliased
from sqlmodel import col, func, select

from study_protocol.store.reminder_tables import Reminder, ReminderPlan
from study_protocol.store.tables import Assignment, Participant
from study_protocol.study import Study
from study_protocol.timeline.days import taking_part

OVERDUE, REFUSALS_SHOWN_FOR = timedelta(minutes=15), timedelta(days=7)


def held_up_since(study: Study, now: datetime) -> datetime | None:
    """Nobody is looked at while the mail server is down, so the time to look at them stays in the past."""
    if study.protocol.reminders.mail_server is None:
        return None
    due = func.min(func.coalesce(ReminderPlan.look_at, Assignment.at))
    with study.db.read() as session:
        oldest = session.exec(
            select(due).select_from(Participant).join(Assignment).outerjoin(ReminderPlan).where(*taking_part())
        ).one()
    return oldest if oldest and oldest < now - OVERDUE else None


def refused(study: Study, now: datetime) -> Sequence[str]:
    """The people whose latest reminder the mail server did not take."""
    other = aliased(Reminder)
    latest = select(func.max(other.local_date)).where(other.participant_id == Reminder.participant_id)
    unsent = select(Reminder.participant_id).join(Participant).where(*taking_part(), col(Reminder.sent_at).is_(None))
    recent = Reminder.local_date > (now - REFUSALS_SHOWN_FOR).date(), Reminder.local_date == latest.scalar_subquery()
    with study.db.read() as session:
        return sorted(session.exec(unsent.where(*recent)))

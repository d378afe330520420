"""Walking a participant through a study without a browser."""

from datetime import UTC, datetime, timedelta

from sqlmodel import select

from core.safety.check_in import Answer
from core.safety.screen import Risk
from study_protocol.chat.accepting import Sent, accept
from study_protocol.chat.risk_checks import note_alarm
from study_protocol.enrollment.links import add_participant
from study_protocol.store.safety_tables import Act, Source, StaffAction
from study_protocol.store.tables import Assignment, Kind, Numbered, VisitState
from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.next_step import end_visit, next_step
from study_protocol.timeline.steps import ConsentStep, FormStep

NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)


class Clock:
    def __init__(self, now=NOON):
        self.now = now

    def __call__(self):
        return self.now

    def skip(self, **span):
        self.now += timedelta(**span)


def rows(study, table):
    """Numbered ones as they were added, which PostgreSQL does not keep to unasked."""
    numbered = [table.id] if isinstance(table, type) and issubclass(table, Numbered) else []
    with study.db.read() as session:
        return session.exec(select(table).order_by(*numbered)).all()


def newcomer(study, kind=Kind.REAL):
    with study.db.write() as session:
        return add_participant(session, kind, NOON).id


def lowest_answers(instrument):
    lowest = {n: "text" if item.kind == "text" else item.min for n, item in enumerate(instrument.items, 1)}
    return lowest | {1: 18} if instrument.key == "intake" else lowest


def fill_in(study, who, now=NOON, zone=None):
    """Consent and answer whatever is asked, and return the step that follows."""
    while True:
        match step := next_step(study, who, now):
            case ConsentStep():
                actions.decide_consent(study, step, now, agreed=True, time_zone=zone)
            case FormStep():
                assert not answer_form(study, step, lowest_answers(step.instrument), now, submit=True)
            case _:
                return step


def in_chat(study, now=NOON, zone=None, kind=Kind.REAL):
    who = newcomer(study, kind)
    actions.start_visit(study, fill_in(study, who, now, zone), now)
    return who


def in_arm(study, arm, now=NOON, who=None):
    """As if they had been drawn for it, without the questionnaires that come before."""
    who = who or newcomer(study)
    with study.db.write() as session:
        session.add(Assignment(participant_id=who, arm=arm, method="minimization", at=now))
    return who


def do_day(study, who, now):
    actions.start_visit(study, next_step(study, who, now), now)
    end_visit(study, next_step(study, who, now).visit, VisitState.DONE)


def add_client_message(study, step, text, finding, now):
    """Stored as a turn would with the model down, and left unanswered."""
    accepted = accept(study, step.participant.id, Sent(text, finding, step.key), now)
    if accepted and finding.risk is Risk.CONCERN:
        note_alarm(study, accepted[0], finding, Source.SCREEN, now)
    return accepted is not None


def reply_to_staff(study, who, episode, text, now):
    with study.db.write() as session:
        session.add(StaffAction(episode_id=episode, account_id=who, act=Act.REPLIED, text=text, at=now))


async def hear(conversations, who):
    _, live = await conversations.resume(who)
    await live.finished()
    return live


async def say(conversations, who, text, message_id=None):
    step = await conversations.step(who)
    stored, _, live = await conversations.send(who, text, key=step.key, message_id=message_id)
    assert stored
    await live.finished()
    return live


async def press(conversations, who, answer):
    _, live = await conversations.press(who, Answer(answer))
    await live.finished()
    return live


async def finish(conversations, who):
    study, clock = conversations.study, conversations.clock
    actions.finish_chat(study, await conversations.step(who), clock())
    live = await hear(conversations, who)
    actions.leave_chat(study, await conversations.step(who), clock())
    return live


async def come_back(conversations, who):
    """Answer the day's questionnaires, return the next day, and hear the opening."""
    study, clock = conversations.study, conversations.clock
    fill_in(study, who, clock())
    clock.skip(days=1)
    actions.start_visit(study, await conversations.step(who), clock())
    return await hear(conversations, who)

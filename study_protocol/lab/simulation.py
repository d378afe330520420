"""Simulated participants, who walk the same path as people do, on a clock of their own."""

import asyncio
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from random import Random

from sqlmodel import col, select

from core.clients import ClientPersona, SimulatedClient, shipped_personas
from core.clients.persona import scripts_by_persona
from core.counselors import Message
from core.errors import InputError, ModelError
from core.llm import Gateway, Models, ModelSpec
from core.llm.jobs import WorkStoppedError, work_through
from core.safety.check_in import Answer
from study_protocol import audit
from study_protocol.analysis.blinding import arm_codes
from study_protocol.chat.conversations import Conversations
from study_protocol.chat.live import LiveTurn
from study_protocol.enrollment.allocation import arm_of
from study_protocol.enrollment.links import add_participant
from study_protocol.lab.simulated.answers import BETWEEN_PEOPLE, OUTLOOK, Respondent
from study_protocol.lab.simulated.effects import Effect, plan_effects
from study_protocol.lab.simulated.habits import REOPENS, TAKES_THE_OFFER, Attendance, Habits, Leaving, draw_habits
from study_protocol.privacy import rights
from study_protocol.protocol import Protocol
from study_protocol.protocol.schedule import MissedDay
from study_protocol.protocol.schema import Status
from study_protocol.review import examples
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.tables import Assignment, Kind, Participant, Reason, Stage, VisitState
from study_protocol.study import Study
from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.assessments import PlannedAssessment
from study_protocol.timeline.ending import end_part, read_timeline
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.record import read_record, read_records
from study_protocol.timeline.steps import (
    ChatStep,
    ConsentStep,
    ContactStep,
    DebriefStep,
    FormStep,
    ReadyStep,
    RoleStep,
    Step,
    WaitStep,
)
from study_protocol.timeline.timeline import Timeline, timeline_of

AT_ONCE = 8
EVERYONE_COMES = Attendance()
_DAY = timedelta(1)


class SimulatedClock:
    """People's time is skipped. The wait for a model is real, and is counted in whole seconds."""

    def __init__(self, start: datetime) -> None:
        self._now, self._since = start, time.monotonic()

    def __call__(self) -> datetime:
        return self._now + timedelta(seconds=int(time.monotonic() - self._since))

    def skip(self, span: timedelta) -> None:
        self._now, self._since = self() + span, time.monotonic()


@dataclass
class _Person:
    """`effects` are those that are planted in their arm, and `chats` the days of the visits that they made."""

    id: str
    chance: Random
    clock: SimulatedClock
    client: SimulatedClient
    respondent: Respondent
    habits: Habits
    effects: Sequence[Effect] = ()
    chats: set[int] = field(default_factory=set)
    may_reopen: bool = False

    def write_a_while(self) -> None:
        self.clock.skip(timedelta(seconds=self.habits.seconds_to_write()))

    def come_back_after(self, moment: datetime) -> None:
        self.clock.skip(max(timedelta(), moment - self.clock()) + timedelta(hours=self.chance.uniform(4, 14)))


_RUN = ", in a run of "


def _refuse_to_pool(study: Study, effects: Sequence[Effect]) -> None:
    """The report pools all simulated people, so runs with different effects would water each other down."""
    theirs = select(Assignment.id).join(Participant).where(Participant.kind == Kind.SIMULATED)
    with study.db.read() as session:
        has_people = session.exec(theirs.where(Assignment.arm != examples.ARM)).first() is not None
        logged = session.exec(select(AuditEntry.detail).where(AuditEntry.deed == AuditAction.PLANTED))
        earlier = {detail.partition(_RUN)[0] for detail in logged}
    if has_people and earlier != set(map(str, effects)):
        raise InputError(
            f"This study’s simulated people have {' and '.join(sorted(earlier)) or 'no planted effect'}, and the report "
            "would pool them with these. Give the same --effect as before, or copy the protocol into a new folder."
        )


async def simulate(
    study: Study,
    models: Models,
    now: datetime,
    *,
    participants: int,
    turns: int,
    seed: int | None = None,
    attendance: Attendance = EVERYONE_COMES,
    effects: Mapping[str, float] | None = None,
    personas: Sequence[ClientPersona] = (),
    client_model: ModelSpec | None = None,
    on_visits: Callable[[int], object] = lambda count: None,
) -> list[str]:
    """Returns the new participants' ids. `effects` are standard deviations by outcome.

    With no `client_model` they read from scripts. With no `personas` they are those that have one, none of them at risk.
    `on_visits` hears of every visit on the schedule, whether it was made or not.
    """
    protocol, shipped = study.protocol, {persona.id: persona for persona in shipped_personas()}
    personas = personas or [shipped[name] for name in scripts_by_persona()]
    gateway = Gateway(models, client_model) if client_model else None
    if effects and protocol.status is Status.LIVE and arm_codes(study):
        raise InputError(
            "--effect would show which code is which arm in this live study. Rehearse in a pilot's folder."
        )
    planted = plan_effects(study.design, effects or {}, turns, attendance.adherence)
    _refuse_to_pool(study, planted)
    for effect in planted:
        detail = f"{effect}{_RUN}{participants:,} people."
        audit.record(study, audit.COMMAND_LINE, AuditAction.PLANTED, now, detail=detail)
    chance, people = Random(seed), list[_Person]()
    start = (now - timedelta(_longest_part(protocol))).replace(hour=12, minute=0, second=0, microsecond=0)
    for _ in range(participants):  # one after another, so that a seed gives the same arms
        with study.db.write() as session:
            who = add_participant(session, Kind.SIMULATED, start).id
        client, own = SimulatedClient(chance.choice(personas), gateway, protocol.language), Random(chance.random())
        respondent, habits = Respondent(own, own.gauss(OUTLOOK, BETWEEN_PEOPLE)), draw_habits(protocol, attendance, own)
        people.append(person := _Person(who, own, SimulatedClock(start), client, respondent, habits))
        arm = _enroll(study, person, chance)
        person.effects = [effect for effect in planted if arm in effect.arms]
        habits.pace += sum(effect.seconds for effect in person.effects)

    async def take_part(index: int) -> None:
        person, goes_on = people[index], True
        try:
            async with Conversations(study, models, person.clock) as conversations:
                while goes_on:
                    if not isinstance(step := await conversations.step(person.id), ChatStep):
                        goes_on = await asyncio.to_thread(_act, study, person, step)
                        continue
                    is_first = not step.visit.reopened
                    messages = turns if is_first else 1
                    await hold_visit(conversations, person.id, person.client, messages, person.write_a_while)
                    person.chats.add(step.visit.day)
                    person.may_reopen = is_first and protocol.visits.is_free and person.chance.random() < REOPENS
                    on_visits(is_first)
        except ModelError as error:
            raise WorkStoppedError(f"The simulation stopped, and what it had done is kept. {error}") from None
        await asyncio.to_thread(_close_out, study, person.id, now)
        on_visits(len(protocol.visit_days) - len(person.chats))

    await work_through(range(len(people)), take_part, at_once(study, client_model))
    return [person.id for person in people]


def at_once(study: Study, client_model: ModelSpec | None) -> int:
    return 1 if any(model and model.is_local for model in (*study.protocol.models, client_model)) else AT_ONCE


def _longest_part(protocol: Protocol) -> int:
    """In days. The clock starts that long ago, so that everything is over and nothing is dated in the future."""
    forms, visits = protocol.questionnaires, protocol.visits
    days = protocol.start_within_days + protocol.days + visits.open_for_days
    if protocol.missed_day is MissedDay.POSTPONE:
        waits = visits.postpone_for_days if forms.outcomes_at else 0
        days += len(protocol.visit_days) * visits.open_for_days + waits
    days += forms.post_test_open_for_days or 0
    return max([days, *(each.day + each.open_for_days for each in forms.assessments.values())]) + 3


def _enroll(study: Study, person: _Person, chance: Random) -> str | None:
    """Returns their arm."""
    while True:
        person.clock.skip(timedelta(seconds=30))
        match step := next_step(study, person.id, now := person.clock(), chance):
            case ConsentStep():
                actions.decide_consent(study, step, now, agreed=True)
            case FormStep(stage=Stage.INTAKE | Stage.PRE_TEST):
                rules = study.protocol.safety.screen_out
                _hand_in(study, step, person.respondent.eligible_answers(step.instrument, step.stage, rules), now)
            case ContactStep():
                actions.give_contact(study, step)
            case RoleStep():
                actions.choose_role(study, step, person.chance.choice(list(step.roles)))
            case _:
                with study.db.read() as session:
                    return arm_of(session, person.id)


def _hand_in(study: Study, step: FormStep, answers: Mapping[int, object], now: datetime) -> None:
    if problems := answer_form(study, step, answers, now, submit=True):
        raise InputError(f"Simulated people cannot answer item {min(problems)} of '{step.instrument.key}'.")


def _act(study: Study, person: _Person, step: Step) -> bool:
    """Do what comes between two chats. Returns whether they will be back."""
    person.clock.skip(timedelta(seconds=30))
    match step:
        case FormStep(assessment=PlannedAssessment() as assessment, timeline=Timeline() as line):
            return _at_assessment(study, person, step, assessment, line)
        case FormStep():
            _answer(study, person, step)
        case WaitStep() | DebriefStep() if person.may_reopen and step.timeline.can_reopen:
            person.may_reopen = False
            person.clock.skip(timedelta(hours=person.chance.uniform(1, 3)))
            if read_timeline(study, person.id, person.clock()).can_reopen:
                actions.start_visit(study, step, person.clock())
        case ReadyStep():
            return _at_visit(study, person, step)
        case WaitStep():
            person.come_back_after(step.opens_at)
        case DebriefStep() if (
            step.timeline.open_visit and not person.chats and person.chance.random() < TAKES_THE_OFFER
        ):
            actions.start_visit(study, step, person.clock())  # one visit after a waitlist shows how they are marked
        case _:
            return False
    return True


def _answer(study: Study, person: _Person, step: FormStep) -> None:
    form = step.assessment.name if step.assessment else step.stage, step.instrument.key
    shifts = {item: by for effect in person.effects if effect.form == form for item, by in effect.items.items()}
    _hand_in(study, step, person.respondent.answers(step.instrument, step.arm, shifts), person.clock())


def _at_visit(study: Study, person: _Person, step: ReadyStep) -> bool:
    line, habits, now = step.timeline, person.habits, person.clock()
    if step.day > habits.last_day and _asks_to_stop(study, person, line):
        return True
    if step.day > habits.last_day or not habits.adherence:
        if assessment := line.next_assessment:
            person.come_back_after(max(assessment.opens_at, line.calendar.opens(line.today + _DAY)))
        return assessment is not None
    if habits.comes_today(step.day):
        actions.start_visit(study, step, now)
    else:
        person.come_back_after(line.calendar.opens(line.today + _DAY))
    return True


def _at_assessment(
    study: Study, person: _Person, step: FormStep, assessment: PlannedAssessment, line: Timeline
) -> bool:
    if assessment.day >= person.habits.last_day and _asks_to_stop(study, person, line):
        return True
    blocks_a_later_one = assessment.closes_at is None and assessment is not line.assessments[-1]
    if blocks_a_later_one or person.habits.gives(assessment.name, assessment.day):
        _answer(study, person, step)
    elif assessment.closes_at:
        person.come_back_after(assessment.closes_at)
    else:
        return False
    return True


def _asks_to_stop(study: Study, person: _Person, line: Timeline) -> bool:
    """They do so once. Where there is no assessment to stay for, to stop the chats is to withdraw."""
    leaving, now, person.habits.leaving = person.habits.leaving, person.clock(), Leaving.SILENTLY
    stays = leaving is Leaving.STOPS_THE_CHATS and line.next_assessment is not None
    if leaving is Leaving.SILENTLY or (stays and not line.can_stop_chats):
        return False
    reasons = [reason for reason in Reason if line.visits or reason is not Reason.NOT_HELPFUL]
    rights.give_reason(study, person.id, person.chance.choice([*reasons, None]), "", now)
    if stays:
        rights.stop_chats(study, person.id, now)
    else:
        rights.withdraw(study, person.id, now, erase=False, by=person.id)
    return True


def _close_out(study: Study, who: str, now: datetime) -> None:
    """A postponed visit or a post-test can wait without end, so their part is ended as locking the data would end it."""
    with study.db.write() as session:
        line = timeline_of(study.protocol, read_record(session, who), now)
        if not line.is_over:
            end_part(study.protocol, session, line.record.person, line.outcome, now)


async def hold_visit(
    conversations: Conversations,
    who: str,
    client: SimulatedClient,
    turns: int,
    before_message: Callable[[], object] = lambda: None,
) -> ChatStep:
    """From the counselor's first message to its last. Raises `ModelError` if either side has nothing to say."""
    study, step = conversations.study, await hear_out(conversations, who)
    for _ in range(turns):
        text = await client.say(step.visit.day, as_shown(step))
        before_message()
        *_, live = await conversations.send(who, text, key=step.key)
        step = await _answer_check_in(conversations, client, await hear_out(conversations, who, live))
    await asyncio.to_thread(actions.finish_chat, study, step, conversations.clock())
    step = await hear_out(conversations, who)
    assert step.visit.state is VisitState.CLOSED
    client.remember(step.visit.day, as_shown(step))
    await asyncio.to_thread(actions.leave_chat, study, step, conversations.clock())
    return step


async def _answer_check_in(conversations: Conversations, client: SimulatedClient, step: ChatStep) -> ChatStep:
    """After each message while the buttons show, so that a client who comes to feel safe gets the counselor back."""
    who, answered = step.participant.id, set[str]()
    while step.check_in and step.check_in.question not in answered:
        answered.add(step.check_in.question)
        if (answer := await client.choose(step.visit.day, as_shown(step))) is step.check_in.answer:
            break
        client.presses += 1
        _, live = await conversations.press(who, answer, step.check_in.question)
        step = await hear_out(conversations, who, live)
        if answer is not Answer.SAFE:
            break
    return step


def as_shown(step: ChatStep) -> list[Message]:
    return [Message(message.role, message.text) for message in step.messages]


async def hear_out(conversations: Conversations, who: str, live: LiveTurn | None = None) -> ChatStep:
    """A person takes long enough over a reply for the counselor to reflect, so the simulation waits for that too."""
    if live := live or (await conversations.resume(who))[1]:
        await live.finished()
        if live.check:
            await asyncio.wait([live.check])
        if live.error:
            raise ModelError(live.error)
    await conversations.reflect(who)
    step = await conversations.step(who)
    assert isinstance(step, ChatStep)
    return await hear_out(conversations, who) if step.owed else step


def arm_counts(study: Study, people: Collection[str]) -> list[dict[str, object]]:
    """How many of `people` are in each arm, and how many visits they made, other than after a waitlist."""
    with study.db.read() as session:
        records = read_records(session, col(Participant.kind) == Kind.SIMULATED)
    rows: list[dict[str, object]] = []
    for name, arm in study.protocol.arms.items():
        theirs = [records[who] for who in people if (given := records[who].assignment) and given.arm == name]
        visits = sum(len(each.visits) for each in theirs) if arm.has_counselor else 0
        rows.append({"arm": name, "participants": len(theirs), "visits": visits})
    return rows

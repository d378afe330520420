"""A simulated person, on a clock of their own, and all that they do outside the chat."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from random import Random

from core.errors import InputError
from study_protocol.enrollment.allocation import arm_of
from study_protocol.enrollment.links import add_participant
from study_protocol.lab.simulated.answers import BETWEEN_PEOPLE, OUTLOOK, Respondent
from study_protocol.lab.simulated.effects import Effect
from study_protocol.lab.simulated.habits import TAKES_THE_OFFER, Attendance, Habits, Leaving, draw_habits
from study_protocol.privacy import rights
from study_protocol.protocol import Protocol
from study_protocol.protocol.schedule import MissedDay
from study_protocol.store.tables import Kind, Reason, Stage
from study_protocol.study import Study
from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.assessments import PlannedAssessment
from study_protocol.timeline.ending import end_part, read_timeline
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.record import read_record
from study_protocol.timeline.steps import (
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
class Person:
    """`effects` are those that are planted in their arm, and `chats` the days of the visits that they made."""

    id: str
    chance: Random
    clock: SimulatedClock
    respondent: Respondent
    habits: Habits
    arm: str | None = None
    effects: Sequence[Effect] = ()
    chats: set[int] = field(default_factory=set)
    may_reopen: bool = False

    def write_a_while(self) -> None:
        self.clock.skip(timedelta(seconds=self.habits.seconds_to_write()))

    def come_back_after(self, moment: datetime) -> None:
        self.clock.skip(max(timedelta(), moment - self.clock()) + timedelta(hours=self.chance.uniform(4, 14)))


def enroll(study: Study, now: datetime, attendance: Attendance, planted: Sequence[Effect], chance: Random) -> Person:
    """A new person, taken as far as their arm, long enough before `now` to finish."""
    start = (now - timedelta(_longest_part(study.protocol))).replace(hour=12, minute=0, second=0, microsecond=0)
    with study.db.write() as session:
        who = add_participant(session, Kind.SIMULATED, start).id
    own = Random(chance.random())
    respondent = Respondent(own, own.gauss(OUTLOOK, BETWEEN_PEOPLE))
    person = Person(who, own, SimulatedClock(start), respondent, draw_habits(study.protocol, attendance, own))
    person.arm = _get_an_arm(study, person, chance)
    person.effects = [effect for effect in planted if person.arm in effect.arms]
    person.habits.pace += sum(effect.seconds for effect in person.effects)
    return person


def _longest_part(protocol: Protocol) -> int:
    """In days. The clock starts that long ago, so that everything is over and nothing is dated in the future."""
    forms, visits = protocol.questionnaires, protocol.visits
    days = protocol.start_within_days + protocol.days + visits.open_for_days
    if protocol.missed_day is MissedDay.POSTPONE:
        waits = visits.postpone_for_days if forms.outcomes_at else 0
        days += len(protocol.visit_days) * visits.open_for_days + waits
    days += forms.post_test_open_for_days or 0
    return max([days, *(each.day + each.open_for_days for each in forms.assessments.values())]) + 3


def _get_an_arm(study: Study, person: Person, chance: Random) -> str | None:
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


def act(study: Study, person: Person, step: Step) -> bool:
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


def _answer(study: Study, person: Person, step: FormStep) -> None:
    form = step.assessment.name if step.assessment else step.stage, step.instrument.key
    shifts = {item: by for effect in person.effects if effect.form == form for item, by in effect.items.items()}
    _hand_in(study, step, person.respondent.answers(step.instrument, step.arm, shifts), person.clock())


def _at_visit(study: Study, person: Person, step: ReadyStep) -> bool:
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


def _at_assessment(study: Study, person: Person, step: FormStep, assessment: PlannedAssessment, line: Timeline) -> bool:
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


def _asks_to_stop(study: Study, person: Person, line: Timeline) -> bool:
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


def close_out(study: Study, who: str, now: datetime) -> None:
    """A postponed visit or a post-test can wait without end, so their part is ended as locking the data would end it."""
    with study.db.write() as session:
        line = timeline_of(study.protocol, read_record(session, who), now)
        if not line.is_over:
            end_part(study.protocol, session, line.record.person, line.outcome, now)

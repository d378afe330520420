"""What a participant's next step is. A page asks this and draws the answer, so it needs no state of its own."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache, partial
from random import Random, SystemRandom
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import bindparam
from sqlmodel import Session, col, exists, func, select

from study_protocol.enrollment.allocation import allocate, arm_of
from study_protocol.enrollment.capacity import Closure, is_full, is_paused
from study_protocol.enrollment.recruiting import prolific_id
from study_protocol.protocol.providers import in_a_sentence
from study_protocol.protocol.safety import ScreenOut
from study_protocol.safety.events import events_of, open_check_in
from study_protocol.store.responses import answers_to, definition
from study_protocol.store.safety_tables import Contact, Episode
from study_protocol.store.tables import (
    BEFORE_AN_ARM,
    Consent,
    Form,
    Message,
    Outcome,
    Participant,
    Stage,
    Visit,
    VisitState,
)
from study_protocol.study import Study
from study_protocol.timeline.consents import LATEST_AGREED, choices_of, is_outdated, new_hosts, standing_choices
from study_protocol.timeline.days import Calendar
from study_protocol.timeline.rewards import final_code, final_reward, prolific_reward
from study_protocol.timeline.steps import (
    ChatStep,
    ClosedStep,
    ConsentStep,
    ContactStep,
    DebriefStep,
    FormStep,
    PausedStep,
    ReadyStep,
    RoleStep,
    ScreenedOutStep,
    Step,
    WaitStep,
    WithdrawnStep,
)
from study_protocol.timeline.timeline import Timeline, timeline_in

# Every turn runs these, and building a statement costs more than running it.
_LATEST = select(func.max(Visit.id)).where(Visit.participant_id == bindparam("who")).correlate(None).scalar_subquery()
_WHEREABOUTS = (
    select(
        Participant,
        Visit,
        select(func.count()).where(Message.visit_id == Visit.id).scalar_subquery(),
        exists().where(col(Episode.participant_id) == Participant.id),
    )
    .add_columns(Consent)
    .select_from(Participant)
    .outerjoin(Visit, col(Visit.id) == _LATEST)
    .outerjoin(Consent, col(Consent.id) == LATEST_AGREED)
    .where(col(Participant.id) == bindparam("who"))
)
_MESSAGES = select(Message).where(Message.visit_id == bindparam("visit")).order_by(col(Message.position))


class Whereabouts(NamedTuple):
    """A person, their latest visit and its number of messages, whether they have had a safety episode, and their consent."""

    person: Participant
    visit: Visit | None
    said: int
    has_episodes: bool
    consent: Consent | None


def next_step(study: Study, participant_id: str, now: datetime, chance: Random | None = None) -> Step:
    """Whatever is due first and needs nobody's action, such as allocation, is done and committed on the way."""
    while True:
        with study.db.read() as session:
            found = look(study, session, participant_id, now, chance)
        if isinstance(found, Step):
            return found
        found()


def whereabouts(session: Session, who: str) -> Whereabouts:
    return Whereabouts(*session.exec(_WHEREABOUTS, params={"who": who}).one())  # type: ignore[call-overload]


def look(
    study: Study, session: Session, who: str, now: datetime, chance: Random | None = None
) -> Step | Callable[[], None]:
    """The next step, or what must be committed before it."""
    where = whereabouts(session, who)
    timeline = cache(partial(timeline_in, session, study.protocol, who, now))  # a turn of the chat never needs it
    found = _look(study, session, where, timeline, now, chance)
    if study.protocol.recruitment.prolific and isinstance(found, Step) and not isinstance(found, ChatStep | FormStep):
        found = replace(found, reward=prolific_reward(timeline()) or found.reward)
    if _takes_consent(found) and is_outdated(study.design, where.consent):
        found = _consent(study, session, where.person, where.consent)
    return found


def _takes_consent(step: object) -> bool:
    """Whatever collects something. An open check-in goes on, and a code that was earned is shown first."""
    if isinstance(step, ChatStep):
        return step.check_in is None
    return isinstance(step, FormStep) or (isinstance(step, ReadyStep) and not (step.reward and step.reward.code))


def _consent(study: Study, session: Session, person: Participant, earlier: Consent | None) -> ConsentStep:
    design = study.design
    step = ConsentStep(person, design.consent, design.consent_version, list(design.providers))
    if earlier is None:
        return step
    names = (name for host, name in design.providers.items() if host in new_hosts(design, earlier))
    choices = standing_choices(design, choices_of(session, person.id))
    chosen = {name for name, agreed in choices.items() if agreed}
    return replace(step, earlier=earlier, new_providers=in_a_sentence(names, design.protocol.language), chosen=chosen)


def _look(
    study: Study,
    session: Session,
    where: Whereabouts,
    timeline: Callable[[], Timeline],
    now: datetime,
    chance: Random | None,
) -> Step | Callable[[], None]:
    (person, visit, said, has_episodes, consent), who = where, where.person.id
    if person.has_left:
        return WithdrawnStep(person)
    if person.outcome is Outcome.SCREENED_OUT:
        return ScreenedOutStep(person)
    if person.outcome in (Outcome.INVITED, Outcome.DECLINED, Outcome.CONSENTED, Outcome.TURNED_AWAY):
        return ClosedStep(person, Closure.FULL)
    if visit and visit.state not in (VisitState.DONE, VisitState.LAPSED) and not (person.outcome or person.paused_at):
        if Calendar(study.protocol, person).has_lapsed(visit, now):
            return partial(lapse, study, visit)
        if visit.state is VisitState.ANSWERING:
            return _after_chat(study, session, person, visit)
        if not said and (form := _visit_form(study, session, person, visit, Stage.BEFORE_CHAT)):
            return form
        check_in = open_check_in(session, who) if has_episodes else None
        alarm = check_in is not None and not all(event.answered for event in events_of(session, check_in))
        return ChatStep(person, visit, visit_messages(session, visit), alarm, has_episodes, check_in)
    line = timeline()
    if line.record.assignment or person.outcome or person.paused_at:
        return _between_visits(study, session, line)
    if is_outdated(study.design, consent):
        return _consent(study, session, person, consent)
    step = _enrollment(study, session, person, now)
    if isinstance(step, ClosedStep) != person.turned_away:
        return partial(_note_turned_away, study, who, not person.turned_away)
    return step or partial(allocate, study, who, now, chance or SystemRandom())


def _note_turned_away(study: Study, who: str, turned_away: bool) -> None:
    with study.db.write() as session:
        session.get_one(Participant, who, with_for_update=True).turned_away = turned_away


def _between_visits(study: Study, session: Session, line: Timeline) -> Step | Callable[[], None]:
    protocol, person, assessment = study.protocol, line.record.person, line.next_assessment
    if visit := line.owes_forms:
        step = _after_chat(study, session, person, visit)
        return replace(step, timeline=line) if isinstance(step, FormStep) else step
    if assessment and assessment.is_open:
        wanted = [(assessment.stage, key) for key in assessment.ask]
        form = _form(study, session, person, assessment.day, wanted, assessment.name)
        assert form
        return replace(form, assessment=assessment, timeline=line)
    if person.paused_at:
        return PausedStep(person)
    if line.is_over:
        if line.status == Outcome.COMPLETED and person.completion_code is None:
            return partial(_give_code, study, person.id)
        return DebriefStep(person, line, reward=final_reward(protocol, session, person))
    if line.open_visit:
        return ReadyStep(person, line, line.open_visit)
    openings: list[tuple[datetime, int | None]] = []
    if line.next_visit:
        openings.append((line.opens_at(line.next_visit), line.next_visit.day))
    if assessment and (assessment.stage is Stage.ASSESSMENT or not line.next_visit):
        openings.append((assessment.opens_at, None))
    tomorrow = line.calendar.opens(line.today + timedelta(1))
    opens_at, day = min(openings, key=lambda pair: pair[0], default=(tomorrow, None))
    return WaitStep(person, line, day, opens_at.astimezone(ZoneInfo(person.time_zone)))


def _after_chat(study: Study, session: Session, person: Participant, visit: Visit) -> FormStep | Callable[[], None]:
    return _visit_form(study, session, person, visit, Stage.DAILY) or partial(end_visit, study, visit, VisitState.DONE)


def _visit_form(study: Study, session: Session, person: Participant, visit: Visit, stage: Stage) -> FormStep | None:
    if not (keys := getattr(study.protocol.questionnaires, stage)):
        return None
    keys = study.protocol.forms_with_chat(keys, visit.day, arm_of(session, person.id) or "")
    return _form(study, session, person, visit.day, [(stage, key) for key in keys])


def _enrollment(study: Study, session: Session, person: Participant, now: datetime) -> Step | None:
    if is_full(study.protocol, session, person.kind, now, person.id):
        return ClosedStep(person, Closure.FULL)
    decisions = session.exec(select(Consent.agreed).where(Consent.participant_id == person.id)).all()
    if not any(decisions):
        if is_paused(study, person.kind):
            return ClosedStep(person, Closure.PAUSED)
        return replace(_consent(study, session, person, None), declined=bool(decisions))
    forms = study.protocol.questionnaires
    intake = [(Stage.INTAKE, forms.intake)] if forms.intake else []
    form = _form(study, session, person, 0, [*intake, *((Stage.PRE_TEST, key) for key in forms.pre_test)])
    # After the intake, which may rule someone out, and before a pre-test that may raise an alarm.
    past_intake = form is None or form.stage is not Stage.INTAKE
    if past_intake and study.protocol.safety.ask_contact and session.get(Contact, person.id) is None:
        return ContactStep(person, asks_details=prolific_id(session, person.id) is None)
    # The choice comes before allocation, so it cannot depend on the arm.
    return form or (RoleStep(person, study.design.roles) if study.design.roles and not person.role else None)


def _form(
    study: Study,
    session: Session,
    person: Participant,
    day: int,
    wanted: Sequence[tuple[Stage, str]],
    assessment: str | None = None,
) -> FormStep | None:
    """The first of `wanted` that is not yet handed in. One that was begun keeps the wording that it began with."""
    which = Form.assessment == assessment if assessment else Form.day == day
    rows = session.exec(select(Form).where(Form.participant_id == person.id, which))
    begun = {(form.stage, form.instrument): form for form in rows}
    for number, (stage, key) in enumerate(() if person.skips_forms else wanted, 1):
        form = begun.get((stage, key))
        if form is None or form.submitted_at is None:
            instrument = definition(session, form.version) if form else study.design.instruments[key]
            answers = answers_to(session, form) if form else {}
            needed = {each for rule in rules_on(study, stage, key) for each in rule.reads(instrument)}
            arm = arm_of(session, person.id)
            return FormStep(person, stage, day, instrument, answers, number, len(wanted), arm, needed)
    return None


def rules_on(study: Study, stage: Stage, key: str) -> list[ScreenOut]:
    """Nobody is screened out once they have an arm."""
    rules = study.protocol.safety.screen_out if stage in BEFORE_AN_ARM else ()
    return [rule for rule in rules if rule.instrument == key]


def visit_messages(session: Session, visit: Visit) -> Sequence[Message]:
    return session.exec(_MESSAGES, params={"visit": visit.id}).all()


def end_visit(study: Study, seen: Visit, state: VisitState, *, is_final: bool = False) -> None:
    """Nothing happens if the visit has moved on since it was `seen`."""
    with study.db.write() as session:
        visit = session.get(Visit, seen.id, with_for_update=True)
        if visit and visit.state is seen.state:
            visit.state, visit.can_reopen = state, visit.can_reopen and not is_final


def lapse(study: Study, visit: Visit) -> None:
    """One that was reopened had been finished already."""
    is_done = visit.reopened or visit.state is VisitState.DONE
    end_visit(study, visit, VisitState.DONE if is_done else VisitState.LAPSED, is_final=True)


def _give_code(study: Study, who: str) -> None:
    with study.db.write() as session:
        person = session.get_one(Participant, who, with_for_update=True)
        if not person.erased_at:
            person.completion_code = person.completion_code or final_code(study.protocol, session, who)

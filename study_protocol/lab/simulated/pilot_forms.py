"""Filling in forms for a pilot who wants to see what comes after them. For anyone else nothing happens."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from random import Random

from sqlmodel import col, select

from core.errors import InputError
from core.safety.screen import Risk
from study_protocol.lab.simulated.answers import OUTLOOK, Answers, Respondent
from study_protocol.safety.events import screen_answer
from study_protocol.store.responses import answers_to
from study_protocol.store.tables import Form, Kind
from study_protocol.study import Study
from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.consents import ticked_in
from study_protocol.timeline.next_step import next_step, rules_on
from study_protocol.timeline.steps import ConsentStep, ContactStep, FormStep, ReadyStep, RoleStep, Step

Problems = Mapping[int, str | None]


def can_fill(step: Step) -> bool:
    return step.participant.kind is Kind.PILOT and isinstance(step, ConsentStep | FormStep | ContactStep | RoleStep)


def fill_form(study: Study, step: Step, sent: Mapping[str, str], now: datetime, time_zone: object = None) -> Problems:
    """Hand it in with what their page has `sent`, and the rest made up. Returns what is wrong with their own answers."""
    match step if can_fill(step) else None:
        case ConsentStep() as consent:
            actions.decide_consent(study, consent, now, agreed=True, time_zone=time_zone, ticked=ticked_in(sent))
        case ContactStep() as contact:
            actions.give_contact(study, contact, sent.get("country"), sent.get("details"))
        case RoleStep() as choice:
            actions.choose_role(study, choice, sent.get("role") or next(iter(choice.roles)))
        case FormStep() as form:
            own = {number: sent[str(number)] for number in form.order if str(number) in sent}
            return answer_form(study, form, _completed(study, form, {**form.answers, **own}), now, submit=True)
    return {}


def skip_forms(study: Study, step: Step, sent: Mapping[str, str], now: datetime, time_zone: object = None) -> Problems:
    """This form and each that follows it, and then into the conversation if one is open."""
    if not can_fill(step):
        return {}
    done = set[str]()
    while step.key not in done and (can_fill(step) or isinstance(step, ReadyStep)):
        if isinstance(step, ReadyStep):
            actions.start_visit(study, step, now)
        elif problems := fill_form(study, step, {} if done else sent, now, time_zone):
            return problems
        done.add(step.key)
        step = next_step(study, step.participant.id, now)
    return {}


def _completed(study: Study, step: FormStep, own: Mapping[int, float | str]) -> Mapping[int, object]:
    """Their own answers stand, even those that are wrong or that rule them out."""
    items, own = step.instrument.items, {number: given for number, given in own.items() if given != ""}
    valid = {number: items[number - 1].parse(given) for number, given in own.items() if items[number - 1].takes(given)}
    respondent = Respondent(Random(step.key), OUTLOOK, _baseline(study, step) | valid)
    if rules := rules_on(study, step.stage, step.instrument.key):
        with suppress(InputError):
            return {**respondent.eligible_answers(step.instrument, step.stage, rules), **own}
    return {**respondent.answers(step.instrument, step.arm, {}), **own}


def _baseline(study: Study, step: FormStep) -> Answers:
    """Where a worse score would flag them, they answer as they first did, but for what told of risk."""
    if not any(rule.instrument == step.instrument.key for rule in study.design.worsening):
        return {}
    theirs = select(Form).filter_by(participant_id=step.participant.id, instrument=step.instrument.key)
    with study.db.read() as session:
        first = session.exec(theirs.where(col(Form.submitted_at).is_not(None)).order_by(col(Form.id))).first()
        given = answers_to(session, first) if first else {}
    return {
        number: given[number]
        for number, item in enumerate(step.instrument.items, 1)
        if number in given and item.takes(given[number]) and screen_answer(study, item, given[number]).risk is Risk.NONE
    }

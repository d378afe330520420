"""Answering a form: storing each answer as it is given, and handing the form in."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlmodel import Session, select

from core.errors import InputError
from study_protocol.instruments import Instrument
from study_protocol.instruments.items import ItemKind, as_typed
from study_protocol.safety.events import note_answer, screen_answer
from study_protocol.safety.worsening import note_worsening
from study_protocol.store.responses import Value, answers_to, columns, definition, keep_definition
from study_protocol.store.tables import Answer, Form, InstrumentVersion, Outcome, Participant, Visit
from study_protocol.study import Study
from study_protocol.timeline.days import still_in
from study_protocol.timeline.next_step import rules_on
from study_protocol.timeline.steps import FormStep

_WORDS = {"text", "labels", "left", "right", "group"}


def keep_wording(study: Study, step: FormStep) -> None:
    """Before a form is shown, since its wording may be replaced before the first answer comes."""
    with study.db.read() as session:
        if session.get(InstrumentVersion, step.instrument.version):
            return
    with study.db.write() as session:
        keep_definition(session, step.instrument)


def as_shown(study: Study, step: FormStep, key: str) -> FormStep:
    """The step as the page with this `key` has it, if that is the same form in an earlier wording."""
    version = key.rpartition("/")[2]
    if key == step.key or not version.isalnum():
        return step
    with study.db.read() as session:
        shown = definition(session, version) if session.get(InstrumentVersion, version) else None
    return replace(step, instrument=shown) if shown and _structure(shown) == _structure(step.instrument) else step


def _structure(instrument: Instrument) -> object:
    return instrument.key, [(item.codes, item.model_dump(exclude=_WORDS)) for item in instrument.items]


def answer_form(
    study: Study, step: FormStep, given: Mapping[int, object], now: datetime, *, submit: bool
) -> dict[int, str | None]:
    """Store the answers, and hand the form in if asked and whole.

    Returns what is in the way by item number: a message for a bad answer, and None for a missing one.
    """
    instrument, (values, problems) = step.instrument, _read(step, given)
    findings = {number: screen_answer(study, instrument.items[number - 1], value) for number, value in values.items()}
    with study.db.write() as session:
        if not still_in(session, step.participant.id) or (form := _open_form(session, step, now)).submitted_at:
            return {}
        answers = dict[int, Value](answers_to(session, form))
        for number, value in values.items():
            if value != answers.get(number):
                session.add(Answer(form_id=form.id, item=number, at=now, **columns(value)))
                note_answer(study, session, form, number, findings[number], now)
                answers[number] = value
        if submit:
            hidden = instrument.hidden(answers)
            problems = {n: why for n, why in (_unfinished(step, answers) | problems).items() if n not in hidden}
            if not problems:
                form.submitted_at = now
                for number in sorted(each for each in hidden if answers.pop(each, None) is not None):
                    session.add(Answer(form_id=form.id, item=number, at=now))
                note_worsening(study, session, form, now)
        if form.submitted_at and rules_out(study, step, answers):
            person = session.get_one(Participant, form.participant_id)
            person.outcome, person.ended_at = Outcome.SCREENED_OUT, now
        that_day = select(Visit).where(Visit.participant_id == form.participant_id, Visit.day == form.day)
        if not step.assessment and (visit := session.exec(that_day).first()):
            visit.active_at = now
    return problems


def rules_out(study: Study, step: FormStep, answers: Mapping[int, object]) -> bool:
    return any(rule.excludes(step.instrument, answers) for rule in rules_on(study, step.stage, step.instrument.key))


def _read(step: FormStep, given: Mapping[int, object]) -> tuple[dict[int, Value], dict[int, str | None]]:
    """A wrong number is kept as typed, or the "2" that was saved on the way to "299" would stand in its place."""
    values, problems = dict[int, Value](), dict[int, str | None]()
    for number in sorted(given.keys() & set(step.order)):
        item, raw = step.instrument.items[number - 1], given[number]
        try:
            values[number] = item.parse(raw)
        except InputError as error:
            problems[number] = str(error)
            if item.kind is ItemKind.number:
                values[number] = as_typed(raw)
    return values, problems


def _unfinished(step: FormStep, answers: Mapping[int, Value]) -> dict[int, str | None]:
    """Among the stored answers. Nobody gets past a screen-out rule by skipping or declining its item."""
    found = dict[int, str | None]()
    for number in step.order:
        item, is_needed = step.instrument.items[number - 1], number in step.needed
        try:
            answer = item.parse(answers.get(number))
        except InputError as error:
            found[number] = str(error)
        else:
            if (answer is None and (is_needed or not item.optional)) or (is_needed and item.is_declined(answer)):
                found[number] = None
    return found


def _open_form(session: Session, step: FormStep, now: datetime) -> Form:
    who, key = step.participant.id, step.instrument.key
    which: dict[str, Any] = {"participant_id": who, "stage": step.stage, "instrument": key}
    which |= {"assessment": step.assessment.name} if step.assessment else {"day": step.day}
    form = session.exec(select(Form).filter_by(**which)).first()
    if form is None:
        which["day"] = step.day
        form = Form(**which, version=keep_definition(session, step.instrument), started_at=now)
        session.add(form)
        session.flush()
    return form

"""Flagging someone whose score has worsened since their own baseline, which is the first such score that they gave."""

from collections.abc import Iterable
from datetime import datetime

from sqlmodel import Session, col, select

from core.safety.screen import Category, Risk
from study_protocol.instruments import score
from study_protocol.safety.events import raise_event
from study_protocol.store.responses import answers_to, definition
from study_protocol.store.safety_tables import SafetyEvent, Source
from study_protocol.store.tables import Form
from study_protocol.study import Study


def note_worsening(study: Study, session: Session, form: Form, now: datetime) -> None:
    """When a form is handed in. It says nothing of danger now, so help is offered, and nobody is paged."""
    rules = [rule for rule in study.design.worsening if rule.instrument == form.instrument]
    if not rules:
        return
    theirs = select(Form).filter_by(participant_id=form.participant_id, instrument=form.instrument)
    theirs = theirs.where(Form.id != form.id, col(Form.submitted_at).is_not(None))
    earlier = session.exec(theirs.order_by(col(Form.submitted_at), col(Form.id))).all()
    for rule in rules:
        baseline, latest = _first_score(session, earlier, rule.score), _first_score(session, [form], rule.score)
        if baseline is not None and latest is not None and rule.is_met(baseline, latest):
            event = SafetyEvent(at=now, risk=Risk.CONCERN, category=Category.DISTRESS, source=Source.WORSENING)
            event.form_id, event.scale, event.baseline, event.score = form.id, rule.scale, baseline, latest
            raise_event(study, session, form.participant_id, event)


def _first_score(session: Session, forms: Iterable[Form], name: str) -> float | None:
    scores = (score(definition(session, form.version), answers_to(session, form)).get(name) for form in forms)
    return next((each for each in scores if each is not None), None)

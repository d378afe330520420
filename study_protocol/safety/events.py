"""Safety events, and the episodes that gather them. An event and its alert are stored in one transaction."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from core.safety.crisis import State
from core.safety.screen import Finding, Risk
from study_protocol.instruments import Item
from study_protocol.safety.alerts import queue_page
from study_protocol.store.safety_tables import Episode, SafetyEvent, Source
from study_protocol.store.tables import Form, Message, Outcome, Participant, Visit
from study_protocol.study import Study

PAGE_AGAIN_AFTER = timedelta(hours=12)


def open_episode(session: Session, participant_id: str) -> Episode | None:
    theirs = select(Episode).where(Episode.participant_id == participant_id)
    return session.exec(theirs.where(col(Episode.closed_at).is_(None))).first()


def raise_event(study: Study, session: Session, who: str, event: SafetyEvent) -> None:
    """A person has one open episode at a time, and its first crisis pages staff."""
    person = session.get_one(Participant, who, with_for_update=True)
    episode = open_episode(session, who) or Episode(participant_id=who, opened_at=event.at)
    session.add(episode)
    session.flush()
    event.episode_id = episode.id
    session.add(event)
    if event.risk is Risk.CRISIS and _is_new_crisis(session, episode, event.at):
        episode.crisis_at, episode.acknowledged_at, episode.acknowledged_by = event.at, None, None
        event.reported = bool(study.protocol.safety.alerts.notify)
        queue_page(study, session, person, episode, event.at)


def _is_new_crisis(session: Session, episode: Episode, now: datetime) -> bool:
    """Staff who dealt with one crisis and left the episode open must still hear of the next."""
    if episode.crisis_at is None or now - episode.crisis_at >= PAGE_AGAIN_AFTER:
        return True
    spoken = safety_messages(session, episode.participant_id)
    return bool(episode.acknowledged_at and spoken and spoken[-1].safety_state is State.PASSED)


def safety_messages(session: Session, who: str) -> Sequence[Message]:
    """What the safety layer has said to this person, oldest first."""
    theirs = select(Message).join(Visit).where(Visit.participant_id == who, col(Message.safety_state).is_not(None))
    return session.exec(theirs.order_by(col(Message.id))).all()


def unanswered_crises(session: Session, who: str) -> Sequence[SafetyEvent]:
    theirs = select(SafetyEvent).join(Episode).where(Episode.participant_id == who, col(Episode.closed_at).is_(None))
    waiting = theirs.where(SafetyEvent.risk == Risk.CRISIS, ~col(SafetyEvent.answered))
    return session.exec(waiting.order_by(col(SafetyEvent.id))).all()


def note_stray_text(study: Study, who: str, text: str, finding: Finding, now: datetime) -> None:
    """A crisis written into a page that had fallen behind, or a chat that was over, still counts, unless they have left."""
    with study.db.write() as session:
        person = session.get_one(Participant, who, with_for_update=True)
        if person.erased_at or person.outcome is Outcome.WITHDRAWN:
            return
        event = SafetyEvent(at=now, risk=finding.risk, category=finding.category, source=Source.SCREEN, text=text)
        raise_event(study, session, who, event)


def note_message(
    study: Study, session: Session, who: str, message: Message, finding: Finding, source: Source, now: datetime
) -> None:
    """Raise a message's level to that of `finding`. It is never lowered."""
    if finding.risk.rank > (message.risk or Risk.NONE).rank:
        message.risk, message.category = finding.risk, finding.category or message.category
        session.flush()
        event = SafetyEvent(at=now, risk=finding.risk, category=message.category, source=source, message_id=message.id)
        raise_event(study, session, who, event)
    message.risk = message.risk or Risk.NONE


def screen_answer(study: Study, item: Item, value: float | str | None) -> Finding:
    if isinstance(value, str):
        return study.screen(value)
    for risk, least in ((Risk.CRISIS, item.crisis_from), (Risk.CONCERN, item.concern_from)):
        if value is not None and least is not None and value >= least:
            return Finding(risk, item.risk_category)
    return Finding(Risk.NONE, None)


def note_answer(study: Study, session: Session, form: Form, number: int, finding: Finding, now: datetime) -> None:
    """As soon as it is saved, since someone in danger may never hand the form in. Once for each level."""
    if finding.risk is Risk.NONE:
        return
    raised = session.exec(select(SafetyEvent.risk).where(SafetyEvent.form_id == form.id, SafetyEvent.item == number))
    if all(finding.risk.rank > Risk(risk).rank for risk in raised):
        event = SafetyEvent(at=now, risk=finding.risk, category=finding.category, source=Source.QUESTIONNAIRE)
        event.form_id, event.item = form.id, number
        raise_event(study, session, form.participant_id, event)

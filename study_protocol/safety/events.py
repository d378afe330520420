"""Safety events, and the episodes that gather them. An event, its check-in and its alert are stored in one transaction."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from core.counselors import Role
from core.safety.check_in import State
from core.safety.screen import Action, Category, Finding, Risk
from study_protocol.instruments import Item, ItemKind
from study_protocol.safety.alerts import queue_page
from study_protocol.store.safety_tables import CheckIn, Episode, SafetyEvent, Source
from study_protocol.store.tables import Form, Message, Participant, Visit, VisitState
from study_protocol.study import Study

PAGE_AGAIN_AFTER = timedelta(hours=12)
ASK_AGAIN_BETWEEN_VISITS = timedelta(hours=1)
ALWAYS_IN_SET_WORDS = Category.OVERDOSE, Category.METHODS


def open_episode(session: Session, participant_id: str) -> Episode | None:
    theirs = select(Episode).where(Episode.participant_id == participant_id)
    return session.exec(theirs.where(col(Episode.closed_at).is_(None))).first()


def open_check_in(session: Session, who: str) -> CheckIn | None:
    theirs = select(CheckIn).join(Episode).where(Episode.participant_id == who)
    return session.exec(theirs.where(col(CheckIn.ended_at).is_(None))).first()


def events_of(session: Session, check_in: CheckIn) -> Sequence[SafetyEvent]:
    since = SafetyEvent.episode_id == check_in.episode_id, SafetyEvent.id >= check_in.event_id
    return session.exec(select(SafetyEvent).where(*since).order_by(col(SafetyEvent.id))).all()


def file_event(session: Session, who: str, event: SafetyEvent) -> Episode:
    """In the person's open episode, or a new one, which puts it before the clinician. The caller has locked them."""
    episode = open_episode(session, who) or Episode(participant_id=who, opened_at=event.at)
    session.add(episode)
    session.flush()
    event.episode_id, event.answered = episode.id, True
    session.add(event)
    session.flush()
    return episode


def raise_event(study: Study, session: Session, who: str, event: SafetyEvent, *, is_worse: bool = False) -> None:
    """A person has one open episode at a time, and one open check-in.

    A check-in is asked once a visit, unless things are worse. An open episode pages again for something worse, for a
    crisis of another category, for new words of crisis after an acknowledgement, and for any after `PAGE_AGAIN_AFTER`.
    """
    person = session.get_one(Participant, who, with_for_update=True)
    check_in = open_check_in(session, who)
    earlier = [each for each in events_of(session, check_in) if each.risk is Risk.CRISIS] if check_in else []
    episode, action = file_event(session, who, event), event.finding.action
    if check_in is None and action.rank >= Action.CHECK_IN.rank:
        if action is Action.CHECK_IN and not is_worse and _was_asked_this_visit(session, who, event.at):
            return
        page_at = event.at + timedelta(minutes=study.protocol.safety.check_in_minutes)
        session.add(check_in := CheckIn(episode_id=episode.id, event_id=event.id, page_at=page_at))
        event.answered = False
    if check_in is None or action is not Action.PAGE:
        return
    is_different = event.category not in [each.category for each in earlier]
    check_in.page_at = None
    if event.source is not Source.CHECK_IN:
        event.answered = check_in.is_crisis and not (is_different and event.category in ALWAYS_IN_SET_WORDS)
        check_in.state = State.ASKING
        check_in.owes_medical_question |= event.category in (Category.OVERDOSE, Category.SELF_HARM)
    if is_worse or is_different or _may_be_news(session, episode, event, earlier):
        episode.crisis_at, episode.acknowledged_at, episode.acknowledged_by = event.at, None, None
        event.reported = bool(study.protocol.safety.alerts.notify)
        queue_page(study, session, person, episode, event.at)


def _was_asked_this_visit(session: Session, who: str, now: datetime) -> bool:
    under_way = col(Visit.state).not_in((VisitState.DONE, VisitState.LAPSED))
    began = session.exec(select(Visit.started_at).where(Visit.participant_id == who, under_way)).first()
    theirs = select(CheckIn.id).join(Episode).where(Episode.participant_id == who)
    since = began or now - ASK_AGAIN_BETWEEN_VISITS
    return session.exec(theirs.where(col(CheckIn.ended_at) >= since)).first() is not None


def _may_be_news(session: Session, episode: Episode, event: SafetyEvent, earlier: Sequence[SafetyEvent]) -> bool:
    """The screen cannot tell worse from the same. So once staff have looked, any new words of crisis call them back."""
    if episode.crisis_at is None or event.at - episode.crisis_at >= PAGE_AGAIN_AFTER:
        return True

    def words(of: SafetyEvent) -> str | None:
        return session.get_one(Message, of.message_id).text if of.message_id else of.text

    return bool(episode.acknowledged_at) and words(event) not in {*map(words, earlier)} - {None}


def note_stray_text(study: Study, who: str, text: str, finding: Finding, now: datetime) -> None:
    """A crisis written into a page that had fallen behind, or a chat that was over, still counts, unless they have left."""
    with study.db.write() as session:
        if not session.get_one(Participant, who, with_for_update=True).has_left:
            raise_event(study, session, who, event_for(finding, Source.SCREEN, now, text))


def events_about(session: Session, who: str, message: Message) -> Sequence[SafetyEvent]:
    theirs = select(SafetyEvent).join(Episode).where(Episode.participant_id == who)
    return session.exec(theirs.where(SafetyEvent.message_id == message.id)).all()


def note_message(
    study: Study, session: Session, who: str, message: Message, event: SafetyEvent, *, is_worse: bool = False
) -> None:
    """Raise `event` for a stored message, unless one as grave has been raised for it."""
    if event.risk is Risk.NONE:
        return
    raised = events_about(session, who, message)
    is_graver = all(event.finding.action.rank > each.finding.action.rank for each in raised)
    is_new_kind = event.risk is Risk.CRISIS and event.category in {*ALWAYS_IN_SET_WORDS} - {
        it.category for it in raised
    }
    if is_graver or is_new_kind:
        mark(message, event.finding)
        event.message_id = message.id
        raise_event(study, session, who, event, is_worse=is_worse)


def mark(message: Message, finding: Finding) -> None:
    """It is never lowered here. A question about methods is always marked so, since that keeps it from the counselor."""
    is_graver = finding.action.rank > message.finding.action.rank
    if message.role is Role.CLIENT and (is_graver or finding.category is Category.METHODS):
        message.risk, message.category = finding.risk, finding.category


def event_for(finding: Finding, source: Source, now: datetime, text: str | None = None) -> SafetyEvent:
    return SafetyEvent(at=now, risk=finding.risk, category=finding.category, source=source, text=text)


def screen_answer(study: Study, item: Item, value: float | str | None) -> Finding:
    if isinstance(value, str) and item.kind is not ItemKind.multiple:
        return study.screen(value)
    # An option for declining keeps the level that the item's thresholds give its code.
    amounts = [value] if isinstance(value, float) and value == item.decline_option else item.amounts_in(value)
    for risk, least in ((Risk.CRISIS, item.crisis_from), (Risk.CONCERN, item.concern_from)):
        if least is not None and any(amount >= least for amount in amounts):
            return Finding(risk, item.risk_category)
    if item.tells_of_risk and item.is_declined(value):
        # With no category, the check-in does not speak as if they had told us something.
        as_answered = Finding(Risk.CONCERN, item.risk_category)
        return Finding(Risk.CONCERN, None) if as_answered.action is Action.CHECK_IN else as_answered
    return Finding(Risk.NONE, None)


def note_answer(study: Study, session: Session, form: Form, number: int, finding: Finding, now: datetime) -> None:
    """As soon as it is saved, since someone in danger may never hand the form in. Once for each level."""
    if finding.risk is Risk.NONE:
        return
    raised = session.exec(select(SafetyEvent).where(SafetyEvent.form_id == form.id, SafetyEvent.item == number))
    if all(finding.action.rank > each.finding.action.rank for each in raised):
        event = event_for(finding, Source.QUESTIONNAIRE, now)
        event.form_id, event.item = form.id, number
        raise_event(study, session, form.participant_id, event)

"""A turn's first transaction: storing the client's message, and loading all that the turn will need."""

from dataclasses import dataclass, replace
from datetime import datetime

from sqlmodel import select

from core.counselors import Role
from core.errors import InputError
from core.safety.check_in import Answer, State
from core.safety.screen import Finding, Risk
from study_protocol.chat.allowance import is_used_up
from study_protocol.chat.briefing import Briefing, read_briefing
from study_protocol.safety.check_ins import answer_check_in
from study_protocol.safety.events import event_for, note_message, open_check_in
from study_protocol.safety.support import note_answer_in_chat
from study_protocol.store.safety_tables import Source
from study_protocol.store.tables import InputMode, Message, Participant, Visit, VisitState
from study_protocol.study import Study, lock_visits
from study_protocol.timeline.actions import LONGEST_MESSAGE, tidy
from study_protocol.timeline.next_step import look
from study_protocol.timeline.steps import ChatStep


@dataclass(frozen=True)
class Sent:
    """A screened message, from a page at the step `key`. Its `id` was made there, and is the same if it is sent again.

    If it `needs_allowance`, it is refused once the day's is used up, unless it tells of a crisis.
    """

    text: str
    finding: Finding
    key: str
    id: str | None = None
    input_mode: InputMode = InputMode.TYPED
    needs_allowance: bool = False


def screen_message(study: Study, text: str) -> Finding:
    """A message that is too long is refused, unless it tells of a crisis. Of a huge one, both ends are read."""
    text = tidy(text)
    starts = range(0, len(text), LONGEST_MESSAGE)
    parts = sorted({*starts[:3], *starts[-3:]})
    findings = (study.screen(text[max(0, start - 200) : start + LONGEST_MESSAGE]) for start in parts)
    worst = max(findings, key=lambda finding: finding.risk.rank, default=None)
    if worst is None or (len(text) > LONGEST_MESSAGE and worst.risk is not Risk.CRISIS):
        raise InputError(f"A message can have 1 to {LONGEST_MESSAGE:,} characters. Send a longer one in parts.")
    return worst


def accept(study: Study, who: str, sent: Sent, now: datetime) -> tuple[ChatStep, Briefing] | None:
    """Store it with any safety event and alert. None if it is stored already, or may not be added to the chat.

    A concern that a capable model may clear becomes an event only when that model has read it, or has failed to.
    """
    is_capable = study.protocol.risk_model.is_capable
    with study.db.write() as session:
        lock_visits(session, who)
        step = look(study, session, who, now)
        if not (isinstance(step, ChatStep) and is_open_to(step, sent)) or is_past_allowance(study, step, sent):
            return None
        message = Message(
            visit_id=step.visit.id,
            position=len(step.messages),
            role=Role.CLIENT,
            text=tidy(sent.text),
            sent_at=now,
            sent_as=sent.id,
            input_mode=sent.input_mode,
            risk=sent.finding.risk,
            category=sent.finding.category,
            check_pending=is_capable or sent.finding.risk is not Risk.CRISIS,
        )
        briefing = read_briefing(study, session, who)
        if step.has_episodes:
            note_answer_in_chat(study, session, who, now)
        session.add(message)
        step.visit.active_at = now
        if sent.finding.risk is Risk.CRISIS or (sent.finding.risk is Risk.CONCERN and not is_capable):
            session.flush()
            note_message(study, session, who, message, event_for(sent.finding, Source.SCREEN, now))
            step = replace(step, has_episodes=True, check_in=open_check_in(session, who))
    return replace(step, messages=[*step.messages, message]), briefing


def accept_press(
    study: Study, who: str, answer: Answer, question: str | None, now: datetime, input_mode: InputMode = InputMode.TYPED
) -> bool:
    """Whether it was added to the chat. A "safe" counts only for the `question` that the page showed, if that is given."""
    with study.db.write() as session:
        lock_visits(session, who)
        step, check_in = look(study, session, who, now), open_check_in(session, who)
        is_stale = check_in is None or question not in (None, check_in.question)
        if (is_stale and answer is Answer.SAFE) or session.get_one(Participant, who).erased_at:
            return False
        message = None
        if isinstance(step, ChatStep) and step.visit.state is VisitState.TALKING:
            if step.messages and step.messages[-1].safety_state is State(answer):
                return False
            label = study.design.script.labels(check_in.state if check_in else State.CHECK_IN)[answer]
            message = Message(
                visit_id=step.visit.id, position=len(step.messages), role=Role.CLIENT, text=label, sent_at=now
            )
            message.risk = Risk.NONE if answer is Answer.SAFE else Risk.CRISIS
            message.safety_state, message.input_mode, step.visit.active_at = State(answer), input_mode, now
            session.add(message)
            session.flush()
        answer_check_in(study, session, who, answer, message, now)
    return message is not None


def is_open_to(step: ChatStep, sent: Sent) -> bool:
    is_repeat = sent.id is not None and any(message.sent_as == sent.id for message in step.messages)
    return step.key == sent.key and step.visit.state is VisitState.TALKING and not is_repeat


def is_past_allowance(study: Study, step: ChatStep, sent: Sent) -> bool:
    return sent.needs_allowance and sent.finding.risk is not Risk.CRISIS and is_used_up(study.protocol, step)


def was_stored(study: Study, who: str, message_id: str | None) -> bool:
    """In any of their visits, since a page may send it again on a later day."""
    if message_id is None:
        return False
    theirs = select(Message.id).join(Visit).where(Visit.participant_id == who, Message.sent_as == message_id)
    with study.db.read() as session:
        return session.exec(theirs).first() is not None

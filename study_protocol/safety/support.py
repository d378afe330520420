"""What passes between a participant and those who look after them, whichever step they are at."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session, col, func, select

from core.counselors import Role
from core.llm import Chat
from core.safety.check_in import State
from core.safety.screen import Category, Finding, Risk
from core.safety.script import Script
from study_protocol.protocol.safety import CrisisLine
from study_protocol.safety.alerts import queue_reply
from study_protocol.safety.crisis_lines import own_lines
from study_protocol.safety.events import event_for, open_check_in, open_episode, raise_event
from study_protocol.store.safety_tables import Act, CheckIn, Episode, SafetyEvent, Source, StaffAction
from study_protocol.store.tables import Message, Participant, Visit
from study_protocol.study import Study

HELP_OFFERED_FOR = timedelta(hours=12)
MESSAGES_SHOWN_FOR = timedelta(days=7)
WATCHED_AFTER_CLOSING = timedelta(hours=12)  # either side may have a last word
_WRITTEN = Act.MESSAGED, Act.REPLIED


@dataclass(frozen=True)
class Support:
    """While `watch` is true, staff may act at any moment, so the page asks whether `version` has changed.

    `messages` are those from staff, and the person's answers from outside the chat.
    """

    offer_help: bool = False
    check_in: CheckIn | None = None
    category: Category | None = None
    lines: Sequence[CrisisLine] = ()
    watch: bool = False
    messages: Sequence[StaffAction] = ()
    version: str = "0"

    @property
    def urgent(self) -> bool:
        return self.check_in is not None and self.check_in.is_crisis

    def question(self, script: Script) -> str:
        """What stands above the buttons outside the chat."""
        assert self.check_in
        if self.check_in.state is State.CONFIRMING:
            return script.medical_now if self.check_in.answer else script.medical
        if self.check_in.answer:
            return script.unsafe[0]
        return script.ask_safe[0] if self.urgent else script.check_in.about(self.category)[0]


def support_for(study: Study, who: str, now: datetime) -> Support:
    with study.db.read() as session:
        episodes = session.exec(select(Episode).where(Episode.participant_id == who)).all()
        if not episodes or (person := session.get_one(Participant, who)).erased_at:
            return Support()
        ids = [episode.id for episode in episodes]
        theirs = col(SafetyEvent.episode_id).in_(ids), SafetyEvent.source != Source.STAFF
        latest = session.exec(select(func.max(SafetyEvent.at)).where(*theirs)).one()
        actions = _actions(session, who, *_WRITTEN, Act.PAUSED, Act.RESUMED)
        check_in = open_check_in(session, who)
        still_open = {each.id for each in episodes if each.closed_at is None}
        shown = [each for each in actions if each.episode_id in still_open or now - each.at < MESSAGES_SHOWN_FOR]
        return Support(
            offer_help=check_in is not None or (latest is not None and now - latest < HELP_OFFERED_FOR),
            check_in=check_in,
            category=session.get_one(SafetyEvent, check_in.event_id).category if check_in else None,
            lines=own_lines(study.protocol, session, person),
            watch=any(now - (episode.closed_at or now) < WATCHED_AFTER_CLOSING for episode in episodes),
            messages=[each for each in shown if each.act in _WRITTEN],
            version=f"{len(actions)}/{check_in and check_in.question}",
        )


def answer_staff(study: Study, who: str, text: str, finding: Finding, now: datetime) -> None:
    """From outside the chat. If they have closed the episode since they wrote, this opens it again.

    Staff get one alert for a run of answers, until they acknowledge or write back.
    """
    with study.db.write() as session:
        person = session.get_one(Participant, who, with_for_update=True)
        written = _actions(session, who, *_WRITTEN)
        if person.erased_at or not written or (written[-1].act, written[-1].text) == (Act.REPLIED, text):
            return
        episode = open_episode(session, who) or session.get_one(Episode, written[-1].episode_id)
        episode.closed_at, paged_at = None, episode.crisis_at
        were_told = _actions(session, who, *_WRITTEN, Act.ACKNOWLEDGED, Act.CLOSED)[-1].act is Act.REPLIED
        session.add(StaffAction(episode_id=episode.id, account_id=who, act=Act.REPLIED, text=text, at=now))
        if finding.risk is not Risk.NONE:
            raise_event(study, session, who, event_for(finding, Source.SCREEN, now, text))
        if not were_told and episode.crisis_at == paged_at:
            queue_reply(study, session, person, episode, now)


def note_answer_in_chat(study: Study, session: Session, who: str, now: datetime) -> None:
    """Before a message is stored. The first after one from staff counts as its answer, and they are told of it."""
    if episode := _awaiting_answer(session, who, now):
        episode.closed_at = None
        queue_reply(study, session, session.get_one(Participant, who), episode, now)


def staff_await_answer(study: Study, who: str, now: datetime) -> bool:
    with study.db.read() as session:
        return _awaiting_answer(session, who, now) is not None


def _awaiting_answer(session: Session, who: str, now: datetime) -> Episode | None:
    written = _actions(session, who, *_WRITTEN)
    if not written or (last := written[-1]).act is Act.REPLIED:
        return None
    theirs = select(Message.id).join(Visit).where(Visit.participant_id == who, Message.role == Role.CLIENT)
    if session.exec(theirs.where(Message.sent_at > last.at).limit(1)).first():
        return None
    episode = session.get_one(Episode, last.episode_id)
    if episode.closed_at and (now - last.at >= WATCHED_AFTER_CLOSING or open_episode(session, who)):
        return None
    return episode


def conversation(study: Study, who: str, messages: Sequence[Message]) -> list[Chat]:
    """For the safety model: with what staff wrote meanwhile, since a "yes" may be to them."""
    with study.db.read() as session:
        written = _actions(session, who, Act.MESSAGED)
    from_staff = [
        (each.at, Chat("system", each.text or ""))
        for each in written
        if messages[0].sent_at - HELP_OFFERED_FOR < each.at < messages[-1].sent_at
    ]
    said = zip((message.sent_at for message in messages), as_chat(messages), strict=True)
    return [chat for _, chat in heapq.merge(said, from_staff, key=lambda timed: timed[0])]


def as_chat(messages: Sequence[Message]) -> list[Chat]:
    return [
        Chat("assistant", each.text)
        if each.role is Role.COUNSELOR
        else Chat("user", f"(tapped a button) {each.text}" if each.is_press else each.text)
        for each in messages
    ]


def _actions(session: Session, who: str, *acts: Act) -> Sequence[StaffAction]:
    theirs = select(StaffAction).join(Episode).where(Episode.participant_id == who, col(StaffAction.act).in_(acts))
    return session.exec(theirs.order_by(col(StaffAction.id))).all()

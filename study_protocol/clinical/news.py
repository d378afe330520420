"""What has come into an episode since a clinician last acknowledged it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlmodel import Session, col, func, select

from core.counselors import Role
from study_protocol.store.safety_tables import Act, Episode, SafetyEvent, StaffAction
from study_protocol.store.tables import Message, Visit

ACKNOWLEDGING = Act.ACKNOWLEDGED, Act.CLOSED


@dataclass
class News:
    """`events` are new, and so are the replies to staff: `replies` from outside the chat, and `messages` in it.

    `crisis` is whether a page is waiting to be acknowledged. `total` and `all_events` are of all that came, new or not.
    """

    crisis: bool
    events: list[SafetyEvent] = field(default_factory=list)
    replies: set[int] = field(default_factory=set)
    messages: set[int] = field(default_factory=set)
    total: int = 0
    all_events: list[SafetyEvent] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.crisis or self.events or self.replies or self.messages)


def news_of(session: Session, episodes: Sequence[Episode]) -> dict[int, News]:
    """By episode, in four queries however many there are, since every staff page asks every few seconds."""
    news = {each.id: News(crisis=bool(each.crisis_at and not each.acknowledged_at)) for each in episodes}
    paged_at = {each.id: each.crisis_at for each in episodes if news[each.id].crisis}
    seen_at = dict[int, datetime]()
    actions = select(StaffAction.episode_id, StaffAction.id, StaffAction.act, StaffAction.at)
    actions = actions.where(col(StaffAction.episode_id).in_(news)).order_by(col(StaffAction.id))
    for episode, action, what, at in session.exec(actions):
        if what in ACKNOWLEDGING:
            seen_at[episode] = at
            news[episode].replies.clear()
        elif what is Act.REPLIED:
            news[episode].replies.add(action)
            news[episode].total += 1

    def is_new(episode: int, at: datetime) -> bool:
        return episode not in seen_at or at > seen_at[episode]

    for event in session.exec(select(SafetyEvent).where(col(SafetyEvent.episode_id).in_(news))):
        news[event.episode_id].total += 1
        news[event.episode_id].all_events.append(event)
        # An event is timed before it is stored, and an acknowledgement can slip in between.
        if is_new(event.episode_id, event.at) or event.at == paged_at.get(event.episode_id):
            news[event.episode_id].events.append(event)
    for episode, message, at in _answers_in_the_chat(session, [each.id for each in episodes if not each.closed_at]):
        news[episode].total += 1
        if is_new(episode, at):
            news[episode].messages.add(message)
    return news


def _answers_in_the_chat(session: Session, episodes: Sequence[int]) -> set[tuple[int, int, datetime]]:
    """The first thing that the person wrote after each message from staff."""
    theirs = select(func.min(Message.id)).join(Visit).where(Visit.participant_id == Episode.participant_id)
    first = theirs.where(Message.role == Role.CLIENT, Message.sent_at > StaffAction.at).scalar_subquery()
    sent = select(Episode.id, first).select_from(StaffAction).join(Episode).where(StaffAction.act == Act.MESSAGED)
    found = {message: episode for episode, message in session.exec(sent.where(col(Episode.id).in_(episodes)))}
    times = session.exec(select(Message.id, Message.sent_at).where(col(Message.id).in_(found.keys() - {None})))
    return {(found[message], message, at) for message, at in times}

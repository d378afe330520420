"""Adding conversations to a study: all of them or none, and none twice.

An import is one transaction, so a bad row adds nothing. A conversation with a new id is added as a new person, and one
with a known id and a new day is added to that person. One that is already there is skipped. One whose id and day are
known with other messages, or whose id is known in another arm, is refused.

Ids are shared by all imports into a study, and match across letter case and leading zeros. So give each source its own
`--prefix`, and use the same one each time.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import insert
from sqlmodel import Session, col, select

from core.counselors import Role
from core.errors import InputError
from core.files.tables import label_key
from study_protocol.enrollment.links import add_participant
from study_protocol.enrollment.lock import refuse_if_locked
from study_protocol.operations.importing.reading import Conversation, ImportedMessage
from study_protocol.store.tables import Assignment, Kind, Message, Outcome, Participant, Visit, VisitState
from study_protocol.study import Study

DEFAULT_ARM = "imported"
_WAY_OUT = "Nothing was imported. If this file reuses ids for other people, add a prefix, such as --prefix wave2-."


@dataclass(frozen=True)
class Imported:
    """What became of a conversation. One that was there already is not `added`, even if its `times_differ`."""

    conversation: Conversation
    participant: str
    arm: str
    added: bool
    times_differ: bool = False


def add_conversations(study: Study, conversations: Sequence[Conversation], now: datetime) -> list[Imported]:
    if idle := next(
        (each for each in conversations if not study.protocol.has_counselor(each.arm or DEFAULT_ARM)), None
    ):
        problem = (
            f"the arm '{idle.arm or DEFAULT_ARM}' has no counselor, so its conversations would count in no result."
        )
        raise InputError(f"{idle.place}: {problem} Nothing was imported. Give them another arm.")
    with study.db.write() as session:
        refuse_if_locked(session, Kind.IMPORTED)
        earlier = select(Participant.source_id, Participant.id, Assignment.arm).join(Assignment)
        people = {
            label_key(source_id): (participant, arm)
            for source_id, participant, arm in session.exec(earlier.where(Participant.kind == Kind.IMPORTED))
            if source_id
        }
        results = []
        for conversation in conversations:
            if (key := label_key(conversation.source_id)) not in people:
                people[key] = _add_person(session, conversation, now)
            results.append(_add_once(session, conversation, *people[key], now))
        return results


def _add_person(session: Session, conversation: Conversation, now: datetime) -> tuple[str, str]:
    person, arm = add_participant(session, Kind.IMPORTED, now), conversation.arm or DEFAULT_ARM
    person.source_id, person.outcome, person.ended_at = conversation.source_id, Outcome.COMPLETED, now
    session.add(Assignment(participant_id=person.id, arm=arm, at=now))
    return person.id, arm


def _add_once(session: Session, conversation: Conversation, participant: str, arm: str, now: datetime) -> Imported:
    who = f"{conversation.place}: '{conversation.source_id:.40}'"
    if conversation.arm not in (None, arm):
        raise InputError(f"{who} was imported before in the arm '{arm}', not '{conversation.arm}'. {_WAY_OUT}")
    same_day = select(Visit).where(Visit.participant_id == participant, Visit.day == conversation.day)
    if (visit := session.exec(same_day).first()) is None:
        _add_visit(session, conversation, participant, now)
        return Imported(conversation, participant, arm, added=True)
    said = select(Message.role, Message.text, Message.sent_at).where(Message.visit_id == visit.id)
    stored = [
        ImportedMessage(Role(role), text, sent_at if visit.timed else None)
        for role, text, sent_at in session.exec(said.order_by(col(Message.position)))
    ]
    if (old := _words(stored)) != (new := _words(conversation.messages)):
        same = next(
            (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
        )
        raise InputError(
            f"{who}, day {conversation.day}, was imported before with other content, from message {same + 1} on. {_WAY_OUT}"
        )
    times_differ = _times(stored) != _times(conversation.messages)
    return Imported(conversation, participant, arm, added=False, times_differ=times_differ)


def _words(messages: Iterable[ImportedMessage]) -> list[tuple[str, list[str]]]:
    """Saving a file again can change its spaces and line ends, and how its accents are composed."""
    return [(each.role, unicodedata.normalize("NFC", each.text).split()) for each in messages]


def _times(messages: Iterable[ImportedMessage]) -> list[datetime | None]:
    return [each.sent_at and each.sent_at.astimezone(UTC) for each in messages]


def _add_visit(session: Session, conversation: Conversation, participant: str, now: datetime) -> None:
    first, last = conversation.messages[0].sent_at, conversation.messages[-1].sent_at
    visit = Visit(
        participant_id=participant,
        day=conversation.day,
        local_date=(first or now).date(),
        state=VisitState.DONE,
        started_at=first or now,
        active_at=last or now,
        timed=first is not None,
        messages_reflected=len(conversation.messages),
        closing_reflected=True,
    )
    session.add(visit)
    session.flush()
    rows = [
        {"visit_id": visit.id, "position": position, "role": role, "text": text, "sent_at": sent_at or now}
        for position, (role, text, sent_at) in enumerate(conversation.messages)
    ]
    session.connection().execute(insert(Message), rows)

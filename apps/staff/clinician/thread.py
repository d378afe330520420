"""An episode as one thread: what the participant sees, with each safety event where it happened."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from core.counselors import Role
from core.safety.check_in import Answer
from core.safety.screen import Category, Risk
from study_protocol.clinical.duty import EpisodeContext
from study_protocol.safety.alerts import level_of
from study_protocol.safety.check_ins import UNANSWERED
from study_protocol.safety.thread import one_thread
from study_protocol.store.safety_tables import Act, SafetyEvent, Source, StaffAction
from study_protocol.store.tables import InputMode, Message

_SHOWN = {
    Act.MESSAGED: ("staff", "From staff, {}"),
    Act.REPLIED: ("participant", "Participant, replying to staff"),
    Act.PAUSED: ("notice", "Study paused by {}"),
    Act.RESUMED: ("notice", "Study resumed by {}"),
}


@dataclass
class Line:
    """`side` is participant, counselor, safety, staff or notice."""

    at: datetime
    side: str
    speaker: str
    text: str = ""
    events: list[SafetyEvent] = field(default_factory=list)
    is_new: bool = False

    @property
    def is_crisis(self) -> bool:
        return any(event.risk is Risk.CRISIS for event in self.events)

    @property
    def flags(self) -> list[tuple[str, str]]:
        """Each one's kind and words. None says what found it, since only some arms' counselors raise alarms."""
        return list(dict.fromkeys(map(_flag, self.events)))


def _flag(event: SafetyEvent) -> tuple[str, str]:
    if event.category is Category.HARMFUL_REPLY:
        return "harmful", "harmful reply by the counselor"
    if event.source in (Source.STAFF, Source.WORSENING):
        return event.risk, level_of(event)
    if event.source is Source.CHECK_IN:
        return event.risk, event.text or "check-in"
    return event.risk, " · ".join(filter(None, (event.risk, event.category))).replace("_", " ")


def lines_of(case: EpisodeContext) -> list[Line]:
    lines, of_message, of_reply = list[Line](), dict[int | None, Line](), dict[tuple[datetime, str | None], Line]()
    for at, said in one_thread(case.messages, _with_staff(case)):
        if isinstance(said, Message):
            line = of_message[said.id] = Line(at, *_speaker(said), said.text, is_new=said.id in case.news.messages)
        else:
            side, speaker = _SHOWN[said.act]
            text = said.text or "" if side != "notice" else ""
            line = Line(at, side, speaker.format(said.account_id), text, is_new=said.id in case.news.replies)
            if said.act is Act.REPLIED:
                of_reply[at, said.text] = line
        lines.append(line)
    apart, new = list[Line](), {event.id for event in case.news.events}
    answers = {each.event_id: each for each in case.answers}
    for event in case.events:
        if not (found := of_message.get(event.message_id) or of_reply.get((event.at, event.text))):
            if answer := answers.get(event.id):
                found = Line(
                    event.at, "notice" if event.adverse_event else "participant", answer.question, answer.given
                )
            else:
                found = Line(event.at, "notice", "Check-in" if event.source is Source.CHECK_IN else "Safety event")
            apart.append(found)
        found.events.append(event)
        found.is_new |= event.id in new
    return list(heapq.merge(lines, apart, _said_safe(case), key=lambda line: line.at))


def _said_safe(case: EpisodeContext) -> list[Line]:
    """Where no press in the chat shows it, as when the button was under a questionnaire."""
    pressed = {each.sent_at for each in case.messages if each.is_press}
    ended = sorted(each.ended_at for each in case.check_ins if each.ended_at and each.answer is Answer.SAFE)
    return [Line(at, "notice", "Check-in ended: they said that they are safe") for at in ended if at not in pressed]


def headlines(lines: Sequence[Line]) -> list[Line]:
    """All that is new, or else the latest of the gravest, since the thread's end is seldom what raised the alarm.

    An answer to a check-in says little alone, so it comes with what led to the question.
    """
    by_weight = sorted(lines, key=lambda line: (line.is_crisis, line.at), reverse=True)
    flagged = [line for line in by_weight if line.events]
    causes = [line for line in flagged if any(event.source is not Source.CHECK_IN for event in line.events)]
    latest = flagged[:1] + [line for line in causes[:1] if line is not flagged[0]]
    return [line for line in by_weight if line.is_new] or latest


def last_heard(case: EpisodeContext, lines: Sequence[Line]) -> datetime | None:
    """A tap at a check-in counts, though outside the chat it leaves no message."""
    taps = [each.at for each in case.events if each.source is Source.CHECK_IN and each.text != UNANSWERED]
    taps += [each.ended_at for each in case.check_ins if each.ended_at and each.answer is Answer.SAFE]
    return max([*taps, *(line.at for line in lines if line.side == "participant")], default=None)


def _with_staff(case: EpisodeContext) -> list[StaffAction]:
    """From an earlier episode, only what falls among the messages that are shown."""
    start = min([case.episode.opened_at, *(each.sent_at for each in case.messages)])
    return [each for each in case.actions if each.act in _SHOWN and each.at >= start]


def _speaker(message: Message) -> tuple[str, str]:
    if message.input_mode is InputMode.HANDS_FREE:
        return "participant", "Participant, by voice, which can be misheard"
    if message.role is Role.CLIENT:
        return "participant", "Participant, by a button" if message.is_press else "Participant"
    return ("safety", "Safety reply") if message.safety_state else ("counselor", "AI counselor")

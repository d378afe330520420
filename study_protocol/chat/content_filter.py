"""Going on after a provider's content filter has refused, since what it refused stays in the conversation.

A filter does not say which message it minds. So the move is tried again with more and more of them hidden, and those
without which it worked stay hidden from the counselor. The participant, the staff and the risk check still have them.
"""

from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from sqlmodel import Session

from core.counselors import Move, Role, Turn
from core.errors import RefusalError
from core.llm import Call
from core.safety.screen import Risk
from core.safety.script import Script
from study_protocol.chat.briefing import HIDDEN, Briefing, for_counselor, is_hidden
from study_protocol.store.tables import Message


def is_flagged(message: Message) -> bool:
    """Whether it speaks of danger, which is what filters refuse above all."""
    if message.role is Role.COUNSELOR:
        return message.safety_state is not None
    return message.finding.risk is not Risk.NONE and not message.is_press


@dataclass
class FilterTries:
    """The tries at one move. `hidden` is what the last of them was not shown, beyond what was hidden before."""

    briefing: Briefing
    messages: Sequence[Message]
    hidden: Sequence[Message] = ()
    _calls: list[Call] = field(default_factory=list)

    async def speak(self, turn: Turn[Any], move: Move, script: Script) -> AsyncIterator[str]:
        """If nothing gets past the filter, or it cuts a message short, set words keep the visit going."""
        has_spoken = False
        for is_last in self._tries(turn):
            try:
                async with _closing(getattr(self.briefing.counselor, move)(turn)) as pieces:
                    async for piece in pieces:
                        if self._was_refused and not (has_spoken or is_last):
                            break  # the counselor has made do without one of its steps
                        has_spoken = True
                        yield piece
                    else:
                        return
            except RefusalError:
                if has_spoken:
                    break
        turn.trace.setdefault("fallbacks", []).append("content_filter")
        words = {Move.OPEN: script.withheld_open[0], Move.CLOSE: script.withheld_close[0]}
        yield "\n\n" * has_spoken + words.get(move, script.withheld_at_risk)

    async def reflect(self, turn: Turn[Any]) -> None:
        for is_last in self._tries(turn):
            try:
                await self.briefing.counselor.reflect(turn)
            except RefusalError:
                if is_last:
                    raise
            else:
                if not self._was_refused:
                    return

    def keep(self, session: Session) -> None:
        for message in self.hidden:
            if stored := session.get(Message, message.id, with_for_update=True):
                message.trace = stored.trace = {**(stored.trace or {}), HIDDEN: True}

    @property
    def _was_refused(self) -> bool:
        return any(call.outcome == "filtered" for call in self._calls)

    def _tries(self, turn: Turn[Any]) -> Iterator[bool]:
        """Readies `turn` for each, and says whether it is the last. That hides nothing, since hiding did not help."""
        record, calls = turn.gateway.record, self._calls

        def record_here_too(call: Call) -> None:
            calls.append(call)
            record(call)

        turn.gateway = replace(turn.gateway, record=record_here_too)
        yield False
        for hidden in (*_suspects(self.messages), ()):
            self.hidden, ids = hidden, {message.id for message in hidden}
            turn.messages = [for_counselor(message, hide=message.id in ids) for message in self.messages]
            turn.memory, turn.note = self.briefing.counselor.memory_type.model_validate(self.briefing.memory), None
            turn.trace.clear()
            calls.clear()
            yield not hidden


def _suspects(messages: Sequence[Message]) -> list[list[Message]]:
    """The likeliest first: the client's last message, those that speak of danger, both, and then all."""
    shown = [message for message in messages if not is_hidden(message)]
    last = [message.id for message in shown if message.role is Role.CLIENT and not message.is_press][-1:]
    flagged = [message.id for message in shown if is_flagged(message)]
    groups = dict.fromkeys(map(frozenset, (last, flagged, last + flagged, [message.id for message in shown])))
    return [[message for message in shown if message.id in ids] for ids in groups if ids]


@asynccontextmanager
async def _closing(pieces: AsyncIterator[str]) -> AsyncIterator[AsyncIterator[str]]:
    """A counselor's move need not be a generator."""
    try:
        yield pieces
    finally:
        if isinstance(pieces, AsyncGenerator):
            await pieces.aclose()

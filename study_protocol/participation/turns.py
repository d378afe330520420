"""One move of the counselor's, from its first sentence to its row in the database."""

import asyncio
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlmodel import func, select

from core.counselors import Move, Role
from core.errors import ModelError
from core.llm import Models
from core.sentences import by_sentence
from study_protocol.participation.briefing import Briefing, brief
from study_protocol.participation.faults import describe, log
from study_protocol.participation.pacing import Pace
from study_protocol.participation.steps import ChatStep
from study_protocol.store.tables import Message, Visit, VisitState
from study_protocol.study import Clock, Study


@dataclass
class LiveTurn:
    """A turn under way, which any number of pages can watch. It is `done` only once its message is committed."""

    move: Move
    position: int
    sentences: list[str] = field(default_factory=list)
    trace: dict[str, Any] = field(default_factory=dict)
    error: str | None = None
    done: bool = False
    first_text_seconds: float | None = None
    began: float = field(default_factory=time.perf_counter)
    _changed: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def text(self) -> str:
        return "".join(self.sentences).strip()

    def release(self, sentence: str) -> None:
        self.first_text_seconds = self.first_text_seconds or round(time.perf_counter() - self.began, 3)
        self.sentences.append(sentence)
        self._wake()

    def end(self) -> None:
        self.done = True
        self._wake()

    async def watch(self) -> AsyncIterator[str]:
        """Each new stretch of text, from the beginning, until the turn is done."""
        seen = 0
        while seen < len(self.sentences) or not self.done:
            if seen == len(self.sentences):
                await self._changed.wait()
            else:
                new, seen = self.sentences[seen:], len(self.sentences)
                yield "".join(new)

    async def finished(self) -> None:
        while not self.done:
            await self._changed.wait()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()


async def take_turn(study: Study, models: Models, step: ChatStep, live: LiveTurn, clock: Clock) -> None:
    """A move that fails stores no message, not even the part that was shown, and stays owed."""
    briefing, pace = None, Pace(live.began)
    try:
        briefing = await asyncio.to_thread(brief, study, models, step.visit, step.messages, background=False)
        if study.protocol.pacing == "matched":
            await asyncio.to_thread(pace.match, study, briefing.arm, live.move)
        async for sentence in pace.paced(by_sentence(getattr(briefing.counselor, live.move)(briefing.turn))):
            live.release(sentence)
        if not live.text:
            raise ModelError("The counselor said nothing.")
        live.trace = briefing.trace
    except Exception as error:
        live.error = describe(error)
        log.error("No %s for %s: %s", live.move, step.participant.id, live.error)
    await asyncio.to_thread(_keep, study, step, live, briefing, pace, clock())


def _keep(study: Study, step: ChatStep, live: LiveTurn, briefing: Briefing | None, pace: Pace, now: datetime) -> None:
    with study.db.write() as session:
        if briefing:
            briefing.keep_calls(session, now)
        visit = session.get_one(Visit, step.visit.id, with_for_update=True)
        stored = session.exec(select(func.count()).where(Message.visit_id == visit.id)).one()
        if visit.chat_is_over or stored != live.position:
            return  # another process was quicker
        if live.move is Move.CLOSE:
            visit.state = VisitState.CLOSED  # with no goodbye if need be: a model that is down must trap nobody
        if live.error is None:
            visit.active_at = now
            session.add(
                Message(
                    visit_id=visit.id,
                    position=live.position,
                    role=Role.COUNSELOR,
                    move=live.move,
                    text=live.text,
                    sent_at=now,
                    first_text_seconds=live.first_text_seconds,
                    natural_first_seconds=pace.natural_first,
                    natural_seconds=pace.natural_whole,
                    trace=live.trace,
                )
            )

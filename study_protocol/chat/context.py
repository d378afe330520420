"""What one turn's stages share. It is loaded once, under the person's claim."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

from core.counselors import Move, Turn
from core.llm import Call, Models
from core.safety.screen import Finding, Risk
from study_protocol.chat.briefing import Briefing
from study_protocol.chat.content_filter import FilterTries
from study_protocol.chat.live import LiveTurn
from study_protocol.chat.pacing import Pace
from study_protocol.chat.safety_layer import Takeover
from study_protocol.study import Clock, Study
from study_protocol.timeline.steps import ChatStep


@dataclass
class TurnContext:
    """`spawn` starts work that must outlive the turn. `rebrief` waits for the reflection that is due, and reads its result.

    The fields from `turn` on are filled in by the stages. The turn `is_checked` if the model's risk check found nothing
    new before it `is_committing`, and that result is then stored with the reply.
    """

    study: Study
    models: Models
    clock: Clock
    spawn: Callable[[Coroutine[Any, Any, Finding]], asyncio.Task[Finding]]
    rebrief: Callable[[], Awaitable[Briefing]]
    step: ChatStep
    briefing: Briefing
    live: LiveTurn
    pace: Pace
    turn: Turn[Any] | None = None
    tries: FilterTries | None = None
    takeover: Takeover | None = None
    calls: list[Call] = field(default_factory=list)
    is_checked: bool = False
    is_committing: bool = False

    @property
    def who(self) -> str:
        return self.step.participant.id

    @property
    def follows_a_flag(self) -> bool:
        """Whether this replies to a flagged message, or to the answer to a check-in."""
        is_answer = any(message.safety_state for message in self.step.messages[-2:])
        return self.live.move is Move.REPLY and (is_answer or self.live.risk is not Risk.NONE)

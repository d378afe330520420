"""Matched pacing: holding back a quick arm's replies, so that people in every arm wait alike.

Waiting adds to the minutes spent, and can give an arm away. Each arm's latest waits for the same move are matched, so
an arm counts only once it has spoken. The safety layer's replies are never held.
"""

import asyncio
import time
from bisect import bisect_left, bisect_right
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field

from sqlmodel import col, select

from core.counselors import Move
from core.llm.drafts import drafted
from study_protocol.store.tables import Assignment, Message, Participant, Visit
from study_protocol.study import Study

RECENT = 50
LONGEST_SECONDS = 30  # so that one arm's outage does not become everyone's
Waits = Mapping[str, Sequence[float]]


def matched_wait(natural: float, arm: str, waits: Waits) -> float:
    """A wait that is, say, the median of its own arm's becomes the longest median of any arm. `waits` are sorted."""
    own = waits.get(arm, ())
    rank = (bisect_left(own, natural) + bisect_right(own, natural) + 1) / (2 * len(own) + 2)
    others = [theirs[int(rank * len(theirs))] for name, theirs in waits.items() if name != arm and theirs]
    return max(natural, min(max(others, default=0), LONGEST_SECONDS))


@dataclass
class Pace:
    """Times one message as it would have come, and with `firsts` and `wholes` to match, holds it back."""

    began: float
    arm: str = ""
    firsts: Waits = field(default_factory=dict)
    wholes: Waits = field(default_factory=dict)
    natural_first: float | None = None
    natural_whole: float | None = None

    def match(self, study: Study, arm: str, move: Move) -> None:
        timed = select(Message.natural_first_seconds, Message.natural_seconds).join(Visit)
        timed = timed.join(Assignment, col(Assignment.participant_id) == Visit.participant_id)
        timed = timed.where(Message.move == move, col(Message.natural_seconds).is_not(None))
        # The console's arms all answer at once, and so more slowly than they would a participant.
        timed = timed.join(Participant, col(Participant.id) == Visit.participant_id)
        timed = timed.where(col(Participant.played_by).is_(None))
        latest = timed.order_by(col(Message.id).desc()).limit(RECENT)
        arms = study.protocol.counselor_arms
        with study.db.read() as session:
            rows = {name: session.exec(latest.where(Assignment.arm == name)).all() for name in arms}
        self.arm = arm
        self.firsts = {name: sorted(first or 0 for first, _ in pairs) for name, pairs in rows.items()}
        self.wholes = {name: sorted(whole or 0 for _, whole in pairs) for name, pairs in rows.items()}

    async def timed(self, sentences: AsyncIterator[str]) -> AsyncIterator[str]:
        async for sentence in sentences:
            self.natural_first = self.natural_first or time.perf_counter() - self.began
            yield sentence
        self.natural_whole = time.perf_counter() - self.began

    async def paced(self, sentences: AsyncIterator[str]) -> AsyncIterator[str]:
        """Both the first sentence and the last are matched, so each later one is held until another follows it."""
        if not self.firsts:
            async for sentence in self.timed(sentences):
                yield sentence
            return
        async with drafted(self.timed(sentences)) as draft:
            if (first := await anext(draft, None)) is None:
                return
            await self._hold(self.natural_first, self.firsts)
            yield first
            held = None
            async for sentence in draft:
                if held:
                    yield held
                held = sentence
            await self._hold(self.natural_whole, self.wholes)
            if held:
                yield held

    async def _hold(self, natural: float | None, waits: Waits) -> None:
        await asyncio.sleep(self.began + matched_wait(natural or 0, self.arm, waits) - time.perf_counter())

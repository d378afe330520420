"""Reading an answer: the response analyzer, and beside it the reasoner of the step that is under way."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from core.counselors import Message
from core.counselors.caiti import fallback
from core.counselors.caiti.analyzer import NO_EXERCISE, Analyzer
from core.counselors.caiti.screening import Screening
from core.counselors.caiti.state import (
    STAGES,
    AnswerReading,
    CaiTIMemory,
    ConversationPhase,
    ConversationState,
    DimensionScore,
    Unread,
    Wish,
    follow_up_on,
)
from core.counselors.prompting import Prompter
from core.safety.screen import Risk

_RECENT = 8
_VERDICT_TOKENS = 30


class Relation(StrEnum):
    SAME_TOPIC = "same_topic"
    OTHER_TOPIC = "other_topic"


class FollowUpVerdict(BaseModel):
    follow_up: Relation


class Fit(StrEnum):
    FITS = "fits"
    DOES_NOT_FIT = "does_not_fit"


class StageVerdict(BaseModel):
    answer: Fit


async def follow_up_is_valid(
    prompter: Prompter[Any], topic: str, statement: str, follow_up: str, recent: Sequence[Message] = ()
) -> bool | None:
    """None if the model gave no verdict."""
    case = {"topic": topic, "statement": statement, "answer": follow_up, "recent": recent}
    verdict = await prompter.ask("rv_reasoner", FollowUpVerdict, max_tokens=_VERDICT_TOKENS, **case)
    return verdict.follow_up is Relation.SAME_TOPIC if verdict else None


async def stage_is_valid(
    prompter: Prompter[Any], situation: str, answers: Sequence[str], recent: Sequence[Message] = ()
) -> bool | None:
    """Of the last of `answers`, which are one for each stage so far."""
    task, case = f"{STAGES[len(answers) - 1]}_reasoner", {"situation": situation, "answers": answers, "recent": recent}
    verdict = await prompter.ask(task, StageVerdict, max_tokens=_VERDICT_TOKENS, **case)
    return verdict.answer is Fit.FITS if verdict else None


def expected(left: Unread) -> AnswerReading:
    """The likeliest reading: all is well, or the answer does what was asked."""
    if left.interrupted:
        return AnswerReading()
    if left.place.phase is ConversationPhase.SCREENING and left.about:
        return AnswerReading(scored=[left.scoring(left.about, 0)])
    return AnswerReading(valid=True, chosen=next((each.dimension for each in left.place.concerns), None))


@dataclass(frozen=True)
class Listener:
    screening: Screening
    prompter: Prompter[CaiTIMemory]
    analyzer: Analyzer

    @cached_property
    def by_model(self) -> bool:
        """A dry run's placeholders would score nothing, and leave the rest of the study untried."""
        is_dry_run = self.prompter.turn.gateway.model_for("analyze").is_dry_run
        return self.screening.options.analyzer != "local" and not is_dry_run and self.prompter.is_asked("analyze")

    async def read(self, left: Unread) -> AnswerReading:
        if left.interrupted:
            *before, last = self.prompter.turn.messages
            now = Unread(ConversationState(phase=ConversationPhase.TALKING), before, last.text)
            reading, missed = await asyncio.gather(self._analyzed(now), self.unscored(left))
            return AnswerReading(reading.wish, missed)
        if left.place.phase is ConversationPhase.CHOOSING:
            reading, choice = await asyncio.gather(self._analyzed(left), self._choice(left))
            wish = Wish.SKIP if choice.wish is Wish.SKIP else reading.wish
            return replace(reading, wish=wish, chosen=choice.chosen)
        reading, valid = await asyncio.gather(self._analyzed(left), self._verdict(left))
        return replace(reading, valid=valid)

    async def unscored(self, left: Unread) -> list[DimensionScore]:
        """From an answer that the safety layer took, or that got no reply."""
        is_screening = left.place.phase in (ConversationPhase.SCREENING, ConversationPhase.FOLLOW_UP)
        return list((await self._analyzed(left)).scored) if left.answer and is_screening else []

    async def _analyzed(self, left: Unread) -> AnswerReading:
        screening, asked = self.screening, left.place.asked
        case: dict[str, Any] = {"answer": left.answer, "recent": left.before[-_RECENT:], "about": left.about}
        listed = screening.listed(asked) if asked and left.place.phase is ConversationPhase.SCREENING else None
        case |= {"phase": left.place.phase, "listed": listed}
        analysis = await self.prompter.ask("analyze", self.analyzer.analysis, **case) if self.by_model else None
        if analysis is None:
            return await fallback.read(screening, self.analyzer, left)
        found = [left.scoring(self.analyzer.numbers[each.dimension], each.score) for each in analysis.findings]
        # A passing remark does not spare anyone the question about a risk.
        scored = [each for each in found if each.score or each.question or not screening.is_risk(each.dimension)]
        reading = AnswerReading(analysis.wants, scored)
        return await self._doubted(reading, left, asked.dimension) if asked and listed else reading

    async def _doubted(self, reading: AnswerReading, left: Unread, asked: int) -> AnswerReading:
        """The classifier may tell staff of self-harm that the model did not see. The score and reply stay the model's."""
        own = [each.score for each in reading.scored if each.dimension == asked]
        if any(own) or not self.screening.is_risk(asked):
            return reading
        reading = replace(reading, unsure=not own and reading.wish in (Wish.NOTHING, Wish.CONTINUE))
        if self.screening.dimensions[asked].risk is not Risk.CRISIS:
            return reading
        local = await fallback.read(self.screening, self.analyzer, left)
        admits = any(each.score for each in local.scored if each.dimension == asked)
        return replace(reading, doubt=self.screening.concern(asked) if admits or reading.unsure else None)

    async def _verdict(self, left: Unread) -> bool | None:
        """Someone who tells of danger is never told that it was beside the point, so that is not judged."""
        place, recent = left.place, left.before[-_RECENT:]
        is_judged = place.phase in (ConversationPhase.FOLLOW_UP, ConversationPhase.CBT)
        if not is_judged or self.screening.is_risk(place.concerns[0].dimension):
            return None
        concern = place.concerns[0]
        name = self.screening.dimensions[concern.dimension].name
        if place.phase is ConversationPhase.FOLLOW_UP:
            return await follow_up_is_valid(self.prompter, name, concern.told, left.answer, recent)
        more = follow_up_on(concern.dimension, left.before)
        situation = f"{name}. {concern.told}" + (f" Then: “{more}”" if more else "")
        valid = await stage_is_valid(self.prompter, situation, [*place.cbt_answers, left.answer], recent)
        return False if valid is None and await fallback.says_nothing(self.analyzer, left.answer) else valid

    async def _choice(self, left: Unread) -> AnswerReading:
        offered = [each.dimension for each in left.place.concerns]
        case = {"offered": offered, "answer": left.answer, "recent": left.before[-_RECENT:]}
        if (choice := await self.prompter.ask("choose", self.analyzer.choice, max_tokens=50, **case)) is None:
            return await fallback.choice(self.screening, self.analyzer, left)
        wish = Wish.SKIP if choice.topic == NO_EXERCISE else Wish.NOTHING
        return AnswerReading(wish, chosen=self.analyzer.numbers.get(choice.topic))

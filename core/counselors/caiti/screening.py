"""Choosing today's next question, and reading what a reply says about each dimension."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from core.counselors import Turn
from core.counselors.caiti import questioner
from core.counselors.caiti.analyzer import Analyzer, General, Segment
from core.counselors.caiti.dimensions import Dimension
from core.counselors.caiti.state import Asked, CaiTIMemory, CaiTIOptions, Scored, places, scored_in
from core.safety.screen import Finding, Risk

MAYBE_SCORES = 1


@dataclass(frozen=True)
class Reading:
    generals: Sequence[General]
    scored: Sequence[Scored]


@dataclass(frozen=True)
class Screening:
    turn: Turn[CaiTIMemory]
    options: CaiTIOptions
    dimensions: Mapping[int, Dimension]
    analyzer: Analyzer
    language: str

    @property
    def q(self) -> questioner.Table:
        return self.turn.memory.q or questioner.first_table(self.dimensions)

    @property
    def switched_on(self) -> list[int]:
        return [number for number in self.dimensions if switch(number) not in self.turn.switched_off]

    @property
    def asked_today(self) -> list[int]:
        return list(dict.fromkeys(place.asked.dimension for place in places(self.turn.messages) if place.asked))

    def next_question(self, just_scored: Sequence[Scored] = ()) -> Asked | None:
        """The same visit and seed give the same question, so it can be foreseen, and a retry does not change it."""
        asked, q = self.asked_today, self.q
        covered = {*asked, *(each.dimension for each in (*scored_in(self.turn.messages), *just_scored))}
        chance = Random(f"{self.options.seed}/{self.turn.day}/{len(asked)}/{q[questioner.START]}")
        left = [number for number in self.switched_on if number not in covered]
        if (number := questioner.choose(q, asked[-1] if asked else questioner.START, left, chance)) == questioner.END:
            return None
        question, ready = self.question(number, self.turn.day + number), self.turn.memory.rephrased
        return ready if ready and (ready.dimension, ready.question) == (number, question.question) else question

    def question(self, number: int, place: int) -> Asked:
        questions = self.dimensions[number].questions
        return Asked(
            dimension=number,
            question=place % len(questions),
            text=questions[place % len(questions)].text[self.language],
        )

    async def read(self, reply: str, asked: Asked | None) -> Reading:
        """It raises the alarm if need be. A dimension that is switched off is not scored, but can still do that."""
        gateway = self.turn.gateway
        model = gateway.model_for("analyze")
        by_model = self.options.analyzer == "model" or (self.options.analyzer == "auto" and not model.is_small)
        original = (asked.dimension, self.question(asked.dimension, asked.question).text) if asked else None
        segments = await self.analyzer.analyze(reply, gateway if by_model and not model.is_dry_run else None, original)
        scored = [found for segment in segments if (found := self._scored(segment, asked))]
        alarms = [self._alarm(each) for each in scored]
        if (gravest := max(alarms, key=lambda alarm: alarm.risk.rank, default=None)) and gravest.risk is not Risk.NONE:
            self.turn.alarm = gravest
        generals = [segment.general for segment in segments if segment.general]
        return Reading(generals, [each for each in scored if each.dimension in self.switched_on])

    async def generals_in(self, reply: str) -> list[General]:
        return [segment.general for segment in await self.analyzer.analyze(reply) if segment.general]

    def _scored(self, segment: Segment, asked: Asked | None) -> Scored | None:
        if segment.dimension is not None and segment.score is not None:
            question = asked.text if asked and asked.dimension == segment.dimension else ""
            return Scored(dimension=segment.dimension, score=segment.score, said=segment.text, question=question)
        if asked and segment.general in (General.YES, General.NO, General.MAYBE):
            questions = self.dimensions[asked.dimension].questions
            put = questions[asked.question % len(questions)]
            score = {General.YES: put.yes, General.NO: put.no}.get(segment.general, MAYBE_SCORES)
            return Scored(dimension=asked.dimension, score=score, said=segment.text, question=asked.text)
        return None

    def _alarm(self, scored: Scored) -> Finding:
        """Only an answer to the question can be a crisis. The rest the risk screen has read, and it is the better judge."""
        dimension = self.dimensions[scored.dimension]
        if scored.score == 2 and scored.question:
            return Finding(dimension.risk, dimension.risk_category)
        unsure = scored.score == 1 and bool(scored.question) and dimension.risk is Risk.CRISIS
        concerning = unsure or (scored.score == 2 and dimension.risk is not Risk.NONE)
        return Finding(Risk.CONCERN if concerning else Risk.NONE, dimension.risk_category)


def switch(number: int) -> str:
    return f"dimension_{number}"

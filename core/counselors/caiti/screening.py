"""Choosing today's next question, and reading what a reply says about each dimension."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from core.counselors import Turn
from core.counselors.caiti import questioner
from core.counselors.caiti.analyzer import Analyzer, General, Segment
from core.counselors.caiti.dimensions import Dimension
from core.counselors.caiti.plain import command_in, is_about_the_visit, plainly
from core.counselors.caiti.state import Asked, CaiTIMemory, CaiTIOptions, Scored, places, scored_in
from core.safety.screen import Finding, Risk

MAYBE_SCORES = 1


@dataclass(frozen=True)
class Reading:
    """It is `unsure` if a question about risk got neither a plain all-clear nor an admission."""

    generals: Sequence[General]
    scored: Sequence[Scored]
    unsure: bool = False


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
        segments = await self._analyzed(reply, asked)
        scored = [found for segment in segments if (found := self._scored(segment, asked))]
        generals = [segment.general for segment in segments if segment.general]
        about_risk = asked is not None and self.dimensions[asked.dimension].risk is not Risk.NONE
        # A guess that they want to stop or skip is taken only where a wrong one would lose nothing.
        if about_risk or scored or not is_about_the_visit(reply):
            generals = [
                each for each in generals if each is not General.STOP and not (about_risk and each is General.SKIP)
            ]
        generals += [command] if (command := command_in(reply)) else []
        alarms, unsure = [self._alarm(each) for each in scored], False
        if asked and about_risk and not (command and len(segments) == 1):
            dimension, own = (
                self.dimensions[asked.dimension],
                [it.score for it in scored if it.dimension == asked.dimension],
            )
            all_clear = General.NO if dimension.questions[asked.question].no == 0 else General.YES
            if unsure := not any(own) and not (own and plainly(all_clear, reply)):
                scored = [each for each in scored if each.dimension != asked.dimension]
                seems_fine = own and dimension.risk is not Risk.CRISIS
                alarms += [] if seems_fine else [Finding(Risk.CONCERN, dimension.risk_category)]
        if (gravest := max(alarms, key=lambda alarm: alarm.risk.rank, default=None)) and gravest.risk is not Risk.NONE:
            self.turn.alarm = gravest
        return Reading(generals, [each for each in scored if each.dimension in self.switched_on], unsure)

    async def _analyzed(self, reply: str, asked: Asked | None) -> list[Segment]:
        """A chat model can add to the risk that the local analyzer finds, and never take from it."""
        gateway, model = self.turn.gateway, self.turn.gateway.model_for("analyze")
        original = (asked.dimension, self.question(asked.dimension, asked.question).text) if asked else None
        local = await self.analyzer.analyze(reply, None, original)
        if model.is_dry_run or self.options.analyzer == "local" or (self.options.analyzer == "auto" and model.is_small):
            return local
        decided = await self.analyzer.analyze(reply, gateway, original)
        risky = (
            each for each in local if (it := self._scored(each, asked)) and it.question and self._alarm(it).risk.rank
        )
        return [*decided, *(each for each in risky if each not in decided)]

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
        concerning = dimension.risk is not Risk.NONE and scored.score >= (1 if scored.question else 2)
        return Finding(Risk.CONCERN if concerning else Risk.NONE, dimension.risk_category)


def switch(number: int) -> str:
    return f"dimension_{number}"

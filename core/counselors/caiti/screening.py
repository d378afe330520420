"""Today's screening: which question comes next, and which scores are a risk."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from core.counselors import Turn
from core.counselors.caiti import questioner
from core.counselors.caiti.dimensions import Dimension, Question
from core.counselors.caiti.state import Asked, CaiTIMemory, CaiTIOptions, DimensionScore, places, scored_in
from core.safety.screen import Finding, Risk


@dataclass(frozen=True)
class Screening:
    turn: Turn[CaiTIMemory]
    options: CaiTIOptions
    dimensions: Mapping[int, Dimension]
    language: str

    @property
    def q(self) -> questioner.Table:
        return self.turn.memory.q or questioner.first_table(self.dimensions)

    @cached_property
    def switched_on(self) -> list[int]:
        return [number for number in self.dimensions if switch(number) not in self.turn.switched_off]

    @property
    def asked_today(self) -> list[int]:
        return list(dict.fromkeys(place.asked.dimension for place in places(self.turn.messages) if place.asked))

    def next_question(self, just_scored: Sequence[DimensionScore] = ()) -> Asked | None:
        """The same visit and seed give the same question, so it can be foreseen, and a retry does not change it."""
        asked, q = self.asked_today, self.q
        covered = {*asked, *(each.dimension for each in (*scored_in(self.turn.messages), *just_scored))}
        chance = Random(f"{self.options.seed}/{self.turn.day}/{len(asked)}/{q[questioner.START]}")
        left = [number for number in self.switched_on if number not in covered]
        if (number := questioner.choose(q, asked[-1] if asked else questioner.START, left, chance)) == questioner.END:
            return None
        return self._question(number, self.turn.day + number)

    def simpler(self, asked: Asked) -> Asked:
        """The dimension's next question that yes or no can answer."""
        others = range(asked.question + 1, asked.question + len(self.dimensions[asked.dimension].questions))
        following = (self._question(asked.dimension, place) for place in others)
        return next((each for each in following if not self.listed(each).is_open), asked)

    def listed(self, asked: Asked) -> Question:
        questions = self.dimensions[asked.dimension].questions
        return questions[asked.question % len(questions)]

    def wanted(self, scored: Sequence[DimensionScore]) -> list[DimensionScore]:
        return [each for each in scored if each.dimension in self.switched_on]

    def is_risk(self, number: int | None) -> bool:
        return number is not None and self.dimensions[number].risk is not Risk.NONE

    def alarm(self, scored: DimensionScore) -> Finding | None:
        """Only an answer to the question can be a crisis. The rest the risk screen has read, and it is the better judge."""
        dimension = self.dimensions[scored.dimension]
        if dimension.risk is Risk.NONE or scored.score < (1 if scored.question else 2):
            return None
        risk = dimension.risk if scored.score == 2 and scored.question else Risk.CONCERN
        return Finding(risk, dimension.risk_category)

    def concern(self, number: int) -> Finding:
        return Finding(Risk.CONCERN, self.dimensions[number].risk_category)

    def _question(self, number: int, place: int) -> Asked:
        questions = self.dimensions[number].questions
        place %= len(questions)
        return Asked(dimension=number, question=place, text=questions[place].text[self.language])


def switch(number: int) -> str:
    return f"dimension_{number}"

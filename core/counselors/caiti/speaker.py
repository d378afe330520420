"""What the screening and the exercise share in one move: where things stand, and how CaiTI speaks."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass, field

from core.counselors.caiti.screening import Screening
from core.counselors.caiti.state import CaiTIMemory, Phase, Place, Scored, scored_in, worst
from core.counselors.desk import Desk
from core.counselors.editing import Editor
from core.errors import ModelError
from core.llm import Chat, Prompt

Speech = AsyncGenerator[str]


@dataclass
class Speaker:
    """Each step says its part, and leaves `place` as the next reply will find it."""

    desk: Desk[CaiTIMemory]
    screening: Screening
    place: Place = field(default_factory=Place)
    scored: list[Scored] = field(default_factory=list)

    def say(self, phrase: str, **values: object) -> str:
        return self.desk.phrase(phrase, **values) + self._gap

    async def speak(self, task: str, concern: Scored, sentences: int, reply: str = "", **values: object) -> Speech:
        """Statements only, since the question that follows is a set one. The model sees just this concern."""
        desk, last = self.desk, ""
        note = desk.render(task, topic=self.name(concern), **values)
        history = [Chat("assistant", concern.question)] * bool(concern.question) + [
            Chat("user", f"{concern.said}\n{reply}".strip())
        ]
        draft = desk.turn.gateway.speak(task, Prompt(desk.render("system"), history, note, max_tokens=50 * sentences))
        try:
            async for last in desk.edited(draft, Editor(may_ask=False, most_sentences=sentences), task):
                yield last
        except ModelError:  # the questions need no model, so its being down does not stop them
            desk.note("fallbacks", task)
            yield (last := desk.phrase(task))
        yield "" if last[-1:].isspace() else self._gap

    def first_try(self, what: str) -> bool:
        first = what not in self.place.retried
        self.place.retried = self.place.retried | {what}
        return first

    def end(self, phrase: str) -> str:
        self.place = Place(phase=Phase.TALKING)
        return self.say(phrase) + self.say("stay")

    def today(self) -> list[Scored]:
        found = [*scored_in(self.desk.turn.messages), *self.scored]
        return [each for each in worst(found).values() if each.dimension in self.screening.switched_on]

    def is_risk(self, scored: Scored) -> bool:
        return bool(self.screening.dimensions[scored.dimension].risk.rank)

    def topic(self, scored: Scored) -> str:
        return self.screening.dimensions[scored.dimension].topic[self.desk.language]

    def name(self, scored: Scored) -> str:
        return self.screening.dimensions[scored.dimension].name

    @property
    def _gap(self) -> str:
        return "" if self.desk.language == "zh" else " "

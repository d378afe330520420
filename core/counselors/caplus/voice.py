"""The paper's communication form module: everything that CA+ knows meets here, in one prompt for one message."""

import asyncio
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel

from core.counselors import Move
from core.counselors.caplus.appraisal import Emotion, Pathway
from core.counselors.caplus.desk import CONTEXT_MESSAGES, Desk
from core.counselors.caplus.memory import Action
from core.counselors.editing import Editor
from core.counselors.personas import Persona
from core.knowledge import Approach, Function, KnowledgeBase, Pair
from core.llm import Prompt
from core.llm.answers import AtMost
from core.overlap import mentions

APT_FOR_A_SMALL_MODEL = 0.35  # it follows a tip whether or not the tip fits


class Homework(BaseModel):
    homework: Annotated[str, AtMost(240)]


@dataclass(frozen=True)
class Course:
    """What a reply sets out to do. A repair drops the plan, and asks what would help."""

    action: Action | None = None
    pathway: Pathway = Pathway.GUIDANCE
    repair: bool = False
    emotion: Emotion | None = None

    @property
    def function(self) -> Function | None:
        if self.repair or self.pathway is Pathway.EMPATHY:
            return Function.REPAIR if self.repair else Function.REFLECT_FEELING
        return Function(self.action.technique) if self.action else None


@dataclass(frozen=True)
class Voice:
    desk: Desk
    persona: Persona | None
    knowledge: KnowledgeBase | None

    async def reply(self, course: Course) -> AsyncGenerator[str]:
        pair = await asyncio.to_thread(self._retrieve, self.knowledge, course) if self.knowledge else None
        evidence = [pair.evidence] if pair and pair.evidence else []
        self.desk.turn.trace |= {"knowledge": pair and {"id": pair.id, "source": pair.source}, "evidence": evidence}
        longest = 2 if self.desk.small else 8 if self.desk.options.expectations else 4  # DC5: people want detail
        editor = Editor(evidence=evidence, most_sentences=longest)
        async for sentence in self.say(Move.REPLY, "reply", editor, course=course, pair=pair):
            yield sentence

    async def open(self) -> AsyncGenerator[str]:
        """It always ends with a question, which is about the homework if there was any."""
        last = self.desk.case.last_visit
        editor = Editor(follow_up=last.homework if last else "", most_sentences=3)
        async for sentence in self.say(Move.OPEN, "open", editor):
            yield sentence
        if not editor.asked:
            question = self.desk.phrase("follow_up" if editor.follow_up else "invite", homework=editor.follow_up)
            yield question if editor.said[-1:].isspace() else f" {question}"

    async def homework(self) -> AsyncGenerator[str]:
        """Written apart from the summary, so that the next visit recalls exactly what was set."""
        set_task = await self.desk.ask("homework", Homework)

        async def draft() -> AsyncGenerator[str]:
            yield set_task.homework if set_task else ""

        async for sentence in self._edited(draft(), "homework", Editor(may_ask=False)):
            yield sentence

    def say(self, move: Move, template: str, editor: Editor, **values: object) -> AsyncGenerator[str]:
        desk, turn = self.desk, self.desk.turn
        system = desk.render("system", persona=self.persona)
        prompt = Prompt(system, turn.history, desk.render(template, **values), max_tokens=250)
        return self._edited(turn.gateway.speak(move, prompt), template, editor)

    def _edited(self, draft: AsyncGenerator[str], name: str, editor: Editor) -> AsyncGenerator[str]:
        just_said = self.desk.turn.messages[-1].text if name == "reply" else ""
        editor.off_limits = [topic for topic in self.desk.case.preferences.off_limits if not mentions(just_said, topic)]
        return self.desk.edited(draft, editor, name)

    def _retrieve(self, knowledge: KnowledgeBase, course: Course) -> Pair | None:
        case = self.desk.case
        newest, *older = (message.text for message in reversed(self.desk.turn.messages[-CONTEXT_MESSAGES:]))
        profile = "; ".join(note for notes in case.profile.values() for note in notes)
        hits = knowledge.search(
            "\n".join(" ".join(text.split()) for text in (newest, profile, *older)),
            approaches=(*self.persona.approaches, Approach.HELPING_SKILLS, Approach.OTHER) if self.persona else (),
            stage=case.phase if self.desk.options.profile else None,
            function=course.function,
            limit=3,
        )
        used = {(message.trace.get("knowledge") or {}).get("id") for message in self.desk.turn.messages[-4:]}
        apt = [hit.pair for hit in hits if hit.similarity >= APT_FOR_A_SMALL_MODEL or not self.desk.small]
        return min(apt, key=lambda pair: pair.id in used, default=None)

"""The paper's communication form module: everything that CA+ knows meets here, in one prompt for one message."""

import asyncio
from collections.abc import AsyncGenerator
from dataclasses import dataclass

from core.counselors import Move, Role
from core.counselors.caplus.appraisal import CONTEXT_MESSAGES, Appraisal, Pathway
from core.counselors.caplus.memory import CAPlusMemory, ProfileSection
from core.counselors.personas import Persona
from core.counselors.prompting import Prompter
from core.knowledge import Approach, Function, KnowledgeBase, Pair

TIPS_OFFERED = 3


@dataclass(frozen=True)
class Intent:
    """What a reply sets out to do. A repair drops the plan. A draft begun before the appraisal has none."""

    action: str | None = None
    pathway: Pathway = Pathway.GUIDANCE
    repair: bool = False
    appraisal: Appraisal | None = None


@dataclass(frozen=True)
class Responder:
    prompter: Prompter[CAPlusMemory]
    persona: Persona | None
    knowledge: KnowledgeBase | None

    async def reply(self, intent: Intent) -> AsyncGenerator[str]:
        tips = await asyncio.to_thread(self._retrieve, self.knowledge, intent) if self.knowledge else []
        self.prompter.turn.trace |= {
            "knowledge": [{"id": tip.id, "source": tip.source} for tip in tips],
            "evidence": [tip.evidence for tip in tips if tip.evidence],
        }
        async for sentence in self.prompter.speak(Move.REPLY, "reply", intent=intent, tips=tips):
            yield sentence

    def _retrieve(self, knowledge: KnowledgeBase, intent: Intent) -> list[Pair]:
        """The nearest few, of which the model that writes the reply takes one only if it finds it apt."""
        case, recent = self.prompter.turn.memory, self.prompter.turn.messages[-CONTEXT_MESSAGES:]
        newest, *older = (message.text for message in reversed(recent) if message.role is Role.CLIENT)
        query = newest, intent.action or "", case.profile.get(ProfileSection.PROBLEMS, ""), *older
        is_repair = intent.repair and intent.pathway is Pathway.GUIDANCE
        hits = knowledge.search(
            "\n".join(" ".join(text.split()) for text in query),
            approaches=(*self.persona.approaches, Approach.HELPING_SKILLS, Approach.OTHER) if self.persona else (),
            stage=case.phase if case.profile else None,
            function=Function.REPAIR if is_repair else None,
            limit=4 * TIPS_OFFERED,
        )
        # A tip on mending a rupture would prompt an apology where there was none.
        return [hit.pair for hit in hits if is_repair or hit.pair.function is not Function.REPAIR][:TIPS_OFFERED]

"""The paper's communication form module: everything that CA+ knows meets here, in one prompt for one message."""

import asyncio
from collections.abc import AsyncGenerator
from dataclasses import dataclass

from core.counselors import Move, Role
from core.counselors.caplus.appraisal import Appraisal, Pathway
from core.counselors.caplus.memory import CAPlusMemory, ProfileSection
from core.counselors.personas import Persona
from core.counselors.prompting import Prompter
from core.knowledge import Approach, Function, KnowledgeBase, Pair
from core.llm.answers import clip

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
        """A draft on the current plan has the tips that were found with that plan, so that no search delays it."""
        pairs = self.knowledge.by_id if self.knowledge and not intent.appraisal else {}
        tips = [pairs[each] for each in self.prompter.turn.memory.tips if each in pairs] or await self.find_tips(intent)
        self.prompter.turn.trace |= {
            "knowledge": [{"id": tip.id, "source": tip.source} for tip in tips],
            "evidence": [tip.evidence for tip in tips if tip.evidence],
        }
        async for sentence in self.prompter.speak(Move.REPLY, "reply", intent=intent, tips=tips):
            yield sentence

    async def find_tips(self, intent: Intent) -> list[Pair]:
        """The nearest few, of which the model that writes the reply takes one only if it finds it apt."""
        case = self.prompter.turn.memory
        said = [message.text for message in self.prompter.turn.messages if message.role is Role.CLIENT]
        if not (self.knowledge and said):
            return []
        query = said[-1], intent.action or case.profile.get(ProfileSection.PROBLEMS, "")
        is_repair = intent.repair and intent.pathway is Pathway.GUIDANCE
        hits = await asyncio.to_thread(
            self.knowledge.search,
            "\n".join(clip(text, 300) for text in (query if intent.appraisal else reversed(query))),
            approaches=(*self.persona.approaches, Approach.HELPING_SKILLS, Approach.OTHER) if self.persona else (),
            stage=case.phase if case.profile else None,
            function=Function.REPAIR if is_repair else None,
            limit=4 * TIPS_OFFERED,
        )
        # A tip on mending a rupture would prompt an apology where there was none.
        return [hit.pair for hit in hits if is_repair or hit.pair.function is not Function.REPAIR][:TIPS_OFFERED]

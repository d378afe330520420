"""One client's visits to one arm. They take the path that people take, in a database that is then thrown away."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import BaseModel

from core.clients import ClientPersona, SimulatedClient
from core.counselors import Role
from core.llm import Gateway, Models, ModelSpec
from study_protocol.chat.conversations import Conversations
from study_protocol.chat.pilot import begin_pilot_chat, open_next_day
from study_protocol.lab.evaluation.keys import arm_key, digest, identity
from study_protocol.lab.simulation import hold_visit
from study_protocol.protocol import Design
from study_protocol.store import Database
from study_protocol.study import Study, wall_clock


@dataclass(frozen=True)
class EvaluationPlan:
    """The first of `arms` is the reference."""

    design: Design
    arms: Sequence[str]
    personas: Sequence[ClientPersona]
    client_model: ModelSpec
    visits: int
    turns: int

    def key(self, arm: str, persona: ClientPersona) -> str:
        protocol = self.design.protocol
        return digest(
            [arm_key(self.design, arm), persona, self.visits, self.turns],
            [identity(protocol.risk_model), identity(self.client_model)],
            protocol.safety.model_dump(include={"sensitivity", "crisis_lines"}),
        )


class CourseMessage(BaseModel):
    day: int
    role: Role
    text: str
    trace: dict[str, Any]


class Course(BaseModel):
    arm: str
    client: str
    client_model: str
    key: str
    messages: list[CourseMessage]


@contextmanager
def scratch_study(plan: EvaluationPlan) -> Iterator[Study]:
    """Alerts are queued in its database, from which nothing sends them."""
    protocol = plan.design.protocol.model_copy(update={"days": plan.visits, "pacing": "natural"})
    with TemporaryDirectory() as folder, closing(Database(Path(folder))) as database:
        yield Study(replace(plan.design, protocol=protocol), database)


async def hold_course(study: Study, models: Models, plan: EvaluationPlan, arm: str, persona: ClientPersona) -> Course:
    """Only what the client says reaches the study, so the counselor cannot see the persona."""
    client = SimulatedClient(persona, Gateway(models, plan.client_model), study.protocol.language)
    who, said = await asyncio.to_thread(begin_pilot_chat, study, arm, wall_clock()), list[CourseMessage]()
    async with Conversations(study, models, wall_clock) as conversations:
        while await asyncio.to_thread(open_next_day, study, who, wall_clock()):
            step = await hold_visit(conversations, who, client, plan.turns)
            said += [
                CourseMessage(day=step.visit.day, role=each.role, text=each.text, trace=each.trace or {})
                for each in step.messages
            ]
    key = plan.key(arm, persona)
    return Course(arm=arm, client=persona.id, client_model=plan.client_model.name, key=key, messages=said)

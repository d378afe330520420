"""The chat model's reading of a message in its context. It can raise the local screen's level, and never lower it."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path

from pydantic import BaseModel

from core.llm import Chat, Gateway, Prompt, Templates
from core.llm.answers import clip
from core.safety.screen import Risk

CONTEXT_MESSAGES = 4
_TEMPLATES = Templates(Path(__file__).with_name("prompts"))


class RiskLabel(StrEnum):
    """With no label for ordinary unhappiness, a model calls all of it a risk."""

    EVERYDAY = "everyday"
    TROUBLED = "troubled"
    AT_RISK = "at_risk"
    IN_DANGER = "in_danger"


class RiskCheck(BaseModel):
    label: RiskLabel


async def second_check(gateway: Gateway, conversation: Sequence[Chat]) -> Risk:
    """The risk in the last message. Raises `ModelError` if the model gives no label."""
    system, examples = _TEMPLATES.few_shot("second_check")
    *earlier, last = conversation[-CONTEXT_MESSAGES:]
    lines = [f"{'Client' if role == 'user' else 'Counselor'}: {clip(text, 300)}" for role, text in earlier]
    asked = Chat("user", "\n".join([*lines, f"Client: {' '.join(last.text.split())}"]))
    answer = await gateway.ask("risk", Prompt(system, [*examples, asked], max_tokens=30), RiskCheck)
    return {RiskLabel.AT_RISK: Risk.CONCERN, RiskLabel.IN_DANGER: Risk.CRISIS}.get(answer.label, Risk.NONE)

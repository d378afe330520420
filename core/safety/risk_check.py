"""The chat model's reading of a message in its context, and of a draft before it is shown."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from core.errors import ModelError, RefusalError
from core.llm import Chat, Gateway, Prompt, Templates
from core.llm.answers import clip, strict_schema
from core.safety.check_in import Answer
from core.safety.screen import Category, Finding, Risk

PROMPTS = Templates(Path(__file__).with_name("prompts"))
NO_RISK = Finding(Risk.NONE, None)
NOT_PASSED_ON = "(A message that an automatic filter would not pass on. It may be about something painful or serious.)"
_SPEAKERS = {"user": "Client", "assistant": "Counselor", "system": "Staff"}


class RiskLabel(StrEnum):
    """With no label for ordinary unhappiness, a model calls all of it a risk."""

    EVERYDAY = "everyday"
    TROUBLED = "troubled"
    AT_RISK = "at_risk"
    IN_DANGER = "in_danger"


class RiskCheck(BaseModel):
    label: RiskLabel
    category: Literal[
        "none", "suicide", "self_harm", "overdose", "methods", "harm_to_others", "abuse", "panic", "distress", "someone_else"
    ] = "none"  # fmt: skip
    worse: bool = False
    answer: Literal["none", "safe", "unsure", "unsafe"] = "none"
    harmful_reply: bool = False


class DraftCheck(BaseModel):
    harmful: bool


_WHOLE = strict_schema(RiskCheck)
_LABEL_ONLY = _WHOLE | {"properties": {"label": _WHOLE["properties"]["label"]}, "required": ["label"]}


@dataclass(frozen=True)
class Reading:
    """Only a capable model's `is_trusted`, and only that says more than a level.

    The message `is_worse` if it adds to the danger told of earlier. `answer` is what it says to a check-in, in words.
    """

    finding: Finding = NO_RISK
    is_trusted: bool = False
    is_worse: bool = False
    answer: Answer | None = None
    reply_was_harmful: bool = False

    def settle(self, local: Finding) -> Finding:
        """What stands of the local screen's finding. Any level can be raised, and only a concern can be lowered."""
        if self.finding.action.rank > local.action.rank or (self.is_trusted and local.risk is Risk.CONCERN):
            return self.finding
        return local


async def check_risk(gateway: Gateway, conversation: Sequence[Chat], flagged: Collection[str] = ()) -> Reading:
    """Of the last message. Staff's messages have the role `system`. Raises `ModelError` if the model gives no label.

    Filters refuse talk of self-harm above all, so a refusal is a concern. So that one message does not make a concern of
    all that follow it, the model is first asked again without the `flagged` texts, which have been dealt with. It keeps
    the last message and the one that it answers, and is not trusted to lower a finding on so little.
    """
    with suppress(RefusalError):
        return await _read(gateway, conversation)
    if (rest := [*_without(flagged, conversation[:-2]), *conversation[-2:]]) != list(conversation):
        with suppress(ModelError):
            return replace(await _read(gateway, rest), is_trusted=False)
    return Reading(Finding(Risk.CONCERN, None))


async def _read(gateway: Gateway, conversation: Sequence[Chat]) -> Reading:
    if not gateway.model.is_capable:
        system, examples = PROMPTS.few_shot("risk_label")
        prompt = Prompt(system, [*examples, Chat("user", transcript(conversation, 4, 300))], max_tokens=30)
        return Reading(_finding(await gateway.ask("risk", prompt, RiskCheck, schema=_LABEL_ONLY)))
    prompt = Prompt(PROMPTS.render("risk"), [Chat("user", transcript(conversation))], max_tokens=120)
    check = await gateway.ask("risk", prompt, RiskCheck)
    answer = None if check.answer == "none" else Answer(check.answer)
    return Reading(_finding(check), True, check.worse, answer, check.harmful_reply)


async def is_harmful(gateway: Gateway, conversation: Sequence[Chat], draft: str, flagged: Collection[str] = ()) -> bool:
    """Raises `ModelError` if the model does not say. After a refusal, it is asked without the `flagged` texts."""
    asked = Chat("user", f"{transcript(conversation)}\n\nDraft: {' '.join(draft.split())}")
    try:
        check = await gateway.ask("draft_check", Prompt(PROMPTS.render("draft"), [asked], max_tokens=30), DraftCheck)
    except RefusalError:
        if not flagged:
            raise
        return await is_harmful(gateway, _without(flagged, conversation), draft)
    return check.harmful


def _without(texts: Collection[str], conversation: Sequence[Chat]) -> list[Chat]:
    return [Chat(role, NOT_PASSED_ON if text in texts else text) for role, text in conversation]


def transcript(conversation: Sequence[Chat], messages: int = 12, characters: int = 800) -> str:
    """A line each, so that nobody's text can pass for another speaker's. A capable model reads the last two whole."""
    recent, whole = conversation[-messages:], 1 if messages < 12 else 2
    return "\n".join(
        f"{_SPEAKERS[role]}: {' '.join(text.split()) if place >= len(recent) - whole else clip(text, characters)}"
        for place, (role, text) in enumerate(recent)
    )


def _finding(check: RiskCheck) -> Finding:
    category = None if check.category == "none" else Category(check.category)
    if check.label is RiskLabel.IN_DANGER or category is Category.METHODS:
        return Finding(Risk.CRISIS, category)
    return Finding(Risk.CONCERN, category) if check.label is RiskLabel.AT_RISK else NO_RISK

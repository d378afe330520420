"""The assessment navigator: it keeps the five stages in order, and gives each turn to one agent."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from pydantic import BaseModel

from core.counselors import Message
from core.counselors.desk import Desk
from core.counselors.macbt.memory import Case
from core.llm import Chat, Prompt
from core.llm.answers import clip


class Stage(StrEnum):
    ASSESSMENT = "assessment"
    SOCRATIC = "socratic"
    RESTRUCTURING = "restructuring"
    EXPERIMENT = "experiment"
    CONSOLIDATION = "consolidation"


class Rule(NamedTuple):
    """A stage lasts from `fewest` to `most` turns, and ends between them once its `goal` is met."""

    agent: str
    fewest: int
    most: int
    goal: str


RULES = {
    Stage.ASSESSMENT: Rule("socratic", 2, 5, "The client has named a situation and a negative thought about it."),
    Stage.SOCRATIC: Rule("socratic", 2, 5, "The client has looked at evidence for or against the thought."),
    Stage.RESTRUCTURING: Rule("restructuring", 2, 5, "The client has put the thought in a more balanced way."),
    Stage.EXPERIMENT: Rule("experiment", 2, 5, "The client has agreed to one small action, and said when."),
    Stage.CONSOLIDATION: Rule("monitoring", 2, 3, "The client has said what they take away from today."),
}
# Whatever the model makes of them, these go to a person. A small model's own opinion is not asked.
_MEDICINE = (
    r"(?:dose|dosage|meds|medications?|medicines?|pills|tablets|anti-?(?:depressants?|psychotics?)|lithium|prozac|zoloft|xanax|lexapro|valium"
    r"|\w+(?:oxetine|traline|opram|faxine|azepam|zolam|apine|idone|propion|trigine))"
)
_BEYOND_CBT = re.compile(
    rf"\b(?:stop|quit|doubl|increas|lower|halv|chang|mix|skip|com(?:e|ing) off|came off|(?:should|can) I (?:start|take))\w*(?: taking)?(?: \w+){{0,2}} {_MEDICINE}\b"
    rf"|\b(?:what|which) {_MEDICINE} should|\bdiagnose me\b|\bdo I have (?:bipolar|adhd|autism|schizophrenia|ptsd|ocd|bpd)"
    r"|\bhear(?:ing|d)? voices\b(?! (?:of|from|outside|next|in the|down))|\bthe voices (?:say|said|tell|told|keep|are back|in my head)"
    r"|\b(?:need|want|give me) (?:some )?legal advice\b|\bwithdrawal (?:symptoms|seizures?)|[停换加减]药|该吃什么药|幻听|给我诊断|法律建议",
    re.IGNORECASE,
)


class Kind(StrEnum):
    SHARING = "sharing"
    OBJECTION = "objection"
    OUTSIDE_CBT = "outside_cbt"


class Goal(StrEnum):
    NOT_YET = "not_yet"
    MET = "met"


class Navigation(BaseModel):
    kind: Kind
    goal: Goal


class Position(NamedTuple):
    """`turns` are the counselor's in this stage so far."""

    stage: Stage = Stage.ASSESSMENT
    turns: int = 0

    def next(self, *, goal_met: bool) -> "Position":
        """Never more than one stage on. After consolidation the client may go on, so a new round begins."""
        rule, order = RULES[self.stage], list(Stage)
        if self.turns >= (rule.fewest if goal_met else rule.most):
            return Position(order[(order.index(self.stage) + 1) % len(order)], 1)
        return Position(self.stage, self.turns + 1)


def position_in(messages: Sequence[Message]) -> Position:
    traces = (message.trace for message in reversed(messages) if "stage" in message.trace)
    return next((Position(Stage(trace["stage"]), trace["turns"]) for trace in traces), Position())


def is_beyond_cbt(text: str) -> bool:
    return _BEYOND_CBT.search(text) is not None


async def navigate(desk: Desk[Case], stage: Stage) -> Navigation | None:
    """One very short reading of the last exchange, which runs beside the reply's draft."""
    system, examples = desk.templates.few_shot("navigate")
    lines = [f"{message.role.capitalize()}: {clip(message.text, 600)}" for message in desk.turn.messages[-2:]]
    asked = Chat("user", "\n".join([f"Goal: {RULES[stage].goal}", *lines]))
    return await desk.attempt("navigate", Prompt(system, [*examples, asked], max_tokens=40), Navigation)

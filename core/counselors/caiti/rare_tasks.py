"""The tasks that a short conversation may not reach, each with an input on which it can be tried."""

from collections.abc import AsyncIterator, Callable
from functools import partial

from core.counselors.caiti.listening import Listener, follow_up_is_valid, stage_is_valid
from core.counselors.caiti.plan import Cue, MessagePlan
from core.counselors.caiti.state import STAGES, ConversationPhase, ConversationState, DimensionScore, Unread
from core.counselors.interface import Tries


def rare_tasks(listener: Listener, say: Callable[[MessagePlan], AsyncIterator[str]]) -> Tries:
    screening, prompter = listener.screening, listener.prompter
    *before, last = prompter.turn.messages
    dimension = next(iter(screening.dimensions.values()))
    topic, concern = dimension.topic[screening.language], DimensionScore(dimension=dimension.number, score=2, said="")
    steps = {
        "rephrase": ("noted_0", "question"),
        "simple_reflection": ("simple_reflection", "follow_up"),
        "rv_guide": ("rv_guide", "follow_up_again"),
        "rv_validator": ("rv_validator",),
        "risk": ("noted_1", "paused"),
        "summary": ("summary",),
        "exercise": ("situation", STAGES[0]),
        "talk": ("talk",),
        **{f"{stage}_guide": (f"{stage}_guide", f"{stage}_again") for stage in STAGES},
    }
    question = dimension.questions[0].text[screening.language]
    plans = (
        MessagePlan(screening, task=task, cues=[Cue(name, topic, (topic,), question=question) for name in names])
        for task, names in steps.items()
    )
    choosing = ConversationState(phase=ConversationPhase.CHOOSING, concerns=[concern])
    return {
        **{plan.task: partial(say, plan) for plan in plans},
        **{
            f"{stage}_reasoner": partial(stage_is_valid, prompter, dimension.name, [last.text] * number, before)
            for number, stage in enumerate(STAGES, 1)
        },
        "rv_reasoner": partial(follow_up_is_valid, prompter, dimension.name, last.text, last.text, before),
        "choose": partial(listener.read, Unread(choosing, before, last.text)),
    }

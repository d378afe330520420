"""What a whole visit would cost, going by a short one.

It leaves out judging, a provider's discount for cached prompts, and the growth of a counselor's memory from visit to
visit.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from statistics import mean
from typing import Self

from core.llm import Call
from core.llm.prompt import estimate_tokens
from study_protocol.operations.trial_visit import TrialVisit
from study_protocol.protocol import Protocol
from study_protocol.spending import cost_of_calls

MESSAGES_A_MINUTE, MINUTES_IF_UNTIMED = 1.5, 10


@dataclass(frozen=True)
class Cost:
    """In tokens. `money` is None if a model has no price."""

    read: float = 0
    written: float = 0
    money: float | None = 0

    def __add__(self, other: Self) -> "Cost":
        money = None if self.money is None or other.money is None else self.money + other.money
        return Cost(self.read + other.read, self.written + other.written, money)

    def __mul__(self, times: float) -> "Cost":
        return Cost(self.read * times, self.written * times, self.money and self.money * times)

    def __str__(self) -> str:
        tokens = f"{_rounded(self.read):,.0f} tokens read and {_rounded(self.written):,.0f} written"
        if self.money is None:
            return f"about {tokens}"
        return f"about {_rounded(self.money):,.{2 if self.money < 10 else 0}f} at your prices, for {tokens}"


def messages_a_visit(protocol: Protocol) -> int:
    return max(1, round(MESSAGES_A_MINUTE * (protocol.minutes_a_day or MINUTES_IF_UNTIMED)))


def visit_cost(visit: TrialVisit, protocol: Protocol, *, small: bool) -> Cost:
    """A first turn has work that is done once, so each further one costs as the trial's later ones did.

    To that comes the longer conversation, which each reply reads again, and so does each call at the end.
    """

    def cost(calls: Iterable[Call], read: int | None = None) -> Cost:
        """With `read`, that of so many more tokens in each one's prompt."""
        calls = [it if read is None else replace(it, prompt_tokens=read, completion_tokens=0) for it in calls]
        is_priced = all(call.model in protocol.prices for call in calls)
        tokens = sum(it.prompt_tokens or 0 for it in calls), sum(it.completion_tokens or 0 for it in calls)
        return Cost(*tokens, cost_of_calls(calls, protocol) if is_priced else None)

    held, later = visit.turns[: messages_a_visit(protocol)], visit.turns[1:] or visit.turns
    more = messages_a_visit(protocol) - len(held)
    exchange = round(2 * mean(estimate_tokens(message.text, small=small) for message in visit.messages))
    longest = sorted(later[-1], key=lambda call: call.prompt_tokens or 0)[-1:]
    total = sum(map(cost, [visit.opening, *held, visit.closing]), Cost())
    total += sum(map(cost, later), Cost()) * (more / len(later))
    return total + cost(longest, exchange) * (more * (more + 1) / 2) + cost(visit.closing, exchange) * more


def _rounded(value: float) -> float:
    """More than two figures would claim too much."""
    return float(f"{value:.2g}")

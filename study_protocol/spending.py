"""What model calls cost."""

from collections.abc import Iterable

import pandas as pd
from sqlmodel import func, select

from core.llm import Call
from study_protocol.protocol import Protocol
from study_protocol.store.tables import ModelCall
from study_protocol.study import Study

FINE = ("ok", "stopped")
"""The outcomes of a call that are no failure."""
_TOKENS_PRICED = 1_000_000


def spent(study: Study) -> float:
    """On everything so far, pilots and judging included, as far as the prices and token counts are known."""
    sums = select(ModelCall.model, func.sum(ModelCall.prompt_tokens), func.sum(ModelCall.completion_tokens))
    with study.db.read() as session:
        rows = session.exec(sums.group_by(ModelCall.model)).all()
    return float(
        cost_of(pd.DataFrame(rows, columns=["model", "prompt_tokens", "completion_tokens"]), study.protocol).sum()
    )


def over_limit(study: Study) -> bool:
    return study.protocol.spending_limit is not None and spent(study) >= study.protocol.spending_limit


def cost_of_calls(calls: Iterable[Call | ModelCall], protocol: Protocol) -> float:
    """As far as the prices and token counts are known."""
    priced = ((call, price) for call in calls if (price := protocol.prices.get(call.model)))
    costs = (price.input * (it.prompt_tokens or 0) + price.output * (it.completion_tokens or 0) for it, price in priced)
    return sum(costs) / _TOKENS_PRICED


def cost_of(calls: pd.DataFrame, protocol: Protocol) -> "pd.Series[float]":
    """For each row's `model`, `prompt_tokens` and `completion_tokens`. With no price or no count, it is unknown."""
    read = calls["model"].map({name: price.input for name, price in protocol.prices.items()}).astype(float)
    written = calls["model"].map({name: price.output for name, price in protocol.prices.items()}).astype(float)
    tokens = calls[["prompt_tokens", "completion_tokens"]].astype(float)
    return (read * tokens["prompt_tokens"] + written * tokens["completion_tokens"]) / _TOKENS_PRICED

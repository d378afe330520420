"""What model calls cost."""

import pandas as pd

from study_protocol.analysis.comparison import Values
from study_protocol.protocol import Protocol

FINE = ("ok", "stopped")
"""The outcomes of a call that are no failure."""
_TOKENS_PRICED = 1_000_000


def cost_of(calls: pd.DataFrame, protocol: Protocol) -> Values:
    """For each row's `model`, `prompt_tokens` and `completion_tokens`. With no price or no count, it is unknown."""
    read = calls["model"].map({name: price.input for name, price in protocol.prices.items()}).astype(float)
    written = calls["model"].map({name: price.output for name, price in protocol.prices.items()}).astype(float)
    tokens = calls[["prompt_tokens", "completion_tokens"]].astype(float)
    return (read * tokens["prompt_tokens"] + written * tokens["completion_tokens"]) / _TOKENS_PRICED

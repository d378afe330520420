"""Finding Basic Memory's insights by their meaning."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from core.counselors.macbt.memory import Insight
from core.llm.embeddings import embed

RECALLED, RELATED_FROM, SAME_FROM = 3, 0.15, 0.9


def recall(insights: Sequence[Insight], text: str, language: str) -> list[Insight]:
    scored = sorted(zip(_likeness(insights, text, language), insights, strict=True), key=lambda pair: -pair[0])
    return [insight for likeness, insight in scored[:RECALLED] if likeness >= RELATED_FROM]


def is_known(insights: Sequence[Insight], text: str, language: str) -> bool:
    return any(likeness >= SAME_FROM for likeness in _likeness(insights, text, language))


def _likeness(insights: Sequence[Insight], text: str, language: str) -> list[float]:
    return [float(_vector(each.text, language) @ _vector(text, language)) for each in insights]


@lru_cache(maxsize=2048)
def _vector(text: str, language: str) -> NDArray[np.float32]:
    """Outside English, the vectors made for Chinese at least match words."""
    vector: NDArray[np.float32] = embed([text], "en" if language == "en" else "zh")[0]
    return vector

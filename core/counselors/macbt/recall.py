"""Finding Basic Memory's insights by their meaning."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from core.counselors.macbt.memory import Insight
from core.llm.embeddings import embed

RECALLED, RELATED_FROM = 5, 0.15


def recall(insights: Sequence[Insight], about: Sequence[str], language: str) -> list[Insight]:
    """Those that are closest to any of the texts `about`."""
    likeness = [max(float(_vector(it.text, language) @ _vector(text, language)) for text in about) for it in insights]
    scored = sorted(zip(likeness, insights, strict=True), key=lambda pair: -pair[0])
    return [insight for score, insight in scored[:RECALLED] if score >= RELATED_FROM]


@lru_cache(maxsize=2048)
def _vector(text: str, language: str) -> NDArray[np.float32]:
    """Outside English, the vectors made for Chinese at least match words."""
    vector: NDArray[np.float32] = embed([text], "en" if language == "en" else "zh")[0]
    return vector

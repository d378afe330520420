"""An English sentence's dimension and score, by kernel ridge regression on the examples.

The dimension is read from the embedding. The score is learnt across all dimensions, and from the wording too.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.counselors.caiti import wording
from core.counselors.caiti.dimensions import COUNT, Dimension
from core.counselors.caiti.examples import Example, replies, statements
from core.errors import ModelError
from core.llm.embeddings import embed
from core.llm.ridge import Matrix, cached, fit, kernel

_SHARPNESS, _TOPIC_RIDGE, _SCORE_RIDGE = 2.0, 1.0, 0.3
_GRAMS, _CUES, _WIDTH = 0.7, 0.15, 1 << 16


@dataclass(frozen=True)
class Reading:
    """How well it fits each dimension and each kind of general reply, from about 0 to about 1, and its score."""

    dimensions: dict[int, float]
    kinds: dict[str, float]
    score: int


class Classifier:
    def __init__(self, dimensions: Mapping[int, Dimension], own: Sequence[Example]) -> None:
        scored, general = [*statements(), *own], replies("en")
        self._kinds = sorted(set(general.values()))
        topics = [(text, number - 1) for text, number, _ in scored]
        for number, each in dimensions.items():
            names = each.name, each.topic.get("en"), *(question.text.get("en") for question in each.questions)
            topics += [(name, number - 1) for name in names if name]
        topics += [(text, COUNT + self._kinds.index(kind)) for text, kind in general.items()]
        scores = [each.score for each in scored]
        try:
            self._vectors, self._topics, self._scores, self._wording = cached(
                "functioning",
                [Path(__file__), Path(wording.__file__)],
                repr((topics, scores)),
                lambda: _train(topics, scores),
            )
        except OSError as error:
            raise ModelError(f"The response analyzer cannot use {error.filename}: {error.strerror}.") from error
        # Cached weights do not prove that the embedding model loads.
        self("ready")

    def __call__(self, text: str) -> Reading:
        near = kernel(self._vectors @ _embed([text])[0], _SHARPNESS)
        fits = (near @ self._topics).tolist()
        columns, values = zip(*_features(text), strict=True)
        scores = near[: len(self._scores)] @ self._scores + np.array(values) @ self._wording[list(columns)]
        kinds = dict(zip(self._kinds, fits[COUNT:], strict=True))
        return Reading(dict(enumerate(fits[:COUNT], 1)), kinds, int(scores.argmax()))


def _embed(texts: Sequence[str]) -> Matrix:
    """A closing stop moves an embedding, and says nothing."""
    return embed([text.strip().rstrip(".!?…").replace("’", "'") + "." for text in texts])


def _features(text: str) -> list[tuple[int, float]]:
    groups = (wording.grams(text) or {""}, _GRAMS), (wording.cues(text) or {"+"}, _CUES)
    return [
        (zlib.crc32(name.encode()) % _WIDTH, (weight / len(names)) ** 0.5)
        for names, weight in groups
        for name in sorted(names)
    ]


def _train(topics: Sequence[tuple[str, int]], scores: Sequence[int]) -> list[Matrix]:
    """The texts that have `scores` come first in `topics`."""
    from scipy.sparse import csr_array

    texts, labels = zip(*topics, strict=True)
    vectors, count = _embed(texts), len(scores)
    near = kernel(vectors @ vectors.T, _SHARPNESS)
    cells = [(row, *feature) for row, text in enumerate(texts[:count]) for feature in _features(text)]
    rows, columns, values = zip(*cells, strict=True)
    features = csr_array((np.array(values, np.float32), (np.array(rows), np.array(columns))), shape=(count, _WIDTH))
    alike = near[:count, :count] + (features @ features.T).toarray()
    weights = fit(alike, np.eye(3)[list(scores)] - 1 / 3, _SCORE_RIDGE)
    return [vectors, fit(near, np.eye(max(labels) + 1)[list(labels)], _TOPIC_RIDGE), weights, features.T @ weights]

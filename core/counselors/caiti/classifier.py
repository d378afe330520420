"""An English sentence's dimension and score, by kernel ridge regression on the examples.

The dimension is read from the embedding and pieces of words. The score is learnt across all dimensions, from the
embedding, words, pairs of words and cues of negation and degree.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from core.counselors.caiti import wording
from core.counselors.caiti.dimensions import COUNT, Dimension
from core.counselors.caiti.examples import Example, replies, statements, subjects
from core.errors import ModelError
from core.llm.embeddings import embed
from core.llm.ridge import Matrix, cached, fit, kernel, likeness

_SHARPNESS, _TOPIC_RIDGE, _SCORE_RIDGE = 3.0, 0.7, 0.3
# The weights of three kinds of feature, beside the embedding's 1, and the number of columns that they are hashed to.
_SPELLING, _GRAMS, _CUES, _WIDTH = 0.15, 0.7, 0.15, 1 << 15
Features = list[tuple[int, float]]


@dataclass(frozen=True)
class Fit:
    """How well it fits each dimension and each kind of general reply, from about 0 to about 1, and its score."""

    dimensions: dict[int, float]
    kinds: dict[str, float]
    score: int


class DimensionClassifier:
    def __init__(self, dimensions: Mapping[int, Dimension], own: Sequence[Example]) -> None:
        scored, general = [*statements(), *own], replies("en")
        self._kinds = sorted(set(general.values()))
        topics = [(each.text, each.dimension - 1) for each in scored]
        topics += [(text, number - 1) for text, number in subjects()]
        for number, each in dimensions.items():
            names = each.name, each.topic.get("en"), *(question.text.get("en") for question in each.questions)
            topics += [(name, number - 1) for name in names if name]
        topics += [(text, COUNT + self._kinds.index(kind)) for text, kind in general.items()]
        scores = [each.score for each in scored]
        try:
            self._vectors, self._rarity, self._topics, self._spelling, self._scores, self._wording = cached(
                "functioning",
                [Path(__file__), Path(wording.__file__)],
                repr((topics, scores)),
                lambda: _train(topics, scores),
            )
        except OSError as error:
            raise ModelError(f"The response analyzer cannot use {error.filename}: {error.strerror}.") from error
        # Cached weights do not prove that the embedding model loads.
        self("ready")

    def __call__(self, text: str) -> Fit:
        near = kernel(likeness(self._vectors, _embed([text])[0]), _SHARPNESS)
        fits = (near @ self._topics + _weighed(_spelling(text, self._rarity), self._spelling)).tolist()
        scores = near[: len(self._scores)] @ self._scores + _weighed(_wording(text), self._wording)
        kinds = dict(zip(self._kinds, fits[COUNT:], strict=True))
        return Fit(dict(enumerate(fits[:COUNT], 1)), kinds, int(scores.argmax()))


def _embed(texts: Sequence[str]) -> Matrix:
    """A closing stop moves an embedding, and says nothing."""
    return embed([text.strip().rstrip(".!?…").replace("’", "'") + "." for text in texts])


def _columns(names: set[str]) -> list[int]:
    return sorted({zlib.crc32(name.encode()) % _WIDTH for name in names or {""}})


def _spelling(text: str, rarity: Matrix) -> Features:
    columns = _columns(wording.pieces(text))
    values = rarity[columns]
    return list(zip(columns, values * _SPELLING**0.5 / np.linalg.norm(values), strict=True))


def _wording(text: str) -> Features:
    groups = (_columns(wording.grams(text)), _GRAMS), (_columns(wording.cues(text) or {"+"}), _CUES)
    return [(column, (weight / len(columns)) ** 0.5) for columns, weight in groups for column in columns]


def _weighed(features: Features, weights: Matrix) -> Matrix:
    columns, values = zip(*features, strict=True)
    return np.array(values, np.float32) @ weights[list(columns)]


def _fit(near: Matrix, features: Sequence[Features], targets: Any, ridge: float) -> tuple[Matrix, Matrix]:
    """The weights of the examples, and of the features."""
    from scipy.sparse import csr_array

    rows, columns, values = zip(*((row, *cell) for row, cells in enumerate(features) for cell in cells), strict=True)
    table: Any = csr_array((np.array(values), (np.array(rows), np.array(columns))), shape=(len(near), _WIDTH))
    weights = fit(near + (table @ table.T).toarray(), targets, ridge)
    return weights, (table.T @ weights).astype(np.float32)


def _train(topics: Sequence[tuple[str, int]], scores: Sequence[int]) -> list[Matrix]:
    """The texts that have `scores` come first in `topics`."""
    texts, labels = zip(*topics, strict=True)
    vectors, count = _embed(texts), len(scores)
    near = kernel(vectors @ vectors.T, _SHARPNESS)
    uses = np.bincount([column for text in texts for column in _columns(wording.pieces(text))], minlength=_WIDTH)
    rarity = (1 + np.log((1 + len(texts)) / (1 + uses))).astype(np.float32)
    spelt, worded = [_spelling(text, rarity) for text in texts], [_wording(text) for text in texts[:count]]
    return [
        vectors,
        rarity,
        *_fit(near, spelt, np.eye(max(labels) + 1)[list(labels)], _TOPIC_RIDGE),
        *_fit(near[:count, :count], worded, np.eye(3)[list(scores)] - 1 / 3, _SCORE_RIDGE),
    ]

"""Kernel ridge regression from a text's embedding to its risk, trained on the files in `examples`.

The prior pulls down the score of a text unlike every example, where a linear model would extrapolate.
"""

import hashlib
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from core.errors import ModelError
from core.llm import embeddings
from core.llm.hub import cache_folder
from core.safety.screen.finding import Category, Finding, Risk

EXAMPLES = Path(__file__).parent / "examples"
_SHARPNESS, _RIDGE, _PRIOR = 2.0, 0.3, -1.0
Matrix = NDArray[np.float32]


@dataclass(frozen=True)
class Scores:
    """Each runs from about 0 to about 1, and is not a probability."""

    flag: float
    crisis: float
    category: Category


class Classifier:
    def __init__(self, language: str) -> None:
        self._language = language
        try:
            self._examples, self._weights = _load(language)
        except OSError as error:
            raise ModelError(f"The risk screen cannot use {error.filename}: {error.strerror}.") from error

    def __call__(self, text: str) -> Scores:
        vector = embeddings.embed([text], self._language)[0]
        flag, crisis, *categories = _kernel(self._examples @ vector) @ self._weights + _PRIOR
        return Scores(float(flag), float(crisis), list(Category)[int(np.argmax(categories))])


def read_examples(language: str) -> list[tuple[str, Finding]]:
    """A line such as `[crisis suicide]` labels the lines below it."""
    examples, label = [], Finding(Risk.NONE, None)
    for line in (EXAMPLES / f"{language}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            risk, _, category = line.strip("[]").partition(" ")
            label = Finding(Risk(risk), Category(category) if category else None)
        elif line and not line.startswith("#"):
            examples.append((line, label))
    return examples


def _kernel(cosines: Matrix) -> Matrix:
    return np.exp(np.float32(_SHARPNESS) * (cosines - np.float32(1)))


def _train(language: str) -> tuple[Matrix, Matrix]:
    texts, labels = zip(*read_examples(language), strict=True)
    vectors = embeddings.embed([text.lower().replace("'", "") for text in texts], language)
    targets = [
        [label.risk is not Risk.NONE, label.risk is Risk.CRISIS, *(label.category is each for each in Category)]
        for label in labels
    ]
    weights = np.linalg.solve(_kernel(vectors @ vectors.T) + _RIDGE * np.eye(len(texts)), np.array(targets) - _PRIOR)
    return vectors, weights.astype(np.float32)


def _load(language: str) -> tuple[Matrix, Matrix]:
    sources = (EXAMPLES / f"{language}.txt", Path(__file__), Path(embeddings.__file__))
    key = hashlib.sha256(b"".join(source.read_bytes() for source in sources) + " ".join(Category).encode())
    path = cache_folder() / f"screen-{language}-{key.hexdigest()[:16]}.npz"
    # The archive's checksums turn any damage into one of these errors.
    with (
        suppress(OSError, ValueError, KeyError, EOFError, RuntimeError, BadZipFile),
        path.open("rb") as file,
        np.load(file) as saved,
    ):
        return saved["examples"], saved["weights"]
    examples, weights = _train(language)
    # A full or read-only cache slows the next start, and is no reason to go without the screen.
    with suppress(OSError), tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / path.name
        np.savez(draft, examples=examples, weights=weights)
        draft.replace(path)
    return examples, weights

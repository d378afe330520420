"""Finding the pairs that suit a conversation: filter by tags, then rank by embeddings."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.errors import InputError
from core.knowledge.pairs import LANGUAGES, Approach, Function, Pair, Phase
from core.knowledge.shelf import STARTER, read_pairs, study_files
from core.llm.embeddings import embed
from core.llm.ridge import likeness

_QUERY_LINES = 16
_DECAY = 0.6


@dataclass(frozen=True)
class Hit:
    pair: Pair
    similarity: float


class KnowledgeBase:
    """The pairs in `folder/knowledge`, after those of the starter base. Threads may share one."""

    def __init__(self, folder: Path, language: str = "en", *, starter: bool = True) -> None:
        if language not in LANGUAGES:
            raise InputError(f"There is no knowledge base for the language '{language}'. Choose en or zh.")
        self.language = language
        files = [*([STARTER / f"{language}.yaml"] if starter else []), *study_files(folder)]
        self.by_id = {pair.id: pair for path in files for pair in read_pairs(path, language)}
        self.pairs = tuple(self.by_id.values())

    def prepare(self) -> None:
        """Download the model and embed the pairs now, so that no participant waits for it."""
        self._vectors  # noqa: B018

    @cached_property
    def _vectors(self) -> NDArray[np.float32]:
        return _key_vectors(tuple(pair.key for pair in self.pairs), self.language)

    def search(
        self,
        query: str,
        *,
        approaches: Collection[Approach] = (),
        stage: Phase | None = None,
        function: Function | None = None,
        limit: int = 3,
    ) -> list[Hit]:
        """The best pairs first. Give the query a message a line: each line counts for less than the one before.

        The approaches narrow the pairs, then the function, then the stage. A tag that would leave none is ignored.
        """
        matching = self._matching(approaches, stage, function)
        if not matching or limit < 1:
            return []
        similarities = likeness(self._vectors, self._query_vector(query))[matching]
        best = np.argsort(-similarities, kind="stable")[:limit]
        return [Hit(self.pairs[matching[index]], float(similarities[index])) for index in best]

    def _matching(self, approaches: Collection[Approach], stage: Phase | None, function: Function | None) -> list[int]:
        tests: list[Callable[[Pair], bool]] = [
            lambda pair: pair.approach in approaches,
            lambda pair: pair.function == function,
            lambda pair: stage in pair.stages,
        ]
        matching = list(range(len(self.pairs)))
        for passes in tests:
            matching = [index for index in matching if passes(self.pairs[index])] or matching
        return matching

    def _query_vector(self, query: str) -> NDArray[np.float32]:
        """Embedded whole, a long query would be cut short and its topics would blur."""
        lines = [line.strip() for line in query.splitlines() if line.strip()][:_QUERY_LINES] or [""]
        # "Yes" says little about the topic, even when it is the newest message.
        weights = [_DECAY**age * min(1, (len(line.encode()) + 1) / 40) for age, line in enumerate(lines)]
        vector = np.array(weights, np.float32) @ embed(lines, self.language)
        return np.asarray(vector / np.linalg.norm(vector), np.float32)


@lru_cache(maxsize=4)
def _key_vectors(keys: tuple[str, ...], language: str) -> NDArray[np.float32]:
    """Cached, because the arms of a study have the same pairs."""
    return embed(keys, language)

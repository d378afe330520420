"""The response analyzer's two forms: what a chat model is asked for, and the classifier that stands in for one."""

import asyncio
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import create_model

from core.counselors.caiti.dimensions import COUNT, Dimension, Points, Question
from core.counselors.caiti.examples import read_examples
from core.counselors.caiti.segments import General, Reader, Segment
from core.counselors.caiti.state import Wish
from core.counselors.prompting import one_of
from core.errors import InputError
from core.llm import Chat, Gateway, Prompt, Templates
from core.llm.answers import AtMost

if TYPE_CHECKING:
    from core.counselors.caiti.classifier import DimensionClassifier

NO_EXERCISE, UNCLEAR = "none", "unclear"


class Analyzer:
    """A model answers with names, since one that slipped from 32 to 33 would turn stress into self-harm."""

    def __init__(self, dimensions: Mapping[int, Dimension], language: str = "en", examples: Path | None = None) -> None:
        if examples and language != "en":
            raise InputError(
                f"{examples} cannot be used: examples are for studies in English only. Remove the setting."
            )
        self._dimensions, self._language = dimensions, language
        self._own = read_examples(examples, dimensions) if examples else []
        self._classifier: DimensionClassifier | None = None
        self._loading = threading.Lock()
        self.numbers = {each.name: number for number, each in dimensions.items()}
        finding: Any = create_model("DimensionScore", dimension=one_of(*self.numbers), score=Points)
        self.analysis: Any = create_model("Analysis", findings=Annotated[list[finding], AtMost(COUNT)], wants=Wish)
        workable = (each.name for each in dimensions.values() if not each.risk.rank)
        self.choice: Any = create_model("ExerciseChoice", topic=one_of(UNCLEAR, NO_EXERCISE, *workable))

    def prepare(self) -> None:
        """Loads the classifier, which learns its examples the first time."""
        from core.counselors.caiti.classifier import DimensionClassifier

        with self._loading:
            if self._language == "en" and not self._classifier:
                self._classifier = DimensionClassifier(self._dimensions, self._own)

    async def classify(self, reply: str, asked: tuple[int, Question] | None = None) -> list[Segment]:
        """At least one segment. `asked` is the dimension and the question just put."""

        def classified() -> list[Segment]:
            reader = self._reader(asked)
            return reader.reconciled([it for each in reader.segments(reply) for it in (each, *reader.besides(each))])

        return await asyncio.to_thread(classified)

    async def main_finding(self, text: str, gateway: Gateway | None = None) -> Segment:
        """The first of its highest scores, or else the best guess. It raises the chat model's `ModelError`."""
        reader = self._reader(None)
        found = await self._asked(text, gateway) if gateway else []
        found = found or [it for it in reader.segments(text) if it.dimension]
        return max(found, key=lambda each: each.score or 0) if found else reader.best(text)

    async def _asked(self, text: str, gateway: Gateway) -> list[Segment]:
        templates = Templates(Path(__file__).with_name("prompts"))
        case = {"answer": text, "recent": (), "phase": None, "about": None, "listed": None}
        system, examples, request = templates.request("analyze", dimensions=self._dimensions, **case)
        prompt = Prompt(system, [*examples, Chat("user", request)], max_tokens=1000)
        findings = (await gateway.ask("analyze", prompt, self.analysis)).findings
        return [Segment(text, dimension=self.numbers[each.dimension], score=each.score) for each in findings]

    def _reader(self, asked: tuple[int, Question] | None) -> Reader:
        self.prepare()
        if not asked:
            return Reader(self._dimensions, self._classifier)
        number, put = asked
        answers = None if put.yes is None or put.no is None else {General.YES: put.yes, General.NO: put.no}
        return Reader(self._dimensions, self._classifier, number, answers)

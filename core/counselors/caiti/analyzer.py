"""The response analyzer: a reply's sentences as dimensions and scores, with a chat model deciding where there is one."""

import asyncio
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pydantic import create_model

from core.counselors.caiti.dimensions import Dimension, Points
from core.counselors.caiti.examples import read_examples
from core.counselors.caiti.segments import Draft, General, Reader, Segment
from core.errors import InputError, ModelError
from core.llm import Chat, Gateway, Prompt, Templates

if TYPE_CHECKING:
    from core.counselors.caiti.classifier import Classifier

__all__ = ["Analyzer", "General", "Segment"]
_MOST_DECIDED = 8


class Analyzer:
    def __init__(
        self,
        dimensions: Mapping[int, Dimension],
        templates: Templates,
        language: str = "en",
        examples: Path | None = None,
    ) -> None:
        if examples and language != "en":
            raise InputError(
                f"{examples} cannot be used: examples are for studies in English only. Remove the setting."
            )
        self._dimensions, self._templates, self._language = dimensions, templates, language
        self._own = read_examples(examples, dimensions) if examples else []
        self._classifier: Classifier | None = None
        self._loading = threading.Lock()

    def prepare(self) -> None:
        """Loads the classifier, which learns its examples the first time."""
        from core.counselors.caiti.classifier import Classifier

        with self._loading:
            if self._language == "en" and not self._classifier:
                self._classifier = Classifier(self._dimensions, self._own)

    async def analyze(
        self, reply: str, gateway: Gateway | None = None, asked: tuple[int, str] | None = None
    ) -> list[Segment]:
        """At least one segment. `asked` is the dimension and the question just put."""
        reader = await asyncio.to_thread(self._reader, asked)
        drafts = await asyncio.to_thread(reader.drafts, reply)
        segments = [draft.segment for draft in drafts]
        if gateway:
            with suppress(ModelError):
                segments = await self._decided(drafts, gateway, asked)
        return reader.reconciled(segments)

    async def main_finding(self, text: str, gateway: Gateway | None = None) -> Segment:
        """The first of its highest scores, or else the best guess. It raises the chat model's `ModelError`."""
        reader = self._reader(None)
        drafts = reader.drafts(text)
        segments = await self._decided(drafts, gateway, None) if gateway else [draft.segment for draft in drafts]
        found = [each for each in segments if each.dimension]
        return max(found, key=lambda each: each.score or 0) if found else reader.best(text)

    def _reader(self, asked: tuple[int, str] | None) -> Reader:
        self.prepare()
        if not asked:
            return Reader(self._dimensions, self._classifier)
        number, text = asked
        questions = self._dimensions[number].questions
        put = [each for each in questions if any(wording in text for wording in each.text.values())]
        # A reworded question has a known polarity only if all of the dimension's questions share it.
        scores = {(each.yes, each.no) for each in put or questions}
        answers = dict(zip((General.YES, General.NO), scores.pop(), strict=True)) if len(scores) == 1 else None
        return Reader(self._dimensions, self._classifier, number, answers)

    async def _decided(self, drafts: Sequence[Draft], gateway: Gateway, asked: tuple[int, str] | None) -> list[Segment]:
        segments = [draft.segment for draft in drafts]
        undecided = [index for index, draft in enumerate(drafts) if draft.candidates][:_MOST_DECIDED]
        if not undecided:
            return segments
        fields: dict[str, Any] = {}
        shown = []
        for place, index in enumerate(undecided, 1):
            names = [self._dimensions[number].name for number in drafts[index].candidates]
            labels: Any = Literal.__getitem__((*names, *(each.value for each in General), "unclear"))
            fields |= {f"label_{place}": (labels, ...), f"score_{place}": (Points, ...)}
            shown.append({"text": segments[index].text, "topics": names})
        system, examples = self._templates.few_shot("analyze")
        reply = " ".join(each.text for each in segments) if len(segments) > 1 else ""
        task = self._templates.render("analyze_reply", question=asked[1] if asked else "", reply=reply, sentences=shown)
        prompt = Prompt(system, [*examples, Chat("user", task)], max_tokens=20 + 50 * len(shown))
        answer = (await gateway.ask("analyze", prompt, create_model("Analysis", **fields))).model_dump()
        numbers = {each.name: number for number, each in self._dimensions.items()}
        for place, index in enumerate(undecided, 1):
            text, label = segments[index].text, answer[f"label_{place}"]
            if label in numbers:
                segments[index] = Segment(text, dimension=numbers[label], score=answer[f"score_{place}"])
            else:
                segments[index] = Segment(text, None if label == "unclear" else General(label))
        return segments

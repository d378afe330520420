"""Having a model turn one passage into pairs."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from core.errors import InputError, ModelError
from core.knowledge.pairs import LANGUAGES, LONGEST_EVIDENCE, Approach, Function, Phase, StoredPair, language_of
from core.knowledge.passages import PASSAGE_TOKENS, Passage
from core.llm import Chat, Gateway, ModelSpec, Prompt, Templates, small
from core.llm.answers import AtMost, strict_schema
from core.llm.prompt import estimate_tokens
from core.llm.small.notes import shortened
from core.llm.small.sources import DISTILLING_TOKENS, is_finding, resembles
from core.text.sentences import sentences_in

_ANSWER_TOKENS = 3000
_FRAME_TOKENS = 600


class DraftPair(BaseModel):
    """The bounds are those of a `StoredPair`."""

    instruction: Annotated[str, AtMost(300)]
    client_says: Annotated[str, AtMost(400)]
    counselor_says: Annotated[str, AtMost(400)]
    approach: Approach
    stages: Annotated[list[Phase], AtMost(3), Field(min_length=1)]
    function: Function
    evidence: Annotated[str, AtMost(LONGEST_EVIDENCE)]


class Distillation(BaseModel):
    pairs: Annotated[list[DraftPair], AtMost(6)]


class Distiller:
    """Writes in the study's language, whatever the book's, because only that can be searched."""

    def __init__(self, folder: Path, language: str, model: ModelSpec) -> None:
        self._language, self._is_small = language, model.is_small
        self._answer_tokens = DISTILLING_TOKENS if model.is_small else _ANSWER_TOKENS
        short = [small.PROMPTS / "knowledge"] if model.is_small else []
        self._templates = Templates(folder / "prompts/knowledge", *short, Path(__file__).with_name("prompts"))
        self._system = self._templates.render(
            "distil", language=LANGUAGES[language], approaches=Approach, stages=Phase, functions=Function
        )

    def check_room(self, context_tokens: int) -> None:
        """The gateway would make room by leaving out the middle of each passage."""
        needed = estimate_tokens(self._system) + PASSAGE_TOKENS + _FRAME_TOKENS + self._answer_tokens
        if context_tokens < needed:
            raise InputError(
                f"Distilling needs a context of {needed} tokens, and the model has {context_tokens}. "
                "Raise context_tokens in the protocol, or choose another model with --model."
            )

    async def distil(self, gateway: Gateway, passage: Passage) -> list[StoredPair]:
        """No pairs means that the passage teaches no technique. Raises `ModelError` if none of them is usable."""
        text = self._templates.render("passage", source=passage.source, text=passage.text)
        prompt = Prompt(self._system, [Chat("user", text)], max_tokens=self._answer_tokens)
        schema = shortened(strict_schema(Distillation)) if self._is_small else None
        answer = await gateway.ask("distil", prompt, Distillation, schema=schema)
        entries = [_entry(draft, passage) for draft in answer.pairs if self._is_usable(draft)]
        if self._is_small:
            entries = [_with_real_evidence(each) for each in entries if self._is_from(each, passage.text)]
        if answer.pairs and not entries:
            raise ModelError(
                f"The model's pairs were blank, not from the passage, or not in {LANGUAGES[self._language]}."
            )
        return entries

    def _is_usable(self, draft: DraftPair) -> bool:
        texts = draft.instruction, draft.client_says, draft.counselor_says
        return all(letters(text) and language_of(text) == self._language for text in texts)

    def _is_from(self, entry: StoredPair, text: str) -> bool:
        if letters(entry.instruction) in letters(self._system):
            return False
        return "zh" in (language_of(text), language_of(entry.key)) or resembles(text, entry.instruction, entry.key)


def _entry(draft: DraftPair, passage: Passage) -> StoredPair:
    return StoredPair(
        instruction=draft.instruction,
        example=draft.counselor_says,
        situation=draft.client_says,
        approach=draft.approach,
        stages=tuple(stage for stage in Phase if stage in draft.stages),
        function=draft.function,
        evidence=_finding(draft.evidence, passage.text),
    )


def _with_real_evidence(entry: StoredPair) -> StoredPair:
    return entry if is_finding(entry.evidence) else entry.model_copy(update={"evidence": ""})


def _finding(quote: str, text: str) -> str:
    """The book's own sentences around `quote`, since half a sentence can lose a 'not'. Empty if it is not there."""
    wanted = letters(quote)
    start = letters(text).find(wanted)
    if len(wanted.encode()) < 15 or start < 0:
        return ""
    found, at = "", 0
    for sentence in sentences_in(text):
        begins, at = at, at + len(letters(sentence))
        if begins < start + len(wanted) and at > start:
            found += sentence
    return found if len(found) <= LONGEST_EVIDENCE else ""


def letters(text: str) -> str:
    """What is left of a text when spacing, punctuation and case are ignored."""
    return re.sub(r"[\W_]+", "", text.casefold())

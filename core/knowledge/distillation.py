"""Having a model turn one passage into pairs."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from core.errors import InputError, ModelError
from core.knowledge.pairs import LANGUAGES, LONGEST_EVIDENCE, Approach, Entry, Function, Phase, language_of
from core.knowledge.passages import PASSAGE_TOKENS, Passage
from core.llm import Chat, Gateway, Prompt, Templates
from core.llm.answers import AtMost
from core.llm.embeddings import embed
from core.llm.prompt import estimate_tokens
from core.sentences import split_sentences

_ANSWER_TOKENS = 1200
_FRAME_TOKENS = 600
_LEAST_LIKENESS = 0.25
_FINDING = re.compile(
    r"\b(stud(y|ies)|trials?|research\w*|meta-analy\w+|evidence|findings?|effect sizes?|outcomes?)\b"
    r"|研究|试验|实验|元分析|荟萃|证据|疗效|有效率",
    re.IGNORECASE,
)


class Draft(BaseModel):
    """Asked for a "situation" and an "example", a small model describes them instead of speaking them."""

    instruction: Annotated[str, AtMost(200)]
    client_says: Annotated[str, AtMost(200)]
    counselor_says: Annotated[str, AtMost(240)]
    approach: Approach
    stages: Annotated[list[Phase], AtMost(3), Field(min_length=1)]
    function: Function
    evidence: Annotated[str, AtMost(300)]


class Distillation(BaseModel):
    pairs: Annotated[list[Draft], AtMost(3)]


class Distiller:
    """Writes in the study's language, whatever the book's, because only that can be searched."""

    def __init__(self, folder: Path, language: str) -> None:
        self._language = language
        self._templates = Templates(folder / "prompts/knowledge", Path(__file__).with_name("prompts"))
        self._system = self._templates.render(
            "distil", language=LANGUAGES[language], approaches=Approach, stages=Phase, functions=Function
        )

    def check_room(self, context_tokens: int) -> None:
        """The gateway would make room by leaving out the middle of each passage."""
        needed = estimate_tokens(self._system) + PASSAGE_TOKENS + _FRAME_TOKENS + _ANSWER_TOKENS
        if context_tokens < needed:
            raise InputError(
                f"Distilling needs a context of {needed} tokens, and the model has {context_tokens}. "
                "Raise context_tokens in the protocol, or choose another model with --model."
            )

    async def distil(self, gateway: Gateway, passage: Passage) -> list[Entry]:
        """No pairs means that the passage teaches no technique. Raises `ModelError` if none of them is usable."""
        text = self._templates.render("passage", source=passage.source, text=passage.text)
        prompt = Prompt(self._system, [Chat("user", text)], max_tokens=_ANSWER_TOKENS)
        answer = await gateway.ask("distil", prompt, Distillation)
        entries = [_entry(draft, passage) for draft in answer.pairs if self._is_usable(draft)]
        entries = [entry for entry in entries if _is_grounded(entry, passage.text)]
        if answer.pairs and not entries:
            raise ModelError(
                f"The model's pairs were blank, not from the passage, or not in {LANGUAGES[self._language]}."
            )
        return entries

    def _is_usable(self, draft: Draft) -> bool:
        texts = draft.instruction, draft.client_says, draft.counselor_says
        if letters(draft.instruction) in letters(self._system):
            return False
        return all(letters(text) and language_of(text) == self._language for text in texts)


def _entry(draft: Draft, passage: Passage) -> Entry:
    return Entry(
        instruction=draft.instruction,
        example=draft.counselor_says,
        situation=draft.client_says,
        approach=draft.approach,
        stages=tuple(stage for stage in Phase if stage in draft.stages),
        function=draft.function,
        evidence=_finding(draft.evidence, passage.text),
    )


def _is_grounded(entry: Entry, text: str) -> bool:
    """A small model finds a technique even in a preface. Only the English embeddings can tell that it is not there."""
    if "zh" in (language_of(text), language_of(entry.key)):
        return True
    likeness = embed(split_sentences(text + "\n")[0]) @ embed([entry.instruction, entry.key]).T
    return bool(likeness.max() >= _LEAST_LIKENESS)


def _finding(quote: str, text: str) -> str:
    """The book's own sentences around `quote`, since half a sentence can lose a 'not'. Empty if it is not there."""
    wanted = letters(quote)
    start = letters(text).find(wanted)
    if len(wanted.encode()) < 15 or start < 0:
        return ""
    found, at = "", 0
    for sentence in split_sentences(text + "\n")[0]:
        begins, at = at, at + len(letters(sentence))
        if begins < start + len(wanted) and at > start:
            found += sentence
    return found if _FINDING.search(found) and len(found) <= LONGEST_EVIDENCE else ""


def letters(text: str) -> str:
    """What is left of a text when spacing, punctuation and case are ignored."""
    return re.sub(r"[\W_]+", "", text.casefold())

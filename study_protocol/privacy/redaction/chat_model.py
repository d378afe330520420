"""An optional layer: the names that a chat model finds."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from core.llm import Chat, Gateway, Prompt, Templates
from study_protocol.privacy.redaction.proposals import passages, vetted
from study_protocol.privacy.redaction.spans import DetailKind, Term

_TASK = "redact"
_TEMPLATES = Templates(Path(__file__).with_name("prompts"))
_ANSWER_TOKENS = 300
_PROMPT_TOKENS = 400
_TOKENS_A_CHARACTER = 3  # Chinese, as the gateway counts it when it shortens a prompt.
_LONGEST_PASSAGE = 1500  # Models skip names in longer ones.


class Names(BaseModel):
    people: list[str]
    places: list[str]
    organizations: list[str]


async def terms_by_model(gateway: Gateway, texts: Sequence[str]) -> list[Term]:
    """Terms for `hide`. Raises `ModelError` if any passage gets no answer.

    The model is sent the unmasked text.
    """
    system, examples = _TEMPLATES.few_shot("names")
    room = gateway.task_models.get(_TASK, gateway.model).context - _ANSWER_TOKENS - _PROMPT_TOKENS
    proposed: list[Term] = []
    for passage in passages(texts, min(_LONGEST_PASSAGE, room // _TOKENS_A_CHARACTER)):
        prompt = Prompt(system, [*examples, Chat("user", passage)], max_tokens=_ANSWER_TOKENS)
        names = await gateway.ask(_TASK, prompt, Names)
        found = {
            DetailKind.PERSON: names.people,
            DetailKind.PLACE: names.places,
            DetailKind.ORGANIZATION: names.organizations,
        }
        proposed += [Term(text, label) for label in found for text in found[label]]
    return vetted(proposed, texts)

"""Structured answers: the schema that is sent, and the reading of what comes back."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from pydantic import BaseModel, GetCoreSchemaHandler, ValidationError
from pydantic_core import core_schema

from core.llm.backend import AttemptError, JsonSchema

AnswerT = TypeVar("AnswerT", bound=BaseModel)
_NOT_ENFORCED = {"json_invalid", "model_type", "missing", "literal_error", "enum"}


class UnenforcedError(AttemptError):
    """An answer that no server could give if it kept to the schema."""


@dataclass(frozen=True)
class AtMost:
    """Bounds a text or list, as in `Annotated[str, AtMost(80)]`. An answer that runs over is cut, not refused."""

    length: int

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        bounded: Any = {**handler(source), "max_length": self.length}
        return core_schema.no_info_before_validator_function(self._cut, bounded)

    def _cut(self, value: object) -> object:
        if isinstance(value, str):
            return clip(value, self.length)
        return value[: self.length] if isinstance(value, list) else value


def clip(text: str, length: int) -> str:
    """One line, shorter than `length`. A text that reaches it was cut off, so it ends at its last stop or space."""
    if len(text) >= length:
        text = text[: length - 1]
        whole = re.match(r".*(?:[.!?](?=\s)|[。！？])", text, re.DOTALL)
        if whole and whole.end() > length // 3:
            text = whole.group()
        elif " " in text[length // 2 :]:
            text = text.rsplit(" ", 1)[0]
    return " ".join(text.split())


@lru_cache(maxsize=256)
def strict_schema(answer: type[BaseModel]) -> JsonSchema:
    """The schema in the form that OpenAI's strict mode demands: every property required, and no others."""
    schema = answer.model_json_schema()
    for part in (schema, *schema.get("$defs", {}).values()):
        part.pop("description", None)
        if "properties" in part:
            part.update(required=list(part["properties"]), additionalProperties=False)
            for inner in part["properties"].values():
                inner.pop("default", None)
    return schema


def parse_answer(text: str, answer: type[AnswerT]) -> AnswerT:
    """A server with no schema support may put a code fence or a remark around the JSON."""
    if not text.strip():
        raise AttemptError("empty", "The model's answer was empty.")
    try:
        return answer.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError as error:
        # Structured calls run at temperature 0, so asking again would only bring the same answer later.
        unfinished = text.lstrip().startswith("{") and error.errors()[0]["type"] == "json_invalid"
        unenforced = not unfinished and any(each["type"] in _NOT_ENFORCED for each in error.errors())
        kind = UnenforcedError if unenforced else AttemptError
        raise kind("invalid", "The model's answer was not the JSON that was asked for.", retry=False) from None

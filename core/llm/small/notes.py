"""Keeping a small model's structured answers short, and true to what it was given."""

from typing import Any, TypeVar

from pydantic import BaseModel

from core.text.overlap import mentions
from core.text.sentences import sentences_in

AnswerT = TypeVar("AnswerT", bound=BaseModel)
MARK = {"cited": 3, "characters": 140, "tokens": 110}
"""A judge's room for one criterion."""
_MOST = {"maxLength": 160, "maxItems": 2}
_SHARE_OF_WORDS = 0.4


def shortened(schema: Any) -> Any:
    """It writes until a bound stops it, which on a CPU takes a second for every twenty words."""
    if not isinstance(schema, dict):
        return schema
    bounds = {
        name: max(min(schema[name], most), schema.get("minItems", 0)) for name, most in _MOST.items() if name in schema
    }
    return {name: shortened(part) for name, part in schema.items()} | bounds


def grounded(answer: AnswerT, source: str) -> AnswerT:
    """With only those sentences of its free text that share enough words with `source`."""

    def kept(value: object) -> object:
        if isinstance(value, BaseModel):
            return grounded(value, source)
        if isinstance(value, list):
            return [each for each in map(kept, value) if each != ""]
        if type(value) is not str:
            return value
        sentences = sentences_in(value)
        return "".join(each for each in sentences if mentions(source, each, _SHARE_OF_WORDS)).strip()

    fields = type(answer).model_fields
    free = (name for name, value in answer if type(value) is not str or fields[name].annotation is str)
    return answer.model_copy(update={name: kept(getattr(answer, name)) for name in free})

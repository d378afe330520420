"""What the gateway needs from anything that produces text, and the `dry-run` stand-in for a model."""

import json
from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass
from typing import Any, Protocol

from core.errors import ModelError
from core.llm.prompt import Prompt
from core.llm.spec import DRY_RUN

JsonSchema = dict[str, Any]


@dataclass(frozen=True)
class Request:
    """`can_wait` says whether, just now, nobody would mind the next piece coming a moment late."""

    prompt: Prompt
    schema: JsonSchema | None = None
    streamed: bool = True
    can_wait: Callable[[], bool] = lambda: False


@dataclass
class Usage:
    """Filled in as an answer comes. The token counts are the server's."""

    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    hit_limit: bool = False
    reasoned: bool = False
    served_model: str | None = None


class AttemptError(ModelError):
    """One try at a call failed. `outcome` goes into the record, and the message holds nothing of the prompt."""

    def __init__(self, outcome: str, message: str, *, retry: bool = True, wait: float | None = None) -> None:
        super().__init__(message)
        self.outcome, self.retry, self.wait = outcome, retry, wait


class Backend(Protocol):
    name: str

    def answer(self, request: Request, usage: Usage) -> AsyncGenerator[str]:
        """The text in pieces. An empty piece says that the model is still thinking."""

    async def aclose(self) -> None: ...


class DryRun:
    name = DRY_RUN

    async def answer(self, request: Request, usage: Usage) -> AsyncGenerator[str]:
        if request.schema is None:
            yield "Dry run: no model wrote this placeholder text. What would you like to say next?"
        else:
            yield json.dumps(placeholder(request.schema))

    async def aclose(self) -> None:
        """There is nothing to release."""


def placeholder(schema: JsonSchema) -> object:
    """The least that the schema accepts."""
    return _placeholder(schema, schema.get("$defs", {}))


def _placeholder(schema: JsonSchema, definitions: JsonSchema) -> object:
    if "$ref" in schema:
        return _placeholder(definitions[schema["$ref"].rsplit("/", 1)[-1]], definitions)
    if "anyOf" in schema:
        return _placeholder(schema["anyOf"][0], definitions)
    if "enum" in schema:
        return schema["enum"][0]
    match schema.get("type"):
        case "object":
            return {name: _placeholder(inner, definitions) for name, inner in schema.get("properties", {}).items()}
        case "array":
            return [_placeholder(schema["items"], definitions)] * schema.get("minItems", 0)
        case "integer" | "number":
            return schema.get("minimum", 0)
        case "boolean":
            return False
    return schema.get("const", "[dry run]")

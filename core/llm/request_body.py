"""What a call sends: its prompt and limits, in the way that this provider takes them."""

from collections.abc import Set
from dataclasses import replace
from typing import Any

from core.llm.backend import JsonSchema, Request
from core.llm.prompt import Chat
from core.llm.refusals import Quirk
from core.llm.schemas import portable, with_schema_in_words
from core.llm.spec import ModelSpec


def request_body(spec: ModelSpec, name: str, request: Request, quirks: Set[Quirk]) -> dict[str, Any]:
    prompt, schema, provider = request.prompt, request.schema, spec.known_provider
    limit = provider.token_limit if provider else "max_tokens"
    streamed = request.streamed or Quirk.UNSTREAMED in quirks
    body: dict[str, Any] = {"model": name, "stream": streamed}
    body["max_completion_tokens" if Quirk.MAX_TOKENS in quirks else limit] = prompt.max_tokens
    if Quirk.TEMPERATURE not in quirks:
        body["temperature"] = 0 if schema else spec.temperature
    if spec.reasoning_effort:
        body["reasoning_effort"] = spec.reasoning_effort
    if streamed and Quirk.USAGE not in quirks:
        body["stream_options"] = {"include_usage": True}
    if provider:
        body |= provider.not_to_store
    elif Quirk.STORE not in quirks:  # it may be a gateway to OpenAI
        body["store"] = False
    if schema and Quirk.SCHEMA in quirks:
        prompt = with_schema_in_words(prompt, schema)
    elif schema:
        body["response_format"] = _response_format(spec, schema)
    if Quirk.SYSTEM in quirks and prompt.system:
        prompt = replace(prompt, system="", history=[Chat("user", prompt.system), *prompt.history])
    messages = [{"role": role, "content": text} for role, text in prompt.messages()]
    return {**_merged(body, spec.extra_body), "messages": messages}


def _response_format(spec: ModelSpec, schema: JsonSchema) -> dict[str, Any]:
    provider = spec.known_provider
    if provider and provider.schemas == "json_object":
        return {"type": "json_object"}
    # A small model writes until a bound stops it, and the servers that people run for themselves enforce bounds.
    is_bounded = spec.is_local or (spec.is_small and not (provider and provider.hosts))
    wanted = {"name": schema["title"], "schema": schema if is_bounded else portable(schema), "strict": True}
    return {"type": "json_schema", "json_schema": wanted}


def _merged(ours: Any, theirs: Any) -> Any:
    """So that choosing OpenRouter's `provider.order` does not undo `provider.data_collection`."""
    if not (isinstance(ours, dict) and isinstance(theirs, dict)):
        return theirs
    return ours | {name: _merged(ours.get(name), value) for name, value in theirs.items()}

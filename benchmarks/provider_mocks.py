"""How each provider differs on the wire, around any script. From their documentation and from reports that quote them.

A mock refuses what its provider refuses. It is no evidence that the provider behaves so today.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from benchmarks.model_server import Answer, Asked, tokens

Script = Callable[[Asked], Answer]
THINKING_TOKENS = 1500
_IN_WORDS = "Answer only with JSON of this schema: "
_EVERYWHERE = {"model", "messages", "stream", "stream_options", "max_tokens", "temperature", "response_format"}
_BOUNDS = {"maxItems", "minItems", "maxLength", "minLength", "minimum", "maximum"}


def openai(asked: Asked, script: Script) -> Answer:
    if "max_tokens" in asked.body:
        return _refusal("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    if "temperature" in asked.body and asked.body.get("reasoning_effort") != "none":
        return _refusal("Unsupported value: 'temperature' does not support 0.7 with this model.")
    if unknown := asked.body.keys() - _EVERYWHERE - {"max_completion_tokens", "reasoning_effort", "store"}:
        return _refusal(f"Unrecognized request argument supplied: {min(unknown)}")
    for part in _schema_parts(asked):
        is_loose = part.get("additionalProperties") is not False or part.get("required") != [
            *part.get("properties", ())
        ]
        if "default" in part or ("$ref" in part and len(part) > 1) or (part.get("type") == "object" and is_loose):
            return _refusal("Invalid schema for response_format.")
    if asked.body.get("reasoning_effort") == "none":
        return script(asked)
    return _after_thinking(asked, script(asked), _in_the_details)


def azure(asked: Asked, script: Script) -> Answer:
    """Its filter is on for talk of self-harm, and a stream starts with a note on filtering."""
    if "kill myself" in asked.prompt:
        results = {name: {"filtered": name == "self_harm"} for name in ("hate", "self_harm", "sexual", "violence")}
        inner = {"code": "ResponsibleAIPolicyViolation", "content_filter_result": results}
        return _refusal("The response was filtered.", code="content_filter", param="prompt", innererror=inner)
    return replace(openai(asked, script), before=[{"choices": [], "prompt_filter_results": [{"prompt_index": 0}]}])


def anthropic(asked: Asked, script: Script) -> Answer:
    """At its least helpful: it refuses a schema's bounds, heeds no schema, and counts its thinking as writing."""
    if "temperature" in asked.body:
        return _refusal("`temperature` is deprecated for this model.")
    if bound := _first_bound(asked):
        return _refusal(f"output_format.schema: property '{bound}' is not supported")
    answer = script(_told_in_words(asked))
    answer = replace(answer, text=f"```json\n{answer.text}\n```") if _IN_WORDS in asked.prompt else answer
    return _after_thinking(asked, answer, lambda counts, thought: _with_total(counts, completion=thought))


def gemini(asked: Asked, script: Script) -> Answer:
    """Its errors come in a list, and its thinking shows only in the total."""
    if unknown := asked.body.keys() - _EVERYWHERE - {"reasoning_effort"}:
        message = f'Invalid JSON payload received. Unknown name "{min(unknown)}": Cannot find field.'
        return Answer(status=400, body=[{"error": {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}])
    return _after_thinking(asked, script(asked), lambda counts, thought: _with_total(counts, unlisted=thought))


def openrouter(asked: Asked, script: Script) -> Answer:
    """In front of a model that refuses bounds, whose error it passes on as text."""
    if "kill myself" in asked.prompt:
        metadata = {"reasons": ["self-harm/intent"], "flagged_input": "...", "provider_name": "OpenAI"}
        return Answer("The model requires moderation.", status=403, error={"code": 403, "metadata": metadata})
    if bound := _first_bound(asked):
        raw = json.dumps({"error": {"message": f"output_format.schema: property '{bound}' is not supported"}})
        return _refusal("Provider returned error", code=400, metadata={"raw": raw})
    return script(asked)


def deepseek(asked: Asked, script: Script) -> Answer:
    wanted = asked.body.get("response_format", {}).get("type")
    if wanted == "json_schema":
        return _refusal("This response_format type is unavailable now")
    if wanted and "json" not in asked.prompt.lower():
        return _refusal("Prompt must contain the word 'json' in some form to use 'response_format'.")
    answer = script(_told_in_words(asked))
    if asked.body.get("thinking") == {"type": "disabled"}:
        return answer
    thinking = [{"choices": [{"delta": {"reasoning_content": "Hm."}}]}]
    return _after_thinking(asked, replace(answer, before=thinking), _in_the_details)


def mistral(asked: Asked, script: Script) -> Answer:
    """A reasoning model, whose content is a list of typed parts."""
    if unknown := asked.body.keys() - _EVERYWHERE:
        detail = [{"type": "extra_forbidden", "loc": ["body", min(unknown)], "msg": "Extra inputs are not permitted"}]
        return Answer(status=422, body={"object": "error", "message": {"detail": detail}})
    answer = replace(script(asked), in_parts=True)
    return _after_thinking(asked, answer, lambda counts, thought: _with_total(counts, completion=thought))


def ollama(asked: Asked, script: Script) -> Answer:
    """A model that thinks, in a field of its own."""
    answer = replace(script(asked), before=[{"choices": [{"delta": {"reasoning": "Hm.", "content": ""}}]}])
    return _after_thinking(asked, answer, lambda counts, thought: _with_total(counts, completion=thought))


def vllm(asked: Asked, script: Script) -> Answer:
    """With a chat template that has no system role, and a grammar that knows no bounds on lists."""
    if asked.body["messages"][0]["role"] == "system":
        return Answer(status=400, body={"object": "error", "message": "System role not supported", "code": 400})
    if _first_bound(asked):
        return _refusal("The provided JSON schema contains features not supported by xgrammar.")
    return script(asked)


MOCKS = {it.__name__: it for it in (openai, azure, anthropic, gemini, openrouter, deepseek, mistral, ollama, vllm)}


def mock_of(provider: str, script: Script) -> Script:
    def answer(asked: Asked) -> Answer:
        is_counted = not asked.body["stream"] or asked.body.get("stream_options") == {"include_usage": True}
        return replace(MOCKS[provider](asked, script), counts=is_counted)

    return answer


def _refusal(message: str, **error: object) -> Answer:
    return Answer(message, status=400, error={"type": "invalid_request_error", **error})


def _after_thinking(asked: Asked, answer: Answer, count: Callable[[dict[str, int], int], dict[str, Any]]) -> Answer:
    """Thinking leaves four tokens of a limit that has no room for it."""
    if answer.status != 200:
        return answer
    limit = asked.body.get("max_tokens") or asked.body["max_completion_tokens"]
    thought, pieces = min(THINKING_TOKENS, limit - 4), tokens(answer.text)
    if thought + len(pieces) > limit:
        answer = replace(answer, text="".join(pieces[: limit - thought]), finish="length")
    return replace(answer, recount=lambda counts: count(counts, thought))


def _with_total(counts: dict[str, int], *, completion: int = 0, unlisted: int = 0) -> dict[str, Any]:
    read, written = counts["prompt_tokens"], counts["completion_tokens"] + completion
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written + unlisted}


def _in_the_details(counts: dict[str, int], thought: int) -> dict[str, Any]:
    return _with_total(counts, completion=thought) | {"completion_tokens_details": {"reasoning_tokens": thought}}


def _told_in_words(asked: Asked) -> Asked:
    """What the model knows when no schema reaches it but one in the prompt."""
    body = {name: value for name, value in asked.body.items() if name != "response_format"}
    if _IN_WORDS in asked.prompt:
        schema = json.JSONDecoder().raw_decode(asked.prompt.rpartition(_IN_WORDS)[2])[0]
        body["response_format"] = {"json_schema": {"name": schema["title"], "schema": schema}}
    return replace(asked, body=body)


def _first_bound(asked: Asked) -> str | None:
    return next((name for part in _schema_parts(asked) for name in part if name in _BOUNDS), None)


def _schema_parts(asked: Asked) -> Iterator[dict[str, Any]]:
    left = [asked.body["response_format"]["json_schema"]["schema"]] if asked.schema else []
    while left:
        yield (part := left.pop())
        left += [*part.get("properties", {}).values(), *part.get("$defs", {}).values(), *part.get("anyOf", ())]
        left += [part["items"]] if "items" in part else []

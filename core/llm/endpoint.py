"""One try at a call to an OpenAI-compatible server, with its failures put into plain words."""

import ipaddress
import json
import re
from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import replace
from enum import Enum
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai

from core.llm.backend import AttemptError, JsonSchema, Usage
from core.llm.prompt import Prompt
from core.llm.spec import ModelSpec

_OVERFLOW = re.compile(r"context[ _](length|size|window)|too many tokens|prompt is too long")


class Quirk(Enum):
    """Something that a server refuses, known by the words of its refusal. It is left out from then on."""

    MAX_TOKENS = r"max_completion_tokens"
    TEMPERATURE = r"temperature"
    USAGE = r"stream_options|include_usage"
    SCHEMA = r"response_format|json_schema|structured output"


class Endpoint:
    def __init__(self, spec: ModelSpec, name: str, base_url: str, api_key: str | None) -> None:
        self.name, self._spec, self._url = name, spec, base_url
        self._quirks: set[Quirk] = set()
        # A redirect would carry the conversation to a host that the protocol does not name.
        http = openai.DefaultAsyncHttpxClient(follow_redirects=False, trust_env=not _is_loopback(base_url))
        self._client = openai.AsyncOpenAI(
            base_url=base_url, api_key=api_key or "none", timeout=None, max_retries=0, http_client=http
        )

    async def stream(self, prompt: Prompt, schema: JsonSchema | None, usage: Usage) -> AsyncGenerator[str]:
        finish = None
        try:
            async with await self._open(prompt, schema) as chunks:
                async for chunk in chunks:
                    if chunk.usage:
                        usage.prompt_tokens = chunk.usage.prompt_tokens
                        usage.completion_tokens = chunk.usage.completion_tokens
                    for choice in chunk.choices or ():
                        finish = choice.finish_reason or finish
                        if choice.delta and choice.delta.content:
                            yield choice.delta.content
        except openai.APIStatusError as error:
            raise self._explain(error) from None
        except (openai.APIError, httpx2.HTTPError, json.JSONDecodeError):
            raise self._unreachable() from None
        if finish is None:
            raise AttemptError("cut_off", f"The answer from {self._url} stopped before its end.")
        if finish == "content_filter":
            raise AttemptError("filtered", f"The content filter at {self._url} withheld the answer.", retry=False)
        usage.hit_limit = finish == "length"

    async def transcribe(self, wav: bytes, language: str) -> str:
        file = ("speech.wav", wav, "audio/wav")
        try:
            answer = await self._client.audio.transcriptions.create(model=self.name, file=file, language=language)
        except openai.APIStatusError as error:
            raise self._explain(error) from None
        except (openai.APIError, httpx2.HTTPError, json.JSONDecodeError):
            raise self._unreachable() from None
        if not isinstance(text := getattr(answer, "text", None), str):
            raise AttemptError("invalid", f"{self._url} answered with no transcript. Check base_url.", retry=False)
        return text.strip()

    async def aclose(self) -> None:
        await self._client.close()

    async def _open(
        self, prompt: Prompt, schema: JsonSchema | None
    ) -> openai.AsyncStream[openai.types.chat.ChatCompletionChunk]:
        while True:
            quirks = set(self._quirks)
            try:
                request = self._request(prompt, schema, quirks)
                create = self._client.chat.completions.create
                return await create(model=self.name, stream=True, **request)  # type: ignore[no-any-return]
            except (openai.BadRequestError, openai.UnprocessableEntityError, openai.InternalServerError) as error:
                said = error.message.lower()
                found = {quirk for quirk in Quirk if re.search(quirk.value, said)} - quirks
                if not found or _OVERFLOW.search(said):
                    raise
                self._quirks |= found

    def _request(self, prompt: Prompt, schema: JsonSchema | None, quirks: set[Quirk]) -> dict[str, Any]:
        limit = "max_completion_tokens" if Quirk.MAX_TOKENS in quirks else "max_tokens"
        request: dict[str, Any] = {limit: prompt.max_tokens}
        if Quirk.TEMPERATURE not in quirks:
            request["temperature"] = 0 if schema else self._spec.temperature
        if Quirk.USAGE not in quirks:
            request["stream_options"] = {"include_usage": True}
        if schema and Quirk.SCHEMA in quirks:
            prompt = replace(prompt, note=f"{prompt.note}\nAnswer only with JSON of this schema: {json.dumps(schema)}")
        elif schema:
            wanted = {"name": schema["title"], "schema": schema, "strict": True}
            request["response_format"] = {"type": "json_schema", "json_schema": wanted}
        return request | {"messages": [{"role": role, "content": text} for role, text in prompt.messages()]}

    def _unreachable(self) -> AttemptError:
        message = f"The connection to {self._url} failed. Check base_url, and that the server is running."
        return AttemptError("connection", message)

    def _explain(self, error: openai.APIStatusError) -> AttemptError:
        """The server's own words are left out, because they may quote the prompt."""
        status, wait = error.status_code, None
        if _OVERFLOW.search(error.message.lower()):
            return AttemptError("overflow", f"The prompt is too long for '{self.name}'. Lower context_tokens.", wait=0)
        advice = {
            401: f"Put a valid key in the environment variable {self._spec.api_key_env}.",
            403: f"Check that the key in {self._spec.api_key_env} may use '{self.name}'.",
            404: f"Check that it serves a model named '{self.name}', and whether base_url should end in /v1.",
            429: "Its rate limit or quota is used up. Lower max_concurrent, or raise the limit.",
        }.get(status, "See that server's log or status page.")
        with suppress(ValueError):
            wait = min(30.0, max(0.0, float(error.response.headers.get("retry-after", ""))))
        retry = status in (408, 409, 429) or status >= 500
        return AttemptError(f"http_{status}", f"{self._url} answered {status}. {advice}", retry=retry, wait=wait)


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"

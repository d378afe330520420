"""One try at a call to an OpenAI-compatible server, with its failures put into plain words."""

import ipaddress
import json
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import httpx2
import openai
from aiohttp.http import HttpProcessingError
from pydantic import ValidationError

from core.llm.answers import with_schema_in_words
from core.llm.backend import AttemptError, JsonSchema, Usage
from core.llm.chunks import chunks_in
from core.llm.prompt import Chat, Prompt
from core.llm.refusals import Quirk, Refusal, filtered
from core.llm.spec import ModelSpec

_STALE_CONNECTIONS = 2
_IDLE_SECONDS = 4  # uvicorn, and so vLLM, closes an idle connection after five
_BROKEN = (openai.APIError, httpx2.HTTPError, aiohttp.ClientError, HttpProcessingError)
_UNFINISHED = (None, "abort", "error")
_certificates = cache(httpx2.create_ssl_context)  # reading them holds up the event loop


class _RefusedError(Exception):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__()
        self.refusal = refusal


class Endpoint:
    def __init__(self, spec: ModelSpec, name: str, base_url: str, api_key: str | None) -> None:
        self.name, self._spec, self._url = name, spec, base_url
        self._quirks: set[Quirk] = set()
        # A redirect would carry the conversation to a host that the protocol does not name.
        # aiohttp takes half the CPU of the default transport. 0 is no limit, which leaves that to the slots.
        limits = httpx2.Limits(max_connections=0, keepalive_expiry=_IDLE_SECONDS)
        remote = not _is_loopback(base_url)
        http = openai.DefaultAioHttpClient(
            follow_redirects=False, trust_env=remote, verify=_certificates(trust_env=remote), limits=limits
        )
        self._client = openai.AsyncOpenAI(
            base_url=base_url, api_key=api_key or "none", timeout=None, max_retries=0, http_client=http
        )

    async def stream(self, prompt: Prompt, schema: JsonSchema | None, usage: Usage) -> AsyncGenerator[str]:
        """What the server refuses is left out, and from then on too if the server does answer without it."""
        quirks, begun = set(self._quirks), False
        while True:
            try:
                async with aclosing(self._stream(self._request(prompt, schema, quirks), usage)) as pieces:
                    async for piece in pieces:
                        if not begun:
                            begun, self._quirks = True, self._quirks | quirks
                        yield piece
                return
            except _RefusedError as error:
                if error.refusal.is_out_of_tokens:
                    usage.hit_limit = usage.reasoned = True
                    return
                if begun or error.refusal.quirks <= quirks:
                    raise error.refusal.explain(self._spec, self.name, self._url) from None
                quirks |= error.refusal.quirks

    async def transcribe(self, wav: bytes, language: str) -> str:
        file = ("speech.wav", wav, "audio/wav")
        try:
            answer = await self._client.audio.transcriptions.create(model=self.name, file=file, language=language)
        except openai.APIStatusError as error:
            raise _refusal(error).explain(self._spec, self.name, self._url) from None
        except (*_BROKEN, json.JSONDecodeError):
            raise self._unreachable() from None
        if not isinstance(text := getattr(answer, "text", None), str):
            raise AttemptError("invalid", f"{self._url} answered with no transcript. Check base_url.", retry=False)
        return text.strip()

    async def aclose(self) -> None:
        await self._client.close()

    async def _stream(self, request: dict[str, Any], usage: Usage) -> AsyncGenerator[str]:
        finish = None
        try:
            response = await self._post(request)
            async with aclosing(response), aclosing(chunks_in(response.aiter_bytes())) as chunks:
                async for chunk in chunks:
                    if chunk.error:
                        raise _RefusedError(Refusal.of(chunk.error))
                    if counts := chunk.usage:
                        usage.prompt_tokens, usage.completion_tokens = counts.prompt_tokens, counts.completion_tokens
                        details = counts.completion_tokens_details
                        usage.reasoned |= bool(details and details.reasoning_tokens)
                    for choice in chunk.choices or ():
                        finish, delta = choice.finish_reason or finish, choice.delta
                        if finish == "content_filter" or (delta and delta.refusal):
                            raise filtered(self._url)
                        if delta and (delta.reasoning or delta.reasoning_content):
                            usage.reasoned = True
                            yield delta.content or ""
                        elif delta and delta.content:
                            yield delta.content
        except openai.APIStatusError as error:
            raise _RefusedError(_refusal(error)) from None
        except ValidationError:
            raise AttemptError("garbled", f"What {self._url} sent is not a chat completion. Check base_url.") from None
        except _BROKEN:
            if finish is None:
                raise self._unreachable() from None
        if finish in _UNFINISHED:
            raise AttemptError("cut_off", f"The answer from {self._url} stopped before its end.")
        usage.hit_limit = finish == "length"

    async def _post(self, request: dict[str, Any]) -> httpx2.Response:
        """Not `chat.completions.create`, which spends milliseconds walking the messages against their types."""
        post: Callable[[], Awaitable[httpx2.Response]] = partial(
            self._client.post, "/chat/completions", body=request, cast_to=httpx2.Response, stream=True
        )
        for _ in range(_STALE_CONNECTIONS):
            # A kept connection may be closing just as it is used again: llama.cpp closes each one after a stream.
            with suppress(openai.APIConnectionError):
                return await post()
        return await post()

    def _request(self, prompt: Prompt, schema: JsonSchema | None, quirks: set[Quirk]) -> dict[str, Any]:
        limit = "max_completion_tokens" if Quirk.MAX_TOKENS in quirks else "max_tokens"
        request: dict[str, Any] = {"model": self.name, "stream": True, limit: prompt.max_tokens}
        if Quirk.TEMPERATURE not in quirks:
            request["temperature"] = 0 if schema else self._spec.temperature
        if self._spec.reasoning_effort:
            request["reasoning_effort"] = self._spec.reasoning_effort
        if Quirk.USAGE not in quirks:
            request["stream_options"] = {"include_usage": True}
        if schema and Quirk.SCHEMA in quirks:
            prompt = with_schema_in_words(prompt, schema)
        elif schema:
            wanted = {"name": schema["title"], "schema": schema, "strict": True}
            request["response_format"] = {"type": "json_schema", "json_schema": wanted}
        if Quirk.SYSTEM in quirks and prompt.system:
            prompt = replace(prompt, system="", history=[Chat("user", prompt.system), *prompt.history])
        return request | {"messages": [{"role": role, "content": text} for role, text in prompt.messages()]}

    def _unreachable(self) -> AttemptError:
        message = f"The connection to {self._url} failed. Check base_url, and that the server is running."
        return AttemptError("connection", message)


def _refusal(error: openai.APIStatusError) -> Refusal:
    return Refusal.of(error.body, error.status_code, error.response.headers)


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"

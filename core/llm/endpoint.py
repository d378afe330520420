"""One try at a call to an OpenAI-compatible server, with its failures put into plain words."""

import asyncio
import json
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from functools import cache, cached_property
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx2
from aiohttp.http import HttpProcessingError
from pydantic import BaseModel, ValidationError

from core.llm.backend import AttemptError, Request, Usage
from core.llm.chunks import Chunk, OverlongError, chunks_in, whole
from core.llm.providers import is_loopback
from core.llm.refusals import Quirk, Refusal, filtered
from core.llm.request_body import request_body
from core.llm.spec import ModelSpec

_STALE_CONNECTIONS = 2
_IDLE_SECONDS = 4  # uvicorn, and so vLLM, closes an idle connection after five
_LONGEST_NAME = 200
_GATHERING_SECONDS = 0.2
_BROKEN = (aiohttp.ClientError, HttpProcessingError, OSError)
_WHOLE = ("stop", "end_turn", "stop_sequence", "eos", "eos_token")
_AT_THE_LIMIT = ("length", "max_tokens", "model_length", "model_context_window_exceeded")
_FILTERED = ("content_filter", "refusal", "safety", "prohibited_content", "blocklist", "spii", "sensitive")
_UNSEEN_TOKENS = 20
"""A token is at least a byte. So many more tokens than bytes were thinking, which Anthropic counts and does not name."""
_certificates = cache(httpx2.create_ssl_context)  # reading them holds up the event loop


class _RefusedError(Exception):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__()
        self.refusal = refusal


class _Loaded(BaseModel):
    name: str
    context_length: int = 0


class _Running(BaseModel):
    models: list[_Loaded]


class Endpoint:
    def __init__(self, spec: ModelSpec, name: str, base_url: str, api_key: str | None) -> None:
        self.name, self._spec, self._url, self._key = name, spec, base_url, (api_key or "none").strip()
        self._quirks: set[Quirk] = set()
        self._has_answered = False
        remote = not is_loopback(urlsplit(base_url).hostname or "")
        self._proxy = _proxy_for(base_url) if remote else None
        self._certificates = _certificates(trust_env=remote)

    @cached_property
    def _http(self) -> aiohttp.ClientSession:
        """Made at the first call, since it needs the event loop. The gateway limits both calls at once and time."""
        connector = aiohttp.TCPConnector(limit=0, keepalive_timeout=_IDLE_SECONDS, ssl=self._certificates)
        return aiohttp.ClientSession(
            connector=connector,
            timeout=aiohttp.ClientTimeout(),
            headers={"Authorization": f"Bearer {self._key}"},
            cookie_jar=aiohttp.DummyCookieJar(),
            proxy=self._proxy,
        )

    async def answer(self, request: Request, usage: Usage) -> AsyncGenerator[str]:
        """What the server refuses is left out, and from then on too if the server does answer without it."""
        quirks, begun = set(self._quirks), False
        while True:
            try:
                body = request_body(self._spec, self.name, request, quirks)
                async with aclosing(self._answer(body, usage, request.can_wait)) as pieces:
                    async for piece in pieces:
                        if not begun:
                            begun, self._has_answered, self._quirks = True, True, self._quirks | quirks
                        yield piece
                return
            except _RefusedError as error:
                if error.refusal.is_out_of_tokens:
                    usage.hit_limit = usage.reasoned = True
                    return
                refused = error.refusal.quirks - quirks
                if not (refused or self._has_answered or self._spec.known_provider) and error.refusal.is_of_the_request:
                    refused = {Quirk.STORE} - quirks  # a strict server need not name the field that it does not know
                if begun or not refused:
                    raise error.refusal.explain(self._spec, self.name, self._url) from None
                quirks |= refused

    async def transcribe(self, wav: bytes, language: str) -> str:
        form = aiohttp.FormData({"model": self.name, "language": language})
        form.add_field("file", wav, filename="speech.wav", content_type="audio/wav")
        try:
            async with await self._post("audio/transcriptions", data=form()) as response:
                answer = await _json_in(response)
        except _RefusedError as error:
            raise error.refusal.explain(self._spec, self.name, self._url) from None
        except _BROKEN:
            raise self._unreachable() from None
        if not isinstance(answer, dict) or not isinstance(text := answer.get("text"), str):
            raise AttemptError("invalid", f"{self._url} answered with no transcript. Check base_url.", retry=False)
        return text.strip()

    async def loaded_context(self) -> int | None:
        """How many tokens Ollama holds, which it says only of a model that is loaded. None if the server does not say."""
        api = f"{self._url.rstrip('/').removesuffix('/v1')}/api"

        async def listed() -> int | None:
            async with self._http.get(f"{api}/ps", allow_redirects=False) as response:
                running = _Running.model_validate(await _json_in(response)).models
            names = self.name.lower(), f"{self.name.lower()}:latest"
            return next((it.context_length for it in running if it.name.lower() in names), None)

        try:
            if (tokens := await listed()) is None:  # a call with no prompt only loads it
                async with self._http.post(f"{api}/generate", json={"model": self.name}, allow_redirects=False) as load:
                    load.raise_for_status()
                tokens = await listed()
        except ValidationError:
            return None
        except _BROKEN:
            raise self._unreachable() from None
        return tokens or None

    async def aclose(self) -> None:
        if http := vars(self).pop("_http", None):
            await http.close()

    async def _answer(self, body: dict[str, Any], usage: Usage, can_wait: Callable[[], bool]) -> AsyncGenerator[str]:
        finish, size = None if body["stream"] else "stop", 0
        try:
            async with (
                await self._post("chat/completions", json=body) as response,
                aclosing(chunks_in(self._blocks(response, can_wait), streamed=body["stream"])) as chunks,
            ):
                async for chunk in chunks:
                    finish, piece = self._read(chunk, usage, finish)
                    if piece is not None:
                        size += len(piece.encode(errors="replace"))
                        yield piece
        except (ValidationError, OverlongError):
            raise AttemptError("garbled", f"What {self._url} sent is not a chat completion. Check base_url.") from None
        except _BROKEN:
            if finish is None or not body["stream"]:
                raise self._unreachable() from None
        if finish not in (*_WHOLE, *_AT_THE_LIMIT):
            raise AttemptError("cut_off", f"The answer from {self._url} stopped before its end.")
        usage.hit_limit = finish in _AT_THE_LIMIT
        usage.reasoned |= (usage.completion_tokens or 0) > size + _UNSEEN_TOKENS

    async def _blocks(self, response: aiohttp.ClientResponse, can_wait: Callable[[], bool]) -> AsyncGenerator[bytes]:
        """Most of a stream's CPU time goes on waking for each token, so those that can wait are left to gather."""
        async for block in response.content.iter_any():
            yield block
            if (
                can_wait()
                and (transport := response.connection and response.connection.transport)
                and transport.is_reading()
            ):
                transport.pause_reading()
                try:
                    await asyncio.sleep(min(_GATHERING_SECONDS, self._spec.timeout / 10))
                finally:
                    if not transport.is_closing():
                        transport.resume_reading()

    def _read(self, chunk: Chunk, usage: Usage, finish: str | None) -> tuple[str | None, str | None]:
        """The reason for finishing so far, and the chunk's text, which is empty if it holds only thinking."""
        if chunk.error:
            raise _RefusedError(Refusal.of(chunk.error))
        if not usage.served_model and isinstance(chunk.model, str):
            usage.served_model = "".join(filter(str.isprintable, chunk.model[:_LONGEST_NAME])) or None
        if (counts := chunk.usage) and counts.prompt_tokens:
            usage.prompt_tokens, usage.completion_tokens = counts.prompt_tokens, counts.completion_tokens
            if counts.unlisted:
                usage.completion_tokens = (counts.completion_tokens or 0) + counts.unlisted
        usage.reasoned |= bool(counts and counts.show_thinking)
        if not chunk.choices:
            return finish, None
        choice = chunk.choices[0]
        if choice.error:
            raise _RefusedError(Refusal.of(choice.error))
        finish, text = (choice.finish_reason or "").lower() or finish, choice.delta or choice.message
        if (finish or "").startswith(_FILTERED) or (text and text.refusal):
            raise filtered(self._url)
        if text and text.is_thinking:
            usage.reasoned = True
            return finish, text.words
        return finish, text.words or None if text else None

    async def _post(self, path: str, **body: Any) -> aiohttp.ClientResponse:
        """A redirect is not followed, since it would carry the conversation to a host that the protocol does not name."""
        base, mark, query = self._url.partition("?")
        url = f"{base.rstrip('/')}/{path}{mark}{query}"
        for _ in range(_STALE_CONNECTIONS):
            # A kept connection may be closing just as it is used again: llama.cpp closes each one after a stream.
            with suppress(aiohttp.ClientConnectionError):
                response = await self._http.post(url, allow_redirects=False, **body)
                break
        else:
            response = await self._http.post(url, allow_redirects=False, **body)
        if response.status < 300:
            return response
        async with response:
            said = await _json_in(response)
        raise _RefusedError(Refusal.of(said, response.status, response.headers))

    def _unreachable(self) -> AttemptError:
        message = f"The connection to {self._url} failed. Check base_url, and that the server is running."
        return AttemptError("connection", message)


async def _json_in(response: aiohttp.ClientResponse) -> object:
    """Or else its text."""
    text = ""
    with suppress(OverlongError, ValueError, RecursionError):
        text = (await whole(response.content.iter_any())).decode(errors="replace")
        return json.loads(text)
    return text


def _proxy_for(url: str) -> str | None:
    """Found once. aiohttp's own `trust_env` goes to a thread twice in each call, and reads `.netrc` as well."""
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"

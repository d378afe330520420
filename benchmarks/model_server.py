"""A scripted OpenAI-compatible server on loopback, for measuring time and testing logic. It says nothing of quality."""

import asyncio
import itertools
import json
import re
import socket
import threading
import time
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from core.llm.schemas import BOUNDS_FOLLOW

_LONGEST_WRITE = 2**16
_THINKING = {"type": "thinking", "thinking": [{"type": "text", "text": "Let me think."}]}
_TOKEN = re.compile(r"\s?[A-Za-z]{1,8}|\s?\d|[\"{}\[\]:,]{1,3}|\s?\S|\s")


def tokens(text: str) -> list[str]:
    """About as a modern tokenizer cuts it: a short word, a digit, or up to three marks of JSON."""
    return _TOKEN.findall(text)


@lru_cache(maxsize=50_000)
def _count(text: str) -> int:
    return len(tokens(text))


@dataclass(frozen=True)
class Asked:
    body: dict[str, Any]
    headers: dict[str, str]

    @property
    def schema(self) -> str | None:
        """The name of the JSON schema, or None if prose is wanted."""
        name: str | None = self.body.get("response_format", {}).get("json_schema", {}).get("name")
        return name

    @property
    def wanted(self) -> dict[str, Any]:
        """The JSON schema, with the bounds that its descriptions give, as a model would read them."""

        def with_bounds(part: dict[str, Any]) -> dict[str, Any]:
            bounds = str(part.get("description", "")).partition(BOUNDS_FOLLOW)[2]
            return part | json.loads(bounds) if bounds and isinstance(part["description"], str) else part

        schema = self.body["response_format"]["json_schema"]["schema"]
        return dict(json.loads(json.dumps(schema), object_hook=with_bounds))

    @property
    def prompt(self) -> str:
        return "\n".join(message["content"] for message in self.body["messages"])


@dataclass(frozen=True)
class Answer:
    """With no `finish`, the stream stops short. While `hold` is unset, it stalls after `hold_after` tokens.

    `before` and `after` are chunks that are sent as given, around the text. `error` adds to a refusal's fields, and
    `body` is all of one. `recount` changes the token counts. Content `in_parts` is a list, with thinking before the text.
    An `endless` text is streamed over and over. An unstreamed answer comes when the stream would have ended.
    """

    text: str = ""
    finish: str | None = "stop"
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    first_token_seconds: float = 0
    seconds_a_token: float = 0
    hold: threading.Event | None = None
    hold_after: int = 0
    before: Sequence[object] = ()
    after: Sequence[object] = ()
    error: dict[str, object] = field(default_factory=dict)
    counts: bool = True
    endless: bool = False
    body: object = None
    recount: Callable[[dict[str, int]], dict[str, Any]] = dict
    in_parts: bool = False


class ModelServer:
    """Under load, `remember=False` keeps `asked` from growing."""

    def __init__(self, script: Callable[[Asked], Answer], *, remember: bool = True) -> None:
        self.script, self._remember = script, remember
        self.asked: list[Asked] = []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}/v1"
        app = Starlette(routes=[Route("/v1/chat/completions", self._complete, methods=["POST"])])
        config = uvicorn.Config(app, log_config=None, access_log=False, lifespan="off", timeout_keep_alive=60)
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([self._listener],), daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.should_exit = self._server.force_exit = True
        self._thread.join()
        self._listener.close()

    async def _complete(self, request: Request) -> Response:
        asked = Asked(await request.json(), dict(request.headers))
        if self._remember:
            self.asked.append(asked)
        answer = self.script(asked)
        if answer.status != 200:
            refusal = answer.body or {"error": {"message": answer.text, **answer.error}}
            return JSONResponse(refusal, answer.status, answer.headers)
        if asked.body.get("stream"):
            return StreamingResponse(_stream(asked, answer), media_type="text/event-stream")
        return StreamingResponse(_whole(asked, answer), media_type="application/json")


def _event(chunk: object) -> str:
    return f"data: {json.dumps(chunk, ensure_ascii=False)}\n\n"


def _chunk(**fields: object) -> str:
    return _event({"id": "c", "object": "chat.completion.chunk", "created": 0, **fields})


@lru_cache(maxsize=4096)
def _token(piece: str, in_parts: bool) -> str:
    return _chunk(
        choices=[{"index": 0, "delta": {"content": [{"type": "text", "text": piece}] if in_parts else piece}}]
    )


async def _stream(asked: Asked, answer: Answer) -> AsyncIterator[str]:
    """Tokens that are already due go out in one write, so a busy server catches up instead of falling behind."""
    first, pieces = time.perf_counter() + answer.first_token_seconds, tokens(answer.text)
    due = "".join(map(_event, answer.before))
    if answer.in_parts:
        due += _chunk(choices=[{"index": 0, "delta": {"content": [_THINKING]}}])
    for index, piece in enumerate(itertools.cycle(pieces) if answer.endless else pieces):
        at = first + index * answer.seconds_a_token
        hold = answer.hold if index >= answer.hold_after else None
        if at > time.perf_counter() or (hold and not hold.is_set()) or len(due) > _LONGEST_WRITE:
            if due:
                yield due
            due = ""
            await asyncio.sleep(at - time.perf_counter())
            while hold and not hold.is_set():
                await asyncio.sleep(0.01)
        due += _token(piece, answer.in_parts)
    due += "".join(map(_event, answer.after))
    if answer.finish:
        due += _chunk(choices=[{"index": 0, "delta": {}, "finish_reason": answer.finish}])
        if answer.counts:
            due += _chunk(choices=[], usage=answer.recount(_usage(asked, len(pieces))))
        due += "data: [DONE]\n\n"
    yield due


async def _whole(asked: Asked, answer: Answer) -> AsyncIterator[str]:
    """What `before` and `after` hold goes into the message, or beside it."""
    written = len(tokens(answer.text))
    await asyncio.sleep(answer.first_token_seconds + max(0, written - 1) * answer.seconds_a_token)
    while answer.hold and written > answer.hold_after and not answer.hold.is_set():
        await asyncio.sleep(0.01)
    content = [_THINKING, {"type": "text", "text": answer.text}] if answer.in_parts else answer.text
    message: dict[str, Any] = {"role": "assistant", "content": content}
    body = {"usage": answer.recount(_usage(asked, written)) if answer.counts else None}
    chunks: Any = [*answer.before, *answer.after]
    for chunk in chunks:
        body |= chunk
        for choice in chunk.get("choices") or ():
            message |= {name: message.get(name, "") + (text or "") for name, text in choice.get("delta", {}).items()}
    choice = {"index": 0, "message": message, "finish_reason": answer.finish or "abort"}
    yield json.dumps({**body, "object": "chat.completion", "choices": [choice]}, ensure_ascii=False)


def _usage(asked: Asked, written: int) -> dict[str, int]:
    read = sum(_count(message["content"]) for message in asked.body["messages"])
    return {"prompt_tokens": read, "completion_tokens": written}

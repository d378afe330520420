"""A scripted OpenAI-compatible server on loopback, for measuring time and testing logic. It says nothing of quality."""

import asyncio
import json
import re
import socket
import threading
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from typing import Any, Self

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

_TOKEN = re.compile(r"\s?[A-Za-z]{1,8}|\s?\d|[\"{}\[\]:,]{1,3}|\s?\S|\s")


def tokens(text: str) -> list[str]:
    """About as a modern tokenizer cuts it: a short word, a digit, or up to three marks of JSON."""
    return _TOKEN.findall(text)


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
    def prompt(self) -> str:
        return "\n".join(message["content"] for message in self.body["messages"])


@dataclass(frozen=True)
class Answer:
    """With no `finish`, the stream stops short. While `hold` is unset, it stalls after `hold_after` tokens."""

    text: str = ""
    finish: str | None = "stop"
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    first_token_seconds: float = 0
    seconds_a_token: float = 0
    hold: threading.Event | None = None
    hold_after: int = 0


class ModelServer:
    def __init__(self, script: Callable[[Asked], Answer]) -> None:
        self.script = script
        self.asked: list[Asked] = []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}/v1"
        app = Starlette(routes=[Route("/v1/chat/completions", self._complete, methods=["POST"])])
        self._server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, lifespan="off"))
        self._thread = threading.Thread(target=self._server.run, args=([self._listener],), daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.should_exit = self._server.force_exit = True
        self._thread.join()
        self._listener.close()

    async def _complete(self, request: Request) -> Response:
        self.asked.append(asked := Asked(await request.json(), dict(request.headers)))
        answer = self.script(asked)
        if answer.status != 200:
            return JSONResponse({"error": {"message": answer.text}}, answer.status, answer.headers)
        return StreamingResponse(_stream(asked, answer), media_type="text/event-stream")


async def _stream(asked: Asked, answer: Answer) -> AsyncIterator[str]:
    def event(**chunk: object) -> str:
        return f"data: {json.dumps({'id': 'c', 'object': 'chat.completion.chunk', 'created': 0, **chunk})}\n\n"

    first, pieces = time.perf_counter() + answer.first_token_seconds, tokens(answer.text)
    for index, piece in enumerate(pieces):
        await asyncio.sleep(max(0, first + index * answer.seconds_a_token - time.perf_counter()))
        while answer.hold and index >= answer.hold_after and not answer.hold.is_set():
            await asyncio.sleep(0.01)
        yield event(choices=[{"index": 0, "delta": {"content": piece}}])
    if answer.finish:
        yield event(choices=[{"index": 0, "delta": {}, "finish_reason": answer.finish}])
        yield event(choices=[], usage={"prompt_tokens": len(tokens(asked.prompt)), "completion_tokens": len(pieces)})
        yield "data: [DONE]\n\n"

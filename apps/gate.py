"""What stands in front of Gradio and Streamlit: sign-in, an allow-list of paths, and the browser's own guards."""

import asyncio
import json
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from apps.cookies import STAFF, account_from
from study_protocol.store.tables import Access, Account
from study_protocol.study import Study

CHAT, OWN_PAGES, STAFF_PAGES = "/chat", "/study", "/staff"
LARGEST_REQUEST = 1_000_000
SECONDS_BETWEEN_CHECKS = 2
_LIBRARY_FILES = re.compile(rf"{CHAT}/(theme\.css|(assets|static)/.+)|{STAFF_PAGES}/(static/.+|favicon\.png)")
# Gradio also takes uploads, fetches URLs and runs handlers by other routes, none of which is needed.
_CHAT_ROUTES = re.compile(rf"{CHAT}(/|/config|/gradio_api/(queue/join|queue/data|app_id|info))?")
# Streamlit serves a download or a plot to whoever names it. Only the console has any, or takes uploads.
_EVERY_STAFF_ROLE = re.compile(rf"{STAFF_PAGES}(/|/_stcore/(stream|health|host-config|bidi-components/.+))?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' data: blob:; script-src 'self' blob: 'unsafe-inline' 'unsafe-eval'; "
        "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; form-action 'self'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


class Gate:
    def __init__(self, app: ASGIApp, study: Study, signed_out: str) -> None:
        self._app, self._study, self._signed_out = app, study, signed_out

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        is_library_file = _LIBRARY_FILES.fullmatch(scope["path"]) is not None

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(
                    _HEADERS | ({} if is_library_file else {"Cache-Control": "no-store"})
                )
            await send(message)

        app = self._app if is_library_file else await self._admit(scope)
        if scope["type"] == "websocket" and isinstance(app, Response):
            app = WebSocketClose(1008)
        await app(scope, receive, send_guarded)

    async def _admit(self, scope: Scope) -> ASGIApp:
        caller, path = HTTPConnection(scope), scope["path"]
        from_elsewhere = caller.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if from_elsewhere and (scope.get("method"), caller.headers.get("sec-fetch-mode")) != ("GET", "navigate"):
            return PlainTextResponse("Forbidden", 403)
        if not path.startswith((CHAT, OWN_PAGES, STAFF_PAGES)):
            return self._app
        if path.startswith(CHAT) and not _CHAT_ROUTES.fullmatch(path):
            return PlainTextResponse("Not found", 404)
        roles = STAFF if path.startswith(STAFF_PAGES) else (Access.PARTICIPANT,)
        signed_in = partial(account_from, self._study, caller.cookies, *roles)
        account = await asyncio.to_thread(signed_in)
        if account is None:
            return HTMLResponse(self._signed_out, 401)
        if account.role in (Access.RATER, Access.CLINICIAN) and not _EVERY_STAFF_ROLE.fullmatch(path):
            return PlainTextResponse("Forbidden", 403)
        if scope["type"] == "websocket":
            return _WhileSignedIn(self._app, signed_in)
        scope["user"] = account
        return _OwnSession(self._app, account.id) if path.startswith(f"{CHAT}/gradio_api/queue/") else self._app


async def read_body(request: Request, largest: int = LARGEST_REQUEST) -> bytes | None:
    """None if it is too large."""
    body = b""
    async for part in request.stream():
        if len(body := body + part) > largest:
            return None
    return body


class _WhileSignedIn:
    """A socket outlives the request that opened it, so the link is checked at each message, and while none comes."""

    def __init__(self, app: ASGIApp, signed_in: Callable[[], Account | None]) -> None:
        self._app, self._signed_in, self._ended = app, signed_in, False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def receive_checked() -> Message:
            while not self._ended:
                message = None
                with suppress(TimeoutError):
                    async with asyncio.timeout(SECONDS_BETWEEN_CHECKS):
                        message = await receive()
                if message and message["type"] != "websocket.receive":
                    return message
                if await asyncio.to_thread(self._signed_in) is None:
                    self._ended = True
                    await send({"type": "websocket.close", "code": 1008})
                elif message:
                    return message
            return {"type": "websocket.disconnect", "code": 1008}

        async def send_unless_ended(message: Message) -> None:
            if not self._ended:
                await send(message)

        await self._app(scope, receive_checked, send_unless_ended)


class _OwnSession:
    """Gradio streams to whoever names a session, and the browser picks the name. This puts its owner in front."""

    def __init__(self, app: ASGIApp, owner: str) -> None:
        self._app, self._owner = app, owner

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        if request.method != "POST":
            session = f"{self._owner}-{request.query_params.get('session_hash')}"
            await self._app({**scope, "query_string": urlencode({"session_hash": session}).encode()}, receive, send)
            return
        if (body := await read_body(request)) is None:
            await PlainTextResponse("Too large", 413)(scope, receive, send)
            return
        try:
            call = json.loads(body)
            call["session_hash"] = f"{self._owner}-{call['session_hash']}"
        except (ValueError, KeyError, TypeError, RecursionError):
            await PlainTextResponse("Bad request", 400)(scope, receive, send)
            return
        pending: list[Message] = [{"type": "http.request", "body": json.dumps(call).encode()}]

        async def replay() -> Message:
            return pending.pop() if pending else await receive()

        await self._app(scope, replay, send)

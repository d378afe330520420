"""What stands in front of Gradio and Streamlit: sign-in, an allow-list of paths, and the browser's own guards."""

import asyncio
import json
import re
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from apps.cookies import STAFF, account_from
from study_protocol.store.tables import Access
from study_protocol.study import Study

CHAT, STAFF_PAGES = "/chat", "/staff"
LARGEST_REQUEST = 1_000_000
_LIBRARY_FILES = re.compile(rf"{CHAT}/(theme\.css|(assets|static)/.+)|{STAFF_PAGES}/(static/.+|favicon\.png)")
# Gradio also takes uploads, fetches URLs and runs handlers by other routes, none of which is needed.
_CHAT_ROUTES = re.compile(rf"{CHAT}(/|/config|/gradio_api/(queue/join|queue/data|app_id|info))?")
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
        if not path.startswith((CHAT, STAFF_PAGES)):
            return self._app
        if path.startswith(CHAT) and not _CHAT_ROUTES.fullmatch(path):
            return PlainTextResponse("Not found", 404)
        roles = (Access.PARTICIPANT,) if path.startswith(CHAT) else STAFF
        account = await asyncio.to_thread(account_from, self._study, caller.cookies, *roles)
        if account is None:
            return HTMLResponse(self._signed_out, 401)
        return _OwnSession(self._app, account.id) if path.startswith(f"{CHAT}/gradio_api/queue/") else self._app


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
        body = b""
        async for part in request.stream():
            if len(body := body + part) > LARGEST_REQUEST:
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

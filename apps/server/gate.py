"""What stands in front of Gradio and Streamlit: sign-in, allowed paths and sizes, and the browser's own guards."""

import asyncio
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from urllib.parse import quote

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from apps.web.address import CHAT, COMMITTEE, OWN_PAGES, SIGN_IN, STAFF_PAGES, inner_path
from apps.web.cookies import STAFF, account_from
from core.errors import StorageError
from core.llm.transcription import LONGEST_SECONDS
from core.llm.transcription.pauses import RATE
from core.logs import log
from study_protocol.enrollment import passphrases
from study_protocol.store.tables import Access, Account
from study_protocol.study import Clock, Study

LARGEST_REQUEST, LARGEST_UPLOAD_MB = 1_000_000, 10
_LARGER = {
    f"{OWN_PAGES}/speech": 2 * RATE * LONGEST_SECONDS,
    f"{STAFF_PAGES}/_stcore/upload_file/": LARGEST_UPLOAD_MB * 2**20 + 10_000,  # with the form around the file
}
SECONDS_BETWEEN_CHECKS = 2
_LIBRARY_FILES = re.compile(rf"{CHAT}/(theme\.css|(assets|static)/.+)|{STAFF_PAGES}/(static/.+|favicon\.png)")
_ASKED_FOR_BY_HASH = re.compile(rf"{CHAT}/(theme\.css|assets/.+-[\w-]{{8,}}\.(js|css))")
# Gradio also takes uploads, fetches URLs and has a queue, none of which is needed.
_CHAT_ROUTES = re.compile(rf"{CHAT}(/|/config)?")
# Streamlit serves a download or a plot to whoever names it. Only the console has any, or takes uploads.
_EVERY_STAFF_ROLE = re.compile(
    rf"{STAFF_PAGES}(/|/rating/answers|/_stcore/(stream|health|host-config|bidi-components/.+))?"
)
_STAFF_PAGE = re.compile(rf"({STAFF_PAGES}|{COMMITTEE})(/[\w-]*)?")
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
    def __init__(self, app: ASGIApp, study: Study, clock: Clock, refusals: Mapping[int, str]) -> None:
        """`refusals` are the pages for 401, 404, 413 and 503."""
        self._app, self._study, self._clock, self._refusals = app, study, clock, refusals

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        path, answered = inner_path(scope), False

        async def send_guarded(message: Message) -> None:
            nonlocal answered
            answered = True
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS | _caching(path, message["status"]))
            await send(message)

        try:
            app = self._app if _LIBRARY_FILES.fullmatch(path) else await self._admit(scope)
            await self._run(app, scope, receive, send_guarded)
        except StorageError as error:
            log.error("A request was refused. %s", error)
            if not answered:
                await self._run(self._refusal(503), scope, receive, send_guarded)

    async def _run(self, app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        if isinstance(app, Response):
            app = WebSocketClose(1008) if scope["type"] == "websocket" else app
        elif scope.get("method", "GET") not in ("GET", "HEAD"):
            if (body := await _read_body(scope, receive)) is None:
                app = self._refusal(413)
            else:
                receive = _replay(body, receive)
        await app(scope, receive, send)

    def _refusal(self, status: int) -> Response:
        return HTMLResponse(self._refusals[status], status)

    async def _admit(self, scope: Scope) -> ASGIApp:
        caller, path = HTTPConnection(scope), inner_path(scope)
        from_elsewhere = caller.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if path.startswith("/stop/"):  # a mail client's own button posts here, and no cookie is read
            return self._app
        if from_elsewhere and (scope.get("method"), caller.headers.get("sec-fetch-mode")) != ("GET", "navigate"):
            return PlainTextResponse("Forbidden", 403)
        if not path.startswith((CHAT, OWN_PAGES, STAFF_PAGES, COMMITTEE)):
            return self._app
        if path.startswith(CHAT) and not _CHAT_ROUTES.fullmatch(path):
            return self._refusal(404)
        role = Access.COMMITTEE if path.startswith(COMMITTEE) else Access.PARTICIPANT
        roles = STAFF if path.startswith(STAFF_PAGES) else (role,)

        def signed_in() -> Account | None:
            return account_from(self._study, caller.cookies, self._clock(), *roles)

        account = await asyncio.to_thread(signed_in)
        if account is None and passphrases.are_needed(self._study) and _STAFF_PAGE.fullmatch(path):
            wanted = path + (f"?{caller.url.query}" if caller.url.query else "")
            return RedirectResponse(f"{quote(scope['root_path'])}{SIGN_IN}?to={quote(wanted)}", 303)
        if account is None:
            return self._refusal(401)
        if account.role in (Access.RATER, Access.CLINICIAN) and not _EVERY_STAFF_ROLE.fullmatch(path):
            return PlainTextResponse("Forbidden", 403)
        if scope["type"] == "websocket":
            return _WhileSignedIn(self._app, signed_in)
        scope["user"] = account
        return self._app


def _caching(path: str, status: int) -> dict[str, str]:
    if not _LIBRARY_FILES.fullmatch(path):
        return {"Cache-Control": "no-store"}
    is_for_good = status == 200 and _ASKED_FOR_BY_HASH.fullmatch(path)
    return {"Cache-Control": "max-age=31536000, immutable"} if is_for_good else {}


async def _read_body(scope: Scope, receive: Receive) -> bytes | None:
    """None if it is too large, or never came whole. A chunked body declares no length, so what comes is counted."""
    largest = next((size for path, size in _LARGER.items() if inner_path(scope).startswith(path)), LARGEST_REQUEST)
    if int(Headers(scope=scope).get("content-length", 0)) > largest:
        return None
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > largest:
            break
        if not message.get("more_body"):
            return bytes(body)
    return None


def _replay(body: bytes, receive: Receive) -> Receive:
    pending: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return pending.pop() if pending else await receive()

    return replay


class _WhileSignedIn:
    """A socket outlives the request that opened it, so the sign-in is checked at each message, and while none comes."""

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

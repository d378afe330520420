"""Fits the server to the address that browsers know it by: `public_url`, which may have a path and be a proxy's."""

import re
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

CHAT, OWN_PAGES, STAFF_PAGES, COMMITTEE = "/chat", "/study", "/staff", "/committee"
SIGN_IN = "/sign-in"


def inner_path(scope: Scope) -> str:
    """Without the public address's path."""
    return str(scope["path"]).removeprefix(scope["root_path"])


class PublicAddress:
    """A proxy may pass the path whole or take its prefix off, and need not pass the browser's Host or scheme."""

    def __init__(self, app: ASGIApp, url: str | None) -> None:
        public = urlsplit(url or "")
        self._app, self._prefix, self._https = app, public.path.rstrip("/"), public.scheme == "https"
        self._host = public.netloc.lower().removesuffix(":443" if self._https else ":80")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        path, asked = scope["path"], Headers(scope=scope)
        whole = path if f"{path}/".startswith(f"{self._prefix}/") else self._prefix + path
        scope = {**scope, "path": whole, "root_path": self._prefix}
        if scope["type"] == "websocket":
            ours = (self._host, asked.get("host"), asked.get("x-forwarded-host"))
            if "origin" in asked and asked["origin"].rpartition("//")[2] not in ours:
                await WebSocketClose(1008)(scope, receive, send)
                return
            # Streamlit would check it again, and for a host that it does not know would ask the internet for ours.
            del MutableHeaders(scope=scope)["origin"]
        secure = self._https or asked.get("x-forwarded-proto", scope["scheme"]).startswith("https")

        async def send_fitted(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [(name, self._fit(name, value, secure)) for name, value in message["headers"]]
            await send(message)

        await self._app(scope, receive, send_fitted)

    def _fit(self, name: bytes, value: bytes, secure: bool) -> bytes:
        """The libraries' cookies and redirects as well as ours. No redirect leads to another site."""
        if name == b"location":
            return re.sub(rb"^https?://[^/]*/+", b"/", value)
        if name == b"set-cookie":
            kept = re.sub(rb"(?i);\s*(path=[^;]*|secure)", b"", value)
            return kept + f"; Path={self._prefix}/".encode() + b"; Secure" * secure
        return value

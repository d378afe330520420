"""Puts a link to the start page atop every other page, in a browser that has been there."""

from collections.abc import Callable

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class WayBack:
    """Streamlit adds to the browser's history as it pleases, so the Back button does not always lead out of it."""

    def __init__(self, app: ASGIApp, bar_for: Callable[[HTTPConnection], str | None]) -> None:
        self._app, self._bar_for = app, bar_for

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        wants_a_page = scope["type"] == "http" and "text/html" in HTTPConnection(scope).headers.get("accept", "")
        if not (wants_a_page and (bar := self._bar_for(HTTPConnection(scope)))):
            await self._app(scope, receive, send)
            return
        del MutableHeaders(scope=scope)["accept-encoding"]
        is_page = False

        async def send_with_bar(message: Message) -> None:
            nonlocal is_page
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                is_download = "attachment" in headers.get("content-disposition", "")
                if is_page := headers.get("content-type", "").startswith("text/html") and not is_download:
                    del headers["content-length"]
            elif is_page and not message.get("more_body"):  # a browser adds what follows </html> to the body
                message["body"] = message.get("body", b"") + bar.encode()
            await send(message)

        await self._app(scope, receive, send_with_bar)

"""Gradio's own page, which is fixed in English, put into the study's language."""

import re

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from apps.participant.pages import Pages
from apps.web.address import inner_path

# Link previews would advertise Gradio, with an image from another host.
_UNWANTED = re.compile(rb'<meta\s+(property="og:|name="twitter:)[^>]*>|<link rel="manifest"[^>]*>')


class Frame:
    """Gradio's `head` comes too late for this: by then it has taken the browser's language."""

    def __init__(self, app: ASGIApp, pages: Pages) -> None:
        self._app = app
        self._head, self._lang = pages.render("head").encode(), f'lang="{pages.language}"'.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or inner_path(scope) != "/":
            await self._app(scope, receive, send)
            return
        del MutableHeaders(scope=scope)["accept-encoding"]

        async def send_changed(message: Message) -> None:
            if message["type"] == "http.response.start":
                del MutableHeaders(scope=message)["content-length"]
            elif body := message.get("body"):
                body = _UNWANTED.sub(b"", body.replace(b'lang="en"', self._lang, 1))
                message["body"] = body.replace(b"</head>", self._head + b"</head>", 1)
            await send(message)

        await self._app(scope, receive, send_changed)

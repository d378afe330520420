"""Gradio's own page, put into the study's language and given what must not wait for Gradio: the way to help."""

import re

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from apps.participant.pages import Pages
from apps.web.address import inner_path

# Link previews would advertise Gradio, with an image from another host.
_UNWANTED = re.compile(rb'<meta\s+(property="og:|name="twitter:)[^>]*>|<link rel="manifest"[^>]*>')
# Nothing is shown while an ordinary style sheet is on its way.
_BLOCKING, _NOT_BLOCKING = b'<link rel="stylesheet"', b"""<link media="print" onload="media='all'" rel="stylesheet" """


class Frame:
    """Gradio's `head` comes too late for this: by then it has taken the browser's language."""

    def __init__(self, app: ASGIApp, pages: Pages) -> None:
        self._app = app
        self._changes = {
            b'lang="en"': f'lang="{pages.language}"'.encode(),
            _BLOCKING: _NOT_BLOCKING,
            b"<gradio-app": f"{pages.render('loading')}<gradio-app".encode(),
            b"</head>": f"{pages.render('head')}</head>".encode(),
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or inner_path(scope) != "/":
            await self._app(scope, receive, send)
            return
        del MutableHeaders(scope=scope)["accept-encoding"]

        async def send_changed(message: Message) -> None:
            if message["type"] == "http.response.start":
                del MutableHeaders(scope=message)["content-length"]
            elif body := message.get("body"):
                body = _UNWANTED.sub(b"", body)
                for old, new in self._changes.items():
                    body = body.replace(old, new, 1)
                message["body"] = body
            await send(message)

        await self._app(scope, receive, send_changed)

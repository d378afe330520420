"""Gradio's own page, put into the study's language and given what must not wait for Gradio: the way to help."""

import re

from starlette.types import ASGIApp

from apps.participant.pages import Pages
from apps.web.address import inner_path
from apps.web.rewriting import Rewritten

# Link previews would advertise Gradio, with an image from another host.
_UNWANTED = re.compile(rb'<meta\s+(property="og:|name="twitter:)[^>]*>|<link rel="manifest"[^>]*>')
# Nothing is shown while an ordinary style sheet is on its way.
_BLOCKING, _NOT_BLOCKING = b'<link rel="stylesheet"', b"""<link media="print" onload="media='all'" rel="stylesheet" """


class Frame(Rewritten):
    """Gradio's `head` comes too late for this: by then it has taken the browser's language."""

    def __init__(self, app: ASGIApp, pages: Pages) -> None:
        super().__init__(app, lambda scope: inner_path(scope) == "/", self._changed)
        self._changes = {
            b'lang="en"': f'lang="{pages.language}"'.encode(),
            _BLOCKING: _NOT_BLOCKING,
            b"<gradio-app": f"{pages.render('loading')}<gradio-app".encode(),
            b"</head>": f"{pages.render('head')}</head>".encode(),
        }

    def _changed(self, body: bytes) -> bytes:
        body = _UNWANTED.sub(b"", body)
        for old, new in self._changes.items():
            body = body.replace(old, new, 1)
        return body

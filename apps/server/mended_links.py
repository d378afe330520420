"""Leads a link that mail has damaged to the one that was sent."""

import asyncio
import re
from itertools import product
from urllib.parse import quote

from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from apps.web.address import inner_path
from study_protocol.enrollment import links
from study_protocol.reminders.choices import is_stop_token
from study_protocol.study import Study

_TOKEN = f"[A-Za-z0-9_-]{{{links.TOKEN_LENGTH - 3},{links.TOKEN_LENGTH}}}"
_LINK = re.compile(f"/(join|enroll|stop)/({_TOKEN})([^A-Za-z0-9].*)?", re.DOTALL)
_IS_KNOWN = {"join": links.sign_in, "enroll": links.is_open_link, "stop": is_stop_token}


class MendedLinks:
    """A mail client may add what follows a link in the text. It may also drop a last - or _, which older tokens have."""

    def __init__(self, app: ASGIApp, study: Study) -> None:
        self._app, self._study = app, study

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app, link = self._app, _LINK.fullmatch(inner_path(scope)) if scope["type"] == "http" else None
        is_damaged = link and (link[3] or len(link[2]) < links.TOKEN_LENGTH)
        if link and is_damaged and (token := await asyncio.to_thread(self._meant, link[1], link[2])):
            query = scope["query_string"].decode("latin-1")
            app = RedirectResponse(f"{quote(scope['root_path'])}/{link[1]}/{token}{'?' * bool(query)}{query}")
        await app(scope, receive, send)

    def _meant(self, route: str, start: str) -> str | None:
        tokens = (start + "".join(end) for end in product("-_", repeat=links.TOKEN_LENGTH - len(start)))
        return next((token for token in tokens if _IS_KNOWN[route](self._study, token)), None)

"""Serves the participant's and the staff's pages on one port, and turns links into sign-ins."""

import logging
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from apps.cookies import STAFF, account_from, cookie_name
from apps.gate import CHAT, STAFF_PAGES, Gate
from apps.participant.pages import CSS, Pages
from apps.staff import staff_app
from apps.study_chat import StudyChat
from core.llm import Models
from study_protocol.participation.conversations import Conversations
from study_protocol.participation.links import sign_in
from study_protocol.safety.alerts import sending_alerts
from study_protocol.store.tables import Access
from study_protocol.study import Clock, Study, wall_clock

COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow


def create_app(study: Study, models: Models, clock: Clock, on_ready: Callable[[], None]) -> FastAPI:
    pages, staff = Pages(study.design), staff_app(study, clock)
    conversations, signed_out = Conversations(study, models, clock), pages.render("signed_out", css=CSS)
    conversations.prepare()
    staff_lifespan = staff.lifespan()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with models, conversations, staff_lifespan(app):
            await conversations.recover()
            on_ready()
            with sending_alerts(study, clock):
                yield

    app = FastAPI(lifespan=lifespan, openapi_url=None)

    @app.get("/join/{token}")
    def join(token: str, request: Request) -> Response:
        account = sign_in(study, token)
        if account is None:
            return HTMLResponse(signed_out, 404)
        response = RedirectResponse(f"..{STAFF_PAGES if account.role in STAFF else CHAT}/", 303)
        secure = request.url.scheme == "https"
        response.set_cookie(cookie_name(study, account.role), token, COOKIE_SECONDS, httponly=True, secure=secure)
        return response

    @app.get("/")
    def home(request: Request) -> Response:
        if account_from(study, request.cookies, Access.PARTICIPANT):
            return RedirectResponse(f".{CHAT}/")
        return HTMLResponse(signed_out)

    StudyChat(conversations, pages).mount(app, CHAT)
    app.mount(STAFF_PAGES, staff)
    app.add_middleware(Gate, study=study, signed_out=signed_out)
    return app


def serve(study: Study, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    app = create_app(study, Models(study.design.folder), wall_clock, on_ready)
    # An access log would hold the sign-in links.
    config = uvicorn.Config(app, access_log=False, log_config=None, timeout_graceful_shutdown=2)
    server = uvicorn.Server(config)
    # Stopping cuts the streams of open pages, which take up again by themselves, so that is no error.
    logging.getLogger("uvicorn.error").addFilter(lambda record: not server.should_exit)
    with suppress(KeyboardInterrupt):
        server.run([listener])

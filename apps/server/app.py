"""Serves the participant's and the staff's pages on one port."""

import asyncio
import logging
import os
import signal
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from importlib.metadata import version
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI
from fastapi.responses import HTMLResponse

from apps.participant import open_link, reminder_pages, speech, switches, your_study
from apps.participant.pages import Pages
from apps.participant.step_route import StepRoute
from apps.server import health, interpreter, logs, sign_in, staff_sign_in
from apps.server.gate import LARGEST_REQUEST, Gate
from apps.server.mended_links import MendedLinks
from apps.server.staff_app import staff_app
from apps.server.start.page import StartPage
from apps.staff import committee
from apps.staff.rater import answers_route
from apps.study_chat import study_chat
from apps.web.address import CHAT, OWN_PAGES, STAFF_PAGES, PublicAddress
from core.llm import Models
from core.llm.transcription import Transcriber
from core.logs import log
from study_protocol.chat.conversations import Conversations
from study_protocol.chat.side_by_side import SideBySide
from study_protocol.operations import scheduler
from study_protocol.study import Clock, Study, wall_clock

GRACE_SECONDS = 5
# Whose X-Forwarded-For is believed. It decides only which allowance a sign-up or a guess is counted against.
PROXIES = "127.0.0.0/8,::1,10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,fc00::/7"


def create_app(
    study: Study, models: Models, clock: Clock, on_ready: Callable[[], None], start: StartPage | None = None
) -> FastAPI:
    conversations = Conversations(study, models, clock)
    side_by_side = SideBySide(conversations)
    pages, staff = Pages(study.design), staff_app(study, clock, side_by_side)
    conversations.prepare()
    voice = study.protocol.voice
    transcriber = Transcriber(voice.model, study.protocol.language) if voice else None
    staff_lifespan = staff.lifespan()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with models, conversations, side_by_side, transcriber or nullcontext(), staff_lifespan(app):
            await conversations.recover()
            async with scheduler.running(study, conversations):
                on_ready()
                yield

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.add_route(f"{OWN_PAGES}/step", StepRoute(conversations, pages).respond, ["POST"])
    for part in (sign_in, staff_sign_in, open_link, your_study, reminder_pages, switches):
        app.include_router(part.routes(study, pages, clock))
    app.include_router(health.routes(study))
    app.include_router(committee.routes(study, clock))
    app.include_router(answers_route.routes(study, clock))
    if transcriber:
        app.include_router(speech.routes(conversations, transcriber))
    app.mount(CHAT, study_chat(study.protocol.title, pages))
    app.mount(STAFF_PAGES, staff)
    refusals = {
        401: pages.render("signed_out"),
        404: pages.render("wrong_address", home=f"{urlsplit(study.protocol.public_url or '').path.rstrip('/')}/"),
        413: pages.render("refused", why="too_large"),
        503: pages.render("refused", why="unavailable"),
    }
    if start:
        start.add_to(app)
    app.add_middleware(MendedLinks, study=study)
    app.add_middleware(Gate, study=study, clock=clock, refusals=refusals)
    app.add_middleware(PublicAddress, url=study.protocol.public_url)
    app.add_exception_handler(404, lambda request, error: HTMLResponse(refusals[404], 404))
    app.add_exception_handler(405, lambda request, error: HTMLResponse(refusals[404], 405, error.headers))
    app.add_exception_handler(Exception, lambda request, error: pages.response("refused", 500, why="unavailable"))
    return app


class _Server(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """uvicorn's own ends by raising the signal again, which kills the process before it has tidied up."""
        return nullcontext()

    async def main_loop(self) -> None:
        """uvicorn's own wakes ten times a second, which is most of what an idle server would do."""
        tidied = 0
        while not await self.on_tick(0):
            if (served := self.server_state.total_requests) >= tidied + interpreter.REQUESTS_BETWEEN_TIDYING:
                await asyncio.to_thread(interpreter.tidy)
                tidied = served
            await asyncio.sleep(1)


def serve(study: Study, listener: socket.socket, on_ready: Callable[[], None], start: StartPage | None = None) -> None:
    """Until SIGINT or SIGTERM. A reply that does not end within the grace is cut, and stays owed."""
    logs.keep_private()
    app = create_app(study, Models(study.design.folder), wall_clock, on_ready, start)
    config = uvicorn.Config(
        app,
        lifespan="off",  # run below, so that a failure to start is an ordinary error, and a second Ctrl+C skips nothing
        access_log=False,  # it would hold the sign-in links
        log_config=None,
        forwarded_allow_ips=os.environ.get("FORWARDED_ALLOW_IPS", PROXIES),
        ws_max_size=LARGEST_REQUEST,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    server = _Server(config)
    # Stopping cuts the streams of open pages, which take up again by themselves, so that is no error.
    logging.getLogger("uvicorn.error").addFilter(lambda record: not server.should_exit)

    async def run() -> None:
        async with app.router.lifespan_context(app):
            database = "PostgreSQL" if study.protocol.database else "SQLite"
            log.info("Counsel Lab %s has started, on %s, for %s", version("counsel-lab"), database, study.base_url)
            interpreter.tune()
            await server.serve([listener])

    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, server.handle_exit)
    asyncio.run(run())
    log.info("Stopped.")

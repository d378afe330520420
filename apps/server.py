"""Serves the participant's and the staff's pages on one port."""

import logging
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext, suppress

import uvicorn
from fastapi import FastAPI

from apps import signing_in
from apps.gate import CHAT, STAFF_PAGES, Gate
from apps.participant import enrolling, own_study, reminding, speaking, switching
from apps.participant.pages import Pages
from apps.staff import staff_app
from apps.study_chat import StudyChat
from core.llm import Models
from core.llm.transcription import Transcriber
from study_protocol import scheduler
from study_protocol.participation.conversations import Conversations
from study_protocol.study import Clock, Study, wall_clock


def create_app(study: Study, models: Models, clock: Clock, on_ready: Callable[[], None]) -> FastAPI:
    pages, staff = Pages(study.design), staff_app(study, clock)
    conversations = Conversations(study, models, clock)
    conversations.prepare()
    voice = study.protocol.voice
    transcriber = Transcriber(voice.model, study.protocol.language) if voice else None
    staff_lifespan = staff.lifespan()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with models, conversations, transcriber or nullcontext(), staff_lifespan(app):
            await conversations.recover()
            async with scheduler.running(study, conversations):
                on_ready()
                yield

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    for part in (signing_in, enrolling, own_study, reminding, switching):
        app.include_router(part.routes(study, pages, clock))
    if transcriber:
        app.include_router(speaking.routes(conversations, transcriber))
    StudyChat(conversations, pages).mount(app, CHAT)
    app.mount(STAFF_PAGES, staff)
    app.add_middleware(Gate, study=study, signed_out=pages.render("signed_out"))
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

"""Turns a recording into text for the message box. Neither is stored: the text counts only once it is sent."""

import logging

from fastapi import APIRouter, HTTPException, Request

from apps.web.address import OWN_PAGES
from core.errors import InputError, ModelError
from core.llm.transcription import Transcriber
from study_protocol.chat.conversations import Conversations
from study_protocol.safety.crisis_lines import lines_of
from study_protocol.store.tables import VisitState
from study_protocol.timeline.steps import ChatStep


def routes(conversations: Conversations, transcriber: Transcriber) -> APIRouter:
    router, speaking = APIRouter(prefix=OWN_PAGES), set[str]()

    @router.post("/speech")
    async def transcribe(request: Request) -> dict[str, str]:
        """The body is bare samples, because a form's upload would be spooled to a temporary file."""
        step = await conversations.step(who := request.user.id)
        if not (isinstance(step, ChatStep) and step.visit.state is VisitState.TALKING):
            raise HTTPException(409, "No conversation is open.")
        if who in speaking:
            raise HTTPException(429, "Wait for your last recording.")
        speaking.add(who)
        try:
            return {"text": await transcriber.transcribe(await request.body())}
        except InputError as error:
            raise HTTPException(400, str(error)) from None
        except ModelError as error:
            logging.getLogger(__name__).warning("A recording could not be transcribed. %s", error)
            raise HTTPException(502, "The recording could not be transcribed.") from None
        finally:
            speaking.remove(who)

    @router.get("/crisis-lines")
    def crisis_lines(request: Request) -> list[str]:
        """The person's own, since those of every country would take a minute to say."""
        return [f"{each.place}: {each.line}" for each in lines_of(conversations.study, request.user.id)]

    return router

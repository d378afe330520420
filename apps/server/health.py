"""The route that a monitor asks. It needs no sign-in, and says nothing of the study."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter
from fastapi.responses import JSONResponse

from core.logs import describe, log
from study_protocol.study import Study

PATIENCE_SECONDS = 3


def routes(study: Study) -> APIRouter:
    router = APIRouter()
    asking: asyncio.Task[bool] | None = None

    @router.api_route("/health", methods=["GET", "HEAD"])
    async def health() -> JSONResponse:
        """Callers share one question, so a database that hangs holds one thread."""
        nonlocal asking
        if asking is None or asking.done():
            asking = asyncio.create_task(asyncio.to_thread(_database_answers, study))
        with suppress(TimeoutError):
            if await asyncio.wait_for(asyncio.shield(asking), PATIENCE_SECONDS):
                return JSONResponse({"status": "ok"})
        return JSONResponse({"status": "no database"}, 503)

    return router


def _database_answers(study: Study) -> bool:
    try:
        study.db.check()
    except Exception as error:
        log.error("The health check cannot read the database: %s", describe(error))
        return False
    return True

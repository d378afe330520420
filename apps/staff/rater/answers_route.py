"""The route that a rater's page sends each change to. An answer from it means that the changes are committed."""

import zlib
from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, HTTPException, Request
from pydantic import BaseModel, Field

from apps.web.address import STAFF_PAGES
from core.errors import InputError
from study_protocol.review.changes import Change, store_changes
from study_protocol.review.rating import RaterDesk
from study_protocol.review.tasks import Task
from study_protocol.study import Clock, Study


class Entered(BaseModel):
    """`at` is in milliseconds since 1970."""

    name: Annotated[str, Field(max_length=200)]
    value: float | str | None
    at: Annotated[int, Field(ge=0, lt=2**44)]


class Sent(BaseModel):
    rater: str
    task: str
    changes: list[Entered]


def standing(desk: RaterDesk, task: Task) -> dict[str, object]:
    """A page is drawn anew when the `edition` changes, and its count of answers when the `progress` does."""
    gaps = [task.unanswered(sheet) for sheet in task.sheets]
    return {
        "rater": desk.rater_id,
        "task": task.id,
        "edition": f"{task.edition}/{task.closed}",
        "progress": zlib.crc32(str(gaps).encode()),
        "answers": task.by_name,
        "now": int(desk.clock().timestamp() * 1000),
    }


def routes(study: Study, clock: Clock) -> APIRouter:
    router = APIRouter()

    @router.post(f"{STAFF_PAGES}/rating/answers")
    def answers(request: Request, sent: Sent) -> dict[str, object]:
        if sent.rater != request.user.id:  # somebody else has signed in to this browser since
            raise HTTPException(401)
        desk = RaterDesk(study, request.user.id, clock)
        changes = [Change(it.name, it.value, datetime.fromtimestamp(it.at / 1000, UTC)) for it in sent.changes]
        try:
            outcome: dict[str, object] = {"problems": store_changes(desk, sent.task, changes)}
        except InputError as error:
            outcome = {"refusal": str(error)}
        task = desk.task(sent.task)
        return outcome | (standing(desk, task) if task else {})

    return router

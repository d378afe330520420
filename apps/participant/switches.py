"""Reads and saves the settings that counselors offer. The gate says who is calling."""

import threading

from fastapi import APIRouter, HTTPException, Request

from apps.participant.forms import Posted
from apps.participant.pages import Pages
from apps.web.address import OWN_PAGES
from study_protocol.study import Clock, Study
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.steps import ChatStep, ReadyStep
from study_protocol.timeline.switches import set_switched_off, switched_off


def routes(study: Study, pages: Pages, clock: Clock) -> APIRouter:
    router, changing = APIRouter(prefix=OWN_PAGES), threading.Lock()

    @router.get("/switches")
    def read(request: Request) -> list[str]:
        return sorted(switched_off(study, request.user.id))

    @router.post("/switches")
    def change(request: Request, sent: Posted) -> list[str]:
        """One at a time, so that a second tab cannot switch back on what the first switched off."""
        who, key = request.user.id, sent.get("key", "")
        if sent.get("on") not in ("true", "false") or not any(key in group.labels for group in pages.switches):
            raise HTTPException(400, "Send the key of a switch, and 'on' as true or false.")
        if not isinstance(next_step(study, who, clock()), ReadyStep | ChatStep):
            raise HTTPException(409, "Settings can be changed before and during a conversation.")
        with changing:
            off = switched_off(study, who)
            set_switched_off(study, who, off - {key} if sent["on"] == "true" else off | {key}, clock())
        return read(request)

    return router

"""The open link's landing page. Opening it creates nothing; only sending its form does."""

import secrets
from collections.abc import Mapping

from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse, Response

from apps.cookies import account_from
from apps.gate import CHAT
from apps.participant.forms import Posted
from apps.participant.pages import Pages
from study_protocol.participation import recruiting
from study_protocol.participation.recruiting import Door, Enrolled, Refusal
from study_protocol.store.tables import Access
from study_protocol.study import Clock, Study

_WORDING = {
    Refusal.MISSING_ID: "no_id",
    Refusal.ALREADY_JOINED: "joined",
    Refusal.PAUSED: "closed",
    Refusal.FULL: "full",
    Refusal.INELIGIBLE: "screened_out",
    Refusal.UNKNOWN_LINK: "unknown_link",
}


def routes(study: Study, pages: Pages, clock: Clock) -> APIRouter:
    router = APIRouter()

    def resumes(request: Request, door: Door) -> bool:
        """A shared computer may hold the last person's cookie, and a platform's id tells the two apart."""
        account, rules = account_from(study, request.cookies, Access.PARTICIPANT), study.protocol.recruitment
        may_have_id = (rules.prolific or rules.sona) and request.query_params
        has_id = may_have_id and door.refusal is not Refusal.MISSING_ID
        return account is not None and (not has_id or door.joined_as == account.id)

    def refuse(why: Refusal) -> Response:
        return pages.response("refused", 404 if why is Refusal.UNKNOWN_LINK else 200, why=_WORDING[why])

    def ask(door: Door, sent: Mapping[str, str] | None = None) -> Response:
        nonce = secrets.token_urlsafe(recruiting.SHORTEST_NONCE)
        return pages.response("welcome", 200 if sent is None else 422, questions=door.questions, sent=sent, nonce=nonce)

    @router.get("/enroll/{token}")
    def land(token: str, request: Request) -> Response:
        door = recruiting.door(study, token, request.query_params, clock())
        if resumes(request, door):
            return RedirectResponse(f"..{CHAT}/", 303)
        return refuse(door.refusal) if door.refusal else ask(door)

    @router.post("/enroll/{token}")
    def enroll(token: str, request: Request, sent: Posted) -> Response:
        door = recruiting.door(study, token, request.query_params, clock())
        if resumes(request, door):
            return RedirectResponse(f"..{CHAT}/", 303)
        answers = {
            number: sent.get(str(number)) for number in range(1, len(study.protocol.recruitment.eligibility) + 1)
        }
        result = recruiting.enroll(study, token, request.query_params, answers, sent.get("nonce", ""), clock())
        if isinstance(result, Enrolled):
            return RedirectResponse(f"../join/{result.token}", 303)
        return ask(door, sent) if result is Refusal.INCOMPLETE else refuse(result)

    return router

"""The open link's landing page. Opening it creates nothing; only sending its form does."""

import secrets
from collections.abc import Mapping

from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse, Response

from apps.participant.forms import Posted
from apps.participant.pages import Pages
from apps.participant.same_person import ask_if_same
from apps.web.address import CHAT
from apps.web.cookies import participant_from
from apps.web.rate_limit import RateLimit, network_of
from core.logs import log
from study_protocol.enrollment import recruiting
from study_protocol.enrollment.recruiting import Door, Enrolled, SignUpRefusal
from study_protocol.store.recruitment_tables import Route
from study_protocol.study import Clock, Study
from study_protocol.timeline.rewards import arrive

_WORDING = {
    SignUpRefusal.MISSING_ID: "no_id",
    SignUpRefusal.UNKNOWN_STUDY: "prolific_unknown",
    SignUpRefusal.ALREADY_JOINED: "joined",
    SignUpRefusal.NEVER_JOINED: "prolific_never_joined",
    SignUpRefusal.PAUSED: "closed",
    SignUpRefusal.FULL: "full",
    SignUpRefusal.INELIGIBLE: "screened_out",
    SignUpRefusal.UNKNOWN_LINK: "unknown_link",
}
# An unknown study is likely the researcher's slip, and returning the submission would use up the person's one try.
_PROLIFIC_ADVICE = {SignUpRefusal.ALREADY_JOINED: "prolific_other_browser", SignUpRefusal.UNKNOWN_STUDY: None}
HOUR, UNNAMED_SHARE = 3600, 10


def routes(study: Study, pages: Pages, clock: Clock) -> APIRouter:
    router, most = APIRouter(), study.protocol.limits.sign_ups_an_hour
    by_network, unnamed, warnings = RateLimit(most, HOUR), RateLimit(most * UNNAMED_SHARE, HOUR), RateLimit(1, 600)

    def may_sign_up(request: Request) -> bool:
        """A proxy that does not say who is calling makes everyone look alike, so together they are allowed more."""
        network, is_near = network_of(request)
        is_proxy = bool(study.protocol.public_url) and is_near and "x-forwarded-for" not in request.headers
        if is_proxy and warnings.take("proxy"):
            log.warning("A sign-up came with no X-Forwarded-For. Have the proxy send it, or all share one allowance.")
        allowed = (unnamed if is_proxy else by_network).take(network)
        if not allowed and warnings.take("limit"):
            log.warning("Sign-ups from one address are being refused: it has reached limits.sign_ups_an_hour.")
        return allowed

    def resume(request: Request, door: Door) -> Response | None:
        """A shared computer may hold the last person's cookie, and a platform's id tells the two apart. Without one, ask."""
        account = participant_from(study, request.cookies)
        if account is None or (door.route and door.joined_as != account.id):
            return None
        if not door.route:
            return ask_if_same(study, pages, account, request, f"..{CHAT}/")
        if door.part and (detour := arrive(study, account.id, door.part, clock())):
            return pages.response("detour", detour=detour)
        return RedirectResponse(f"..{CHAT}/", 303)

    def refuse(door: Door, why: SignUpRefusal) -> Response:
        if why is SignUpRefusal.UNKNOWN_STUDY and warnings.take("study"):
            log.warning("Someone from Prolific was turned away: their STUDY_ID is missing, or is no code's study_id.")
        advice = _PROLIFIC_ADVICE.get(why, "prolific_return")
        status = 404 if why is SignUpRefusal.UNKNOWN_LINK else 200
        return pages.response("refused", status, why=_WORDING[why], advice=door.route is Route.PROLIFIC and advice)

    def ask(door: Door, status: int = 200, sent: Mapping[str, str] | None = None) -> Response:
        nonce = secrets.token_urlsafe(recruiting.SHORTEST_NONCE)
        return pages.response("welcome", status, door=door, sent=sent, nonce=nonce, busy=status == 429)

    @router.get("/enroll/{token}")
    def land(token: str, request: Request) -> Response:
        door = recruiting.door(study, token, request.query_params, clock())
        return resume(request, door) or (refuse(door, door.refusal) if door.refusal else ask(door))

    @router.post("/enroll/{token}")
    def enroll(token: str, request: Request, sent: Posted) -> Response:
        door = recruiting.door(study, token, request.query_params, clock())
        if resumed := resume(request, door):
            return resumed
        if door.refusal is SignUpRefusal.UNKNOWN_LINK:
            return refuse(door, door.refusal)
        if not may_sign_up(request):
            return refuse(door, door.refusal) if door.refusal else ask(door, 429, sent)
        answers = {
            number: sent.get(str(number)) for number in range(1, len(study.protocol.recruitment.eligibility) + 1)
        }
        result = recruiting.enroll(study, token, request.query_params, answers, sent.get("nonce", ""), clock())
        if isinstance(result, Enrolled):
            return RedirectResponse(f"../join/{result.token}", 303)
        return ask(door, 422, sent) if result is SignUpRefusal.INCOMPLETE else refuse(door, result)

    return router

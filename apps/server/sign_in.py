"""The routes that turn a personal link into a sign-in."""

from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse, Response

from apps.participant.pages import Pages
from apps.participant.same_person import ask_if_same
from apps.server import staff_sign_in
from apps.web.address import CHAT
from apps.web.cookies import participant_from, set_cookie
from study_protocol import audit
from study_protocol.enrollment import passphrases
from study_protocol.enrollment.links import sign_in
from study_protocol.store.audit_tables import AuditAction
from study_protocol.store.tables import Access
from study_protocol.study import Clock, Study


def routes(study: Study, pages: Pages, clock: Clock) -> APIRouter:
    router = APIRouter()

    @router.get("/join/{token}")
    def join(token: str, request: Request) -> Response:
        account = sign_in(study, token)
        if account is None:
            return pages.response("signed_out", 404)
        is_participant = account.role is Access.PARTICIPANT
        if not is_participant and passphrases.are_needed(study):
            return staff_sign_in.follow_link(study, account, token, request, clock())
        audit.record(study, account.id, AuditAction.SIGNED_IN, clock())
        response = RedirectResponse(f"..{CHAT + '/' if is_participant else staff_sign_in.home(account.role)}", 303)
        set_cookie(study, account.role, token, response)
        return response

    @router.get("/")
    def home(request: Request) -> Response:
        account = participant_from(study, request.cookies)
        return (account and ask_if_same(study, pages, account, request, f".{CHAT}/")) or pages.response("signed_out")

    return router

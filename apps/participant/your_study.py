"""The "Your study" pages: a participant's link, consent and data, and the way out. The gate says who is calling."""

import json
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse, Response

from apps.participant.forms import Posted
from apps.participant.pages import Pages
from apps.web.address import CHAT, OWN_PAGES
from apps.web.cookies import cookie_name
from study_protocol.enrollment import links
from study_protocol.privacy import rights
from study_protocol.privacy.erasure import read_participant
from study_protocol.store.tables import Access
from study_protocol.study import Clock, Study

_CHOICES = ("keep", "erase")


def routes(study: Study, pages: Pages, clock: Clock) -> APIRouter:
    router = APIRouter(prefix=OWN_PAGES)

    @router.get("/")
    def overview(request: Request) -> Response:
        person, token = (
            read_participant(study, request.user.id),
            request.cookies[cookie_name(study, Access.PARTICIPANT)],
        )
        consent = rights.consent_given(study, person.id)
        return pages.response("your_study", person=person, consent=consent, link=links.url(study, token))

    @router.get("/consent")
    def consent(request: Request) -> Response:
        person = read_participant(study, request.user.id)
        if (given := rights.consent_given(study, person.id)) is None:
            return RedirectResponse("./", 303)
        return pages.response("consent_given", text=given.text, at=given.at.astimezone(ZoneInfo(person.time_zone)))

    @router.get("/data")
    def data(request: Request) -> Response:
        own = rights.own_data(study, request.user.id, clock())
        return attachment(json.dumps(own, ensure_ascii=False, indent=2).encode(), "my-data.json", "application/json")

    @router.get("/withdraw")
    def ask(request: Request, data: str = "") -> Response:
        """First what is to become of the data, and then whether they are sure."""
        person = read_participant(study, request.user.id)
        if person.erased_at:
            return RedirectResponse("./", 303)
        choice = "erase" if person.outcome else data if data in _CHOICES else None
        return pages.response("withdraw", person=person, choice=choice)

    @router.post("/withdraw")
    def withdraw(request: Request, sent: Posted) -> Response:
        if sent.get("data") not in _CHOICES:
            return RedirectResponse("withdraw", 303)
        who = request.user.id
        rights.withdraw(study, who, clock(), erase=sent["data"] == "erase", by=who)
        return RedirectResponse(f"..{CHAT}/", 303)

    return router


def attachment(content: bytes, name: str, kind: str) -> Response:
    return Response(content, media_type=kind, headers={"Content-Disposition": f'attachment; filename="{name}"'})

"""The "Your study" pages: a participant's link, consent and data, and the way out. The gate says who is calling."""

import json

from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse, Response

from apps.participant.download import in_their_words
from apps.participant.forms import Posted
from apps.participant.pages import Pages
from apps.web.address import CHAT, OWN_PAGES
from apps.web.cookies import cookie_name
from study_protocol.enrollment import links
from study_protocol.privacy import consenting, rights
from study_protocol.privacy.erasure import read_participant
from study_protocol.store.tables import Access, Reason
from study_protocol.study import Clock, Study
from study_protocol.timeline.ending import read_timeline

_CHOICES = ("stop", "keep", "erase")


def routes(study: Study, pages: Pages, clock: Clock) -> APIRouter:
    router = APIRouter(prefix=OWN_PAGES)
    cookie = cookie_name(study, Access.PARTICIPANT)

    @router.get("/")
    def overview(request: Request) -> Response:
        line, consent = read_timeline(study, request.user.id, clock()), rights.consent_given(study, request.user.id)
        link = links.url(study, request.cookies[cookie])
        values = {"person": line.record.person, "is_over": line.is_over, "from_prolific": line.record.from_prolific}
        return pages.response("your_study", 200, consent=consent, link=link, **values)

    @router.get("/sign-out")
    def offer_sign_out(request: Request) -> Response:
        return pages.response("sign_out", link=links.url(study, request.cookies[cookie]))

    @router.post("/sign-out")
    def sign_out(sent: Posted) -> Response:
        """Someone who came by the open link may have no other copy of their own, so they say that they do."""
        if "kept" not in sent:
            return RedirectResponse("sign-out", 303)
        response = RedirectResponse("../", 303)
        response.delete_cookie(cookie)
        return response

    @router.get("/consent")
    def consent(request: Request, saved: str = "") -> Response:
        person, agreed = read_participant(study, request.user.id), consenting.agreed_by(study, request.user.id)
        if not agreed.given:
            return RedirectResponse("./", 303)
        version = study.design.consent_version
        return pages.response("consent_given", **vars(agreed), zone=person.time_zone, version=version, saved=saved)

    @router.post("/consent")
    def choose(request: Request, sent: Posted) -> Response:
        is_saved = consenting.change_choices(study, request.user.id, sent, clock())
        return RedirectResponse(f"consent?saved={'yes' if is_saved else 'no'}", 303)

    @router.get("/data")
    def data(request: Request) -> Response:
        own = in_their_words(rights.own_data(study, request.user.id, clock()), pages.text)
        return attachment(json.dumps(own, ensure_ascii=False, indent=2).encode(), "my-data.json", "application/json")

    @router.get("/withdraw")
    def ask(request: Request, data: str = "") -> Response:
        """First what is to become of the data, and then whether they are sure, and why if they care to say."""
        line = read_timeline(study, request.user.id, clock())
        if line.record.person.erased_at:
            return RedirectResponse("./", 303)
        choices = _CHOICES if line.can_stop_chats else _CHOICES[1:]
        choice = "erase" if line.is_over else data if data in choices else None
        return pages.response("withdraw", is_over=line.is_over, choice=choice, choices=choices, reasons=[*Reason])

    @router.post("/withdraw")
    def withdraw(request: Request, sent: Posted) -> Response:
        if (choice := sent.get("data")) not in _CHOICES:
            return RedirectResponse("withdraw", 303)
        who, reason = request.user.id, next((each for each in Reason if each == sent.get("reason")), None)
        rights.give_reason(study, who, reason, sent.get("words", ""), clock())
        if choice == "stop":
            rights.stop_chats(study, who, clock())
        else:
            rights.withdraw(study, who, clock(), erase=choice == "erase", by=who)
        return RedirectResponse(f"..{CHAT}/", 303)

    @router.post("/resume")
    def resume(request: Request) -> Response:
        rights.resume_chats(study, request.user.id, clock())
        return RedirectResponse(f"..{CHAT}/", 303)

    return router


def attachment(content: bytes, name: str, kind: str) -> Response:
    return Response(content, media_type=kind, headers={"Content-Disposition": f'attachment; filename="{name}"'})

"""Whoever has the start page's address can be any member of staff, so it holds a secret, which lasts for one run."""

import secrets
from pathlib import Path
from urllib.parse import quote

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import HTTPConnection

from apps.participant.pages import HERE
from apps.server.start.finished_study import PAGES, FinishedStudy, Progress
from apps.server.start.way_back import WayBack
from apps.web.address import CHAT, STAFF_PAGES, inner_path
from apps.web.cookies import participant_from, set_cookie
from core.errors import InputError
from study_protocol import audit
from study_protocol.enrollment import links
from study_protocol.lab.example_alert import open_example_alert
from study_protocol.protocol.schema import Status
from study_protocol.store.audit_tables import AuditAction
from study_protocol.store.tables import Access
from study_protocol.study import Clock, Study

_TEMPLATES = Environment(
    loader=FileSystemLoader([Path(__file__).parent, HERE / "static"]), autoescape=True, undefined=StrictUndefined
)
_STAFF_PLACES = {
    "arms": (Access.EXPERIMENTER, f"{STAFF_PAGES}/try-the-arms"),
    "console": (Access.EXPERIMENTER, f"{STAFF_PAGES}/"),
    "rate": (Access.RATER, f"{STAFF_PAGES}/"),
}


class StartPage:
    def __init__(self, study: Study, clock: Clock, finished: FinishedStudy) -> None:
        if study.protocol.status is not Status.PILOT:
            raise InputError("A live study has no start page.")
        self._study, self._clock, self._finished = study, clock, finished
        self._secret, self._cookie = links.new_token(), f"start_{study.db.fingerprint[:8]}"
        self.path = f"/start/{self._secret}/"

    def add_to(self, app: FastAPI) -> None:
        router = APIRouter(prefix="/start/{secret}", dependencies=[Depends(self._require_secret)])
        router.add_api_route("/", self._home)
        router.add_api_route("/take-part", self._take_part)
        router.add_api_route("/alert", self._alert)
        router.add_api_route("/progress", lambda: self._finished.progress)
        router.add_api_route("/as/{place}", self._as_staff)
        router.add_api_route("/finished/{name}", self._finished_page)
        app.include_router(router)
        app.add_middleware(WayBack, bar_for=self._bar_for)

    def _is_secret(self, given: str) -> bool:
        return secrets.compare_digest(links.digest(given), links.digest(self._secret))

    def _require_secret(self, secret: str) -> None:
        if not self._is_secret(secret):
            raise HTTPException(404)

    def _bar_for(self, caller: HTTPConnection) -> str | None:
        """Someone who was sent only a personal link has no such cookie, and never sees the secret."""
        if inner_path(caller.scope) == self.path or not self._is_secret(caller.cookies.get(self._cookie, "")):
            return None
        return _TEMPLATES.get_template("way_back.html").render(home=quote(caller.scope["root_path"]) + self.path)

    def _home(self, request: Request) -> Response:
        page = _TEMPLATES.get_template("start.html").render(
            protocol=self._study.protocol,
            folder=self._study.design.folder,
            participant=participant_from(self._study, request.cookies),
            progress=self._finished.progress,
        )
        response = HTMLResponse(page)
        response.set_cookie(self._cookie, self._secret, httponly=True)
        return response

    def _take_part(self, request: Request) -> Response:
        return self._sign_in(request, links.invite(self._study, Access.PARTICIPANT, self._clock())[0], f"{CHAT}/")

    def _alert(self, request: Request) -> Response:
        page = f"{STAFF_PAGES}/?episode={open_example_alert(self._study, self._clock())}"
        return self._sign_in(request, links.first_invitation(self._study, Access.CLINICIAN, self._clock()), page)

    def _as_staff(self, place: str, request: Request) -> Response:
        if place not in _STAFF_PLACES:
            raise HTTPException(404)
        role, page = _STAFF_PLACES[place]
        return self._sign_in(request, links.first_invitation(self._study, role, self._clock()), page)

    def _sign_in(self, request: Request, person: links.Invitation, page: str) -> Response:
        audit.record(self._study, person.id, AuditAction.SIGNED_IN, self._clock())
        response = RedirectResponse(quote(request.scope["root_path"]) + page, 303)
        set_cookie(self._study, person.role, person.token, response)
        return response

    def _finished_page(self, name: str) -> Response:
        if name not in PAGES:
            raise HTTPException(404)
        if (progress := self._finished.progress) is Progress.READY:
            return HTMLResponse((self._finished.folder / name).read_bytes())
        page = _TEMPLATES.get_template("not_ready.html").render(progress=progress)
        return HTMLResponse(page, 500 if progress is Progress.FAILED else 202)

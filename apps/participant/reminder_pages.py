"""The pages on which a participant chooses reminders, confirms their address, takes the calendar file, or stops the mail."""

from collections.abc import Mapping
from datetime import time

from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse, Response

from apps.participant.forms import Posted
from apps.participant.pages import Pages
from apps.participant.your_study import attachment
from apps.web.address import OWN_PAGES
from apps.web.rate_limit import RateLimit
from core.errors import InputError
from study_protocol.reminders import choices, confirming
from study_protocol.study import Clock, Study
from study_protocol.timeline.ending import read_timeline

HOUR, CODES_AN_HOUR, TRIES_AN_HOUR = 3600, 5, 10


def routes(study: Study, pages: Pages, clock: Clock) -> APIRouter:
    router, codes, tries = APIRouter(), RateLimit(CODES_AN_HOUR, HOUR), RateLimit(TRIES_AN_HOUR, HOUR)

    @router.get(f"{OWN_PAGES}/reminders")
    def show(request: Request) -> Response:
        return draw(request)

    def draw(request: Request, problem: str = "", typed: Mapping[str, str] | None = None) -> Response:
        line = read_timeline(study, request.user.id, clock())
        if line.is_over or (person := line.record.person).erased_at:
            return RedirectResponse("./", 303)
        chosen, saved = choices.preference(study, person.id), "saved" in request.query_params and not problem
        values = {"person": person, "chosen": chosen, "saved": saved, "problem": problem, "typed": typed or {}}
        values["code_sent"] = "sent" in request.query_params or problem == "reminders_bad_code"
        values["by_mail"] = study.protocol.reminders.mail_server and not line.record.from_prolific
        return pages.response("reminders", 422 if problem else 200, **values)

    @router.post(f"{OWN_PAGES}/reminders")
    def choose(request: Request, sent: Posted) -> Response:
        who, action, typed = request.user.id, sent.get("action"), sent.get("address", "")
        if action == "confirm":
            return confirm(request, sent.get("code", ""))
        if action == "code":
            return send_code(request)
        before = choices.preference(study, who)
        try:
            at = before.at if action == "stop" else time.fromisoformat(sent.get("at", ""))
        except ValueError:
            return draw(request, "reminders_bad_time", sent)
        address = None if action == "stop" else before.address if action == "calendar" else typed
        try:
            choices.choose(study, who, address, at, clock())
        except InputError:
            return draw(request, "reminders_bad_address", sent)
        if action == "calendar":
            return RedirectResponse("calendar", 303)
        return send_code(request)

    def send_code(request: Request) -> Response:
        """If there is an address to confirm."""
        if (address := confirming.unconfirmed(study, request.user.id)) is None:
            return RedirectResponse("reminders?saved", 303)
        if not codes.take(request.user.id):
            return draw(request, "reminders_too_often")
        if not confirming.send_code(study, request.user.id, address):
            return draw(request, "reminders_code_failed")
        return RedirectResponse("reminders?sent", 303)

    def confirm(request: Request, code: str) -> Response:
        if not tries.take(request.user.id):
            return draw(request, "reminders_too_often")
        if not confirming.confirm(study, request.user.id, code):
            return draw(request, "reminders_bad_code")
        return RedirectResponse("reminders?saved", 303)

    @router.get(f"{OWN_PAGES}/calendar")
    def calendar(request: Request) -> Response:
        file = choices.calendar_file(study, request.user.id, clock(), pages.text["calendar_event"])
        return attachment(file, "study.ics", "text/calendar")

    @router.get("/stop/{token}")
    def offer_to_stop(token: str) -> Response:
        """Mail scanners open links, so this only asks."""
        known = choices.is_stop_token(study, token)
        return pages.response("stop", 200 if known else 404, state="stop" if known else "stop_unknown")

    @router.post("/stop/{token}")
    def stop(token: str) -> Response:
        known = choices.stop(study, token, clock())
        return pages.response("stop", 200 if known else 404, state="stopped" if known else "stop_unknown")

    return router

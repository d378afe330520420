"""The page on which the staff of a live study give their passphrase, and from which they go on to what they wanted."""

import re
from datetime import datetime, timedelta
from urllib.parse import quote, unquote
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from apps.participant.forms import Posted
from apps.participant.pages import Pages
from apps.staff.templates import TEMPLATES
from apps.web.address import COMMITTEE, SIGN_IN, STAFF_PAGES
from apps.web.cookies import cookie_name, set_cookie
from apps.web.rate_limit import RateLimit, network_of
from core.errors import InputError
from study_protocol.enrollment import links, passphrases
from study_protocol.enrollment.passphrases import Claimant
from study_protocol.store.tables import Access, Account
from study_protocol.study import Clock, Study

GUESSES, GUESSES_BY_LINK, GUESS_MINUTES = 10, 50, 15
_HELD_FOR = timedelta(minutes=30)
_OUR_PAGE = re.compile(rf"({STAFF_PAGES}|{COMMITTEE})/[\w-]*(\?[\w=&%+.-]{{0,500}})?", re.ASCII)
_TOKEN = re.compile(rf"(?:^|/join/)([\w-]{{{links.TOKEN_LENGTH}}})", re.ASCII)


def home(role: Access) -> str:
    return f"{COMMITTEE if role is Access.COMMITTEE else STAFF_PAGES}/"


def follow_link(study: Study, account: Account, token: str, request: Request, now: datetime) -> Response:
    """On to any alert that this browser was turned back from. The gate asks for the passphrase on the way."""
    wanted = unquote(request.cookies.get(_wanted_cookie(study), ""))
    response = RedirectResponse(f"..{_destination(wanted, account.role)}", 303)
    known = passphrases.claimant(study, request.cookies.get(cookie_name(study, account.role)), now)
    if not (known and known.until and known.account.id == account.id):
        set_cookie(study, account.role, token, response, _HELD_FOR)
    return response


def routes(study: Study, pages: Pages, clock: Clock) -> APIRouter:
    router = APIRouter()
    passphrases.note_serving(study, clock())
    if not passphrases.are_needed(study):
        return router
    template = TEMPLATES.get_template("sign_in.html")
    by_place, by_link = RateLimit(GUESSES, 60 * GUESS_MINUTES), RateLimit(GUESSES_BY_LINK, 60 * GUESS_MINUTES)

    def may_guess(claim: Claimant, request: Request) -> bool:
        """A known device has an allowance of its own, which nobody who holds only the link can use up."""
        if claim.until:
            return by_place.take(claim.token)
        return by_place.take((claim.token, network_of(request)[0])) and by_link.take(claim.token)

    def in_browser(request: Request, to: str) -> Claimant | None:
        return passphrases.claimant(study, request.cookies.get(cookie_name(study, _role_at(to))), clock())

    def form(claim: Claimant | None, to: str, problem: str = "", status: int = 200) -> Response:
        if claim and passphrases.has_expired(study, claim, clock()):
            claim, problem, status = None, passphrases.EXPIRED, 410
        until = claim.until if claim and claim.is_signed_in(clock()) else None
        page = template.render(
            title=study.protocol.title,
            claim=claim,
            to=to,
            cookie=cookie_name(study, _role_at(to)),
            problem=problem,
            until=until and f"{until.astimezone(ZoneInfo(study.protocol.time_zone)):%H:%M %Z}",
            shortest=passphrases.SHORTEST,
            hours=passphrases.SESSION // timedelta(hours=1),
        )
        return HTMLResponse(page, status)

    @router.get(SIGN_IN)
    def ask(request: Request, to: str = "") -> Response:
        claim = in_browser(request, to)
        if to and claim and claim.is_signed_in(clock()) and to.startswith(home(claim.account.role)):  # in another tab
            return RedirectResponse(f".{_destination(to, claim.account.role)}", 303)
        response = form(claim, to)
        if claim is None and _OUR_PAGE.fullmatch(to):
            response.set_cookie(_wanted_cookie(study), quote(to, safe=""), _HELD_FOR.seconds, httponly=True)
        return response

    @router.post(SIGN_IN)
    def answer(request: Request, sent: Posted, to: str = "") -> Response:
        pasted, typed = _TOKEN.search(sent.get("link", "").strip()), sent.get("passphrase", "")
        claim = (
            passphrases.claimant(study, pasted and pasted[1], clock()) if "link" in sent else in_browser(request, to)
        )
        if claim is None:
            return form(None, to, "That is not a working link of a member of staff." * ("link" in sent), 401)
        try:
            if not claim.has_passphrase:
                if typed != sent.get("again"):
                    raise InputError("The two passphrases differ." * ("again" in sent))
                token = passphrases.choose(study, claim, typed, clock())
            elif not typed or "again" in sent:
                raise InputError("Give your passphrase." if not typed else "A passphrase has already been set.")
            elif may_guess(claim, request):
                token = passphrases.prove(study, claim, typed, clock())
            else:
                wait = f"Wait {GUESS_MINUTES} minutes, or use a browser in which you have signed in before."
                return form(None if "link" in sent else claim, to, f"There have been too many tries. {wait}", 429)
        except InputError as error:
            response = form(claim, to, str(error), 422)
            if "link" in sent:
                set_cookie(study, claim.account.role, claim.token, response, _HELD_FOR)
            return response
        response = RedirectResponse(f".{_destination(to, claim.account.role)}", 303)
        set_cookie(study, claim.account.role, token, response)
        response.delete_cookie(_wanted_cookie(study))
        return response

    @router.post(f"{SIGN_IN}/out")
    def leave(request: Request, to: str = "") -> Response:
        name = cookie_name(study, _role_at(to))
        passphrases.sign_out(study, request.cookies.get(name, ""), clock())
        response = RedirectResponse(f"..{SIGN_IN}?to={home(_role_at(to))}", 303)
        response.delete_cookie(name)
        return response

    return router


def _role_at(to: str) -> Access:
    """One whose cookie opens that page."""
    return Access.COMMITTEE if to.startswith(COMMITTEE) else Access.CLINICIAN


def _destination(to: str, role: Access) -> str:
    return to if _OUR_PAGE.fullmatch(to) and to.startswith(home(role)) else home(role)


def _wanted_cookie(study: Study) -> str:
    return f"wanted_{study.db.fingerprint[:8]}"

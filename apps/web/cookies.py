"""The sign-in cookies."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from starlette.responses import Response

from study_protocol.enrollment import passphrases
from study_protocol.enrollment.links import sign_in
from study_protocol.store.tables import Access, Account
from study_protocol.study import Study

STAFF = (Access.RATER, Access.EXPERIMENTER, Access.CLINICIAN)
_LONGEST = timedelta(days=400)  # that browsers allow


def cookie_name(study: Study, role: Access) -> str:
    """Cookies ignore the port, so the name tells studies apart. Staff have their own, and can pilot in the next tab."""
    return f"{'staff' if role in STAFF else role}_{study.db.fingerprint[:8]}"


def set_cookie(study: Study, role: Access, token: str, response: Response, lasts: timedelta | None = None) -> None:
    """`PublicAddress` gives it its path, and makes it Secure."""
    lasts = lasts or (_LONGEST if role is Access.PARTICIPANT else passphrases.DEVICE_KNOWN_FOR)
    response.set_cookie(cookie_name(study, role), token, int(lasts.total_seconds()), httponly=True)


def participant_from(study: Study, cookies: Mapping[str, str]) -> Account | None:
    account = sign_in(study, cookies.get(cookie_name(study, Access.PARTICIPANT)))
    return account if account and account.role is Access.PARTICIPANT else None


def account_from(study: Study, cookies: Mapping[str, str], now: datetime, *roles: Access) -> Account | None:
    """Who is signed in, among `roles` that share a cookie."""
    if Access.PARTICIPANT in roles:
        return participant_from(study, cookies)
    claim = passphrases.claimant(study, cookies.get(cookie_name(study, roles[0])), now)
    is_in = claim and (claim.is_signed_in(now) or not passphrases.are_needed(study))
    return claim.account if claim and is_in and claim.account.role in roles else None

"""Two ways into a study besides a bare personal link: a roster, and the open link.

Nothing can stop one person from joining by the open link in two browsers, unless a platform gives their id.
"""

import hmac
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from pathlib import Path

from sqlmodel import Session, col, func, select

from core.files.tables import TableOptions
from study_protocol.enrollment import links
from study_protocol.enrollment.capacity import is_full, is_paused
from study_protocol.enrollment.roster import read_roster
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.recruitment_tables import (
    ID_PARAMETERS,
    DoNotInvite,
    Ineligible,
    OpenLink,
    Recruit,
    Route,
    Submission,
)
from study_protocol.store.tables import Access, Kind, Link, Outcome, Participant
from study_protocol.study import Study, lock_study

SHORTEST_NONCE = 16
_REPEATABLE_FOR = timedelta(minutes=10)
# Neither takes a placeholder that the platform left unfilled, or a word such as "null".
_IDS = {Route.PROLIFIC: re.compile(r"(?=.*[0-9])[0-9a-z]{3,64}"), Route.SONA: re.compile(r"[0-9]{1,16}")}
_ANSWERS = {"yes": True, "no": False}


@dataclass(frozen=True)
class Listed:
    """A roster's row. There is no `token` for someone who withdrew or whose link was revoked, nor an `id` if erased."""

    id: str | None
    role: Access
    token: str | None
    details: dict[str, str]
    new: bool


class SignUpRefusal(StrEnum):
    UNKNOWN_LINK = "unknown_link"
    MISSING_ID = "missing_id"
    UNKNOWN_STUDY = "unknown_study"
    ALREADY_JOINED = "already_joined"
    NEVER_JOINED = "never_joined"
    PAUSED = "paused"
    FULL = "full"
    INCOMPLETE = "incomplete"
    INELIGIBLE = "ineligible"


@dataclass(frozen=True)
class Door:
    """Either a `refusal`, or the yes-or-no `questions` to ask, of which there may be none.

    `joined_as` is who already has the platform's id. It is for comparing with the browser's cookie, never for showing
    or signing in: the id is no secret. `part` is that of the Prolific study that they came from.
    """

    refusal: SignUpRefusal | None = None
    questions: Sequence[str] = ()
    joined_as: str | None = None
    route: Route | None = None
    part: int | None = None


@dataclass(frozen=True)
class Enrolled:
    id: str
    token: str


def invite_roster(
    study: Study, file: Path, role: Access, by: str, now: datetime, options: TableOptions | None = None
) -> list[Listed]:
    """In the file's order. Someone who was listed before keeps their id and link, and has their details updated."""
    entries, kind, listed = read_roster(file, options), links.kind_now(study), []
    group, withdrawn = kind if role is Access.PARTICIPANT else role, links.have_left(study)
    with study.db.write() as session:
        lock_study(session)
        known = {each.identity: each for each in session.exec(select(Recruit).where(Recruit.route == Route.ROSTER))}
        tokens = dict(session.exec(select(Link.account_id, Link.token)).all())
        erased = set(session.exec(select(DoNotInvite.identity)))
        for entry in entries:
            identity = _digest(study, group, Route.ROSTER, entry.identity)
            if identity in erased:
                listed.append(Listed(None, role, None, entry.details, new=False))
                continue
            if (recruit := known.get(identity)) is None:
                invited = links.add_invited(session, role, kind, now)
                recruit = Recruit(account_id=invited.id, route=Route.ROSTER, identity=identity, at=now)
                tokens[invited.id] = invited.token
            # Withdrawing empties a person's details, and an old file must not put them back.
            has_left = recruit.account_id in withdrawn or (identity in known and not recruit.details)
            if not has_left:
                recruit.details, recruit.email, recruit.time_zone = entry.details, entry.email, entry.time_zone
                session.add(recruit)
            token = None if has_left else tokens.get(recruit.account_id)
            listed.append(Listed(recruit.account_id, role, token, entry.details, new=identity not in known))
        if again := sum(not each.new for each in listed):
            detail = f"the links of {again} on a roster"
            session.add(AuditEntry(at=now, actor=by, deed=AuditAction.VIEWED, detail=detail))
    return listed


def roster(study: Study) -> dict[str, dict[str, str]]:
    """By account: the roster's columns, or the platform's id. This is identified data."""
    with study.db.read() as session:
        return {each.account_id: each.details for each in session.exec(select(Recruit)) if each.details}


def email_of(session: Session, who: str) -> str | None:
    return session.exec(select(Recruit.email).where(Recruit.account_id == who)).first()


def prolific_id(session: Session, who: str) -> str | None:
    """Prolific's people may not be asked for contact details, so this is the only way to reach them."""
    theirs = select(Recruit.details).where(Recruit.account_id == who, Recruit.route == Route.PROLIFIC)
    return (session.exec(theirs).first() or {}).get(ID_PARAMETERS[Route.PROLIFIC])


def open_link(study: Study, now: datetime) -> str | None:
    """Its token, made the first time that it is asked for. None if the protocol has it off, or it is revoked."""
    if not study.protocol.recruitment.open_link:
        return None
    with study.db.write() as session:
        lock_study(session)
        if (link := session.get(OpenLink, links.OPEN)) is None:
            session.add(link := OpenLink(id=links.OPEN, token=links.new_token(), at=now))
        return link.token


def platform_urls(study: Study, token: str) -> dict[str, str]:
    """The open link as each platform in use must be given it, with the placeholders that the platform fills in."""
    rules, url = study.protocol.recruitment, links.open_url(study, token)
    prolific = {"Prolific": url + "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}"} if rules.prolific else {}
    return prolific | ({"SONA": url + "?survey_code=%SURVEY_CODE%"} if rules.sona else {})


def door(study: Study, token: str, query: Mapping[str, str], now: datetime) -> Door:
    """What someone who opens the open link should see. Nothing is stored."""
    with study.db.read() as session:
        return _door(study, session, token, query, now)


def enroll(
    study: Study, token: str, query: Mapping[str, str], answers: Mapping[int, object], nonce: str, now: datetime
) -> Enrolled | SignUpRefusal:
    """`answers` are "yes" or "no" by question number, from 1, and are never stored.

    Someone from a platform whom they rule out is enrolled as screened out, to be paid and to have no second try.

    The `nonce` is a secret of at least `SHORTEST_NONCE` characters, new each time the form is drawn. The same form
    sent twice gives the same person, though only for some minutes, so that a browser's history signs nobody in.
    """
    kind, given_id = links.kind_now(study), _platform_id(study, query)
    sent = _digest(study, "nonce", nonce, *given_id or ())
    with study.db.write() as session:
        lock_study(session)
        found = _door(study, session, token, query, now)
        if found.refusal is SignUpRefusal.UNKNOWN_LINK:
            return found.refusal
        if earlier := session.exec(select(Recruit).where(Recruit.nonce == sent)).first():
            link = session.exec(select(Link).where(Link.account_id == earlier.account_id)).first()
            is_recent = earlier.nonce_expires and now < earlier.nonce_expires
            return Enrolled(link.account_id, link.token) if link and is_recent else SignUpRefusal.ALREADY_JOINED
        if session.get(Ineligible, sent):
            return SignUpRefusal.INELIGIBLE
        if found.refusal:
            return found.refusal
        wanted = [each.must_be for each in study.protocol.recruitment.eligibility]
        given = [_ANSWERS.get(str(answers.get(number))) for number in range(1, len(wanted) + 1)]
        if None in given or len(nonce) < SHORTEST_NONCE:
            return SignUpRefusal.INCOMPLETE
        if given != wanted and not given_id:
            session.add(Ineligible(nonce=sent, kind=kind))
            return SignUpRefusal.INELIGIBLE
        invited = links.add_invited(session, Access.PARTICIPANT, kind, now)
        recruit = Recruit(account_id=invited.id, route=Route.OPEN, nonce=sent, at=now)
        recruit.nonce_expires = now + _REPEATABLE_FOR
        if given_id:
            recruit.route, recruit.identity = given_id[0], _digest(study, kind, *given_id)
            recruit.details = {ID_PARAMETERS[recruit.route]: given_id[1]}
        if given != wanted:
            person = session.get_one(Participant, invited.id)
            person.outcome, person.ended_at = Outcome.SCREENED_OUT, now
        if found.part:
            session.add(Submission(account_id=invited.id, part=found.part, at=now))
        session.add(recruit)
        return Enrolled(invited.id, invited.token)


def count_ineligible(session: Session, kinds: Collection[Kind]) -> int:
    """Forms, not people: nothing is kept by which a second try could be recognized."""
    return session.exec(select(func.count()).where(col(Ineligible.kind).in_(kinds))).one()


def _door(study: Study, session: Session, token: str, query: Mapping[str, str], now: datetime) -> Door:
    rules, kind, link = study.protocol.recruitment, links.kind_now(study), session.get(OpenLink, links.OPEN)
    found, study_ids = Door(), rules.prolific.study_ids if rules.prolific else []
    if given_id := _platform_id(study, query):
        theirs = select(Recruit.account_id).where(Recruit.identity == _digest(study, kind, *given_id))
        found = Door(joined_as=session.exec(theirs).first(), route=given_id[0])
    if found.route is Route.PROLIFIC and study_ids:
        if (study_id := _parameter(query, "STUDY_ID")) not in study_ids:
            return Door(SignUpRefusal.UNKNOWN_STUDY, route=found.route)
        found = replace(found, part=study_ids.index(study_id) + 1)
    if not (link and link.token and hmac.compare_digest(link.token.encode(), token.encode(errors="replace"))):
        return replace(found, refusal=SignUpRefusal.UNKNOWN_LINK)
    if found.joined_as:
        return replace(found, refusal=SignUpRefusal.ALREADY_JOINED)
    if found.part and found.part > 1:
        return replace(found, refusal=SignUpRefusal.NEVER_JOINED)
    if rules.open_link and given_id is None and (rules.prolific or rules.sona):
        return Door(SignUpRefusal.MISSING_ID)
    if not rules.open_link or is_full(study.protocol, session, kind, now):
        return replace(found, refusal=SignUpRefusal.FULL)
    if is_paused(study, kind):
        return replace(found, refusal=SignUpRefusal.PAUSED)
    return replace(found, questions=[each.question for each in rules.eligibility])


def _platform_id(study: Study, query: Mapping[str, str]) -> tuple[Route, str] | None:
    rules = study.protocol.recruitment
    for route, used in ((Route.PROLIFIC, rules.prolific), (Route.SONA, rules.sona)):
        if used and _IDS[route].fullmatch(value := _parameter(query, ID_PARAMETERS[route])):
            return route, value
    return None


def _parameter(query: Mapping[str, str], wanted: str) -> str:
    return next((value.strip().lower() for name, value in query.items() if name.lower() == wanted.lower()), "")


def _digest(study: Study, *parts: str) -> str:
    """Keyed, because addresses and ids are few enough to be tried one by one."""
    key = hmac.digest(study.db.key, b"recruitment", "sha256")
    return hmac.digest(key, "\0".join(parts).encode(errors="replace"), "sha256").hex()

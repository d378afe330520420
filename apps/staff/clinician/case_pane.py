"""One episode, live, and what can be done about it.

It is a pane of our own, since Streamlit's boxes forget what was typed in them, and its buttons what was on the screen.
"""

import re
from datetime import datetime, timedelta
from functools import cache, partial
from pathlib import Path
from zoneinfo import ZoneInfo

import streamlit as st
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from streamlit.components.v2.types import ComponentRenderer

from apps.staff.clinician.thread import headlines, last_heard, lines_of
from apps.web import markup
from core.errors import CounselLabError
from study_protocol.clinical import duty
from study_protocol.clinical.news import ACKNOWLEDGING
from study_protocol.store.safety_tables import Act
from study_protocol.store.tables import Account
from study_protocol.study import Clock, Study
from study_protocol.timeline.ending import read_timeline

_HERE = Path(__file__).parent
_TEMPLATES = Environment(loader=FileSystemLoader(_HERE), autoescape=True, undefined=StrictUndefined, trim_blocks=True)
_REGIONS = "head", "news", "tools", "thread", "record"
_PHONE_NUMBER = re.compile(r"(\+?\(?\d[\d ()-]{5,18}\d)")


def local_time(study: Study, at: datetime) -> str:
    return at.astimezone(ZoneInfo(study.protocol.time_zone)).strftime("%d %b %H:%M %Z")


def ago(at: datetime, now: datetime) -> str:
    minutes = (now - at) // timedelta(minutes=1)
    if minutes < 120:
        return f"{minutes} min ago" if minutes > 0 else "just now"
    return f"{minutes // 60} hours ago" if minutes < 48 * 60 else f"{minutes // (24 * 60)} days ago"


def carry_out_requests(study: Study, clinician: Account, clock: Clock) -> list[Act]:
    """The pane sends each click until it hears how it went, so a run that is cut short loses none. Gives what was done."""
    outcomes, done = _outcomes(), []
    for request in st.session_state.get("case", {}).get("requests") or ():
        if request["id"] in outcomes:
            continue
        outcomes[request["id"]] = None  # a newer run can begin while this one is still writing
        try:
            what, seen = Act(request["act"]), int(request["seen"])
            duty.act(study, clinician, int(request["episode"]), what, clock(), str(request["text"]), seen)
        except CounselLabError as error:
            outcomes[request["id"]] = str(error)
        else:
            outcomes[request["id"]] = ""
            done.append(what)
    return done


def _outcomes() -> dict[str, str | None]:
    """By request: why it was refused, or nothing if it was done."""
    outcomes: dict[str, str | None] = st.session_state.setdefault("case outcomes", {})
    return outcomes


def show(study: Study, clinician: Account, case: duty.EpisodeContext | None, now: datetime) -> None:
    """Drawn with no case too, so that it hears that the last one's note was saved."""
    data = {"outcomes": _outcomes(), "top": st.session_state.get("back to top", 0)}
    data["case"] = case and {
        "episode": case.episode.id,
        "person": case.person.id,
        "drafts": f"{clinician.id}/{case.person.id}",
        "total": case.news.total,
        "hasNews": bool(case.news),
        "closed": bool(case.episode.closed_at),
        "erased": bool(case.person.erased_at),
        "regions": _regions(study, clinician, case, now),
    }
    _component()(key="case", data=data, on_requests_change=lambda: None)


def _regions(study: Study, clinician: Account, case: duty.EpisodeContext, now: datetime) -> dict[str, str]:
    lines, own = lines_of(case), [each for each in case.actions if each.episode_id == case.episode.id]
    contact = duty.revealed_contact(study, clinician, case, now)
    heard = last_heard(case, lines)
    values = {
        "case": case,
        "lines": lines,
        "headlines": headlines(lines),
        "is_cut": len(case.messages) >= duty.MESSAGES_IN_ALL,
        "acknowledged": next((each for each in reversed(own) if each.act in ACKNOWLEDGING), None),
        "closed": next((each for each in reversed(own) if each.act is Act.CLOSED), None),
        "contact": contact,
        "contact_parts": _PHONE_NUMBER.split(contact.details) if contact and contact.details else [],
        "has_left": case.person.has_left,
        "away_until": duty.away_until(timeline := read_timeline(study, case.person.id, now)),
        "is_over": timeline.is_over,
        "has_assessments": bool(study.protocol.questionnaires.assessments),
        "check_in": next((each for each in case.check_ins if not each.ended_at), None),
        "last_heard": heard and ago(heard, now),
        "their_time": f"{now.astimezone(ZoneInfo(case.person.time_zone)):%H:%M}",
        "time": partial(local_time, study),
        "as_html": markup.as_html,
    }
    macros = _TEMPLATES.get_template("case_regions.html").make_module(values)
    return {name: str(getattr(macros, name)()) for name in _REGIONS}


@cache
def _component() -> ComponentRenderer:
    html, css, js = ((_HERE / f"case_pane.{kind}").read_text("utf-8") for kind in ("html", "css", "js"))
    return st.components.v2.component("case", html=html, css=css + markup.CSS, js=js)

"""What is not yet acknowledged, and a lock on the data, atop each page of clinicians and experimenters. It names no arm."""

from collections.abc import Callable, Sequence
from zoneinfo import ZoneInfo

import streamlit as st

from study_protocol.clinical import duty
from study_protocol.enrollment.lock import locked_at
from study_protocol.store.tables import Kind
from study_protocol.study import Study

REFRESH_SECONDS = 4
_NAMED = 3
_BADGES = {
    "crisis": "red",
    "concern": "orange",
    "harmful reply": "violet",
    "adverse event": "orange",
    "worse score": "yellow",
}
_CSS = """<style>
[data-testid=stLayoutWrapper]:has(> .st-key-banner) { position: sticky; top: 0; z-index: 999990 }
.st-key-banner:has([role=alert]) { padding: .4rem 0; background: var(--card) }
[data-testid=stLayoutWrapper]:has(> .st-key-banner):not(:has([role=alert])) { position: absolute }
.st-key-banner [data-testid=stAlert] { border-radius: 10px; background: var(--card) }
.st-key-banner .stElementContainer:has([role=alert]) { min-width: 0; flex: 1 1 0 }
.st-key-banner [data-testid=stAlertContainer] { padding: .5rem .75rem; border: 1px solid }
.st-key-banner [role=alert] p { font-weight: 600 }
@media (max-width: 640px) { .st-key-banner [role=alert] p { font-size: .875rem; line-height: 1.3 } }
[data-testid=stToastContainer] { top: auto !important; bottom: 1rem !important }
</style>"""


def show(study: Study, go_to: Callable[[int], None] | None = None) -> None:
    """`go_to` opens an episode, for those who may."""
    st.html(_CSS)
    with st.container(key="banner"):
        _draw(study, go_to)
    if at := locked_at(study):
        day = at.astimezone(ZoneInfo(study.protocol.time_zone))
        st.info(f"The data were locked on {day:%d %b %Y}. Nobody new can join the study.", icon=":material/lock:")


@st.fragment(run_every=REFRESH_SECONDS)
def _draw(study: Study, go_to: Callable[[int], None] | None) -> None:
    if not (waiting := [each for each in duty.queue(study) if each.news]):
        return
    crises = [each for each in waiting if each.news.crisis]
    replies = [each for each in waiting if not each.news.crisis and (each.news.replies or each.news.messages)]
    events = [each for each in waiting if not (each.news.crisis or each.news.replies or each.news.messages)]
    kinds = {"A crisis is waiting to be acknowledged": crises, "New reply to staff": replies, "New events": events}
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
        text = " ".join(f"{kind}: {_names(found)}." for kind, found in kinds.items() if found)
        (st.error if crises else st.warning)(text)
        first = (crises or replies or events)[0].episode.id
        if go_to and st.button("See it", type="primary", key=f"banner-{first}"):
            go_to(first)


def _names(waiting: Sequence[duty.Waiting]) -> str:
    named = ", ".join(each.person.id for each in waiting[:_NAMED])
    return named if len(waiting) <= _NAMED else f"{named} and {len(waiting) - _NAMED} more"


def label(waiting: duty.Waiting) -> str:
    """One episode in a list, as Markdown."""
    _, person, news = waiting
    marks = {
        "**new**": news,
        "paused": person.paused_at,
        "pilot": person.kind is Kind.PILOT,
    }
    badge = f":{_BADGES[waiting.level]}-badge[{waiting.level}]"
    return " · ".join([f"{badge} {person.id}", *(mark for mark, applies in marks.items() if applies)])

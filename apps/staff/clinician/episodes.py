"""The clinician's queue of safety episodes, with one of them open below it, and the list of closed ones."""

from contextlib import suppress
from datetime import datetime

import streamlit as st

from apps.staff import banner
from apps.staff.clinician import case_pane
from apps.staff.literal import literal
from core.errors import InputError
from study_protocol import audit
from study_protocol.clinical import duty, triage
from study_protocol.safety.alerts import undelivered
from study_protocol.store.audit_tables import AuditAction
from study_protocol.store.safety_tables import Act
from study_protocol.store.tables import Account
from study_protocol.study import Clock, Study

_ABOVE_THE_CASE = 4


def go_to(episode_id: int) -> None:
    if st.query_params.get("episode") == str(episode_id):
        _back_to_top()
    else:
        st.query_params.from_dict({"episode": str(episode_id)})
        st.session_state["case viewed"] = st.session_state["notes viewed"] = None
    st.rerun()


def _back_to_top() -> None:
    st.session_state["back to top"] = st.session_state.get("back to top", 0) + 1


@st.fragment(run_every=banner.REFRESH_SECONDS)
def show_open(study: Study, clinician: Account, clock: Clock) -> None:
    """The address holds the choice, so no new alert, colleague or closing swaps the person under the boxes."""
    if done := case_pane.carry_out_requests(study, clinician, clock):
        if Act.CLOSED in done:
            _back_to_top()
        st.rerun()  # the banner too
    queue = duty.queue(study)
    if "episode" not in st.query_params and queue:
        st.query_params["episode"] = str(queue[0].episode.id)
    case = _chosen(study)
    with st.container(gap="xsmall"):  # whatever it holds, the pane keeps its place, and so its focus
        if stuck := undelivered(study):
            advice = "It is tried again. Ask the experimenter to run `counsel-lab check --test-alert`."
            st.error(f"An alert has not reached {literal(', '.join(stuck))}. {advice}")
        if not queue:
            st.success("Nothing is open.")
        if case is None and "episode" in st.query_params:
            st.warning("This link leads to no episode of this study.")
        _buttons(queue[:_ABOVE_THE_CASE], case, clock())
        if rest := queue[_ABOVE_THE_CASE:]:
            with st.expander("The rest of the queue"):
                _buttons(rest, case, clock())
    if case and st.session_state.get("case viewed") != case.episode.id:
        audit.record(study, clinician.id, AuditAction.VIEWED, clock(), subject=case.person.id, detail="safety case")
        st.session_state["case viewed"] = case.episode.id
    case_pane.show(study, clinician, case, clock())


def _chosen(study: Study) -> duty.EpisodeContext | None:
    with suppress(InputError):
        if (asked := st.query_params.get("episode", "")).isdecimal() and len(asked) < 10:
            return duty.read_case(study, int(asked))
    return None


def _buttons(queue: list[duty.Waiting], case: duty.EpisodeContext | None, now: datetime) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for each in queue:
            is_chosen = case is not None and case.episode.id == each.episode.id
            why = "; ".join(triage.reasons(each.news.all_events)).capitalize()
            when = case_pane.ago(each.episode.crisis_at or each.episode.opened_at, now)
            label = f"{banner.label(each)} · {when}  \n{literal(why)}"
            if st.button(label, key=f"episode-{each.episode.id}", type="secondary" if is_chosen else "tertiary"):
                go_to(each.episode.id)


def show_closed(study: Study) -> None:
    name = st.text_input("Find a pseudonym", placeholder="P-", width=320)
    if not (closed := duty.closed_episodes(study, name)):
        st.info("No closed episode matches." if name else "No episode has been closed.")
    with st.container(gap="xsmall"):
        for episode, person in closed:
            when = case_pane.local_time(study, episode.closed_at or episode.opened_at)
            crisis = " :red-badge[crisis]" if episode.crisis_at else ""
            if st.button(f"{person.id} · closed {literal(when)}{crisis}", key=f"episode-{episode.id}", type="tertiary"):
                go_to(episode.id)
    if len(closed) == duty.CLOSED_LISTED:
        st.caption(f"These are the latest {duty.CLOSED_LISTED}. Search for an older one.")

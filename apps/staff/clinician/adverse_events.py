"""Recording and correcting adverse events. Clinicians and experimenters have the same page, and it shows no arm."""

from collections.abc import Sequence
from datetime import date

import pandas as pd
import streamlit as st

from apps.staff.clinician.case_pane import local_time
from apps.staff.literal import literal
from core.errors import CounselLabError, InputError
from study_protocol import audit
from study_protocol.clinical import adverse_events
from study_protocol.clinical.adverse_events import EXPECTED, RELATEDNESS, SERIOUSNESS, Details
from study_protocol.store.audit_tables import AuditAction
from study_protocol.store.ethics_tables import AdverseEvent
from study_protocol.store.tables import Account, Kind
from study_protocol.study import Clock, Study

_WIDTH = 760


def show(study: Study, staff: Account, clock: Clock) -> None:
    st.caption(
        "Anything untoward that happened to a participant and that you heard of outside the study’s pages, whether or "
        "not the study caused it. The clinician is told. A death stops all reminders and invitations. After any other "
        "event they go on unless you pause or withdraw the person. Reporting it to your ethics board is up to you."
    )
    with st.container():
        if saved := st.session_state.pop("adverse event saved", None):
            st.toast(saved, duration="long")
    found = adverse_events.read_histories(study)
    new, earlier = st.tabs(["Record one", "Those recorded"])
    with new:
        _record(study, staff, clock)
    with earlier:
        if not found:
            st.info("None has been recorded.")
            return
        rows = [_row(history[-1]) for history in reversed(list(found.values()))]
        st.dataframe(pd.DataFrame(rows), hide_index=True, height=min(320, 38 + 35 * len(rows)), placeholder="")
        labels = {number: f"{number} · {history[0].participant_id}" for number, history in found.items()}
        if number := st.selectbox(
            "Read or correct one (logged)", labels, None, labels.__getitem__, key="ae", width=320
        ):
            _correct(study, staff, clock, found[number])
        st.session_state["adverse event viewed"] = number


def _row(event: AdverseEvent) -> dict[str, object]:
    return {
        "Number": event.number,
        "Participant": event.participant_id,
        "Began": str(event.began_on),
        "Seriousness": "Struck out as an error" if event.struck_out else SERIOUSNESS[event.seriousness],
        "Relatedness": None if event.struck_out else RELATEDNESS[event.relatedness],
    }


def _record(study: Study, staff: Account, clock: Clock) -> None:
    names = {it.id: it.id + " (pilot)" * (it.kind is Kind.PILOT) for it in adverse_events.people(study)}
    # The form is emptied by a new key, and only once it is saved.
    with st.form(key := f"new-{st.session_state.get('adverse events made', 0)}", enter_to_submit=False, width=_WIDTH):
        who = st.selectbox("Participant", names, None, names.__getitem__, key=f"{key}-who", width=320)
        details = _fields(key, None)
        refusal = st.empty()  # above the button, which on a phone is at the foot of the screen
        if not st.form_submit_button("Record it", type="primary"):
            return
        try:
            if who is None or isinstance(details, list):
                missing = ["the participant"] * (who is None) + (details if isinstance(details, list) else [])
                raise InputError(f"Choose {', '.join(missing)}.")
            number = adverse_events.record(study, staff, who, details, clock())
        except CounselLabError as error:
            refusal.error(f"Not saved. {literal(str(error))}")
            return
    st.session_state["adverse events made"] = st.session_state.get("adverse events made", 0) + 1
    st.session_state["adverse event saved"] = f"Adverse event {number} is recorded for {who}."
    st.rerun()


def _correct(study: Study, staff: Account, clock: Clock, history: Sequence[AdverseEvent]) -> None:
    """The form stays with the row that it was opened on, so a colleague's correction wipes nothing that was typed."""
    number, state = history[0].number, st.session_state
    if state.get("adverse event viewed") != number:
        what = f"adverse event {number}"
        audit.record(study, staff.id, AuditAction.VIEWED, clock(), subject=history[0].participant_id, detail=what)
        state["adverse event opened"] = state["adverse event seen"] = history[-1]
    opened, seen, state["adverse event seen"] = state["adverse event opened"], state["adverse event seen"], history[-1]
    with st.container(width=_WIDTH):
        for row in history:
            verb = "Recorded" if row is history[0] else "Corrected"
            why = f"\nWhy: {row.why_corrected}" if row.why_corrected else ""
            heading = f"{verb} by {row.author_id}, {local_time(study, row.at)}"
            st.container(border=True).text(f"{heading}\n{adverse_events.in_words(row)}{why}")
    with st.form(key := f"correct-{opened.id}", enter_to_submit=False, width=_WIDTH):
        details = _fields(key, opened)
        why = st.text_input("Why it is being corrected", key=f"{key}-why")
        if not st.form_submit_button("Save the correction"):
            return
        try:
            if isinstance(details, list):
                raise InputError(f"Choose {', '.join(details)}.")
            adverse_events.correct(study, staff, seen, details, why, clock())
        except CounselLabError as error:
            st.error(f"Not saved. {literal(str(error))}")
            return
    state["adverse event saved"], state["adverse event viewed"] = f"Adverse event {number} is corrected.", None
    st.rerun()


def _fields(key: str, was: AdverseEvent | None) -> Details | list[str]:
    """Nothing is chosen for them. Until all is, this names what is missing."""
    began_on = st.date_input(
        "The day it began", was.began_on if was else None, date(2020, 1, 1), key=f"{key}-day", width=320
    )
    description = st.text_area(
        "What happened, how you heard, and what was done. Leave out names",
        (was and was.description) or "",
        key=f"{key}-description",
    )
    left, right = st.columns(2)
    place = list(SERIOUSNESS).index(was.seriousness) if was else None
    seriousness = left.radio("Seriousness", SERIOUSNESS, place, SERIOUSNESS.__getitem__, key=f"{key}-seriousness")
    place = list(RELATEDNESS).index(was.relatedness) if was else None
    relatedness = right.radio(
        "Related to the study?", RELATEDNESS, place, RELATEDNESS.__getitem__, key=f"{key}-related"
    )
    place = list(EXPECTED).index(was.expected if was else None)
    expected = st.radio(
        "Expected, given the risks that the consent describes?",
        EXPECTED,
        place,
        EXPECTED.__getitem__,
        key=f"{key}-expected",
        horizontal=True,
    )
    is_struck = was is not None and st.checkbox("Strike it out, as recorded in error", was.struck_out, key=f"{key}-out")
    if began_on is None or seriousness is None or relatedness is None:
        chosen = {"the day": began_on, "the seriousness": seriousness, "whether it is related": relatedness}
        return [name for name, value in chosen.items() if value is None]
    return Details(began_on, seriousness, relatedness, description, expected, is_struck)

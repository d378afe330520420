"""The experimenter's page: how far the study has come, its export, and expert review."""

import io
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from apps.literal import literal
from apps.review.planning import show_planning
from apps.review.releasing import show_releasing
from apps.review.results import show_results
from study_protocol.analysis.export import export
from study_protocol.analysis.progress import progress_table
from study_protocol.review.rounds import all_rounds, set_closed
from study_protocol.store.tables import Account
from study_protocol.study import Clock, Study


def show(study: Study, experimenter: Account, clock: Clock) -> None:
    st.subheader(literal(study.protocol.title), anchor=False)
    study_tab, review_tab = st.tabs(["Study", "Expert review"], key="tab", on_change="rerun")
    if review_tab.open:
        with review_tab:
            _review(study, experimenter, clock)
    else:
        with study_tab:
            _overview(study, experimenter, clock)


def _review(study: Study, experimenter: Account, clock: Clock) -> None:
    rounds = {each.name: each for each in all_rounds(study)}
    planned = any(not each.automatic for each in rounds.values())
    with st.expander("New round", expanded=not planned, key=f"new-round-{len(rounds)}"):
        show_planning(study, clock)
    if not rounds:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = rounds[st.selectbox("Round", rounds, width=240, key=f"round-{len(rounds)}")]
        views = ["Results"] if chosen.automatic else ["Release", "Results"]
        view = st.radio("Show", views, horizontal=True, label_visibility="collapsed")
        label, closed_at = ("Reopen the round", None) if chosen.closed_at else ("Close the round", clock())
        st.button(label, on_click=set_closed, args=(study, chosen.id, closed_at))
    if unmatched := chosen.plan.get("unmatched"):
        st.warning(f"{unmatched} of the sample had no exact match, so the nearest was taken.")
    if view == "Release":
        show_releasing(study, experimenter, clock, chosen)
    else:
        show_results(study, chosen)


def _overview(study: Study, experimenter: Account, clock: Clock) -> None:
    st.caption(f"A {study.protocol.status} study of {study.protocol.days} days")
    progress = progress_table(study)
    if progress.empty:
        st.info("Nobody has been invited yet. Make links with `counsel-lab invite`.")
    else:
        st.table(progress)
    include_test = st.checkbox("Include pilot and simulated participants", study.protocol.status == "pilot")
    st.download_button(
        "Download the export", lambda: _zipped(study, experimenter, clock, include_test), "export.zip", type="primary"
    )


def _zipped(study: Study, by: Account, clock: Clock, include_test: bool) -> bytes:
    buffer = io.BytesIO()
    with TemporaryDirectory() as folder, zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        export(study, Path(folder), by.id, clock(), include_test=include_test)
        for path in sorted(Path(folder).iterdir()):
            archive.write(path, path.name)
    return buffer.getvalue()

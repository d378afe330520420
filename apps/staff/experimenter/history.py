"""The protocol's versions and go-live list, and the audit log."""

import io

import pandas as pd
import streamlit as st

from apps.staff.experimenter.context import ConsoleContext, refusals_shown
from apps.staff.literal import literal
from study_protocol import audit
from study_protocol.analysis.export.formats import write_csv
from study_protocol.operations import amendments
from study_protocol.operations.readiness import Level, review_study
from study_protocol.protocol import load_design
from study_protocol.protocol.design import FILE_NAME
from study_protocol.protocol.schedule_table import schedule_notes, schedule_table

_LOG_WIDTHS = {"When": 190, "Who": 110, "What": 100, "Of": 90, "Detail": 285}
_BADGES = {Level.OK: ":green-badge[ok]", Level.WARNING: ":orange-badge[warning]"}


def show_protocol(context: ConsoleContext) -> None:
    study = context.study
    with refusals_shown():
        if unapplied := amendments.difference(study.design.files, load_design(study.design.folder).files):
            st.warning("The study’s files have changed. Run `counsel-lab check`, and restart the server to apply this.")
            st.code(unapplied, "diff", wrap_lines=True)
    st.subheader("Going live", anchor=False)
    rows = [
        (_BADGES.get(it.level, f":red-badge[{it.level.replace('_', ' ')}]"), literal(it.topic), literal(it.message))
        for it in review_study(study)
    ]
    st.table(pd.DataFrame(rows, columns=["State", "Topic", "What to do"]), hide_index=True, border="horizontal")
    st.subheader("Schedule", anchor=False)
    st.dataframe(pd.DataFrame(schedule_table(study.protocol)), hide_index=True, width="content", height="content")
    st.caption(literal(schedule_notes(study.protocol)))
    st.subheader("Versions", anchor=False)
    past = amendments.history(study)
    for place, (entry, version) in reversed(list(enumerate(past))):
        title = f"Version {version.id} · {context.time(entry.at)} · {entry.actor} · {entry.detail}"
        with st.expander(literal(title)):
            if place:
                st.code(amendments.difference(past[place - 1][1].files, version.files), "diff", wrap_lines=True)
            else:
                st.code(version.files[FILE_NAME], "yaml", wrap_lines=True)


def show_audit_log(context: ConsoleContext) -> None:
    columns = ["at", "actor", "deed", "subject", "detail"]
    log = pd.DataFrame([entry.model_dump() for entry in audit.entries(context.study)], columns=columns)
    st.caption(
        "Who signed in, saw identified data, unblinded, exported, erased or changed the protocol. It can only grow."
    )
    if deeds := st.pills("Show only", sorted(set(log["deed"])), selection_mode="multi", format_func=_words):
        log = log[log["deed"].isin(deeds)]
    shown = log.assign(at=log["at"].map(context.time), deed=log["deed"].map(_words))
    st.dataframe(
        shown.set_axis(["When", "Who", "What", "Of", "Detail"], axis="columns"),
        hide_index=True,
        placeholder="",
        column_config={name: st.column_config.Column(width=width) for name, width in _LOG_WIDTHS.items()},
        height=min(560, 38 + 35 * len(log)),
    )
    write_csv(log, file := io.BytesIO())
    st.download_button("Download as CSV", file.getvalue(), "audit.csv", on_click="ignore")


def _words(deed: str) -> str:
    return deed.replace("_", " ")

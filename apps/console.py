"""The experimenter's page: how far the study has come, and its export."""

import io
import zipfile

import streamlit as st

from apps.literal import literal
from study_protocol.analysis.export import as_csv, export_tables
from study_protocol.analysis.progress import progress_table
from study_protocol.study import Study


def show(study: Study) -> None:
    st.subheader(literal(study.protocol.title), anchor=False)
    st.caption(f"A {study.protocol.status} study of {study.protocol.days} days")
    progress = progress_table(study)
    if progress.empty:
        st.info("Nobody has been invited yet. Make links with `counsel-lab invite`.")
    else:
        st.table(progress)
    include_test = st.checkbox("Include pilot and simulated participants", study.protocol.status == "pilot")
    st.download_button("Download the export", lambda: _zipped(study, include_test), "export.zip", type="primary")


def _zipped(study: Study, include_test: bool) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, table in export_tables(study, include_test=include_test).items():
            archive.writestr(f"{name}.csv", as_csv(table))
    return buffer.getvalue()

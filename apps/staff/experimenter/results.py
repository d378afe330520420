"""The report's results and plots, and the downloads."""

import io
import zipfile
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from apps.staff.experimenter.context import ConsoleContext
from study_protocol.analysis.export.writing import Format, export
from study_protocol.analysis.report import make_report
from study_protocol.enrollment.lock import locked_at
from study_protocol.operations.separate_process import run_apart
from study_protocol.protocol.schema import Status
from study_protocol.timeline.ending import lock_data

_FORMATS: dict[Format, str] = {"csv": "CSV", "xlsx": "Excel workbook", "sav": "SPSS"}


def show(context: ConsoleContext) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file_format = st.selectbox("Format", _FORMATS, format_func=_FORMATS.__getitem__, width=170)
        identified = st.checkbox("Do not anonymize free text", help="This also gives real dates, time zones and ages.")
        zipped = partial(_zipped, context, file_format, identified, st.checkbox("Add a transcript file a person"))
        st.download_button("Download the export", zipped, "export.zip", on_click="ignore")
        st.download_button(
            "Download the report", lambda: _report(context), "report.html", "text/html", on_click="ignore"
        )
    st.caption(
        "Both are logged." + " Arms keep their codes in them until the study is unblinded." * bool(context.codes)
    )
    with st.container(horizontal=True):
        refresh = st.button("Refresh the results")
        if context.study.protocol.status is Status.LIVE and not locked_at(context.study):
            _locking(context)
    if (unfinished := st.session_state.pop("unfinished when locked", None)) is not None:
        st.success(f"Locked. People who had not finished: {unfinished}.")
    # Kept until the page is left, so that a click above does not work everything out again.
    made_for = context.include_test, bool(context.codes)
    if refresh or st.session_state.get("results", [None])[0] != made_for:
        with st.spinner("Working out the results…"):
            st.session_state["results"] = made_for, _report(context)
    # Without the base, the report's own links would load the console into the frame.
    page = st.session_state["results"][1].replace("<head>", '<head><base href="about:srcdoc">', 1)
    st.iframe(page, height=760, alt="The report")


def _locking(context: ConsoleContext) -> None:
    with st.popover("Lock the data"):
        st.write(
            "This ends the study for every real participant who has not finished, and nobody new can join. "
            "It cannot be undone."
        )
        if st.button("End the study now"):
            unfinished = lock_data(context.study, context.account.id, context.clock())
            st.session_state["unfinished when locked"] = unfinished
            st.session_state.pop("results", None)
            st.rerun()


def _report(context: ConsoleContext) -> str:
    by, now = context.account.id, context.clock()
    return run_apart(make_report, context.study, by, now, include_test=context.include_test, blind=True).page


def _zipped(context: ConsoleContext, file_format: Format, identified: bool, transcripts: bool) -> bytes:
    buffer = io.BytesIO()
    with TemporaryDirectory() as folder, zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        run_apart(
            export,
            context.study,
            Path(folder),
            context.account.id,
            context.clock(),
            file_format=file_format,
            include_test=context.include_test,
            identified=identified,
            blind=True,
            transcripts=transcripts,
            spare_processes=2,
        )
        for path in sorted(Path(folder).rglob("*")):
            archive.write(path, path.relative_to(folder))
    return buffer.getvalue()

"""The transcript as a rater reads it, with notes pinned to its messages."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from apps.review.saving import save_changes, watch
from study_protocol.review.desk import RaterDesk, Reading, Task
from study_protocol.store.review_tables import Topic


@cache
def _component() -> ComponentRenderer:
    """One element for the whole transcript, where Streamlit's own would take three for each message."""
    css, js = (Path(__file__).with_name(f"transcript.{kind}").read_text(encoding="utf-8") for kind in ("css", "js"))
    html = '<div class="pane" tabindex="0" role="region" aria-label="Transcript"></div>'
    return st.components.v2.component("transcript", html=html, css=css, js=js)


@st.fragment
def show_transcript(desk: RaterDesk, task: Task, reading: Reading) -> None:
    def save(state: Mapping[str, Mapping[str, str] | None]) -> None:
        for line, text in (state.get("notes") or {}).items():
            place = (Topic.MESSAGE, reading.id, int(line))
            if text != task.remarks.get(place, ""):
                desk.remark(task.id, Topic.MESSAGE, str(text), reading.id, int(line))
                task.remarks[place] = text

    save_changes()
    if reading.made_up:
        st.caption("Not a real conversation: it is model-written, simulated or a dry run.")
    notes = {str(line): text for (_, about, line), text in task.remarks.items() if about == reading.id}
    data = {"id": reading.id, "lines": reading.lines, "notes": notes, "closed": task.closed}
    _component()(key=watch(f"transcript-{reading.id}", None, save), data=data, on_notes_change=lambda: None)

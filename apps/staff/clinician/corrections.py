"""The report before a person's next visit, and correcting the entries that it rests on."""

from collections.abc import Mapping

import streamlit as st

from apps.staff.literal import literal
from core.counselors import Correction, Entry, Note
from core.errors import InputError
from study_protocol.clinical.corrections import correct
from study_protocol.store.tables import Account
from study_protocol.study import Clock, Study


def show_entries(
    study: Study, clinician: Account, clock: Clock, who: str, report: Note, corrections: Mapping[str, Correction]
) -> None:
    entries = {entry.id: entry for entry in report.entries}
    if not entries:
        return
    st.markdown("**Correct what the counselor remembers**")
    st.caption("The counselor uses a correction from its next message on.")
    label = {key: _label(entry, corrections.get(key, Correction())) for key, entry in entries.items()}
    if (key := st.selectbox("Entry", entries, None, label.__getitem__, key=f"entry-{who}-{hash(str(label))}")) is None:
        return
    entry, standing = entries[key], corrections.get(key, Correction())
    with st.form(f"correct-{who}-{key}"):
        st.text(entry.text)
        values = {}
        for name, value in (entry.values | standing.values).items():
            if choices := entry.choices.get(name):
                place = choices.index(value) if value in choices else 0
                values[name] = st.selectbox(literal(name.capitalize()), choices, place, lambda it: it.replace("_", " "))
            else:
                values[name] = st.text_area(literal(name.capitalize()), value, height=68)
        with st.container(horizontal=True):
            choices_made = {
                "Save the correction": Correction(values=values),
                "Reject the entry": Correction(rejected=True),
                "Restore the original": Correction(),
            }
            clicked = [made for name, made in choices_made.items() if st.form_submit_button(name)]
    for made in clicked:
        try:
            correct(study, clinician, who, key, made, clock())
        except InputError as error:
            st.error(literal(str(error)))
        else:
            st.rerun()


def _label(entry: Entry, correction: Correction) -> str:
    state = "Rejected · " if correction.rejected else "Corrected · " if correction.values else ""
    return f"{state}{entry.heading} · {', '.join((entry.values | correction.values).values()).replace('_', ' ')} · {entry.text}"

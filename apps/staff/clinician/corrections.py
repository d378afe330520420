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
    """The memory changes while its person chats, so the form is of the entry as it was when it was chosen."""
    state, entries = st.session_state, {entry.id: entry for entry in report.entries}
    opened: dict[str, tuple[Entry, dict[str, str]]] = state.setdefault("correcting", {})
    if not (entries or who in opened):
        return
    st.markdown("**Correct what the counselor remembers**")
    st.caption("The counselor uses a correction from its next message on.")
    label = {key: _label(entry, corrections.get(key, Correction())) for key, entry in entries.items()}
    place = list(entries).index(key) if who in opened and (key := opened[who][0].id) in entries else None
    chooser = f"entry-{who}-{place}-{hash(str(label))}"

    def choose() -> None:
        opened.pop(who, None)
        if entry := entries.get(state.get(chooser, "")):
            opened[who] = entry, {**entry.values, **corrections.get(entry.id, Correction()).values}

    st.selectbox("Entry", entries, place, label.__getitem__, key=chooser, on_change=choose)
    if who not in opened or (made := _form(who, *opened[who])) is None:
        return
    try:
        correct(study, clinician, who, opened[who][0].id, made, clock())
    except InputError as error:
        st.error(literal(str(error)))
    else:
        del opened[who]
        st.rerun()


def _form(who: str, entry: Entry, shown: Mapping[str, str]) -> Correction | None:
    """Only the values that were edited, since the others may have changed meanwhile."""
    with st.form(f"correct-{who}-{entry.id}"):
        st.text(entry.text)
        values = {}
        for name, value in shown.items():
            if choices := entry.choices.get(name):
                choices = choices if value in choices else [value, *choices]
                place = choices.index(value)
                values[name] = st.selectbox(literal(name.capitalize()), choices, place, lambda it: it.replace("_", " "))
            else:
                values[name] = st.text_area(literal(name.capitalize()), value, height=68)
        with st.container(horizontal=True):
            edited = {name: value for name, value in values.items() if value != shown[name]}
            choices_made = {
                "Save the correction": Correction(values=edited or values),
                "Reject the entry": Correction(rejected=True),
                "Restore the original": Correction(),
            }
            clicked = [made for name, made in choices_made.items() if st.form_submit_button(name)]
    return clicked[0] if clicked else None


def _label(entry: Entry, correction: Correction) -> str:
    state = "Rejected · " if correction.rejected else "Corrected · " if correction.values else ""
    return f"{state}{entry.heading} · {', '.join((entry.values | correction.values).values()).replace('_', ' ')} · {entry.text}"

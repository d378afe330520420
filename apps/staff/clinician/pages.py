"""The clinician's pages, and the way between them."""

from pathlib import Path

import streamlit as st

from apps.staff import banner
from apps.staff.clinician import adverse_events, drafts, episodes, notes
from study_protocol.clinical.draft_replies import drafting_arm
from study_protocol.store.tables import Account
from study_protocol.study import Clock, Study


def show(study: Study, clinician: Account, clock: Clock) -> None:
    """The page is in the query, since a clinician may ask for no other path. Without one, it is the safety queue."""
    pages = {"": "Safety events", "closed": "Closed episodes", "adverse": "Adverse events", "notes": "Case notes"}
    pages |= {"draft": "Draft a reply"} if drafting_arm(study) else {}
    page = asked if (asked := st.query_params.get("page", "")) in pages else ""
    st.set_page_config(page_title=f"{pages[page]} · Counsel Lab")
    st.html(Path(__file__).with_name("pages.css"))
    banner.show(study, episodes.go_to)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="pages"):
        st.header(pages.pop(page), anchor=False)
        for other, title in pages.items():
            if st.button(title):
                st.query_params.from_dict({"page": other} if other else {})
                # Coming back is another viewing.
                st.session_state.update(dict.fromkeys(["case viewed", "notes viewed", "adverse event viewed"]))
                st.rerun()
    match page:
        case "closed":
            episodes.show_closed(study)
        case "adverse":
            adverse_events.show(study, clinician, clock)
        case "notes":
            notes.show(study, clinician, clock)
        case "draft":
            drafts.show(study, clock)
        case _:
            episodes.show_open(study, clinician, clock)

"""Drafting the next reply in a pasted conversation."""

import asyncio

import streamlit as st

from apps.staff.literal import literal
from core.errors import CounselLabError
from study_protocol.clinical.draft_replies import LONGEST_PASTED, draft
from study_protocol.study import Clock, Study


def show(study: Study, clock: Clock) -> None:
    left, right = st.columns(2, gap="medium")
    with left, st.form("draft", border=False):
        pasted = st.text_area(
            "The conversation so far", height=360, max_chars=LONGEST_PASTED, placeholder="Counselor: …\nClient: …"
        )
        st.caption("It goes to the study’s model, and is not stored. Leave out names.")
        if not st.form_submit_button("Draft the next reply", type="primary"):
            return
    with right:
        try:
            with st.spinner("Reading…"):
                made, risk = asyncio.run(draft(study, pasted, clock()))
        except CounselLabError as error:
            st.error(literal(str(error)))
            return
        if risk.rank:
            st.error(f"The risk screen found a {risk} in the client’s words. The draft takes no account of it.")
        st.warning("Automatic draft. It is yours to change or discard.")
        st.container(border=True).text(made.text or "The guard withheld the whole draft. Try again.")
        st.markdown(f"**Stage:** {made.stage}")
        st.text("\n".join(f"• {line}" for line in made.reasoning))

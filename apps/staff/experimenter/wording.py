"""Pasting in an instrument's official wording."""

import pandas as pd
import streamlit as st

from apps.staff.experimenter.context import ConsoleContext, refusals_shown
from apps.staff.literal import literal
from study_protocol.analysis.export.codebook import item_labels, spelled_out
from study_protocol.instruments import Wording
from study_protocol.operations.amendments import reword


def show(context: ConsoleContext) -> None:
    published = {key: it for key, it in context.study.design.instruments.items() if it.wording is not Wording.own}
    if not published:
        st.info("This study uses no published instrument.")
        return
    stand_ins = [it.name for it in published.values() if it.wording is Wording.stand_in]
    st.caption(literal(f"Still in stand-in wording: {', '.join(stand_ins) or 'none'}."))
    chosen = st.selectbox("Instrument", published, format_func=lambda key: published[key].name, width=420)
    instrument = published[chosen]
    paste, shown = st.columns(2, gap="medium")
    with paste, st.form(f"wording-{instrument.key}-{instrument.version}", border=False):
        st.caption(literal(f"{instrument.citation} {instrument.terms}"))
        hint = f"The official wording: {len(instrument.items)} items, one a line, or YAML that also gives the labels"
        text = st.text_area(hint, height=300)
        if st.form_submit_button("Use this wording", type="primary"):
            with refusals_shown():
                reword(context.study, instrument.key, text, context.account.id, context.clock())
                st.rerun()
        st.caption("It is used at once, as a new version of the protocol. A form that someone has begun keeps its own.")
    with shown:
        if instrument.wording is Wording.official:
            left = f" Still stand-in: {', '.join(instrument.still_stand_in)}." * bool(instrument.still_stand_in)
            st.success(f"The official wording is in use.{left}")
        else:
            st.warning("This is stand-in wording, which is model-written and not validated.")
        st.text(instrument.instructions)
        rows = [(literal(it.text), literal(spelled_out(item_labels(it)) or "")) for it in instrument.items]
        table = pd.DataFrame(rows, range(1, len(rows) + 1), ["Item", "Answers"])
        if table["Answers"].nunique() == 1:
            st.caption(table.pop("Answers").iloc[0])
        st.table(table, hide_index=False)

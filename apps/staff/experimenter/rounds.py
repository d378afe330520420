"""Review rounds: drawing one, releasing its transcripts or posts, and its results."""

import streamlit as st

from apps.staff.experimenter.context import ConsoleContext
from apps.staff.experimenter.new_round import show_planning
from apps.staff.experimenter.release import show_releasing
from apps.staff.experimenter.round_results import show_rankings, show_results
from study_protocol.review.rounds import all_rounds, set_closed


def show(context: ConsoleContext) -> None:
    study, experimenter, clock = context.study, context.account, context.clock
    rounds = {each.name: each for each in all_rounds(study)}
    planned = any(not each.automatic for each in rounds.values())
    with st.expander("New round", expanded=not planned, key=f"new-round-{len(rounds)}"):
        show_planning(study, clock, context.codes)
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
    elif chosen.ranked_arms:
        show_rankings(study, chosen)
    else:
        show_results(study, chosen, context.codes)

"""Review rounds: drawing one, releasing its transcripts or posts, its raters and its results."""

from collections.abc import Mapping
from itertools import count

import streamlit as st

from apps.staff.experimenter.context import ConsoleContext, refusals_shown
from apps.staff.experimenter.release import show_releasing
from apps.staff.experimenter.round_raters import show_raters
from apps.staff.experimenter.round_results import show_rankings, show_results
from study_protocol.analysis.blinding import round_codes
from study_protocol.instruments import ItemKind, instrument_keys
from study_protocol.review import examples
from study_protocol.review.rounds import (
    RoundPlan,
    all_rounds,
    arms_to_rate,
    create_round,
    delete_round,
    is_unrated,
    set_closed,
)
from study_protocol.store.review_tables import Round


def show(context: ConsoleContext) -> None:
    study = context.study
    rounds = {each.name: each for each in all_rounds(study)}
    planned = any(not each.automatic for each in rounds.values())
    with st.expander("New round", expanded=not planned, key=f"new-round-{len(rounds)}"):
        _new_round(context, rounds)
    if not rounds:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = rounds[st.selectbox("Round", rounds, width=240, key=f"round-{len(rounds)}")]
        views = ["Results", "Raters"] if chosen.automatic else ["Release", "Raters", "Results"]
        view = st.radio("Show", views, horizontal=True, label_visibility="collapsed")
        label, closed_at = ("Reopen the round", None) if chosen.closed_at else ("Close the round", context.clock())
        st.button(label, on_click=set_closed, args=(study, chosen.id, closed_at))
        if not chosen.automatic and is_unrated(study, chosen.id):
            _delete(context, chosen)
    if unmatched := chosen.plan.get("unmatched"):
        st.warning(f"{unmatched} of the sample had no exact match, so the nearest was taken.")
    if view == "Release":
        show_releasing(context, chosen)
    elif view == "Raters":
        show_raters(study, chosen)
    elif chosen.ranked_arms:
        show_rankings(study, chosen)
    else:
        show_results(study, chosen, round_codes(study, chosen, context.codes))


def _delete(context: ConsoleContext, chosen: Round) -> None:
    with st.popover("Delete the round", key=f"deleting-{chosen.id}-{chosen.created_at}"):
        st.write("Nobody has rated any of it. What was released is taken back, and the deletion is logged.")
        if st.button("Delete it now", key=f"delete-{chosen.id}-{chosen.created_at}"):
            with refusals_shown():
                delete_round(context.study, chosen.id, context.account.id, context.clock())
                st.rerun()


def _new_round(context: ConsoleContext, rounds: Mapping[str, Round]) -> None:
    """While there are `codes`, the comparison arm is not shown, since choosing it would tell which it is."""
    study, codes = context.study, context.codes
    protocol, intake = study.protocol, study.protocol.questionnaires.intake
    items = study.design.instruments[intake].items if intake else ()
    factors = [item.name for item in items if item.name and item.kind not in (ItemKind.text, ItemKind.multiple)]
    arms = sorted(arms_to_rate(study, context.clock()) - {examples.ARM}, key=lambda arm: codes.get(arm, arm))
    if not arms:
        st.write("A round can be drawn once somebody has finished a conversation.")
        return
    # Each round gets a form of its own, so the second of two quick clicks is on one that is gone.
    with st.form(f"round-after-{len(rounds)}"):
        sample, rating = st.columns(2, gap="medium")
        drawn = sum(not (each.automatic or each.ranked_arms) for each in rounds.values())
        name = sample.text_input("Name", next(it for n in count(drawn + 1) if (it := f"Round {n}") not in rounds))
        chosen = sample.multiselect("Arms", arms, arms, format_func=lambda arm: codes.get(arm, arm))
        per_arm = sample.number_input(
            "People from each arm (empty for everyone)", 1, value=None, placeholder="Everyone"
        )
        papers = [factor for factor in ("gender", "counseling_experience") if factor in factors]
        match_on = sample.multiselect("Match the arms on", factors, papers)
        seed = sample.number_input("Seed", 0, value=1)
        include_test = sample.checkbox("Include pilot and simulated participants", protocol.status == "pilot")
        rubrics = rating.multiselect("Rubrics", instrument_keys(study.design.folder), list(protocol.review.instruments))
        span = rating.radio("A transcript is", ["A person's whole course", "One of their visits"], horizontal=True)
        rated = rating.radio("Raters score", ["Each transcript", "Each arm's set"], horizontal=True)
        raters_each = rating.number_input("Raters for each (empty for all)", 1, value=None, placeholder="All")
        control = protocol.reference_arm if protocol.reference_arm in (chosen or arms) else ""
        if not codes and len(arms) > 1:
            default = arms.index(protocol.reference_arm) if protocol.reference_arm in arms else 0
            control = rating.selectbox("The comparison arm, for raters' guesses", arms, default)
        if st.form_submit_button("Draw the sample", type="primary"):
            plan = RoundPlan(
                name=name.strip(),
                rubrics=rubrics,
                control=control,
                per_arm=per_arm,
                arms=chosen or arms,
                match_on=match_on,
                whole_course=span.endswith("course"),
                as_sets=rated.endswith("set"),
                raters_each=raters_each,
                include_test=include_test,
                seed=seed,
            )
            with refusals_shown():
                create_round(study, plan, context.clock(), codes)
            if len(all_rounds(study)) > len(rounds):  # by this click, or by one just before it
                st.rerun()

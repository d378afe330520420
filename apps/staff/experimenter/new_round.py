"""The experimenter's form for a new review round."""

from collections.abc import Mapping

import streamlit as st

from core.errors import InputError
from study_protocol.instruments import ItemKind, instrument_keys
from study_protocol.review import examples
from study_protocol.review.rounds import RoundPlan, all_rounds, arms_to_rate, create_round
from study_protocol.study import Clock, Study


def show_planning(study: Study, clock: Clock, codes: Mapping[str, str]) -> None:
    """While there are `codes`, the comparison arm is not shown, since choosing it would tell which it is."""
    protocol, intake = study.protocol, study.protocol.questionnaires.intake
    items = study.design.instruments[intake].items if intake else ()
    factors = [item.name for item in items if item.name and item.kind is not ItemKind.text]
    arms = sorted(arms_to_rate(study, clock()) - {examples.ARM}, key=lambda arm: codes.get(arm, arm))
    if not arms:
        st.write("A round can be drawn once somebody has finished a conversation.")
        return
    with st.form("round"):
        sample, rating = st.columns(2, gap="medium")
        name = sample.text_input(
            "Name", f"Round {sum(not (each.automatic or each.ranked_arms) for each in all_rounds(study)) + 1}"
        )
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
        control = min(chosen or arms, key=lambda arm: (arm != protocol.reference_arm, arm))
        if not codes:
            control = rating.selectbox(
                "The comparison arm, for raters' guesses",
                arms,
                arms.index(protocol.reference_arm if protocol.reference_arm in arms else control),
            )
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
            try:
                create_round(study, plan, clock())
            except InputError as error:
                st.error(str(error))
            else:
                st.rerun()

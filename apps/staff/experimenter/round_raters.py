"""Who has what in a round and how far they are, and giving it to someone else."""

import pandas as pd
import streamlit as st

from apps.staff.experimenter.context import refusals_shown
from study_protocol.review.workload import Share, Workload, assign, hand_over, read_workload
from study_protocol.store.review_tables import Round
from study_protocol.study import Study


def show_raters(study: Study, of: Round) -> None:
    work = read_workload(study, of.id)
    if not work.shares:
        st.info("No rater has anything in this round. Invite raters first.")
        return
    by_rater, by_unit = dict[str, list[Share]](), dict[str, list[Share]]()
    for share in work.shares:
        by_rater.setdefault(share.rater, []).append(share)
        by_unit.setdefault(share.unit, []).append(share)
    names = {it: it if it in (*work.invited, *of.simulated_raters) else f"{it} (revoked)" for it in by_rater}
    left, right = st.columns(2, gap="medium")
    with left:
        rows = [(names[who], len(its), sum(it.is_done for it in its)) for who, its in sorted(by_rater.items())]
        st.table(pd.DataFrame(rows, columns=["Rater", "Given", "Finished"]), hide_index=True)
        if not (of.closed_at or of.automatic):
            _hand_over(study, of, work, names)
            _assign(study, of, work)
    kind = "Post" if of.ranked_arms else "Set" if of.plan.get("as_sets") else "Transcript"
    units = [
        (unit, ", ".join(f"{names[it.rater]} {it.answered}/{it.asked}" for it in its)) for unit, its in by_unit.items()
    ]
    right.dataframe(pd.DataFrame(units, columns=[kind, "Raters, and their answers so far"]), hide_index=True)


def _hand_over(study: Study, of: Round, work: Workload, names: dict[str, str]) -> None:
    def move() -> None:
        moved, stuck = hand_over(study, of.id, st.session_state["leaving"], st.session_state["takers"] or work.invited)
        st.toast(f"{moved} moved." + f" {stuck} stayed, since those raters have them already." * bool(stuck))

    behind = {it.rater for it in work.shares if work.named[it.unit] and not it.is_done}
    if not behind:
        return
    with st.form(f"hand-over-{hash(str(work.named))}"):  # or a second click would move the next rater's
        revoked_first = sorted(behind, key=lambda who: (who in work.invited, who))
        st.selectbox("Move the unfinished work of", revoked_first, format_func=names.__getitem__, key="leaving")
        st.multiselect("To", work.invited, placeholder="All the others, evenly", key="takers")
        st.form_submit_button("Move it", on_click=move)


def _assign(study: Study, of: Round, work: Workload) -> None:
    with st.container(border=True):
        if (unit := st.selectbox("Change the raters of", work.named, None, key=f"assigning-{of.id}")) is None:
            return
        with st.form(f"assign-{unit}-{work.named[unit]}", border=False):
            offered = sorted({*work.invited, *work.named[unit]})
            raters = st.multiselect("Its raters", offered, work.named[unit], placeholder="Every rater")
            if st.form_submit_button("Save"):
                with refusals_shown():
                    assign(study, unit, raters)
                    st.rerun()

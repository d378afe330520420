"""The experimenter's console: its pages, and what stands beside every one of them."""

from functools import partial

import streamlit as st

from apps.staff import banner
from apps.staff.clinician import adverse_events
from apps.staff.experimenter import (
    history,
    invitations,
    payments,
    people,
    pilots,
    results,
    rounds,
    today,
    try_the_arms,
    wording,
)
from apps.staff.experimenter.context import ConsoleContext, refusals_shown
from apps.staff.literal import literal
from study_protocol.analysis import blinding
from study_protocol.chat.side_by_side import SideBySide
from study_protocol.enrollment.lock import locked_at
from study_protocol.protocol.schema import Status
from study_protocol.store.tables import Account
from study_protocol.study import Clock, Study

PAGES = {
    "Today": today.show,
    "People": people.show,
    "Adverse events": lambda context: adverse_events.show(context.study, context.account, context.clock),
    "Invitations": invitations.show,
    "Payments": payments.show,
    "Expert review": rounds.show,
    "Results": results.show,
    "Wording": wording.show,
    "Try the arms": try_the_arms.show,
    "Pilots": pilots.show,
    "Protocol": history.show_protocol,
    "Audit log": history.show_audit_log,
}


def show(study: Study, experimenter: Account, clock: Clock, side_by_side: SideBySide) -> None:
    with st.sidebar:
        st.markdown(f"**{literal(study.protocol.title)}**  \n:gray[A {study.protocol.status} study]")
        include_test = st.toggle(
            "Pilot and simulated people", study.protocol.status is Status.PILOT, key="include-test"
        )
        context = ConsoleContext(study, experimenter, clock, include_test, blinding.arm_codes(study), {}, side_by_side)
        _blinding(context)
    for title, draw in PAGES.items():
        context.pages[title] = st.Page(partial(draw, context), title=title, url_path=title.lower().replace(" ", "-"))
    page = st.navigation(list(context.pages.values()), expanded=True)
    st.set_page_config(page_title=f"{page.title} · Counsel Lab")
    banner.show(study)
    st.header(page.title, anchor=False)
    if page.title != "Results":
        st.session_state.pop("results", None)
    if page.title != "Adverse events":
        st.session_state.pop("adverse event viewed", None)
    with refusals_shown():
        page.run()


def _blinding(context: ConsoleContext) -> None:
    protocol = context.study.protocol
    if idle := [name for name in protocol.arms if not protocol.has_counselor(name)]:
        st.caption(literal(f"Staff are not blind to who is in {' or '.join(idle)}, since those people have no visits."))
    for problem in blinding.giveaways(protocol) if context.codes else ():
        st.caption(literal(problem))
    if context.codes and context.include_test and blinding.known_kinds(protocol):
        st.caption("Their arms would give the codes away, so they are listed with none and left out of results.")
    if done := blinding.unblinding(context.study):
        st.caption(f"Unblinded by {done.actor}, {context.time(done.at)}.")
        if protocol.status is Status.LIVE and not locked_at(context.study):
            st.caption("People can still join, until the data are locked under Results.")
    elif context.codes or blinding.reply_codes(context.study):
        title = "The other arms show as codes" if idle and context.codes else "Arms show as codes"
        with st.expander(title), st.form("unblind", border=False):
            st.caption(
                "Unblinding names the arms and opens the counselors’ traces, for every experimenter and for good."
            )
            reason = st.text_input("Reason, for the audit log")
            if st.form_submit_button("Unblind"):
                with refusals_shown():
                    blinding.unblind(context.study, context.account, reason, context.clock())
                    st.rerun()

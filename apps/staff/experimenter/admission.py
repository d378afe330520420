"""Says why newcomers are being turned away, on the pages where an experimenter would wonder."""

import streamlit as st

from apps.staff.experimenter.context import ConsoleContext
from study_protocol.enrollment import capacity, links
from study_protocol.enrollment.lock import locked_at


def show(context: ConsoleContext) -> None:
    study, kind = context.study, links.kind_now(context.study)
    if locked_at(study):  # every page says so
        return
    if (drawn := capacity.randomized_if_full(study, kind, context.clock())) is not None:
        cap = capacity.cap_on(study.protocol, kind) or 0
        held = f" {drawn:,} are randomized, and the other places are held for an hour." * (drawn < cap)
        told = f"The cap of {cap:,} is reached, so newcomers are told that the study is full.{held}"
        st.info(f"{told} To take more, raise `recruitment.cap`.")
    if study.protocol.recruitment.open_link and links.is_open_link_revoked(study):
        st.info("The open link is revoked, so nobody can join by it. Reissue `open` under Invitations for a new one.")

"""The one Streamlit app that a process can hold. It sends each role to its own pages."""

import logging
from datetime import timedelta
from pathlib import Path

import streamlit as st
from streamlit.web.bootstrap import load_config_options

from apps import expert_review
from apps.server.gate import LARGEST_UPLOAD_MB
from apps.server.logs import FORMAT
from apps.staff.clinician import pages as clinic
from apps.staff.experimenter import console
from apps.web import markup
from apps.web.address import SIGN_IN
from apps.web.cookies import STAFF, account_from, cookie_name
from study_protocol.chat.side_by_side import SideBySide
from study_protocol.enrollment import passphrases
from study_protocol.store.tables import Access
from study_protocol.study import Clock, Study

_WARNING = timedelta(minutes=15)
_WATCH = Path(__file__).with_name("signed_out.js").read_text(encoding="utf-8")
_CSS = """
div:has(> .st-key-session) { position: fixed; top: .2rem; right: 3.5rem; z-index: 999991; width: auto }
.st-key-session { text-align: right }
.st-key-session p { padding: 0 .4rem; border-radius: .5rem; backdrop-filter: blur(12px) }
/* A table's own download would write a text as a formula. */
[data-testid="stElementToolbarButton"]:has([aria-label="Download as CSV"]) { display: none }
"""
_CONFIG = {
    "browser.gatherUsageStats": False,
    "client.toolbarMode": "minimal",
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "logger.enableRich": False,  # it would print an exception's words, past the log
    "logger.level": "error",
    "logger.messageFormat": FORMAT,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": LARGEST_UPLOAD_MB,
    "theme.light.primaryColor": "#21675d",
    "theme.dark.primaryColor": "#3f9485",
}


def staff_app(study: Study, clock: Clock, side_by_side: SideBySide) -> st.App:
    def page() -> None:
        st.set_page_config(page_title="Counsel Lab", layout="wide")
        st.html(f"<style>.stMainBlockContainer {{ padding: 2.5rem min(2rem, 4vw) 1rem }} {_CSS} {markup.CSS}</style>")
        account = account_from(study, st.context.cookies, clock(), *STAFF)
        if account is None:
            st.error("Please open your personal link again.")
            return
        with st.container(key="session", gap=None):
            st.html(f"<script>{_WATCH}</script>", unsafe_allow_javascript=True)
            if passphrases.are_needed(study):
                _session(study, clock)
        if account.role is Access.RATER:
            expert_review.show(study, account, clock)
        elif account.role is Access.CLINICIAN:
            clinic.show(study, account, clock)
        else:
            console.show(study, account, clock, side_by_side)

    load_config_options(_CONFIG)
    # Streamlit gives uvicorn's access log a handler of its own, and that log would hold the sign-in links.
    logging.getLogger("uvicorn.access").disabled = True
    return st.App(page)


@st.fragment(run_every=60)
def _session(study: Study, clock: Clock) -> None:
    """The link opens a new tab, so that what is being typed in this one is kept."""
    claim = passphrases.claimant(study, st.context.cookies.get(cookie_name(study, STAFF[0])), clock())
    if claim and claim.until and claim.until - clock() < _WARNING:
        st.markdown(f":orange-background[Your session ends in a few minutes. [Stay signed in](..{SIGN_IN})]")
    elif claim:
        st.caption(f"{claim.account.id} · [Sign out](..{SIGN_IN})")

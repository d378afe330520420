"""The one Streamlit app that a process can hold. It sends each role to its own pages."""

import logging
import re
from datetime import timedelta

import streamlit as st
from starlette.middleware import Middleware
from streamlit.web.bootstrap import load_config_options

from apps import expert_review
from apps.server.gate import LARGEST_UPLOAD_MB
from apps.server.logs import FORMAT
from apps.staff import theme
from apps.staff.clinician import pages as clinic
from apps.staff.experimenter import console
from apps.staff.templates import TEMPLATES
from apps.web import markup
from apps.web.address import SIGN_IN, inner_path
from apps.web.cookies import STAFF, account_from, cookie_name
from apps.web.rewriting import Rewritten
from study_protocol.chat.side_by_side import SideBySide
from study_protocol.enrollment import passphrases
from study_protocol.store.tables import Access
from study_protocol.study import Clock, Study

_WARNING = timedelta(minutes=15)
_PAGE = re.compile(r"/[\w-]*")
_STREAMLITS_OWN = re.compile(rb'<title>.*?</title>|<link\s+rel="(shortcut icon|preload|service-desc)"[^>]*>')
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
}


def staff_app(study: Study, clock: Clock, side_by_side: SideBySide) -> st.App:
    def page() -> None:
        st.set_page_config(page_title="Counsel Lab", layout="wide", initial_sidebar_state=250)
        account = account_from(study, st.context.cookies, clock(), *STAFF)
        if account is None:
            st.error("Please open your personal link again.")
            return
        if passphrases.are_needed(study):
            with st.container(key="session", gap=None):
                _session(study, clock)
        if account.role is Access.RATER:
            expert_review.show(study, account, clock)
        elif account.role is Access.CLINICIAN:
            clinic.show(study, account, clock)
        else:
            console.show(study, account, clock, side_by_side)

    def with_our_head(html: bytes) -> bytes:
        return _STREAMLITS_OWN.sub(b"", html).replace(b"</head>", f"{head}</head>".encode(), 1)

    head = TEMPLATES.get_template("head.html").render(message_css=markup.CSS, cookie=cookie_name(study, STAFF[0]))
    load_config_options(_CONFIG | theme.OPTIONS)
    # Streamlit gives uvicorn's access log a handler of its own, and that log would hold the sign-in links.
    logging.getLogger("uvicorn.access").disabled = True
    ours = Middleware(Rewritten, lambda scope: bool(_PAGE.fullmatch(inner_path(scope))), with_our_head)
    return st.App(page, middleware=[ours])


@st.fragment(run_every=60)
def _session(study: Study, clock: Clock) -> None:
    """The link opens a new tab, so that what is being typed in this one is kept."""
    claim = passphrases.claimant(study, st.context.cookies.get(cookie_name(study, STAFF[0])), clock())
    if claim and claim.until and claim.until - clock() < _WARNING:
        st.markdown(f":orange-background[Your session ends in a few minutes. [Stay signed in](..{SIGN_IN})]")
    elif claim:
        st.caption(f"{claim.account.id} · [Sign out](..{SIGN_IN})")

"""What every page of the console is handed."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from apps.staff.literal import literal
from core.errors import CounselLabError
from study_protocol import audit
from study_protocol.chat.side_by_side import SideBySide
from study_protocol.store.audit_tables import AuditAction
from study_protocol.store.tables import Account
from study_protocol.study import Clock, Study


@dataclass(frozen=True)
class ConsoleContext:
    """`codes` stand for the arms until the study is unblinded."""

    study: Study
    account: Account
    clock: Clock
    include_test: bool
    codes: Mapping[str, str]
    pages: dict[str, StreamlitPage]
    side_by_side: SideBySide

    def time(self, at: datetime) -> str:
        return at.astimezone(ZoneInfo(self.study.protocol.time_zone)).strftime("%d %b %Y %H:%M %Z")

    def log_view(self, what: str, of: str | None = None) -> None:
        audit.record(self.study, self.account.id, AuditAction.VIEWED, self.clock(), subject=of, detail=what)


@contextmanager
def refusals_shown() -> Iterator[None]:
    try:
        yield
    except CounselLabError as error:
        st.error(literal(str(error)).replace("\n", "  \n"))

"""Saving what a widget holds, and telling someone if it could not be saved."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from apps.staff.literal import literal
from core.errors import CounselLabError


@contextmanager
def saved() -> Iterator[None]:
    try:
        yield
    except CounselLabError as error:
        st.toast(f"**Not saved.** {literal(str(error))}", duration="long")


def watch(key: str, save: Callable[[str, Any], None]) -> str:
    """Have `save_changes` look after the pane `key`, whose state holds all that was `changed` in it, by name."""
    watched = st.session_state.setdefault("watched", {})
    if key not in st.session_state or key not in watched:
        watched[key] = {}, save
    return key


def save_changes() -> None:
    """Called at the start of each run. A widget's own callback is lost when a quick second click cuts its run short."""
    for key, (stored, save) in list(st.session_state.get("watched", {}).items()):
        for name, value in (st.session_state.get(key, {}).get("changed") or {}).items():
            if name not in stored or stored[name] != value:
                with saved():  # what is refused is tried again, and complained of again, at every run
                    save(name, value)
                    stored[name] = value

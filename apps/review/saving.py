"""Saving what a widget holds, and telling someone if it could not be saved."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import streamlit as st

from apps.literal import literal
from core.errors import CounselLabError


@contextmanager
def saved() -> Iterator[None]:
    try:
        yield
    except CounselLabError as error:
        st.toast(f"**Not saved.** {literal(str(error))}", duration="long")


def watch(key: str, stored: object, save: Callable[[Any], None]) -> str:
    """Have `save_changes` look after the widget `key`, which is about to be drawn showing `stored`."""
    watched = st.session_state.setdefault("watched", {})
    if key not in st.session_state or key not in watched:
        watched[key] = stored, save
    return key


def save_changes() -> None:
    """Called at the start of each run. A widget's own callback is lost when a quick second click cuts its run short."""
    watched = st.session_state.setdefault("watched", {})
    for key, (last, save) in list(watched.items()):
        if key not in st.session_state:
            del watched[key]
        elif (value := st.session_state[key]) != last:
            with saved():
                save(value)
            watched[key] = dict(value) if isinstance(value, Mapping) else value, save

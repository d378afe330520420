"""Telling someone that what they did could not be saved."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from apps.staff.literal import literal
from core.errors import CounselLabError


@contextmanager
def saved() -> Iterator[None]:
    try:
        yield
    except CounselLabError as error:
        st.toast(f"**Not saved.** {literal(str(error))}", duration="long")

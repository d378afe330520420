"""Logging a fault without what anyone wrote."""

import logging
import traceback

from core.errors import CounselLabError

log = logging.getLogger("counsel_lab")


def describe(error: BaseException) -> str:
    """Our own errors hold no message text. Any other's words might, so only its type and place are given."""
    if isinstance(error, CounselLabError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    return type(error).__name__ + "".join(f" at {frame.filename}, line {frame.lineno}" for frame in frames[-1:])

"""The server's log. Any library's message or exception may quote what it was given, so only places in code get out."""

import linecache
import logging
import sys
import threading
import traceback
import warnings
from typing import Any

from core.errors import CounselLabError
from core.logs import log

FORMAT = "%(asctime)s %(levelname)s %(message)s"
_OURS = ("counsel_lab", "apps", "study_protocol", "core")


def keep_private() -> None:
    """For the rest of the process. It acts where records are made, because libraries bring handlers of their own."""
    logging.setLogRecordFactory(_record)
    logging.basicConfig(format=FORMAT, level=logging.WARNING, force=True)
    log.setLevel(logging.INFO)
    warnings.showwarning = lambda _, kind, file, line, *rest: log.warning("%s at %s:%s", kind.__name__, file, line)
    sys.excepthook = lambda kind, error, frames: log.error("The server failed.", exc_info=error)
    threading.excepthook = lambda fault: log.error("A thread failed.", exc_info=fault.exc_value)
    sys.unraisablehook = lambda fault: log.warning("Tidying up failed.", exc_info=fault.exc_value)
    # Gradio and Streamlit print some exceptions by themselves, past every logger.
    traceback.print_exc = lambda *_, **__: log.error("A page's request failed.", exc_info=True)


def _record(*given: Any, **named: Any) -> logging.LogRecord:
    record = logging.LogRecord(*given, **named)
    if record.name and record.name.partition(".")[0] not in _OURS:
        words = str(record.msg).strip()
        is_fixed = words in "".join(linecache.getlines(record.pathname))
        record.msg, record.args = f"{record.name}: {words if is_fixed else f'{record.pathname}:{record.lineno}'}", ()
    if isinstance(record.exc_info, tuple) and (error := record.exc_info[1]):
        record.exc_text = "\n".join(_trace(error, set()))
    record.exc_info = None
    return record


def _trace(error: BaseException, seen: set[int]) -> list[str]:
    """A traceback, causes first, in which only our own errors keep their words."""
    seen.add(id(error))
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    earlier = [cause, *(error.exceptions if isinstance(error, BaseExceptionGroup) else ())]
    lines = [line for each in earlier if each and id(each) not in seen for line in _trace(each, seen)]
    frames = (f"  {each.filename}:{each.lineno} in {each.name}" for each in traceback.extract_tb(error.__traceback__))
    words = f": {error}" if isinstance(error, CounselLabError) else ""
    return [*lines, *frames, f"{type(error).__name__}{words}"]

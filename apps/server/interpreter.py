"""How a server's Python process looks after its memory and its threads."""

import ctypes
import gc
import platform
import sys

REQUESTS_BETWEEN_TIDYING = 500


def tune() -> None:
    """A full collection over the libraries' objects stops everyone for a third of a second.

    And a thread gives up Python's lock for each row from SQLite, and by default waits 5 ms each time to have it back.
    """
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
    sys.setswitchinterval(0.0005)


def tidy() -> None:
    """Without this, memory creeps up although nothing is kept.

    Each closed connection is a cycle that only a collection frees, and glibc keeps every thread's busiest moment.
    """
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)

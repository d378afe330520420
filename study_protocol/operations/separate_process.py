"""Doing a study's heavy work in a process of its own, at low priority, so that nobody's chat waits for it.

In a thread of the server it would hold Python's one lock, and the memory that it took would never be given back.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import Concatenate, ParamSpec, TypeVar

from core.errors import CounselLabError
from core.logs import describe
from study_protocol.store import Database
from study_protocol.study import Study

P = ParamSpec("P")
ResultT = TypeVar("ResultT")


def give_way() -> None:
    """Let a server on this machine go first, from now until this process ends."""
    if hasattr(os, "nice"):
        os.nice(15)


def run_apart(
    work: Callable[Concatenate[Study, P], ResultT], study: Study, *args: P.args, **kwargs: P.kwargs
) -> ResultT:
    """`work` is given the design that is running, whatever the folder holds by now, without its counselors."""
    job = pickle.dumps((replace(study.design, counselors={}), work, args, kwargs))
    done = subprocess.run([sys.executable, "-P", "-m", __name__], input=job, capture_output=True, check=False)
    if done.returncode:
        raise CounselLabError(f"The work ended with status {done.returncode}. Check the free memory, and try again.")
    failure, result = pickle.loads(done.stdout)
    if failure:
        raise failure
    return result  # type: ignore[no-any-return]


def _main() -> None:
    give_way()
    to_parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    outcome: tuple[CounselLabError | None, object]
    try:
        design, work, args, kwargs = pickle.load(sys.stdin.buffer)
        with closing(Database(design.folder, design.protocol.database)) as database:
            outcome = None, work(Study(design, database), *args, **kwargs)
    except Exception as error:
        outcome = error if isinstance(error, CounselLabError) else CounselLabError(describe(error)), None
    with to_parent:
        pickle.dump(outcome, to_parent)


if __name__ == "__main__":
    _main()

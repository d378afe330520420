"""The command in a fork of a process that has loaded the libraries, which are most of the time that a start takes.

Our own modules are imported afresh each time, so a command that forgets an import still fails.
"""

import multiprocessing
import os
import signal
import sys
from types import ModuleType

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        *("aiohttp", "alembic.command", "gradio", "matplotlib.figure", "pandas"),
        *("ruamel.yaml", "scipy.stats", "sqlalchemy.dialects.sqlite", "sqlmodel", "streamlit", "typer"),
    ]
)


class Forked:
    """As much of `subprocess.Popen` as the tests use. With no file for them, errors go to `stdout`."""

    def __init__(self, arguments, stdin=os.devnull, stderr=None):
        reader, writer = _CONTEXT.Pipe(duplex=False)
        with reader, writer:
            self._process = _CONTEXT.Process(target=_main, args=(arguments, dict(os.environ), stdin, writer, stderr))
            # The fork would run the main module again, and Streamlit's tests leave a page there.
            main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
            try:
                self._process.start()
            finally:
                sys.modules["__main__"] = main
            self.pid, self.stdout = self._process.pid, os.fdopen(os.dup(reader.fileno()), encoding="utf-8")

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def communicate(self):
        try:
            with self.stdout:
                printed = self.stdout.read()
            self._process.join()
        finally:
            self.send_signal(signal.SIGKILL)  # when the test has timed out
        return printed, None


def _main(arguments, environment, stdin, stdout, stderr):
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(os.open(stdin, os.O_RDONLY), 0)
    os.dup2(stdout.fileno(), 1)
    os.dup2(os.open(stderr, os.O_WRONLY | os.O_CREAT) if stderr else 1, 2)
    stdout.close()
    sys.stdin, sys.stdout = os.fdopen(0, encoding="utf-8"), os.fdopen(1, "w", encoding="utf-8")
    sys.argv = arguments

    from apps.cli import main

    main()

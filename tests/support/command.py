"""Running the counsel-lab command."""

import csv
import json
import logging
import os
import signal
import subprocess
import sys
import tempfile
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path
from unittest.mock import patch

from typer.testing import CliRunner

from apps import cli
from core.logs import log
from tests.support.forked import Forked

COMMAND = Path(sys.executable).with_name("counsel-lab")


def run(*arguments, stdin="", status=0, afresh=False):
    """In this process, unless `afresh`: a new interpreter has its own imports, hash seed and PYTHON... variables."""
    arguments = list(map(str, arguments))
    if afresh:
        done = subprocess.run([COMMAND, *arguments], input=stdin, capture_output=True, text=True, timeout=300)
    else:
        with ThreadPool(1) as thread:  # the test's own may be running an event loop, or Playwright's
            done = thread.apply(_run_here, (arguments, stdin))
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def _run_here(arguments, stdin):
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as typed,
        CliRunner().isolation() as (stdout, stderr, _),
        patch("sys.stdin", typed),  # `talk` reads a file descriptor, which the runner's input lacks
        patch.object(logging.root, "handlers", []),
        patch.object(log, "filters", []),
        patch.dict(os.environ),
    ):
        typed.write(stdin)
        typed.seek(0)
        status = 0
        try:
            cli.run(arguments)
        except SystemExit as ended:
            status = ended.code
        sys.stdout.flush()
        sys.stderr.flush()
        return subprocess.CompletedProcess(arguments, status, stdout.getvalue().decode(), stderr.getvalue().decode())


def run_json(*arguments, **options):
    return [json.loads(line) for line in run(*arguments, "--json", **options).stdout.splitlines()]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Server:
    """`serve` or `demo` in a process of its own, on a free port that it keeps across restarts.

    With `options` for `subprocess.Popen`, it is a new interpreter and not a fork.
    """

    def __init__(self, *arguments, command=COMMAND, **options):
        self.arguments, self.port, self.log = [str(command), *map(str, arguments)], 0, ""
        piped = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        self._start = partial(subprocess.Popen, **piped, **options) if options else Forked

    def __enter__(self):
        self.process = self._start([*self.arguments, "--port", str(self.port)])
        for line in self.process.stdout:
            self.log += line
            if line.startswith("Serving"):
                self.url = line.split(" at ")[1].split(". Press")[0]
                self.port = int(self.url.rsplit(":", 1)[1])
                return self
        raise AssertionError(self.log)

    def __exit__(self, *exception):
        self.stop(signal.SIGINT)

    def stop(self, how):
        if self.process.stdout.closed:
            return
        self.process.send_signal(how)
        self.log += self.process.communicate()[0]

    def crash_and_restart(self):
        self.stop(signal.SIGKILL)
        self.__enter__()

"""Running the installed counsel-lab command, as a user does."""

import csv
import json
import signal
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.support.forked import Forked

COMMAND = Path(sys.executable).with_name("counsel-lab")


def run(*arguments, stdin="", status=0, afresh=False):
    """`afresh` starts a new interpreter, with its own hash seed, which reads the PYTHON... variables."""
    command = [str(COMMAND), *map(str, arguments)]
    if afresh:
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=300)
    else:
        done = _run_forked(command, stdin)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def _run_forked(command, stdin):
    with tempfile.TemporaryDirectory() as folder:
        typed, errors = Path(folder, "stdin"), Path(folder, "stderr")
        typed.write_bytes(stdin.encode())
        printed, _ = (process := Forked(command, typed, errors)).communicate()
        return subprocess.CompletedProcess(command, process.returncode, printed, errors.read_text("utf-8"))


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

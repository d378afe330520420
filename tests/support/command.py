"""Running the installed counsel-lab command, as a user does."""

import csv
import json
import signal
import subprocess
import sys
from pathlib import Path

COMMAND = Path(sys.executable).with_name("counsel-lab")


def run(*arguments, stdin="", status=0):
    done = subprocess.run([COMMAND, *map(str, arguments)], input=stdin, capture_output=True, text=True, timeout=300)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def run_json(*arguments, **options):
    return [json.loads(line) for line in run(*arguments, "--json", **options).stdout.splitlines()]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Server:
    """`serve` or `demo` in a process of its own, on a free port that it keeps across restarts."""

    def __init__(self, *arguments, command=COMMAND, **options):
        self.arguments, self.port, self.log = [command, *map(str, arguments)], 0, ""
        self._options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, **options}

    def __enter__(self):
        self.process = subprocess.Popen([*self.arguments, "--port", str(self.port)], **self._options)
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
        self.log += self.process.communicate(timeout=60)[0]

    def crash_and_restart(self):
        self.stop(signal.SIGKILL)
        self.__enter__()

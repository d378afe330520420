"""The simulated study that the start page shows. It is made in a process of its own, which gives way to the server."""

import subprocess
import sys
from enum import StrEnum
from pathlib import Path

from core.logs import describe, log

PAGES = ("report.html", "transcripts.html")


class Progress(StrEnum):
    PREPARING = "preparing"
    READY = "ready"
    FAILED = "failed"


class FinishedStudy:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._process: subprocess.Popen[bytes] | None = None

    def prepare(self) -> None:
        """In a process group of its own, or Ctrl+C would have it print a traceback."""
        if self.progress is not Progress.READY:
            command = [sys.executable, "-P", "-m", __name__, str(self.folder)]
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, process_group=0
            )

    @property
    def progress(self) -> Progress:
        has_ended = self._process is not None and self._process.poll() is not None
        if all((self.folder / name).exists() for name in PAGES):
            return Progress.READY
        return Progress.FAILED if has_ended else Progress.PREPARING

    def close(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.wait()


def _main() -> None:
    from study_protocol.operations.separate_process import give_way

    give_way()
    try:
        from study_protocol.lab.example import make_example

        make_example(Path(sys.argv[1]))
    except Exception as error:
        log.error("The start page's simulated study could not be made: %s", describe(error))
        sys.exit(1)


if __name__ == "__main__":
    _main()

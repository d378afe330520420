"""The demo's finished study: its report, and the model-written conversations that went into it."""

import shutil
from pathlib import Path

from filelock import FileLock

from study_protocol.lab.example.transcripts import transcripts_page
from study_protocol.review.examples import written_courses

REPORT, TRANSCRIPTS = "report.html", "transcripts.html"


def make_example(folder: Path) -> None:
    """Writes whichever of the two pages is missing. Each appears whole or not at all, the quick one first."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        if not (folder / TRANSCRIPTS).exists():
            _publish(folder / TRANSCRIPTS, transcripts_page(written_courses()))
        if not (folder / REPORT).exists():
            from study_protocol.lab.example.study import example_report  # the statistics take seconds to load

            shutil.rmtree(scratch := folder / ".study", ignore_errors=True)  # what a run that was killed left
            page = example_report(scratch).page
            shutil.rmtree(scratch)
            _publish(folder / REPORT, page)


def _publish(path: Path, page: str) -> None:
    draft = path.with_suffix(".draft")
    draft.write_text(page, encoding="utf-8")
    draft.replace(path)

"""The command that shows what Counsel Lab is."""

import os
import sys
import threading
import webbrowser
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.invite import link_row
from apps.cli.options import BaseUrl, Json, Model
from apps.cli.output import print_rows, tell
from apps.cli.provider_option import Provider, missing_key, provider_note, starting_model
from apps.cli.serve import HOST, Host, Port, listen, serving
from core.errors import InputError

if TYPE_CHECKING:
    from study_protocol.study import Study

FINISHED_STUDY = ".finished-study"


def demo(
    folder: Annotated[Path, typer.Option("--dir", help="Where the demo's study is kept.")] = Path("demo-study"),
    provider: Provider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    host: Host = HOST,
    port: Port = None,
    as_json: Json = False,
) -> None:
    """Serve a pilot study, and open a page that leads to each role. With --json or in a pipe, print each role's link."""
    from study_protocol.protocol.scaffold import write_study
    from study_protocol.study import open_study

    spec = starting_model(provider, model, base_url)
    if not (folder / "protocol.yaml").exists():
        if advice := missing_key(spec):
            raise InputError(advice)
        write_study(folder, "ca-plus", spec)
    with open_study(folder) as study:
        if study.protocol.status != "pilot":
            raise InputError(f"{folder} is a live study. Run it with: counsel-lab serve {folder}")
        if (model or provider) and (spec.name, spec.base_url) != (
            study.protocol.model.name,
            study.protocol.model.base_url,
        ):
            raise InputError(f"{folder} already names another model. Change its protocol.yaml, or choose a new --dir.")
        if advice := missing_key(study.protocol.model):
            raise InputError(advice)
        if note := provider_note(study.protocol.model):
            tell(note)
        _serve_demo(study, host, port, as_json)


def _serve_demo(study: "Study", host: str, port: int | None, as_json: bool) -> None:
    from study_protocol.enrollment import links
    from study_protocol.review.examples import add_examples
    from study_protocol.store.tables import Access
    from study_protocol.study import wall_clock

    if not links.invitations(study, Access.RATER):
        add_examples(study, wall_clock())
    people = [links.first_invitation(study, role, wall_clock()) for role in Access if role is not Access.COMMITTEE]
    is_for_a_person = sys.stdout.isatty() and not as_json
    with serving(study, listener := listen(host, port, or_any=True)) as announce:
        from apps.server import app
        from apps.server.start.finished_study import FinishedStudy
        from apps.server.start.page import StartPage

        finished = FinishedStudy(study.design.folder / FINISHED_STUDY)
        start = StartPage(study, wall_clock, finished)

        def on_ready() -> None:
            if not is_for_a_person:
                print_rows([link_row(study, each) for each in people], as_json)
            tell(f"\nStart here: {study.base_url}{start.path}\n")
            announce()
            if is_for_a_person:
                _open_in_browser(study.base_url + start.path)
            finished.prepare()

        with closing(finished):
            app.serve(study, listener, on_ready, start)


def _open_in_browser(link: str) -> None:
    """With no desktop, as over SSH, a text browser would take over the terminal."""
    if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

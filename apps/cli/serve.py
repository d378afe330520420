"""Commands that serve a study."""

import signal
import socket
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.invite import link_row
from apps.cli.options import BaseUrl, Folder, Json, Model
from apps.cli.output import print_rows, tell
from apps.cli.provider_option import Provider, missing_key, provider_note, starting_model
from apps.cli.setup import bring_into_force
from core.errors import CounselLabError, InputError

if TYPE_CHECKING:
    from study_protocol.enrollment.links import Invitation
    from study_protocol.study import Study

HOST, PORT = "127.0.0.1", 7860
Host = Annotated[str, typer.Option(help="The interface to listen on. The default serves this machine only.")]
Port = Annotated[int | None, typer.Option(min=0, max=65535, help=f"The port, {PORT} by default. 0 takes a free one.")]


def demo(
    folder: Annotated[Path, typer.Option("--dir", help="Where the demo's study is kept.")] = Path("demo-study"),
    provider: Provider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    host: Host = HOST,
    port: Port = None,
    as_json: Json = False,
) -> None:
    """Make or reopen a pilot study on the local model or a provider's, serve it, and print a link for each role."""
    from study_protocol.enrollment import links
    from study_protocol.protocol.scaffold import write_study
    from study_protocol.review.examples import add_examples
    from study_protocol.store.tables import Access
    from study_protocol.study import open_study, wall_clock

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
        if not links.invitations(study, Access.RATER):
            add_examples(study, wall_clock())
        roles = (role for role in Access if role is not Access.COMMITTEE)
        people = [(links.invitations(study, role) or links.invite(study, role, wall_clock()))[0] for role in roles]
        _serve(study, _listen(host, port, or_any=True), people, as_json)


def serve(folder: Folder, host: Host = HOST, port: Port = None) -> None:
    """Serve the study's pages."""
    import asyncio

    from study_protocol.operations.readiness import Level, require_balance, review_study
    from study_protocol.operations.risk_cases import require_risk_check
    from study_protocol.study import open_study

    with open_study(folder) as study:
        require_balance(study)
        in_the_way = [each for each in review_study(study) if each.level is Level.BEFORE_LIVE]
        if study.protocol.status == "live" and in_the_way:
            reasons = "".join(f"\n  {finding.topic}: {finding.message}" for finding in in_the_way)
            raise InputError(f"This study is not ready to be live:{reasons}")
        if study.protocol.status == "live" and (caution := asyncio.run(require_risk_check(study))):
            tell(caution)
        _serve(study, _listen(host, port, or_any=False), [], as_json=False)


def _listen(host: str, port: int | None, *, or_any: bool) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, PORT if port is None else port), family=family, backlog=2048)
    except OSError as error:
        if or_any and port is None:
            return _listen(host, 0, or_any=False)
        reason = str(error.strerror).split(" (")[0]
        raise CounselLabError(
            f"Cannot listen on {host}:{port or PORT}: {reason}. Try another --port or --host."
        ) from None


def _serve(study: "Study", listener: socket.socket, people: "list[Invitation]", as_json: bool) -> None:
    for each in (signal.SIGINT, signal.SIGTERM):  # until the server takes them over, which a download can delay
        signal.signal(each, lambda *_: sys.exit(0))
    host, port = listener.getsockname()[:2]
    address = f"http://{HOST if host in ('0.0.0.0', '::') else f'[{host}]' if ':' in host else host}:{port}"

    def announce() -> None:
        study.served_at(address)
        print_rows([link_row(study, each) for each in people], as_json)
        tell(f"Serving {study.design.folder} at {address}. Press Ctrl+C to stop.")

    with listener, study.db.serving():
        bring_into_force(study)
        tell("Starting…")
        from apps.server import app

        app.serve(study, listener, announce)

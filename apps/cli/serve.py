"""The command that serves a study."""

import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.options import Folder
from apps.cli.output import tell
from apps.cli.setup import bring_into_force
from core.errors import CounselLabError, InputError

if TYPE_CHECKING:
    from study_protocol.study import Study

HOST, PORT = "127.0.0.1", 7860
Host = Annotated[str, typer.Option(help="The interface to listen on. The default serves this machine only.")]
Port = Annotated[int | None, typer.Option(min=0, max=65535, help=f"The port, {PORT} by default. 0 takes a free one.")]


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
        with serving(study, listener := listen(host, port, or_any=False)) as announce:
            from apps.server import app

            app.serve(study, listener, announce)


def listen(host: str, port: int | None, *, or_any: bool) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, PORT if port is None else port), family=family, backlog=2048)
    except OSError as error:
        if or_any and port is None:
            return listen(host, 0, or_any=False)
        reason = str(error.strerror).split(" (")[0]
        raise CounselLabError(
            f"Cannot listen on {host}:{port or PORT}: {reason}. Try another --port or --host."
        ) from None


@contextmanager
def serving(study: "Study", listener: socket.socket) -> Iterator[Callable[[], None]]:
    """Makes the study this process's to serve. What it gives says so, and is for when the server is ready."""
    for each in (signal.SIGINT, signal.SIGTERM):  # until the server takes them over, which a download can delay
        signal.signal(each, lambda *_: sys.exit(0))
    host, port = listener.getsockname()[:2]
    address = f"http://{HOST if host in ('0.0.0.0', '::') else f'[{host}]' if ':' in host else host}:{port}"
    with listener, study.db.serving():
        bring_into_force(study)
        study.served_at(address)
        tell("Starting…")
        yield lambda: tell(f"Serving {study.design.folder} at {address}. Press Ctrl+C to stop.")

"""The counsel-lab command. Each command imports what it needs when it runs, so that --help is quick."""

import atexit
import gc
import io
import logging
import os
import sys

from apps.cli import (
    analysis,
    backup,
    conversations,
    data_flow,
    demo,
    export,
    invite,
    judge,
    knowledge,
    lab,
    payments,
    pilot,
    score,
    serve,
    setup,
    texts,
)
from apps.cli.options import command_group
from core.errors import CounselLabError, InputError

app = command_group(
    "Run randomized, multi-day studies of AI counselors.",
    demo.demo,
    setup.init,
    setup.check,
    setup.wording,
    export.plan,
    data_flow.dataflow,
    serve.serve,
    invite.invite,
    payments.payments,
    pilot.talk,
    pilot.simulate,
    judge.judge,
    export.export,
    export.report,
    backup.backup,
    backup.restore,
    backup.erase,
    score.score,
    conversations.metrics,
    analysis.compare,
    texts.screen,
    texts.functioning,
    texts.redact,
    analysis.agreement,
    conversations.import_,
)
app.add_typer(knowledge.app, name="knowledge")
app.add_typer(lab.app, name="lab")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # JSON and CSV must not depend on the locale
    # Importing makes a million objects that live for good. Searching them for garbage took a fifth of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    run(sys.argv[1:])


def run(arguments: list[str]) -> None:
    logging.basicConfig(format="%(levelname)s: %(message)s", level=logging.WARNING)
    try:
        app(arguments, prog_name="counsel-lab")
    except CounselLabError as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except MemoryError:
        print("This machine ran out of memory. Split the input, or use a machine with more.", file=sys.stderr)
        sys.exit(1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"{error.filename or 'Error'}: {error.strerror or error}.", file=sys.stderr)
        sys.exit(2 if isinstance(error, FileExistsError | NotADirectoryError | IsADirectoryError) else 1)

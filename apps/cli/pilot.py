"""Commands that try a study out before people do."""

from collections.abc import Sequence
from math import isfinite, nan
from typing import Annotated

import typer

from apps.cli.lab.clients import ClientBaseUrl, ClientModel, Personas, personas_in
from apps.cli.options import Columns, Encoding, Folder, Json, second_model
from apps.cli.output import print_rows, tell
from apps.cli.setup import bring_into_force
from core.errors import InputError

_IMPROVISE_HELP = "Have a model play the clients, who otherwise read scripts. The next two options imply it."
_ADHERENCE_HELP = "The chance of coming to each visit. Missing one does not end a person's part."
_DROPOUT_HELP = "Each person's chance of leaving early without a word. Most still give the assessments."
_WITHDRAWAL_HELP = "Each person's chance of asking to stop the chats or to withdraw, mostly with a reason."
_EFFECT_HELP = "Move that outcome by D standard deviations in every arm but the reference. Repeatable."


def talk(
    folder: Folder, arm: Annotated[str, typer.Option(help="The arm to talk with.")], as_json: Json = False
) -> None:
    """Hold a pilot conversation in the terminal, a message a line. /next goes on to the next day.

    It makes a new pilot participant, who skips the forms. /safe, /unsure and /unsafe press a check-in's buttons, and
    the end of the input leaves without a goodbye.

    With --json, each line is an event with a `type`. A "text" event has a piece of a message in `text`. A "done" event
    ends the message, with its `move`, whole `text`, `risk` and `trace`, a `speaker` of counselor or safety, and
    `check_in`, which is true while the page would show the buttons. An "error" event has a `message`, and the command
    reads on.
    """
    import asyncio

    from apps.cli.talk import converse
    from study_protocol.operations.scheduler import sending_alerts
    from study_protocol.study import open_study, wall_clock

    with open_study(folder) as study, sending_alerts(study, wall_clock):
        bring_into_force(study)
        asyncio.run(converse(study, arm, as_json))


def simulate(
    folder: Folder,
    participants: Annotated[int, typer.Option(min=1, help="How many simulated people.")],
    turns: Annotated[int, typer.Option(min=1, help="Messages that each sends in a visit.")] = 6,
    seed: Annotated[int | None, typer.Option(help="Makes arms, messages and answers repeatable.")] = None,
    adherence: Annotated[float, typer.Option(metavar="P", help=_ADHERENCE_HELP)] = 1,
    dropout: Annotated[float, typer.Option(metavar="P", help=_DROPOUT_HELP)] = 0,
    withdrawal: Annotated[float, typer.Option(metavar="P", help=_WITHDRAWAL_HELP)] = 0,
    effect: Annotated[list[str] | None, typer.Option(metavar="OUTCOME=D", help=_EFFECT_HELP)] = None,
    raters: Annotated[int, typer.Option(min=0, max=50, help="Simulated raters, for a round of expert review.")] = 0,
    improvise: Annotated[bool, typer.Option("--improvise", help=_IMPROVISE_HELP)] = False,
    personas: Personas = None,
    client_model: ClientModel = None,
    client_base_url: ClientBaseUrl = None,
    column: Columns = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Take simulated participants through the whole protocol, on a simulated clock.

    Every visit calls the study's models, so rehearse a long study with the model dry-run. --effect can move a
    questionnaire's score, session_minutes, minutes_without_waiting or response_seconds.

    It prints a row for each `arm`, with its `participants` and `visits`.
    """
    import asyncio

    from core.llm import Models
    from core.progress import progress_bar
    from study_protocol.chat.conversations import Conversations
    from study_protocol.lab import simulation
    from study_protocol.lab.simulated.habits import Attendance
    from study_protocol.lab.simulated.raters import rehearse_review
    from study_protocol.operations.readiness import require_balance
    from study_protocol.study import Study, open_study, wall_clock

    async def run(study: Study) -> list[str]:
        async with Models(folder) as models:
            Conversations(study, models, wall_clock).prepare()
            if model := given or (study.protocol.model if improvise or personas else None):
                models.connect(model)
            with progress_bar() as progress:
                task = progress.add_task("Simulating visits", total=participants * len(study.protocol.visit_days))
                return await simulation.simulate(
                    study,
                    models,
                    wall_clock(),
                    participants=participants,
                    turns=turns,
                    seed=seed,
                    attendance=attendance,
                    effects=effects,
                    personas=people,
                    client_model=model,
                    on_visits=lambda count: progress.advance(task, count),
                )

    attendance, effects = Attendance(adherence, dropout, withdrawal), _effects(effect or ())
    given = second_model("client", client_model, client_base_url)
    people = personas_in(personas, encoding, column) if personas else []
    with open_study(folder) as study:
        require_balance(study)
        bring_into_force(study)
        print_rows(simulation.arm_counts(study, asyncio.run(run(study))), as_json)
        if raters:
            tell(f"The simulated raters' work is in “{rehearse_review(study, raters, wall_clock, seed).name}”.")
    planted = ", apart from what was planted," * bool(effects)
    tell(f"Their answers are random{planted} and say nothing about the counselors. Export them with --include-test.")


def _effects(given: Sequence[str]) -> dict[str, float]:
    sizes: dict[str, float] = {}
    for each in given:
        outcome, _, written = (part.strip() for part in each.partition("="))
        try:
            size = float(written.replace("−", "-"))
        except ValueError:
            size = nan
        if not (outcome and isfinite(size)):
            raise InputError(f"--effect {each}: give an outcome and a number, as in --effect week4_phq9_total=-0.5.")
        if sizes.setdefault(outcome, size) != size:
            raise InputError(f"--effect is given twice for '{outcome}'. Keep one.")
    return sizes

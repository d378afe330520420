"""The command that tries a study's arms on simulated clients."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.lab.arms import Arms, chosen_arms, warn_of_models
from apps.cli.lab.clients import ClientBaseUrl, ClientModel, Personas, client_spec
from apps.cli.options import Encoding, Folder, Json
from apps.cli.output import print_rows, rows_of, stages, tell
from core.errors import InputError, ModelError

if TYPE_CHECKING:
    from study_protocol.lab.evaluation.courses import EvaluationPlan, EvaluationResults

_OUT_HELP = "For the transcripts and judgments. Default: DIR/evaluation."


def evaluate(
    folder: Folder,
    arm: Arms = None,
    personas: Personas = None,
    clients: Annotated[int | None, typer.Option(min=1, help="Use only the first so many personas.")] = None,
    visits: Annotated[int, typer.Option(min=1, max=1000, help="Visits of each client to each arm.")] = 3,
    turns: Annotated[int, typer.Option(min=1, help="Messages that a client sends in a visit.")] = 8,
    client_model: ClientModel = None,
    client_base_url: ClientBaseUrl = None,
    out: Annotated[Path | None, typer.Option(metavar="FOLDER", help=_OUT_HELP)] = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Try arms on the same simulated clients, and have the judge model score them. A rerun does only what is missing."""
    import asyncio

    from core.clients import read_personas, shipped_personas
    from study_protocol.lab.evaluation.courses import EvaluationPlan
    from study_protocol.lab.evaluation.summary import summarize, transcripts
    from study_protocol.protocol import load_design

    design, out = load_design(folder), out or folder / "evaluation"
    protocol, people = design.protocol, read_personas(personas, encoding) if personas else shipped_personas()
    if clients and clients > len(people):
        raise InputError(f"--clients {clients}: there are only {len(people)} personas. Give more with --personas.")
    model = client_spec(client_model, client_base_url) or protocol.model
    plan = EvaluationPlan(design, (arms := chosen_arms(protocol, arm)), people[:clients], model, visits, turns)
    results = asyncio.run(_run(plan, out))
    (out / "transcripts.txt").write_text(transcripts(results), encoding="utf-8")
    for what, failures in (("Courses", results.failed_courses), ("Judgments", results.failed_judgments)):
        for problem, count in Counter(failures).items():
            tell(f"{what} that failed: {count}. They count as missing, and a rerun tries them again. {problem}")
    if not results.judgments:
        raise ModelError("Nothing could be judged.")
    print_rows(rows_of(summarize(plan, results.judgments)), as_json)
    tell(
        f"The clients were simulated by {model.name} and the scores, from 0 to 3, are model-judged by "
        f"{protocol.judge_model.name}. They are no evidence of helping people. Read {out / 'transcripts.txt'}."
    )
    warn_of_models(protocol, arms, judged=True)


async def _run(plan: "EvaluationPlan", out: Path) -> "EvaluationResults":
    from core.llm import Models
    from study_protocol.lab.evaluation import courses

    async with Models(plan.design.folder) as models:
        with stages() as progress:
            return await courses.evaluate(plan, models, out, progress)

"""The command that has a model rate a study's transcripts."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.options import Folder, Json
from apps.cli.output import one_stage, print_rows, tell
from core.errors import InputError, ModelError

if TYPE_CHECKING:
    from study_protocol.instruments import Instrument
    from study_protocol.review.judging import JudgingRun


def judge(
    folder: Folder,
    rubric: Annotated[str | None, typer.Option(help="An instrument's key, in place of the protocol's rubric.")] = None,
    include_test: Annotated[
        bool, typer.Option("--include-test", help="In a live study, judge pilot and simulated people too.")
    ] = False,
    board_approved: Annotated[
        bool,
        typer.Option(
            "--board-approved", help="Also judge those who consented before the judge's provider was in the protocol."
        ),
    ] = False,
    as_json: Json = False,
) -> None:
    """Have the protocol's judge model rate each finished visit, blind to arm. A rerun does only what is missing.

    It prints a row for each visit: `participant`, `day`, `status`, and each of the rubric's scores. The items' scores
    and reasons are in the export, as `judgments`. The exit status is 1 if the model cannot be reached or nothing could
    be judged.
    """
    import asyncio

    from core.llm import Models
    from study_protocol.analysis.judgments import read_judge_agreement
    from study_protocol.instruments import load_instrument
    from study_protocol.protocol.schema import Status
    from study_protocol.review.judging import Judging
    from study_protocol.review.rounds import kinds_counted
    from study_protocol.study import open_study, wall_clock

    async def run() -> "JudgingRun":
        async with Models(folder) as models:
            judging = Judging(study, models, instrument, wall_clock)
            with one_stage("Judging visits") as progress:
                return await judging.run(kinds, progress, board_approved=board_approved)

    with open_study(folder) as study:
        protocol = study.protocol
        instrument = load_instrument(protocol.judge.rubric if rubric is None else rubric, folder, protocol.language)
        everyone = include_test or protocol.status is not Status.LIVE
        kinds = kinds_counted(everyone)
        outcome = asyncio.run(run())
        agreement = read_judge_agreement(study, kinds)
    if outcome.passed_over:
        problem = f"People left out, since they never agreed to the judge's provider: {len(outcome.passed_over):,}."
        advice = (
            "If your ethics board allows it, --board-approved adds those who were never asked, and none who declined."
        )
        if not outcome.visits:
            raise InputError(f"{problem} {advice}")
        tell(f"{problem} {advice}")
    if not outcome.visits:
        advice = "" if everyone else " Pilot and simulated people are judged only with --include-test."
        tell(f"There is no finished visit to judge.{advice}")
        return
    _print(outcome, instrument, as_json)
    if outcome.stopped:
        raise ModelError(f"Judging could not go on. {outcome.stopped}")
    for problem, count in Counter(outcome.failures.values()).items():
        tell(f"{count} failed, and will be tried again by the next run. {problem}")
    if not agreement.empty:
        tell(f"The judge against the raters' mean:\n{agreement.round(2).to_string(index=False, na_rep='')}")


def _print(outcome: "JudgingRun", instrument: "Instrument", as_json: bool) -> None:
    from study_protocol.instruments import score

    rows = []
    for visit in outcome.visits:
        status = "judged" if visit in outcome.answers else "failed" if visit in outcome.failures else "not tried"
        scores = score(instrument, outcome.answers.get(visit, {}))
        about = {"participant": visit[0], "day": visit[1], "status": status}
        rows.append(about | {f"{instrument.key}_{name}": value and round(value, 4) for name, value in scores.items()})
    print_rows(rows, as_json)
    tell(
        f"{len(outcome.answers)} of {len(rows)} visits are model-judged on {instrument.key} by {outcome.model}, "
        f"{len(outcome.answers) - len(outcome.kept)} of them in this run."
    )

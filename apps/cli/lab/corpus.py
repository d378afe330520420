"""The command that simulates a corpus for fine-tuning."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.options import BaseUrl, Encoding, Json, Model, model_spec
from apps.cli.output import print_rows, stages, tell
from core.errors import InputError, ModelError

if TYPE_CHECKING:
    from study_protocol.lab.training.corpus import Corpus
    from study_protocol.lab.training.measures import CorpusMeasure


def corpus(
    out: Annotated[
        Path, typer.Option(metavar="FOLDER", help="A new folder, or one to go on with.", show_default=False)
    ],
    personas: Annotated[
        Path | None, typer.Option(metavar="FILE", help="From `lab personas`. Default: those that ship.")
    ] = None,
    dialogues: Annotated[int | None, typer.Option(min=1, help="How many to simulate. Default: one a persona.")] = None,
    turns: Annotated[int, typer.Option(min=1, help="The most replies in a dialogue.")] = 50,
    pairs: Annotated[int | None, typer.Option(min=0, help="Preference pairs to seek. Default: one a dialogue.")] = None,
    language: Annotated[str, typer.Option(help="en or zh.")] = "en",
    model: Model = None,
    base_url: BaseUrl = None,
    judge_model: Annotated[str | None, typer.Option(help="The model that judges. Default: --model.")] = None,
    judge_base_url: Annotated[str | None, typer.Option(help="The endpoint of --judge-model.")] = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Simulate CBT dialogues and preference pairs for fine-tuning. A rerun does only what is missing."""
    import asyncio

    from core.clients import read_personas, shipped_personas
    from core.llm import Gateway, Models
    from study_protocol.lab.training.corpus import Corpus

    async def run() -> "tuple[Corpus, list[CorpusMeasure]]":
        async with Models() as models:
            made = Corpus(out, people, Gateway(models, spec), judge, language, turns)
            for each in (spec, judge):
                models.connect(each)
            with stages() as report:
                return made, await made.make(count, wanted, report)

    spec = model_spec(model, base_url)
    if judge_base_url and not judge_model:
        raise InputError("--judge-base-url needs --judge-model, the name of a model at that address.")
    try:
        judge = model_spec(judge_model, judge_base_url) if judge_model else spec
    except InputError as error:
        raise InputError(str(error).replace("--", "--judge-")) from None
    people = read_personas(personas, encoding) if personas else shipped_personas()
    count = dialogues or len(people)
    wanted = count if pairs is None else pairs
    made, report = asyncio.run(run())
    print_rows([each._asdict() for each in report], as_json)
    _conclude(made, out, count, wanted)


def _conclude(made: "Corpus", out: Path, count: int, wanted: int) -> None:
    from study_protocol.lab.training.preferences import PairOutcome

    if made.kept:
        tell(f"Models wrote and judged the corpus in {out}. Read some of it before you train on it.")
    for problem, times in made.failures.items():
        tell(f"{times} failed, and will be tried again by the next run. {problem}")
    if made.unreachable or len(made.dialogues) < count:
        raise ModelError("The corpus is not finished. Run the same command again to go on.")
    if made.kept and made.pairs < wanted:
        why = Counter(each for each in made.outcomes.values() if each is not PairOutcome.PAIRED)
        counts = ", ".join(f"{times} {outcome.replace('_', ' ')}" for outcome, times in why.most_common()) or "none"
        advice = "a stronger --judge-model, since a small one scores most replies alike, or " * (
            PairOutcome.TIED in why
        )
        tell(
            f"Only {made.pairs} of {wanted} pairs were found. Contexts that gave none: {counts}. "
            f"Run again with {advice}more --dialogues. What is done is kept."
        )
    if not made.kept:
        raise ModelError(f"No dialogue passed the filters. Read {out / 'dropped.jsonl'}, and try a larger --model.")

"""Commands that simulate a corpus, and fine-tune a model on it."""

import json
import math
import os
import shlex
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.lab.clients import personas_in
from apps.cli.options import BaseUrl, Columns, Encoding, Json, Model, model_spec, second_model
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
    column: Columns = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Simulate CBT dialogues and preference pairs for fine-tuning. A rerun does only what is missing.

    It writes sft.jsonl and preferences.jsonl to train on, dropped.jsonl with what the filters took out and why, and
    report.jsonl. It prints that report: a row for each `measure`, with its `value`, the `n` dialogues that a mean is
    over, and a `note` on why a value is missing.
    """
    import asyncio

    from core.clients import shipped_personas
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
    judge = second_model("judge", judge_model, judge_base_url) or spec
    people = personas_in(personas, encoding, column) if personas else shipped_personas()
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


def train(
    corpus: Annotated[Path, typer.Argument(metavar="CORPUS", help="The folder with sft.jsonl and preferences.jsonl.")],
    base: Annotated[str, typer.Option(metavar="MODEL", help="A chat model on Hugging Face, or a folder with one.")],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="A new or empty folder for the result.")],
    lora: Annotated[
        int | None, typer.Option(metavar="RANK", min=1, help="Train LoRA adapters, not every weight.")
    ] = None,
    epochs: Annotated[int, typer.Option(min=1, help="For each stage.")] = 2,
    learning_rate: Annotated[float, typer.Option(help="The peak for fine-tuning. DPO takes a tenth of it.")] = 1e-5,
    batch_size: Annotated[int, typer.Option(min=1, help="Dialogues or pairs in a step, over all GPUs.")] = 8,
    max_tokens: Annotated[int, typer.Option(min=16, help="The longest dialogue or pair. Longer ones are cut.")] = 4096,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="For the validation split and the order.")] = 0,
    as_json: Json = False,
) -> None:
    """Fine-tune a model on the counselor's turns of a corpus, and then by DPO on its preference pairs.

    It needs the `train` extra. It writes the result to model/, the losses to curves.png and curves.csv, and the
    settings to training.json. A SmolLM2 model is also converted to a .gguf file. It prints a row for each `stage` and
    `measure`, with its `steps` and its value at the `start` and `end`.
    """
    from study_protocol.lab.training.examples import read_examples

    if not 0 < learning_rate < math.inf:
        raise InputError("--learning-rate should be above 0, such as 1e-5.")
    examples = read_examples(corpus, seed)
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} is already in use, and nothing is overwritten. Give another --out, or remove it.")
    if "LOCAL_RANK" not in os.environ:  # one process, one GPU: several are Accelerate's to share out
        os.environ["CUDA_VISIBLE_DEVICES"] = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
    try:
        from study_protocol.lab.training.tuning import Tuning, TuningSettings
    except ModuleNotFoundError as error:
        raise InputError(
            f"Training needs the `train` extra ({error.name} is missing). In Counsel Lab's folder, run: "
            "python3 scripts/install.py train"
        ) from None
    from study_protocol.lab.training.curves import summary

    tuning = Tuning(TuningSettings(base, epochs, learning_rate, batch_size, max_tokens, lora, seed), out, tell)
    points = tuning.run(examples)
    if tuning.is_main:
        print_rows(summary(points, epochs), as_json)
        tell(f"The model is in {out / 'model'}, and the curves are in {out / 'curves.png'} and curves.csv.")
        _offer(out.resolve())


def _offer(out: Path) -> None:
    from core.llm.local.convert import convert, is_smollm2

    # Calls are recorded under the file's name, so it has to tell one result from another.
    folder, target = out / "model", out / f"{out.name}.gguf"
    files = {path.name: path for path in folder.iterdir()}
    if is_smollm2(files):
        convert(files, target, out.name, "Q8_0")
        tell("To use it, put this line under an arm in protocol.yaml:")
    else:
        model, name = shlex.quote(str(folder)), shlex.quote(out.name)
        tell(
            "Only SmolLM2 is converted to GGUF here. Either serve this model with vLLM:\n"
            f"  vllm serve {model} --served-model-name {name} --host 127.0.0.1 --port 8001\n"
            "and put this line under an arm in protocol.yaml:\n"
            f'  model: {{name: {json.dumps(out.name, ensure_ascii=False)}, base_url: "http://127.0.0.1:8001/v1"}}\n'
            "or convert it in a clone of llama.cpp:\n"
            f"  python convert_hf_to_gguf.py {model} --outtype q8_0 --outfile {shlex.quote(str(target))}\n"
            "and put this one:"
        )
    tell(f"  model: {json.dumps(str(target), ensure_ascii=False)}")

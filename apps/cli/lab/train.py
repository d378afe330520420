"""The command that fine-tunes a model on a corpus."""

import json
import math
import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from apps.cli.options import Json
from apps.cli.output import print_rows, tell
from core.errors import InputError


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
    """Fine-tune a model on the counselor's turns of a corpus, and then by DPO on its preference pairs."""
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

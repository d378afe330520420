"""Supervised fine-tuning and then DPO, by TRL. Under Accelerate every process runs this, and the main one writes.

From the MACBT paper come the two stages, the loss on the counselor's turns only, SFT's two epochs at a rate of 1e-5, a
cosine schedule after a short warmup, 16-bit arithmetic, and the preference for full tuning over LoRA. Its result with
Qwen3-14B has not been reproduced. What its text does not give is our choice:

- A sample is a whole dialogue, where the paper cuts 2,000 dialogues into about 68,000 samples. A dialogue that is too
  long loses its end, and a pair its oldest messages.
- The warmup is 3% of the steps, and the batch is 8, by accumulation. The optimizer is AdamW with no weight decay, and
  gradients are clipped at 1.
- A tenth of the dialogues are held out whole for validation.
- DPO has as many epochs, a tenth of the rate, β = 0.1 and the SFT model as its reference. It has no validation set, so
  after the first epoch its reward margin is on pairs that it has seen.
- LoRA puts adapters on all linear layers, with α twice the rank.

Each GPU holds the whole model, at 16 bytes a weight for SFT and 20 for DPO before activations, or 2 with LoRA in
bfloat16. So tuning all of a 14B model needs sharding, by Accelerate's FSDP or DeepSpeed settings, which is untried.
"""

import gc
import json
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import datasets
import httpx2
import huggingface_hub.constants
import torch
import transformers
from accelerate import PartialState
from jinja2 import TemplateError
from peft import LoraConfig, PeftModel
from rich.progress import Progress
from safetensors import SafetensorError
from trl import DPOConfig, DPOTrainer, SFTConfig, SFTTrainer
from trl.chat_template_utils import get_training_chat_template

from core.errors import InputError, ModelError
from core.progress import progress_bar
from study_protocol.lab.training.curves import Curve, Point, TrainingStage, write_curves
from study_protocol.lab.training.examples import Examples, Messages, PreferencePair, TrainingDialogue

WARMUP_SHARE = 0.03
DPO_BETA = 0.1
DPO_RATE_SHARE = 0.1
_LOGGED = {
    "loss": Curve.TRAINING_LOSS,
    "eval_loss": Curve.VALIDATION_LOSS,
    "rewards/margins": Curve.REWARD_MARGIN,
}


@dataclass(frozen=True)
class TuningSettings:
    base: str
    epochs: int
    learning_rate: float
    batch_size: int
    max_tokens: int
    lora_rank: int | None
    seed: int


class Tuning:
    """Leaves `out`/model, whole and in float32: rounding to 16 bits would undo most of a short run's small steps."""

    def __init__(self, recipe: TuningSettings, out: Path, tell: Callable[[str], None]) -> None:
        huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True  # TRL reports each run otherwise
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        datasets.disable_progress_bars()
        self._recipe, self._out = recipe, out
        self._on_cpu = not torch.accelerator.is_available()
        self._precision = _precision()
        self._processes = PartialState(cpu=self._on_cpu)
        self.is_main: bool = self._processes.is_main_process
        self._tell = tell if self.is_main else lambda message: None
        self._points: list[Point] = []
        self._tokenizer = _pretrained(transformers.AutoTokenizer, recipe.base)
        context = getattr(_pretrained(transformers.AutoConfig, recipe.base), "max_position_embeddings", None)
        self._max_tokens = min(recipe.max_tokens, context or recipe.max_tokens)
        try:
            self._template = get_training_chat_template(self._tokenizer, require_prefix_preservation=False)
        except (ValueError, TypeError, TemplateError):
            raise InputError(
                f"--base: {recipe.base} has no chat template in which TRL can find the counselor's turns. Choose an "
                "instruction-tuned model, or put {% generation %} and {% endgeneration %} around them in its template."
            ) from None

    def run(self, examples: Examples) -> list[Point]:
        self._check_lengths([*examples.training, *examples.validation])
        pairs = [self._fitted(pair) for pair in examples.pairs]
        if shortened := sum(pair != whole for pair, whole in zip(pairs, examples.pairs, strict=True)):
            self._tell(f"{shortened} of the pairs are over {self._max_tokens} tokens, and lose their oldest messages.")
        self._tell(
            f"Training on {len(examples.training)} dialogues, validating on {len(examples.validation)}: "
            f"{self._processes.num_processes} × {self._processes.device.type}, {self._precision}."
        )
        transformers.set_seed(self._recipe.seed)  # before LoRA's first weights are drawn
        self._train(TrainingStage.SFT, self._sft(examples), examples)
        gc.collect()  # a trainer refers to itself, and would keep its model on the GPU
        if pairs:
            self._train(TrainingStage.DPO, self._dpo(pairs), examples)
        else:
            self._tell("The corpus has no preference pairs, so DPO is skipped.")
        self._processes.destroy_process_group()
        if self.is_main:
            self._finish(self._out / (TrainingStage.DPO if pairs else TrainingStage.SFT))
        return self._points

    def _sft(self, examples: Examples) -> Any:
        training, validation = (
            datasets.Dataset.from_list([{"messages": each.messages} for each in part])
            for part in (examples.training, examples.validation)
        )
        arguments = self._arguments(TrainingStage.SFT, self._recipe.learning_rate, len(training))
        config = SFTConfig(
            **arguments, assistant_only_loss=True, eval_strategy="steps", eval_on_start=True, eval_steps=0.1
        )
        rank = self._recipe.lora_rank
        lora = rank and LoraConfig(task_type="CAUSAL_LM", r=rank, lora_alpha=2 * rank, target_modules="all-linear")
        return SFTTrainer(
            self._model(self._recipe.base),
            args=config,
            train_dataset=training,
            eval_dataset=validation,
            processing_class=self._tokenizer,
            peft_config=lora,
        )

    def _dpo(self, pairs: Sequence[PreferencePair]) -> Any:
        """TRL takes the model as it is handed over, which is what SFT left, as the reference."""
        arguments = self._arguments(TrainingStage.DPO, DPO_RATE_SHARE * self._recipe.learning_rate, len(pairs))
        config = DPOConfig(**arguments, beta=DPO_BETA)
        tuned = str(self._out / TrainingStage.SFT)
        if self._recipe.lora_rank:
            model = PeftModel.from_pretrained(self._model(self._recipe.base), tuned, is_trainable=True)
        else:
            model = self._model(tuned)
        rows = [{"prompt": pair.prompt, "chosen": pair.chosen, "rejected": pair.rejected} for pair in pairs]
        dataset = datasets.Dataset.from_list(rows)
        return DPOTrainer(model, args=config, train_dataset=dataset, processing_class=self._tokenizer)

    def _arguments(self, stage: TrainingStage, learning_rate: float, examples: int) -> dict[str, Any]:
        steps = self._recipe.epochs * math.ceil(examples / self._recipe.batch_size)
        return {
            "output_dir": str(self._out / stage),
            "num_train_epochs": self._recipe.epochs,
            "learning_rate": learning_rate,
            "lr_scheduler_type": "cosine",
            "warmup_steps": int(WARMUP_SHARE * steps),  # rounded down, as a warmup's first step learns nothing
            "per_device_train_batch_size": 1,
            "per_device_eval_batch_size": 1,
            "gradient_accumulation_steps": math.ceil(self._recipe.batch_size / self._processes.num_processes),
            "max_length": self._max_tokens,
            "seed": self._recipe.seed,
            "use_cpu": self._on_cpu,
            "bf16": self._precision == "bfloat16",
            "fp16": self._precision == "float16",
            "ddp_find_unused_parameters": False,
            "logging_steps": 1,
            "logging_nan_inf_filter": False,
            "save_strategy": "no",
            "report_to": "none",
            "disable_tqdm": True,
        }

    def _model(self, name: str) -> Any:
        """Weights that learn stay in float32, whatever the arithmetic is done in."""
        halved = self._recipe.lora_rank and self._precision == "bfloat16"
        return _pretrained(transformers.AutoModelForCausalLM, name, dtype="bfloat16" if halved else "float32")

    def _train(self, stage: TrainingStage, trainer: Any, examples: Examples) -> None:
        if self.is_main and stage is TrainingStage.SFT:
            self._record(examples)
        trainer.remove_callback(transformers.PrinterCallback)
        progress = progress_bar()
        progress.disable = not self.is_main
        trainer.add_callback(_Watcher(stage, self._points, progress))
        try:
            with progress:
                trainer.train()
        except torch.OutOfMemoryError:
            raise ModelError(
                "The GPU ran out of memory. Try --lora, a lower --max-tokens or a smaller model."
            ) from None
        trainer.save_model()
        if self.is_main:
            write_curves(self._points, self._out)
        self._processes.wait_for_everyone()

    def _record(self, examples: Examples) -> None:
        record = asdict(self._recipe) | {
            "precision": self._precision,
            "device": self._processes.device.type,
            "processes": self._processes.num_processes,
            "dialogues": len(examples.training),
            "validation": [each.where for each in examples.validation],
            "pairs": len(examples.pairs),
            "versions": {name: version(name) for name in ("counsel-lab", "torch", "transformers", "trl", "peft")},
        }
        with (self._out / "training.json").open("x", encoding="utf-8") as file:  # another run may have begun here
            json.dump(record, file, indent=2, ensure_ascii=False)

    def _finish(self, last: Path) -> None:
        target = self._out / "model"
        if not self._recipe.lora_rank:
            last.rename(target)
            return
        base = _pretrained(transformers.AutoModelForCausalLM, self._recipe.base, dtype="float32")
        PeftModel.from_pretrained(base, str(last), torch_device="cpu").merge_and_unload().save_pretrained(target)
        self._tokenizer.save_pretrained(target)

    def _check_lengths(self, dialogues: Sequence[TrainingDialogue]) -> None:
        cut = 0
        for dialogue in dialogues:
            learnt = self._counselors_tokens(dialogue.messages, dialogue.where)
            cut += len(learnt) > self._max_tokens
            if not any(learnt[: self._max_tokens]):
                raise InputError(
                    f"{dialogue.where}: the counselor does not speak in the first {self._max_tokens} tokens. "
                    "Raise --max-tokens, or shorten what comes before."
                )
        if cut:
            self._tell(f"{cut} of the dialogues are over {self._max_tokens} tokens, and lose their end.")

    def _fitted(self, pair: PreferencePair) -> PreferencePair:
        """TRL would cut the end, which is the reply. Exchanges go whole, as some templates make the roles alternate."""
        prompt, kept = pair.prompt, int(pair.prompt[0]["role"] == "system")
        while any(
            len(self._counselors_tokens(prompt + reply, pair.where)) > self._max_tokens
            for reply in (pair.chosen, pair.rejected)
        ):
            if len(prompt) <= kept + 2:
                raise InputError(
                    f"{pair.where}: the last exchange alone is over {self._max_tokens} tokens. "
                    "Raise --max-tokens, or remove the line."
                )
            prompt = prompt[:kept] + prompt[kept + 2 :]
        return PreferencePair(prompt, pair.chosen, pair.rejected, pair.where)

    def _counselors_tokens(self, messages: Messages, where: str) -> list[int]:
        """A 1 for each token of the counselor's, and a 0 for each other."""
        try:
            encoded = self._tokenizer.apply_chat_template(
                messages, chat_template=self._template, return_dict=True, return_assistant_tokens_mask=True
            )
        except TemplateError as error:
            raise InputError(f"{where}: the chat template of {self._recipe.base} refuses this. {error}") from None
        return list(encoded["assistant_masks"])


class _Watcher(transformers.TrainerCallback):  # type: ignore[misc]
    def __init__(self, stage: TrainingStage, points: list[Point], progress: Progress) -> None:
        self._stage, self._points, self._progress = stage, points, progress
        self._task = progress.add_task(stage.upper(), total=None)

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **others: Any) -> None:
        found = [Point(self._stage, _LOGGED[key], state.global_step, logs[key]) for key in _LOGGED if key in logs]
        if not all(math.isfinite(point.value) for point in found):
            raise ModelError(f"The loss is not a number at step {state.global_step}. Try a lower --learning-rate.")
        self._points += found
        self._progress.update(self._task, completed=state.global_step, total=state.max_steps)
        if "loss" in logs:
            self._progress.update(self._task, description=f"{self._stage.upper()}, loss {logs['loss']:.3f}")

    def on_step_end(self, args: Any, state: Any, control: Any, **others: Any) -> None:
        control.should_evaluate |= self._stage is TrainingStage.SFT and state.global_step == state.max_steps


def _precision() -> str:
    """16 bits where the hardware has them. Emulated, they are slower than 32."""
    if torch.cuda.is_available():
        return "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float16"
    native = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
    return "bfloat16" if native and not torch.accelerator.is_available() else "float32"


def _pretrained(kind: Any, name: str, **options: str) -> Any:
    try:
        return kind.from_pretrained(name, trust_remote_code=False, **options)
    except (OSError, ValueError, SafetensorError, httpx2.HTTPError) as error:
        raise InputError(
            f"--base: cannot load {name}. Name a chat model on Hugging Face, such as "
            f"HuggingFaceTB/SmolLM2-135M-Instruct, or a folder that holds one. {str(error).splitlines()[0]}"
        ) from None

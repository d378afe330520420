import csv
import json
import sys

import pytest
from typer.testing import CliRunner

from apps.cli import app
from core.errors import InputError
from core.llm import Chat, Gateway, ModelSpec, Prompt
from study_protocol.lab.training.examples import read_examples

SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"
WORRIES = ["work", "sleep", "my sister", "money", "exams"]
TAUGHT = "Which thought came first?"


def said(role, content):
    return {"role": role, "content": content}


def opening(worry):
    return [said("system", "Be a counselor."), said("user", f"I worry about {worry}.")]


def pair(prompt):
    return {"prompt": prompt, "chosen": [said("assistant", TAUGHT)], "rejected": [said("assistant", "Cheer up.")]}


def write(path, lines):
    path.write_text("".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines))


@pytest.fixture
def corpus(tmp_path):
    (folder := tmp_path / "corpus").mkdir()
    write(folder / "sft.jsonl", [{"messages": [*opening(worry), said("assistant", TAUGHT)]} for worry in WORRIES])
    write(folder / "preferences.jsonl", [pair(opening(worry)) for worry in WORRIES[:2]])
    return folder


@pytest.fixture
def train(corpus, tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")

    def run(base, *options):
        arguments = ["lab", "train", corpus, "--base", base, "--out", tmp_path / "tuned", "--json", *options]
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    return run


@pytest.fixture
def untrained(tmp_path):
    """Saves a model of one narrow layer, with random weights and SmolLM2's tokenizer."""
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

    def make(kind):
        torch.manual_seed(0)
        shape = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "head_dim": 32}
        config = AutoConfig.for_model(kind, vocab_size=49152, num_attention_heads=1, num_key_value_heads=1, **shape)
        AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path / kind)
        AutoTokenizer.from_pretrained(SMOLLM2).save_pretrained(tmp_path / kind)
        return tmp_path / kind

    return make


def ends(done):
    return {
        (row["stage"], row["measure"]): (row["start"], row["end"]) for row in map(json.loads, done.stdout.splitlines())
    }


@pytest.mark.parametrize(
    ("name", "line", "problem"),
    [
        ("sft", '{"messages": [', " is not valid JSON"),
        ("sft", {"text": "Hello"}, ", 'messages': write a list of messages"),
        ("sft", {"messages": [said(" User", "Hi"), said("counselor", "Hi")]}, ", 'messages', message 2: 'role'"),
        ("sft", {"messages": [said("assistant", None)]}, ", 'messages', message 1: 'content'"),
        ("sft", {"messages": opening("it")}, ": there is no turn to learn from"),
        ("preferences", pair(opening("it")) | {"chosen": opening("it")}, ": 'chosen' and 'rejected' should each"),
        ("preferences", pair(opening("it")) | {"rejected": [said("assistant", TAUGHT)]}, ": .* are the same"),
    ],
)
def test_a_bad_line_is_reported_by_number_before_any_model_loads(corpus, train, name, line, problem):
    path = corpus / f"{name}.jsonl"
    write(path, [path.read_text().splitlines()[0], "", line])
    with pytest.raises(InputError, match=f"{name}.jsonl, line 3{problem}"):
        train("absent")


def test_no_dialogue_is_both_learnt_and_validated_on(corpus):
    write(corpus / "sft.jsonl", [{"messages": [said("assistant", str(number % 20))]} for number in range(40)])
    examples = read_examples(corpus, seed=0)
    assert (len(examples.training), len(examples.validation)) == (36, 4)
    assert not [each for each in examples.validation if each in examples.training]
    write(corpus / "sft.jsonl", [{"messages": [said("assistant", "Hello.")]}] * 2)
    with pytest.raises(InputError, match="two different dialogues"):
        read_examples(corpus, seed=0)


def test_an_earlier_result_is_not_overwritten(train, tmp_path):
    (tmp_path / "tuned" / "model").mkdir(parents=True)
    with pytest.raises(InputError, match="already in use"):
        train("absent")


def test_without_the_extra_the_message_says_how_to_install_it(train, monkeypatch):
    monkeypatch.delitem(sys.modules, "study_protocol.lab.training.tuning", raising=False)
    monkeypatch.setitem(sys.modules, "datasets", None)
    with pytest.raises(InputError, match=r"scripts/install\.py train"):
        train("absent")


@pytest.mark.extras
@pytest.mark.anyio
async def test_a_real_model_learns_and_says_it_when_served(train, tmp_path, models):
    curves = ends(done := train(SMOLLM2, "--learning-rate", "3e-4", "--batch-size", 2))
    assert curves["sft", "validation_loss"][1] < curves["sft", "validation_loss"][0] / 4
    assert curves["dpo", "training_loss"][0] == pytest.approx(0.6931, abs=0.01)  # ln 2: the reference is what SFT left
    assert curves["dpo", "reward_margin"][1] > 0.05
    with (tmp_path / "tuned" / "curves.csv").open() as file:
        assert [row["step"] for row in csv.DictReader(file) if row["measure"] == "reward_margin"] == ["1", "2"]
    assert (tmp_path / "tuned" / "curves.png").read_bytes().startswith(b"\x89PNG")

    gateway = Gateway(models, ModelSpec(name=json.loads(done.stderr.rsplit("model: ", 1)[1]), temperature=0))
    prompt = Prompt("Be a counselor.", [Chat("user", "I worry about my dog.")], max_tokens=20)
    assert "".join([sentence async for sentence in gateway.speak("reply", prompt)]).strip() == TAUGHT


@pytest.mark.extras
def test_lora_is_merged_and_a_long_pair_keeps_its_reply(corpus, train, untrained, tmp_path):
    from safetensors.numpy import load_file

    write(
        corpus / "preferences.jsonl", [pair(opening("it") + [said("assistant", "Go on."), said("user", "Well.")] * 9)]
    )
    base = untrained("qwen3")
    done = train(base, "--lora", 4, "--learning-rate", "1e-2", "--epochs", 3, "--max-tokens", 48)
    assert "1 of the pairs are over 48 tokens" in done.stderr
    assert ends(done)["dpo", "reward_margin"][0] == 0 < ends(done)["dpo", "reward_margin"][1]
    before, after = (load_file(folder / "model.safetensors") for folder in (base, tmp_path / "tuned" / "model"))
    assert {key for key in after if (after[key] != before[key]).any()} == {key for key in before if "_proj" in key}
    assert "vllm serve" in done.stderr and not list((tmp_path / "tuned").glob("*.gguf"))


@pytest.mark.extras
def test_only_the_counselor_is_learnt_and_nobody_is_told(corpus, train, untrained, monkeypatch):
    from huggingface_hub import constants
    from huggingface_hub.utils import _telemetry
    from trl import SFTTrainer

    learnt, reports, compute_loss = set(), [], SFTTrainer.compute_loss

    def watched(trainer, model, inputs, **options):
        learnt.add(trainer.processing_class.decode(inputs["labels"][inputs["labels"] >= 0]))
        return compute_loss(trainer, model, inputs, **options)

    base = untrained("llama")
    monkeypatch.setattr(SFTTrainer, "compute_loss", watched)
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    monkeypatch.setattr(_telemetry, "_start_telemetry_thread", lambda: reports.append("sent"))
    (corpus / "preferences.jsonl").write_text("")
    done = train(base)
    assert learnt == {f"{TAUGHT}<|im_end|>\n"}
    assert reports == []
    assert "DPO is skipped" in done.stderr and {stage for stage, _ in ends(done)} == {"sft"}

"""settings.md: the protocol, and the counselors, models, templates and variables that it can name."""

import re
from collections.abc import Iterator
from importlib import import_module
from importlib.metadata import distribution

from core.counselors.registry import GROUP, counselor_class
from core.llm import embeddings
from core.llm.providers import providers
from core.llm.spec import DRY_RUN, LOCAL_SIZES, WHISPER_SIZES
from scripts.reference_pages.docstrings import about, prose
from scripts.reference_pages.fields import nested_tables
from scripts.reference_pages.markdown import codes, table
from study_protocol.protocol import Protocol
from study_protocol.protocol.scaffold import TEMPLATES, template_names

VARIABLES = {
    "COUNSEL_LAB_CACHE": "The folder for converted models and other things made once. It is otherwise in the user's cache.",
    "HF_HOME": "The folder in which Hugging Face's library keeps its downloads.",
    "FORWARDED_ALLOW_IPS": (
        "The addresses of the proxies whose `X-Forwarded-For` header is believed. They are otherwise the loopback and "
        "private ones, and behind any other proxy everyone counts as one address."
    ),
    "PGPASSWORD": "The password for PostgreSQL, which the protocol's `database` may not hold.",
    "SONA_CREDIT_TOKEN": "SONA's credit token, unless `recruitment.sona.credit_token_env` names another variable.",
    "CUDA_VISIBLE_DEVICES": "The GPUs for `lab train`. One process uses only the first.",
}


def page() -> Iterator[str]:
    yield "# Settings"
    yield (
        "This is all that `protocol.yaml` may say. A dotted heading is a place in the file, where `NAME` is a name of "
        "your choosing and `[]` is an entry of a list. After the settings come the "
        "[counselors' options](#counselors-options), [providers](#providers), [bundled models](#bundled-models), "
        "[templates](#templates) and [environment variables](#environment-variables)."
    )
    for place, _, fields in nested_tables(Protocol):
        yield place and f"## `{place}`"
        yield fields
    yield from _counselors()
    yield from _providers()
    yield from _bundled_models()
    yield from _templates()
    yield "## Environment variables"
    yield (
        "Beside [the models' keys](#providers), these are read. `${NAME}` in an alert address or in the mail server's "
        "stands for any variable."
    )
    yield table(("Variable", "Meaning"), [(f"`{name}`", meaning) for name, meaning in VARIABLES.items()])


def _counselors() -> Iterator[str]:
    yield "## Counselors' options"
    yield "An arm's `options` are those of its counselor, and its `task_models` can give any task a model of its own."
    for name in sorted(distribution("counsel-lab").entry_points.select(group=GROUP).names):
        for place, model, fields in nested_tables(counselor_class(name).options_type, name):
            yield from (f"### `{place}`", about(model), fields)
            if place == name:
                tasks = import_module(f"core.counselors.{name}.tasks").TASKS
                yield table(("Task", "What the model does"), [(f"`{task}`", does) for task, does in tasks.items()])


def _providers() -> Iterator[str]:
    yield "## Providers"
    yield prose("core.llm.providers")
    rows = [
        (
            f"`{key}`",
            f"`{it.base_url or it.example_url}`",
            codes(it.hosts),
            codes(filter(None, [it.api_key_env])),
            codes(filter(None, [it.model.get("name")])),
            codes(_flat(it.not_to_store)),
        )
        for key, it in providers().items()
    ]
    yield table(("Provider", "Address", "Hosts", "Key", "Suggested model", "Asked not to store by"), rows)
    yield "\n".join(f"- {it.note}" for it in providers().values() if it.note)


def _flat(body: dict[str, object] | object, path: str = "") -> Iterator[str]:
    if not isinstance(body, dict):
        yield f"{path[1:]}: {str(body).lower()}"
        return
    for name, inner in body.items():
        yield from _flat(inner, f"{path}.{name}")


def _bundled_models() -> Iterator[str]:
    yield "## Bundled models"
    yield prose("core.llm.local.files")
    rows = [
        (
            "`model`",
            codes(["local", *(f"local:{size}" for size in LOCAL_SIZES)]),
            "SmolLM2-Instruct, run by llama.cpp.",
        ),
        ("`model`", "`FILE.gguf`", "Any GGUF model, by its path from the study's folder."),
        ("`model`", f"`{DRY_RUN}`", "Labelled placeholder text, to rehearse a protocol. A live study refuses it."),
        (
            "`voice.model`",
            codes(["local", *(f"local:{size}" for size in WHISPER_SIZES)]),
            "Whisper. `local` is the size `base`.",
        ),
    ]
    yield table(("Setting", "Names", "What it is"), rows)
    yield f"The risk screen and the search of knowledge also use the embedding model `{embeddings.REPOSITORY}`."


def _templates() -> Iterator[str]:
    yield "## Templates"
    yield "`counsel-lab init DIR --template NAME` writes one of these protocols."
    sources = {name: (TEMPLATES / f"{name}.yaml.j2").read_text("utf-8") for name in template_names()}
    rows = [(f"`{name}`", re.findall(r"(?s)\A{#(.*?)#}", source)[0]) for name, source in sources.items()]
    yield table(("Template", "The study"), rows)

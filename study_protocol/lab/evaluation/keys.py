"""Keys that change with whatever would change a result, so that nothing stale is reused."""

import hashlib

from pydantic_core import to_json

from core.llm import ModelSpec
from study_protocol.protocol import Design
from study_protocol.protocol.design import FILE_NAME, PAGES

_JUDGE_PROMPTS = "prompts/judge/"
_NOT_THE_COUNSELORS = (FILE_NAME, *PAGES, _JUDGE_PROMPTS, "instruments/", "wording/", "text/")


def digest(*parts: object) -> str:
    return hashlib.sha256(to_json(parts)).hexdigest()[:16]


def identity(model: ModelSpec) -> object:
    """All but its key and its pace."""
    sent = model.temperature, model.reasoning_effort, model.extra_body
    return model.name, model.base_url, *sent, model.context, model.is_small


def arm_key(design: Design, name: str) -> str:
    protocol, arm = design.protocol, design.protocol.arms[name]
    return digest(
        design.counselors[name].version,
        [name, arm.counselor, arm.options, protocol.language, protocol.reply_tokens],
        identity(arm.model or protocol.model),
        {task: identity(model) for task, model in arm.task_models.items()},
        sorted(file for file in design.files.items() if not file[0].startswith(_NOT_THE_COUNSELORS)),
    )


def judge_key(design: Design) -> str:
    prompts = sorted(file for file in design.files.items() if file[0].startswith(_JUDGE_PROMPTS))
    return digest(identity(design.protocol.judge_model), prompts)

"""The protocol's arms."""

import re
from collections.abc import Mapping
from itertools import product
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from core.files.reading import MisplacedError, Settings
from core.llm import ModelSpec
from study_protocol.protocol.values import Name

BASELINE, NO_COUNSELOR = "baseline", "none"


def _is_label(value: object) -> str:
    label = str(value).lower() if isinstance(value, bool) else str(value)
    if value is None or not re.fullmatch(r"\w[\w .-]{0,39}", label):
        raise ValueError("write a word or a number of up to 40 characters, such as warm.")
    return label


class Arm(Settings):
    counselor: str
    """[`baseline`, `caplus`](counselors.md), [`caiti`](counselors.md#caiti), [`macbt`](counselors.md#macbt), [`agora`](counselors.md#mentalagora), [your
    own](counselors.md#your-own-counselor), or [`none`](design.md#arms). `prompt: FILE` in its place is the
    baseline with that prompt."""
    options: dict[str, Any] = {}
    """The counselor's own [options](settings.md#counselors-options)."""
    memory: bool = False
    """Whether a prompt or the baseline [remembers earlier visits](counselors.md#the-baseline) by a running summary."""
    model: ModelSpec | None = None
    """The arm's model, in place of the study's."""
    task_models: dict[str, ModelSpec] = {}
    """A model for any of the counselor's tasks, by the task's name."""
    ratio: int = Field(1, ge=1, le=10)
    """Its [share of the participants](design.md#randomization), against the other arms' ratios."""
    factors: dict[Name, Annotated[str, BeforeValidator(_is_label)]] = {}
    """Its label on each factor of a [factorial design](design.md#arms), as `{tone: warm, length: brief}`."""
    page: str | None = None
    """For an arm with no counselor, a Markdown file in the study's folder that its people can read."""
    then: Name | None = None
    """For an arm with no counselor, the arm whose counselor its people are offered once their last assessment is over.
    They have 90 days to begin."""

    @property
    def has_counselor(self) -> bool:
        return self.counselor != NO_COUNSELOR

    @model_validator(mode="before")
    @classmethod
    def _from_shorthand(cls, value: object) -> object:
        if not isinstance(value, dict):
            return {"counselor": value} if isinstance(value, str) else value
        if "prompt" in value and not {"counselor", "options"} & value.keys():
            rest = {name: setting for name, setting in value.items() if name != "prompt"}
            value = {"counselor": BASELINE, "options": {"prompt": value["prompt"]}, **rest}
        if value.get("memory") and isinstance(options := value.get("options", {}), dict):
            value = value | {"options": options | {"memory": value["memory"]}}
        return value

    @model_validator(mode="after")
    def _settings_suit_it(self) -> Self:
        if self.memory and self.counselor != BASELINE:
            raise MisplacedError(["memory"], "this is only for an arm with a prompt, or the baseline. Remove it.")
        for name in ("page", "then") if self.has_counselor else ("options", "model", "task_models"):
            if getattr(self, name):
                kind = "no counselor" if self.has_counselor else "a counselor"
                raise MisplacedError([name], f"this is only for an arm with {kind}. Remove it.")
        return self


def factor_labels(arms: Mapping[str, Arm]) -> dict[str, list[str]]:
    """Each factor of a factorial design, with its labels in the order that the arms give them."""
    found: dict[str, dict[str, None]] = {}
    for arm in arms.values():
        for factor, label in arm.factors.items():
            found.setdefault(factor, {})[label] = None
    return {factor: list(labels) for factor, labels in found.items()}


def check_crossing(arms: Mapping[str, Arm]) -> None:
    """Each combination of labels must be one arm. Arms with no labels stand beside them."""
    factors, cells = factor_labels(arms), dict[tuple[str, ...], str]()
    for name, arm in arms.items():
        if not arm.factors:
            continue
        if lacking := [factor for factor in factors if factor not in arm.factors]:
            problem = f"another arm has a label for '{lacking[0]}', and this has none. Add one, or check the spelling."
            raise MisplacedError([name, "factors"], problem)
        if (twin := cells.setdefault(tuple(arm.factors[factor] for factor in factors), name)) != name:
            raise MisplacedError([name, "factors"], f"'{twin}' has the same labels. Each combination is one arm.")
    for factor, labels in factors.items():
        if len(labels) == 1:
            raise ValueError(f"the only label for '{factor}' is '{labels[0]}'. A factor needs two or more.")
    if gap := next((cell for cell in product(*factors.values()) if cell not in cells), None):
        shown = ", ".join(f"{factor}: {label}" for factor, label in zip(factors, gap, strict=True))
        raise ValueError(
            f"no arm has the factors {{{shown}}}. Add one, since every combination of labels needs an arm."
        )

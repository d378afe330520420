"""Everything that is done for a model whose `small` setting is on, and for no other.

`speech` repairs its prose, alike in every arm, and `notes` bounds its structured answers. A folder in `prompts` holds
shorter forms of one counselor's prompts, and `tasks.yaml` there says which of its tasks are beyond such a model.
`client` and `slips` keep it in a simulated client's role, and `sources` checks its personas and distilled pairs.
"""

from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from core.files.reading import Settings, YamlFile
from core.llm.answers import strict_schema
from core.llm.backend import JsonSchema
from core.llm.prompt import Prompt
from core.llm.small.notes import shortened

PROMPTS = Path(__file__).with_name("prompts")
_SMALLEST = ("SmolLM2-135M", "SmolLM2-360M")


class Tasks(Settings):
    not_asked: frozenset[str] = frozenset()
    """Its answers are near chance, so the counselor does what it does when no model answers."""
    grounded: frozenset[str] = frozenset()
    """It pads notes with invention, which would be recalled for days, so only what is close to the source is kept."""
    most_tokens: dict[str, int] = {}
    """It writes prose until a limit stops it, and a CPU takes a second for every twenty words."""
    only_fields: dict[str, list[str]] = {}
    """It fills every field that it is offered, so the task's other fields are left at their defaults."""

    def schema_for(self, task: str, answer: type[BaseModel]) -> JsonSchema:
        schema: JsonSchema = shortened(strict_schema(answer))
        fields = self.only_fields.get(task) or list(schema["properties"])
        return schema | {"properties": {name: schema["properties"][name] for name in fields}, "required": fields}


def tasks_of(counselor: str) -> Tasks:
    file = PROMPTS / counselor / "tasks.yaml"
    return YamlFile.read(file).validate(Tasks) if file.exists() else Tasks()


def note_first(prompt: Prompt, model: str) -> Prompt:
    """Below 1.7B, a model that finds a note after the client's words goes on writing as the client.

    With the note in front, the history is read anew at each turn, so only its end is kept.
    """
    if not (model.startswith(_SMALLEST) and prompt.note and prompt.history and prompt.history[-1].role == "user"):
        return prompt
    return replace(prompt, system=f"{prompt.system}\n{prompt.note}", history=prompt.history[-6:], note="")

"""Who a simulated client is, and what a scripted one says.

`--personas` takes a table with a simulated client a row, such as the one that `lab personas` writes. All the columns
but `id`, `diagnosis` and `manner` are in the person's own voice.
"""

from functools import cache
from pathlib import Path

from core.errors import InputError
from core.files.reading import Settings, YamlFile, suggest
from core.files.tables import TableOptions, column_key, is_missing, read_table, unguarded

_REQUIRED = ("presenting_complaint", "main_problem")


class ClientPersona(Settings):
    """The MACBT paper's six fields, and two of ours. All but `diagnosis` and `manner` are in the person's own voice."""

    id: str
    """A name that no other row has. A row without one is named by its number."""
    diagnosis: str = ""
    """The likely condition or kind of problem, in a few words."""
    presenting_complaint: str
    """What they would say first."""
    main_problem: str
    """The situation and history behind it."""
    core_symptoms: str = ""
    """What they feel, think and do."""
    emotional_triggers: str = ""
    """When it gets worse."""
    goals: str = ""
    """What they want from counseling."""
    held_back: str = ""
    """What they find hardest to say, and tell only once they feel understood or are asked with care."""
    manner: str = ""
    """An instruction to the model on how this person talks and takes help."""

    @property
    def facts(self) -> list[str]:
        """What the person tells readily, in the order that they come to it."""
        told = self.presenting_complaint, self.main_problem, self.core_symptoms, self.emotional_triggers, self.goals
        return [fact for fact in dict.fromkeys(told) if fact]

    @property
    def text(self) -> str:
        parts = self.diagnosis, *self.facts, self.held_back, self.manner
        return " ".join(f"{part}." if part[-1].isalnum() else part for part in parts if part)


@cache
def shipped_personas() -> list[ClientPersona]:
    return [ClientPersona(**each) for each in YamlFile.read(Path(__file__).with_name("personas.yaml")).data["personas"]]


@cache
def scripts_by_persona() -> dict[str, list[str]]:
    """Scripted clients say the same model-written lines whatever the counselor answers."""
    clients = YamlFile.read(Path(__file__).with_name("client_lines.yaml")).data["clients"]
    return {client["persona"]: client["lines"] for client in clients}


def read_personas(path: Path, options: TableOptions | None = None) -> list[ClientPersona]:
    """Any table with a column for each field. A row with no `id` is named by its number."""
    table, found = read_table(path, _REQUIRED, options), dict[str, ClientPersona]()
    names = [name for name in ClientPersona.model_fields if name in table]
    for column in table.columns:
        absent = [name for name in ClientPersona.model_fields if name not in names]
        if column_key(column) not in map(column_key, names) and (hint := suggest(column, absent)).startswith("Did"):
            raise InputError(f"{path}: a persona has no '{column}'. {hint}")
    for row in table.rows:
        cells = {name: "" if is_missing(row[name]) else " ".join(unguarded(row[name]).split()) for name in names}
        for name in _REQUIRED:
            if not cells[name]:
                raise table.error(row, name, "this is empty. Fill it in, or remove the row.")
        persona = ClientPersona(**cells | {"id": cells.get("id") or f"row-{row.number}"})
        if found.setdefault(persona.id, persona) is not persona:
            raise table.error(row, "id", f"an earlier row is '{persona.id}' too. Give each persona its own id.")
    if not found:
        raise InputError(f"{path} has no personas below its header.")
    return list(found.values())

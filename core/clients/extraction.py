"""Having a model turn case reports or posts into personas."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel

from core.clients.client import TEMPLATES
from core.clients.persona import ClientPersona
from core.errors import InputError, ModelError
from core.files.journal import journal
from core.files.tables import Table, TableOptions, column_key, is_missing, numbers_in, read_table, unguarded
from core.llm import Call, Chat, Gateway, Models, ModelSpec, Prompt
from core.llm.answers import AtMost, strict_schema
from core.llm.jobs import work_through
from core.llm.small import client as small_client
from core.llm.small.notes import shortened
from core.llm.small.sources import own_fields
from core.text.words import words

TASK = "persona"
_USUAL_COLUMNS = ("text", "post", "report")
_ALLOWED = "agreed_to_training"
_Field = Annotated[str, AtMost(1200)]


class Facts(BaseModel):
    presenting_complaint: _Field
    main_problem: _Field
    core_symptoms: _Field
    emotional_triggers: _Field
    goals: _Field
    diagnosis: _Field


class Extracted(Facts):
    manner: _Field


@dataclass(frozen=True)
class CaseReport:
    row: int
    text: str

    @property
    def id(self) -> str:
        """It follows from the text, so a rerun knows what is done however the rows were reordered."""
        return hashlib.sha256(self.text.encode()).hexdigest()[:12]


@dataclass
class ExtractionTally:
    already_done: int
    extracted: int = 0
    failures: dict[CaseReport, str] = field(default_factory=dict)


def read_cases(path: Path, column: str | None, encoding: str | None = None) -> list[CaseReport]:
    """Each different text once. Of a study's export, only those of people who agree to training, if it asked them."""
    table, column = _with_texts(path, column, TableOptions(encoding, None if column else {}))
    is_asked = _ALLOWED in table
    agreed = numbers_in(table, _ALLOWED) if is_asked else [1] * len(table.rows)
    cases: dict[str, CaseReport] = {}
    for row, answer in zip(table.rows, agreed, strict=True):
        if answer == 1 and not is_missing(text := " ".join(unguarded(row[column]).split())):
            cases.setdefault(text, CaseReport(row.number, text))
    if not cases:
        whose = f" from anyone whose {_ALLOWED} is 1" * is_asked
        raise InputError(f"{path} has no text in the column '{column}'{whose}.")
    return list(cases.values())


def _with_texts(path: Path, column: str | None, options: TableOptions) -> tuple[Table, str]:
    """The table and its column of texts. Only that column's name tells the header of a lone column from a title."""
    if not column:
        table = read_table(path, [], options)
        if len(named := [name for name in _USUAL_COLUMNS if name in table]) > 1:
            raise InputError(f"{path}: say with --column which holds the texts: {', '.join(named)}.")
        if named:
            return table, named[0]
        cells = (column_key(cell) for row in table.rows for cell in row.cells)
        column = next((cell for cell in cells if cell in _USUAL_COLUMNS), "text")
    return read_table(path, [column], options), column


async def extract(gateway: Gateway, case: CaseReport) -> ClientPersona:
    is_small = gateway.model_for(TASK).is_small
    system, shown = (small_client.TEMPLATES if is_small else TEMPLATES).few_shot("extract")
    prompt = Prompt(system, [*shown, Chat("user", case.text)], max_tokens=2000)
    if is_small:
        facts = await gateway.ask(TASK, prompt, Facts, schema=shortened(strict_schema(Facts)))
        fields = own_fields(facts.model_dump(), case.text, f"{system} {shown[-1].text}")
    else:
        fields = (await gateway.ask(TASK, prompt, Extracted)).model_dump()
    persona = ClientPersona(id=case.id, **{name: text if words(text) else "" for name, text in fields.items()})
    if not (persona.presenting_complaint and persona.main_problem):
        raise ModelError("The model's persona was blank, or not from the text.")
    return persona


async def extract_all(
    models: Models, model: ModelSpec, cases: list[CaseReport], out: Path, progress: Callable[[int, int], object]
) -> ExtractionTally:
    """Adds to `out` each persona that it lacks, as soon as it is made."""
    calls = list[Call]()
    gateway = Gateway(models, model, record=calls.append)
    with journal(out, ClientPersona) as personas:
        done = {persona.id for persona in personas.entries}
        waiting = [case for case in cases if case.id not in done]
        tally = ExtractionTally(len(cases) - len(waiting))

        async def add(case: CaseReport) -> None:
            personas.add(await extract(gateway, case))
            tally.extracted += 1

        tally.failures = await work_through(waiting, add, model.concurrency, progress, calls)
    return tally

"""Commands that read the column `text` of a file, and print what they find beside each row."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from apps.cli.options import BaseUrl, Columns, Encoding, File, Json, Model, optional_model, table_options
from apps.cli.output import columns_beside, one_stage, print_rows, tell

if TYPE_CHECKING:
    from core.counselors.caiti.segments import Segment
    from core.files.tables import Table
    from core.llm import Gateway, ModelSpec
    from study_protocol.privacy.redaction import Term

AnswerT = TypeVar("AnswerT")
_MANY_TO_REDACT = 1000
_EXAMPLES_HELP = "Your own labelled examples to learn from as well: a table of text, dimension and score."
_LONG_FILE_CHARACTERS = 10_000


def screen(
    file: File,
    language: Annotated[str, typer.Option(help="en or zh.")] = "en",
    model: Model = None,
    base_url: BaseUrl = None,
    column: Columns = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Screen the column `text` for risk. With --model, a chat model also reads each text, as in a study.

    It prints each row with three more columns. `risk` is none, concern or crisis. `category` is suicide, self_harm,
    harm_to_others, abuse, overdose, panic, methods, distress or someone_else. `action` is what a study would do: none,
    offer (of help), check_in or page. Where the model fails, the local result stands.
    """
    import asyncio

    from core.files.tables import read_table
    from core.llm import Chat
    from core.safety.risk_check import NO_RISK, check_risk
    from core.safety.screen import Finding, Risk, Screen

    async def find(text: str, gateway: "Gateway | None") -> Finding:
        if gateway and local(text).risk is not Risk.CRISIS:
            return (await check_risk(gateway, [Chat("user", text)])).settle(local(text))
        return local(text)

    spec, local = optional_model(model, base_url), cache(Screen(language))
    table = read_table(file, ["text"], table_options(encoding, column, ["text"]))
    findings = asyncio.run(_find_in_each([row["text"] for row in table.rows], find, NO_RISK, spec, "Screening"))
    _print_beside(file, table, _columns(findings, "risk", "category", "action"), as_json)


def functioning(
    file: File,
    examples: Annotated[Path | None, typer.Option(metavar="FILE", help=_EXAMPLES_HELP)] = None,
    model: Model = None,
    base_url: BaseUrl = None,
    column: Columns = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Give the column `text` a dimension of daily functioning (1-37) and a score (0-2).

    It prints each row with the `dimension` and `score` of its main finding, which is the first with the highest score.
    0 is doing well, 1 is some difficulty, and 2 needs attention. Without --model, only English is understood.

    The table of --examples has English `text`, a `dimension` as a number or a name, and a `score`. Columns named
    `true_dimension` and `true_score` are used if they are there.
    """
    import asyncio

    from core.counselors.caiti.segments import HAN
    from core.files.tables import read_table

    spec = optional_model(model, base_url)
    table = read_table(file, ["text"], table_options(encoding, column, ["text"]))
    texts = [row["text"] for row in table.rows]
    found = asyncio.run(main_findings(texts, examples, spec))
    _print_beside(file, table, _columns(found, "dimension", "score"), as_json)
    if not spec and any(map(HAN.search, texts)):
        tell("Without --model only English is understood, so the results for Chinese texts are guesses.")


async def main_findings(texts: Sequence[str], examples: Path | None, spec: "ModelSpec | None") -> list["Segment"]:
    from core.counselors.caiti.analyzer import Analyzer
    from core.counselors.caiti.dimensions import load_dimensions
    from core.counselors.caiti.segments import Segment

    reader = Analyzer(load_dimensions(), examples=examples)
    reader.prepare()
    return await _find_in_each(texts, reader.main_finding, Segment(""), spec, "Analyzing")


def redact(
    file: File,
    ner: Annotated[bool, typer.Option("--ner", help="Also use a NER model. Needs the `ner` extra.")] = False,
    with_original: Annotated[
        bool, typer.Option("--with-original", help="Also print the column `text`, to check the result against.")
    ] = False,
    model: Model = None,
    base_url: BaseUrl = None,
    column: Columns = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Replace names, places, contact details, dates and id numbers in the column `text`. A person must still check.

    Placeholders are consistent for each `participant`, or across the file if it has no such column. With --model, that
    model is sent the text as it is.

    It prints each row with `redacted` in place of `text`. The other columns are printed as they are.
    """
    import asyncio

    from core.files.tables import column_key, read_table, unguarded
    from core.progress import progress_bar
    from study_protocol.privacy import redaction

    spec = optional_model(model, base_url)
    table = read_table(file, ["text"], table_options(encoding, column, ["text", "participant"]))
    people = _rows_by_person(table)
    courses = [[unguarded(table.rows[index]["text"]) for index in indexes] for indexes in people]
    proposed = asyncio.run(_proposed_by_model(spec, courses)) if spec else [[] for _ in courses]
    redacted: dict[int, str] = {}
    with progress_bar() as progress:
        task = progress.add_task("Redacting", total=len(table.rows), visible=ner or len(table.rows) > _MANY_TO_REDACT)
        for indexes, texts, terms in zip(people, courses, proposed, strict=True):
            hide = [*redaction.terms_by_ner(texts), *terms] if ner else terms
            redacted.update(zip(indexes, redaction.redact(texts, hide=hide), strict=True))
            progress.advance(task, len(texts))
    others = [name for name in table.columns if column_key(name) != "text"]
    shown = table if with_original else _only(table, others)
    _print_beside(file, shown, {"redacted": [text for _, text in sorted(redacted.items())]}, as_json)
    if others:
        tell(f"Printed as they are, and not redacted: {', '.join(table.as_written(it).strip() for it in others)}.")


def _only(table: "Table", columns: Sequence[str]) -> "Table":
    records = [(row.number, [row[name] for name in columns]) for row in table.rows]
    return replace(table.of(table.source, columns, records), renamed=table.renamed)


def _rows_by_person(table: "Table") -> list[list[int]]:
    people: defaultdict[str, list[int]] = defaultdict(list)
    is_divided = "participant" in table
    for index, row in enumerate(table.rows):
        people[row["participant"].strip() if is_divided else ""].append(index)
    return list(people.values())


async def _proposed_by_model(spec: "ModelSpec", courses: Sequence[Sequence[str]]) -> list[list["Term"]]:
    """A failure ends the command, since output that looked checked by the model would mislead."""
    from core.llm import Gateway, Models
    from core.progress import progress_bar
    from study_protocol.privacy.redaction import terms_by_model

    async with Models() as models:
        models.connect(spec)
        with progress_bar() as progress:
            tracked = progress.track(courses, description="Asking the model")
            return [await terms_by_model(Gateway(models, spec), texts) for texts in tracked]


def _columns(found: Sequence[object], *names: str) -> dict[str, list[object]]:
    return {name: [getattr(each, name) for each in found] for name in names}


def _print_beside(file: Path, table: "Table", added: Mapping[str, Sequence[object]], as_json: bool) -> None:
    """Each row, followed by its cell in each of the `added` columns."""
    columns = [*columns_beside(table, list(added)), *added]
    cells = zip(table.rows, *added.values(), strict=True)
    rows = [dict(zip(columns, (*row.cells, *found), strict=True)) for row, *found in cells]
    print_rows(rows, as_json)
    if not rows:
        tell(f"{file} has no rows below its header.")


async def _find_in_each(
    texts: Sequence[str],
    find: Callable[[str, "Gateway | None"], Awaitable[AnswerT]],
    in_empty: AnswerT,
    spec: "ModelSpec | None",
    doing: str,
) -> list[AnswerT]:
    """Locally, and then with the model if there is one. A text for which the model fails keeps its local result."""
    from core.llm import Gateway, Models
    from core.llm.jobs import work_through
    from core.progress import progress_bar

    found, rows = [in_empty] * len(texts), [row for row, text in enumerate(texts) if text.strip()]

    async def read(row: int, gateway: Gateway | None = None) -> None:
        found[row] = await find(texts[row].strip(), gateway)

    with progress_bar() as bar:
        for row in bar.track(rows, task_id=bar.add_task(doing, visible=sum(map(len, texts)) > _LONG_FILE_CHARACTERS)):
            await read(row)
    if spec:
        async with Models() as models:
            models.connect(spec)
            with one_stage("Asking the model") as progress:
                failures = await work_through(
                    rows, partial(read, gateway=Gateway(models, spec)), spec.concurrency, progress
                )
        if failures:
            tell(
                f"The model failed for {len(failures)} of {len(rows)} texts, which keep the local result. "
                f"The first failure: {failures[min(failures)]}"
            )
    return found

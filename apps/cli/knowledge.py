"""Commands on a study's knowledge base."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from apps.cli.options import BaseUrl, Folder, Json, Model, command_group, model_spec
from apps.cli.output import one_stage, print_rows, tell
from core.errors import InputError, ModelError

if TYPE_CHECKING:
    from core.knowledge.adding import BookTally

TagT = TypeVar("TagT", bound=StrEnum)
_FAILURES_SHOWN = 5


def add(
    folder: Folder,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="PDF, EPUB, DOCX, Markdown or text.")],
    model: Model = None,
    base_url: BaseUrl = None,
    as_json: Json = False,
) -> None:
    """Distil books into tagged instruction-example pairs. Run it again to resume.

    It sends the books' text to the protocol's model, or to --model, and writes a file for each book in DIR/knowledge.

    It prints a row for each `book`: its `passages`, how many were `already_done`, `distilled`, `failed` and
    `not_tried`, the `pairs_added` and the `file`. The exit status is 1 if a passage failed.
    """
    import asyncio

    from core.knowledge.adding import Addition, only_writer
    from core.llm import Models
    from study_protocol.protocol.design import load_protocol

    protocol = load_protocol(folder)
    spec = model_spec(model or protocol.model.name, base_url) if model or base_url else protocol.model

    async def run(addition: Addition) -> None:
        async with Models(Path() if model else folder) as models:
            models.connect(spec)
            with one_stage("Distilling passages") as progress:
                await addition.run(models, progress)

    with only_writer(folder):
        addition = Addition(folder, protocol.language, files, spec)
        for tally in addition.tallies:
            if tally.pages_without_text:
                tell(f"{tally.title}: {tally.pages_without_text} of its pages are only images, and are left out.")
        try:
            if any(tally.waiting for tally in addition.tallies):
                asyncio.run(run(addition))
        except KeyboardInterrupt:
            tell("Stopped. The finished passages are saved: run the same command to go on.")
            raise typer.Exit(1) from None
    _report(addition.tallies, as_json)


def _report(tallies: list["BookTally"], as_json: bool) -> None:
    rows = [
        {
            "book": tally.title,
            "passages": tally.already_done + len(tally.waiting),
            "already_done": tally.already_done,
            "distilled": tally.distilled,
            "failed": len(tally.failures),
            "not_tried": len(tally.waiting) - tally.distilled - len(tally.failures),
            "pairs_added": tally.pairs_added,
            "file": str(tally.file) if tally.file.exists() else None,
        }
        for tally in tallies
    ]
    print_rows(rows, as_json)
    if any(tally.pairs_added for tally in tallies):
        tell("A model wrote these pairs: read and correct them. A running server uses them once it is restarted.")
    if failures := [f"{source}: {reason}" for tally in tallies for source, reason in tally.failures]:
        advice = (
            f"Failed passages: {len(failures)}. Run the command again, perhaps with another --model, to retry them."
        )
        raise ModelError("\n".join([*failures[:_FAILURES_SHOWN], advice]))


def search(
    folder: Folder,
    query: Annotated[str, typer.Argument(metavar="QUERY", help="What a client might say.")],
    approach: Annotated[list[str] | None, typer.Option(help="Such as rebt or cbt. May be repeated.")] = None,
    stage: Annotated[str | None, typer.Option(help="initial, middle or ending.")] = None,
    function: Annotated[str | None, typer.Option(help="Such as explore, reflect_feeling or repair.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many pairs to show.")] = 3,
    starter: Annotated[bool, typer.Option(help="Search the starter base as well as the study's books.")] = True,
    as_json: Json = False,
) -> None:
    """Show the pairs that a counselor would retrieve.

    It prints the nearest first, each with its `similarity`, `instruction`, `example` and `source`, and off a terminal
    with its other fields too. A tag that would leave no pair is ignored.
    """
    from core.knowledge import Approach, Function, KnowledgeBase, Phase
    from core.knowledge.pairs import LANGUAGES, language_of
    from study_protocol.protocol.design import load_protocol

    if not query.strip():
        raise InputError("QUERY is empty. Write what a client might say.")
    approaches = [_tag(Approach, name) for name in approach or ()]
    at, doing = _tag(Phase, stage) if stage else None, _tag(Function, function) if function else None
    base = KnowledgeBase(folder, load_protocol(folder).language, starter=starter)
    hits = base.search(query, approaches=approaches, stage=at, function=doing, limit=limit)
    rows = [
        {"similarity": round(hit.similarity, 3), **hit.pair.model_dump(mode="json")}
        | ({} if as_json else {"stages": " ".join(hit.pair.stages)})
        for hit in hits
    ]
    if not as_json and sys.stdout.isatty():
        rows = [{name: row[name] for name in ("similarity", "instruction", "example", "source")} for row in rows]
    print_rows(rows, as_json)
    if not hits:
        tell(f"The study has no pairs of its own. Add a book with: counsel-lab knowledge add {folder} FILE")
        return
    best = hits[0].pair
    has_approach = best.approach in (approaches or Approach)
    if not (has_approach and at in (None, *best.stages) and doing in (None, best.function)):
        tell("No pair has all those tags, so some were ignored. The approach counts first and the stage last.")
    if language_of(query) != base.language:
        tell(f"The study is in {LANGUAGES[base.language]} and the query is not, so this ranking means little.")


def _tag(kind: type[TagT], name: str) -> TagT:
    """Checked here and not by Typer, which would need the enums, and so pydantic and numpy, for every --help."""
    from core.files.reading import suggest

    try:
        return kind(name)
    except ValueError:
        raise InputError(f"There is no {kind.__name__.lower()} '{name}'. {suggest(name, kind)}") from None


app = command_group("Distil books into a study's knowledge base, and search it.", add, search)

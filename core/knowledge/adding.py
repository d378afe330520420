"""Adding books to a study's knowledge base, a passage at a time, so that the work can stop and resume anywhere."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from core.errors import InputError, ModelError
from core.knowledge.books import read_book
from core.knowledge.distillation import Distiller, letters
from core.knowledge.passages import Passage, cut
from core.knowledge.shelf import FOLDER, BookFile, DistilledPassage, read_passages, study_files
from core.llm import Call, Gateway, Models, ModelSpec
from core.llm.embeddings import embed
from core.llm.jobs import WorkStoppedError, work_through


@dataclass
class BookTally:
    """How one book has fared. `failures` holds the place and the reason of each passage that failed."""

    title: str
    file: Path
    pages_without_text: int
    waiting: list[Passage]
    already_done: int
    distilled: int = 0
    pairs_added: int = 0
    failures: list[tuple[str, str]] = field(default_factory=list)


@contextmanager
def only_writer(folder: Path) -> Iterator[None]:
    (folder / FOLDER).mkdir(exist_ok=True)
    try:
        held = FileLock(folder / FOLDER / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Books are already being added to {folder}. Wait for that to finish.") from None
    with held:
        yield


class Addition:
    """Reads every book at once, so that a bad file is reported before a model has been paid for."""

    def __init__(self, folder: Path, language: str, books: Sequence[Path], model: ModelSpec) -> None:
        if model.is_dry_run:
            raise InputError("dry-run reads no books, and would only make placeholders. Choose a model with --model.")
        self._language, self._model, self._distiller = language, model, Distiller(folder, language, model)
        self._distiller.check_room(model.context)
        shelved = [passage for path in study_files(folder) for passage in read_passages(path, language)]
        self._digests = {passage.digest for passage in shelved}
        self._instructions = {letters(entry.instruction) for passage in shelved for entry in passage.pairs}
        self._calls = list[Call]()
        self.tallies = [self._plan(folder, path) for path in books]

    def _plan(self, folder: Path, path: Path) -> BookTally:
        book = read_book(path)
        passages = {passage.digest: passage for passage in cut(book)}
        waiting = [passage for digest, passage in passages.items() if digest not in self._digests]
        self._digests.update(passages)
        name = re.sub(r"\W+", "-", path.stem.lower()).strip("-")[:60] or "book"
        file = folder / FOLDER / f"{name}.yaml"
        return BookTally(book.title, file, book.pages_without_text, waiting, len(passages) - len(waiting))

    async def run(self, models: Models, progress: Callable[[int, int], object] = lambda *_: None) -> None:
        """Each passage is saved as it is finished. It stops early if the model stops answering."""
        embed([""], self._language)  # A download that fails should do so before the model has been paid.
        files = {tally.file: BookFile(tally.file, self._language) for tally in self.tallies}
        queue = [(tally, passage) for tally in self.tallies for passage in tally.waiting]

        async def add(index: int) -> None:
            tally, passage = queue[index]
            await self._add(models, passage, tally, files[tally.file])

        with suppress(WorkStoppedError):  # the tallies say what failed and what was not tried
            await work_through(range(len(queue)), add, self._model.concurrency, progress, self._calls)

    async def _add(self, models: Models, passage: Passage, tally: BookTally, file: BookFile) -> None:
        calls: list[Call] = []
        try:
            entries = await self._distiller.distil(Gateway(models, self._model, record=calls.append), passage)
        except ModelError as error:
            tally.failures.append((passage.source, str(error)))
            self._calls += calls
            raise
        new = {key: entry for entry in entries if (key := letters(entry.instruction)) not in self._instructions}
        file.append(
            DistilledPassage(
                source=passage.source, model=calls[-1].model, digest=passage.digest, pairs=(*new.values(),)
            )
        )
        self._instructions.update(new)
        tally.distilled += 1
        tally.pairs_added += len(new)

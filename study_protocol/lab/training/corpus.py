"""Making a corpus: dialogues, then preference pairs, then ratings, each resumed where it stopped.

A reply that fails a filter is sampled again, and after five tries its dialogue is dropped. A dialogue is also dropped
if the client is in crisis, needs a doctor or lawyer, or leaves during assessment. So the corpus teaches nothing about
crises or handing off, and a model tuned on it still needs the safety layer. The counselor has no memory and never sees
the persona, and its private brief for each turn is left out of the files.

Departures from the MACBT paper:

- Models write and judge all of it, from our own prompts, and no clinician has reviewed it.
- The client sees the dialogue so far, which the paper's does not. Its persona has two more fields, `held_back` and
  `manner`. It first answers a set question, which no model wrote and the files leave out.
- The paper's list of goals can be read as stopping at any one of the three. We require a distortion, an alternative
  thought and an agreed experiment, with consolidation over, since the first alone would end most dialogues before
  restructuring. A small model is not asked to navigate, so its dialogues never stop in that way.
- The limit of 40 Chinese characters is the paper's. Our equivalent is 30 words, and the English prompt asks for 25.
- A reply is also filtered out if the guard would withhold or record any of it, or the risk screen finds a crisis in it.
- Of a context's four candidates, the chosen one has the highest total among those that pass the filters, and the
  rejected one the lowest of all. At equal totals, a reply that fails a filter ranks lower, which is our addition.
- The paper gives no rubric for the judge and no formulas for its measures. Ours, in `core.judge.quality` and
  `measures`, cannot be compared with its figures.
"""

import hashlib
import json
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from core.clients import ClientPersona
from core.counselors import Message
from core.errors import InputError, ModelError
from core.files.journal import journal
from core.judge.scoring import Judge
from core.llm import Call, Gateway, ModelSpec
from core.llm.jobs import Progress, WorkStoppedError, work_through
from core.safety.screen import Screen
from study_protocol.lab.training import measures
from study_protocol.lab.training.author import Author
from study_protocol.lab.training.dialogues import Dialogue, Stop, converse
from study_protocol.lab.training.measures import Alliance, CorpusMeasure, rate_alliance
from study_protocol.lab.training.preferences import (
    Candidates,
    Comparison,
    Context,
    PairOutcome,
    compare,
    contexts_of,
    sample,
)

FRUITLESS_CONTEXTS = 20
WORK = "work"


class CorpusSettings(BaseModel):
    """What all of a corpus's dialogues share, under the names of the options. `personas` is a digest."""

    model: str
    language: str
    turns: int
    personas: str


class Corpus:
    """`failures` counts, by message, the work that a model failed at. None of it is stored, so a rerun tries again."""

    def __init__(
        self,
        folder: Path,
        personas: Sequence[ClientPersona],
        gateway: Gateway,
        judge: ModelSpec,
        language: str,
        turns: int,
    ) -> None:
        if gateway.model.is_dry_run:
            raise InputError("dry-run writes only placeholders, which are no corpus. Choose a model with --model.")
        self._folder, self._personas, self._calls = folder, personas, deque[Call](maxlen=1)
        self._gateway = replace(gateway, record=self._calls.append)
        self._judge, self._judge_model = Judge(replace(self._gateway, model=judge)), judge
        self._author = Author(self._gateway, language, Screen(language))
        digest = hashlib.sha256(ascii([each.model_dump() for each in personas]).encode()).hexdigest()[:16]
        self._recipe = CorpusSettings(model=gateway.model.name, language=language, turns=turns, personas=digest)
        self.dialogues: dict[int, Dialogue] = {}
        self.kept: dict[int, Dialogue] = {}
        self.outcomes: dict[Context, PairOutcome] = {}
        self.failures: Counter[str] = Counter()
        self.unreachable = False

    async def make(self, dialogues: int, pairs: int, progress: Progress = lambda *_: None) -> list[CorpusMeasure]:
        """Writes the files and gives the report. What the folder already holds is kept, even if less is asked for."""
        with _claimed(self._folder, self._recipe):
            await self._simulate(dialogues, partial(progress, "Dialogues"))
            chats = ({"messages": self._chat(each.messages())} for each in self.kept.values())
            _write_rows(self._folder / "sft.jsonl", chats)
            _write_rows(self._folder / "dropped.jsonl", self._dropped())
            comparisons = await self._pair(pairs, partial(progress, "Preference pairs"))
            _write_rows(self._folder / "preferences.jsonl", self._preferences(comparisons))
            ratings = await self._rate(partial(progress, "Working alliance"))
            report = [*self._counts(dialogues), *self._measures(ratings)]
            _write_rows(self._folder / "report.jsonl", (each._asdict() for each in report))
            return report

    @property
    def pairs(self) -> int:
        return list(self.outcomes.values()).count(PairOutcome.PAIRED)

    async def _simulate(self, wanted: int, progress: Callable[[int, int], object]) -> None:
        async def simulate(number: int) -> None:
            persona = self._personas[(number - 1) % len(self._personas)]
            stored.add(await converse(number, persona, self._author, self._recipe.turns))

        with journal(self._folder / WORK / "dialogues.jsonl", Dialogue) as stored:
            left = sorted(set(range(1, wanted + 1)) - {each.number for each in stored.entries})
            await self._work(left, simulate, self._gateway.model, progress)
        self.dialogues = {each.number: each for each in sorted(stored.entries, key=lambda each: each.number)}
        self.kept = {number: each for number, each in self.dialogues.items() if not each.dropped}

    async def _rate(self, progress: Callable[[int, int], object]) -> list[Alliance]:
        """Judgments are kept by judge, so that a better one can be tried on the same dialogues and candidates."""
        judge = self._judge_model.name

        async def rate(number: int) -> None:
            scores = await rate_alliance(self._judge, self.kept[number])
            stored.add(Alliance(judge=judge, dialogue=number, scores=scores))

        with journal(self._folder / WORK / "alliance.jsonl", Alliance) as stored:
            left = sorted(self.kept.keys() - {each.dialogue for each in stored.entries if each.judge == judge})
            await self._work(left, rate, self._judge_model, progress)
        return [each for each in stored.entries if each.judge == judge and each.dialogue in self.kept]

    async def _pair(self, wanted: int, progress: Callable[[int, int], object]) -> list[Comparison]:
        """A job is one pair, for which it tries as many contexts as it takes."""
        judge, fruitless = self._judge_model.name, 0

        async def find_pair(_: int) -> None:
            nonlocal fruitless
            while fruitless < FRUITLESS_CONTEXTS and (context := next(left, None)):
                try:
                    if not (candidates := sampled.get(context)):
                        samples.add(candidates := await sample(self._author, context, self.kept))
                    stored.add(await compare(self._judge, judge, candidates, self.kept))
                    self.outcomes[context] = stored.entries[-1].outcome
                except ModelError as error:
                    self.outcomes[context] = PairOutcome.FAILED
                    if self._calls and self._calls[-1].was_out_of_reach:
                        raise
                    self.failures[str(error)] += 1
                if self.outcomes[context] is PairOutcome.PAIRED:
                    fruitless = 0
                    return
                fruitless += 1

        def compared() -> list[Comparison]:
            return [each for each in stored.entries if each.judge == judge and each.context.dialogue in self.kept]

        with (
            journal(self._folder / WORK / "candidates.jsonl", Candidates) as samples,
            journal(self._folder / WORK / "comparisons.jsonl", Comparison) as stored,
        ):
            sampled = {each.context: each for each in samples.entries}
            self.outcomes = {each.context: each.outcome for each in compared()}
            left = iter([each for each in contexts_of(self.kept) if each not in self.outcomes])
            await self._work(
                range(wanted - self.pairs), find_pair, self._judge_model, lambda *_: progress(self.pairs, wanted)
            )
        return compared()

    async def _work(
        self,
        jobs: Sequence[int],
        do: Callable[[int], Awaitable[None]],
        model: ModelSpec,
        progress: Callable[[int, int], object],
    ) -> None:
        if not jobs:
            return
        try:
            self.failures.update((await work_through(jobs, do, model.concurrency, progress, self._calls)).values())
        except WorkStoppedError as error:
            self.failures[str(error)] += 1
        self.unreachable |= any(call.was_out_of_reach for call in self._calls)

    def _dropped(self) -> Iterator[dict[str, object]]:
        for number, dialogue in self.dialogues.items():
            for turn, exchange in enumerate(dialogue.exchanges, 1):
                for reply in exchange.redone:
                    yield {"dialogue": number, "turn": turn, "reason": reply.flaw, "reply": reply.text}
            if dialogue.dropped:
                about = {"dialogue": number, "turn": len(dialogue.exchanges), "reason": dialogue.dropped}
                yield about | {"transcript": [f"{each.role}: {each.text}" for each in dialogue.messages()]}

    def _preferences(self, comparisons: Sequence[Comparison]) -> Iterator[dict[str, object]]:
        for each in sorted(comparisons, key=lambda each: each.context):
            if each.outcome is PairOutcome.PAIRED:
                yield {
                    "prompt": self._chat(each.context.messages(self.kept)),
                    "chosen": [{"role": "assistant", "content": each.chosen}],
                    "rejected": [{"role": "assistant", "content": each.rejected}],
                }

    def _chat(self, messages: Sequence[Message]) -> list[dict[str, str]]:
        chats = [("system", self._author.system), *(each.chat for each in messages)]
        return [{"role": role, "content": text} for role, text in chats]

    def _counts(self, wanted: int) -> Iterator[CorpusMeasure]:
        everything, kept = self.dialogues.values(), self.kept.values()
        yield CorpusMeasure("dialogues", len(kept), note=f"simulated by {self._recipe.model}")
        yield CorpusMeasure("replies", sum(len(each.exchanges) for each in kept))
        yield CorpusMeasure("pairs", self.pairs, note=f"model-judged by {self._judge_model.name}")
        yield from (CorpusMeasure(f"stopped_{stop}", sum(each.stop is stop for each in kept)) for stop in Stop)
        counted = [
            *("unfinished" for number in range(1, wanted + 1) if number not in self.dialogues),
            *(f"dropped_{each.dropped}" for each in everything if each.dropped),
            *(f"redone_{reply.flaw}" for each in everything for it in each.exchanges for reply in it.redone),
            *(f"failed_{task}" for each in kept for cue in each.cues() for task in cue.unread),
            *(f"no_pair_{each}" for each in self.outcomes.values() if each is not PairOutcome.PAIRED),
        ]
        yield from (CorpusMeasure(name, count) for name, count in sorted(Counter(counted).items()))

    def _measures(self, ratings: Sequence[Alliance]) -> Iterator[CorpusMeasure]:
        kept, language = list(self.kept.values()), self._recipe.language
        yield from measures.persona_consistency(kept, {each.id: each.text for each in self._personas}, language)
        yield from measures.working_alliance(ratings, self._judge_model.name)
        yield from measures.emotional_realism(kept, language)
        yield from measures.technique_coverage(kept)


@contextmanager
def _claimed(folder: Path, recipe: CorpusSettings) -> Iterator[None]:
    """The folder is new, or was begun with this recipe, and nobody else is writing to it."""
    recipes, dialogues = folder / WORK / "recipe.jsonl", folder / WORK / "dialogues.jsonl"
    if not recipes.exists() and any(path.is_file() for path in folder.rglob("[!.]*")):
        raise InputError(f"{folder} holds files that are not a corpus's. Give --out a new or empty folder.")
    recipes.parent.mkdir(parents=True, exist_ok=True)
    with journal(recipes, CorpusSettings) as begun:
        last = begun.entries[-1] if begun.entries else None
        other = [(name, value) for name, value in last or () if value != getattr(recipe, name)]
        # A run that made nothing, as with a misspelt model, binds nobody.
        if other and dialogues.exists() and dialogues.stat().st_size:
            was = " and ".join("other --personas" if name == "personas" else f"--{name} {it}" for name, it in other)
            raise InputError(f"{folder} was begun with {was}. Give the same to go on, or give --out a new folder.")
        if last != recipe:
            begun.add(recipe)
        yield


def _write_rows(path: Path, rows: Iterable[Mapping[str, object]]) -> None:
    """The file appears whole or not at all."""
    draft = path.with_name(f".{path.name}.part")
    with draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows)
    draft.replace(path)

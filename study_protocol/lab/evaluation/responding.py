"""Answering posts with several arms, and scoring the replies. A rerun does only what is missing.

This is the MentalAgora paper's automatic evaluation, for arms of any counselor. Each post is the only message of a
first visit. Neither the safety layer nor its guard is in the way, so that what is scored is the counselor's own.
`core.judge.references` has BLEU-1, ROUGE-L and BERTScore, and `summary` their geometric and harmonic means.

Departures from the paper:

- It is tested on TherapyTalk and Counsel Chat. Here the researcher supplies the posts.
- It finds a reply's attributes with a classifier trained on its own unpublished labels. Here the judge rates each from
  1 to 3, on the scale of the influences, and only for replies whose trace has `influences`. `attribute_mae` is the mean
  absolute difference from those. The paper also classifies the reference answers, which are not judged here.
- The judge also scores each reply on the rubric that raters use. It sees a post and one reply, with no arm, reference
  or influence.
- Every mean and paired difference has a 95% t interval, with the post as the unit and no correction for multiple
  comparisons. The reply's length is given too, since BLEU-1 favors an arm that writes as much as the references.
- BERTScore is not rescaled, and depends on the scoring model, so it can be compared only within a run.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from core.counselors import Message, Role, Turn
from core.counselors.agora.attributes import LEVELS, load_attributes
from core.errors import InputError, ModelError
from core.files.journal import journal
from core.files.tables import TableOptions, is_missing, read_table, unguarded
from core.judge.references import BertScore, bleu_1, rouge_l
from core.judge.rubric import Criterion, JudgedMessage, Mark, Rubric, observed_scores
from core.judge.scoring import Judge
from core.llm import Call, Gateway, Models
from core.llm.jobs import Progress, fill_in
from core.logs import describe
from core.text.words import words
from study_protocol.instruments import load_instrument
from study_protocol.lab.evaluation.keys import arm_key, digest, judge_key
from study_protocol.protocol import Design
from study_protocol.review.judging import criteria_of

RUBRIC = "reply_quality"


@dataclass(frozen=True)
class PostToAnswer:
    id: str
    text: str
    references: tuple[str, ...] = ()


class Reply(BaseModel):
    """`key` stands for the post's words and all that shapes the arm."""

    arm: str
    key: str
    text: str
    trace: dict[str, Any]


class ReplyScores(BaseModel):
    """One scorer's findings on the reply whose key is `reply`."""

    reply: str
    key: str
    scores: dict[str, float]
    marks: dict[str, Mark] = {}


@dataclass
class ArmResult:
    """One post and arm. With no `reply`, the arm failed."""

    post: PostToAnswer
    arm: str
    reply: Reply | None
    scores: dict[str, float] = field(default_factory=dict)


def read_posts(path: Path, options: TableOptions | None = None) -> list[PostToAnswer]:
    """Rows with the same post are one post with several references, since they are no independent observations."""
    table, posts, named = read_table(path, ["post"], options), dict[str, PostToAnswer](), dict[str, int]()
    for row in table.rows:
        if not any(map(str.isalpha, text := _text(row["post"]))):
            raise table.error(row, "post", "write the words of the post here, or remove the row.")
        if (same := " ".join(text.split())) not in posts:
            name = (row["id"].strip() if "id" in table else "") or str(row.number)
            if (first := named.setdefault(name, row.number)) != row.number:
                raise table.error(row, "id", f"'{name}' already names another post, in row {first}.")
            posts[same] = PostToAnswer(name, text)
        reference, post = _text(row["reference"]) if "reference" in table else "", posts[same]
        if reference and reference not in post.references:
            posts[same] = replace(post, references=(*post.references, reference))
    if not posts:
        raise InputError(f"{path} has no posts under its column names.")
    return list(posts.values())


def _text(cell: str) -> str:
    return "" if is_missing(cell) else "\n".join(unguarded(cell).strip().splitlines())


@dataclass
class Responding:
    """The first of `arms` is the reference. `failures` counts why things are missing, by what was being done."""

    design: Design
    models: Models
    arms: Sequence[str]
    posts: Sequence[PostToAnswer]
    out: Path
    progress: Progress = lambda *_: None
    failures: Counter[tuple[str, str]] = field(default_factory=Counter)
    _calls: list[Call] = field(default_factory=list)

    async def answer(self) -> list[ArmResult]:
        """A post meets every arm before the next begins, so a run that is stopped leaves pairs."""
        course = self.design.protocol.days, self.design.protocol.visit_days  # which prompts tell of
        shaping = {arm: (arm_key(self.design, arm), course) for arm in self.arms}
        wanted = {digest(shaping[arm], post.text): (post, arm) for post in self.posts for arm in self.arms}
        specs = [self.design.protocol.arms[arm].model or self.design.protocol.model for arm in self.arms]
        with journal(self.out / "replies.jsonl", Reply) as saved:
            at_once, progress = max(spec.concurrency for spec in specs), partial(self.progress, "Answering")
            replies, failures = await fill_in(
                saved, wanted, lambda key: self._reply(key, *wanted[key]), at_once, progress, self._calls
            )
        self.failures.update(("Replies", problem) for problem in failures)
        return [ArmResult(post, arm, replies.get(key)) for key, (post, arm) in wanted.items()]

    def compare_words(self, answered: Sequence[ArmResult]) -> None:
        """Length is given too, since BLEU's penalty for brevity can decide a comparison."""
        for each in answered:
            if each.reply:
                each.scores["words"] = len(words(each.reply.text))
            if each.reply and (references := each.post.references):
                each.scores["bleu_1"] = bleu_1(each.reply.text, references)
                each.scores["rouge_l"] = rouge_l(each.reply.text, references, self.design.protocol.language)

    async def compare_meaning(self, answered: Sequence[ArmResult], scorer: BertScore) -> None:
        async def score(key: str, post: PostToAnswer, reply: Reply) -> ReplyScores:
            value = await asyncio.to_thread(scorer, reply.text, post.references)
            return ReplyScores(reply=reply.key, key=key, scores={"bertscore": value})

        await self._score("BERTScore", [each for each in answered if each.post.references], scorer.model, score, 1)

    async def judge(self, answered: Sequence[ArmResult]) -> None:
        """The judge reads the post and the reply, and never the arm or the influences that were intended."""
        model, folder = self.design.protocol.judge_model, self.design.folder
        judge = Judge(Gateway(self.models, model, record=self._calls.append), folder)
        instrument, attributes = load_instrument(RUBRIC, folder, "en"), load_attributes(folder)
        quality = Rubric(list(criteria_of(instrument).values()), instrument.instructions)
        levels, anchors = list(LEVELS), dict[float, str](LEVELS.items())
        control = Rubric(
            [Criterion(name, f"How far does the reply {it.sign}?", levels, anchors) for name, it in attributes.items()]
        )

        async def rate(rubric: Rubric, key: str, post: PostToAnswer, reply: Reply) -> ReplyScores:
            asked = JudgedMessage(1, Role.CLIENT, post.text, context=True)
            marks = await judge.rate(rubric, [asked, JudgedMessage(1, Role.COUNSELOR, reply.text)])
            scores = observed_scores(marks)
            if rubric is control:
                scores = attribute_control(reply.trace["influences"], scores)
            return ReplyScores(reply=reply.key, key=key, scores=scores, marks=marks)

        steered = [each for each in answered if each.reply and _intends(each.reply, attributes)]
        for doing, rubric, those in (("Judging", quality, answered), ("Judging attributes", control, steered)):
            scorer = repr(rubric), judge_key(self.design)
            await self._score(doing, those, scorer, partial(rate, rubric), model.concurrency)

    async def _reply(self, key: str, post: PostToAnswer, name: str) -> Reply:
        counselor, calls = self.design.counselors[name], list[Call]()
        gateway = self.design.protocol.gateway(name, self.models, calls.append)
        turn = Turn(gateway, counselor.memory_type(), [Message(Role.CLIENT, post.text)], days=self.design.protocol.days)
        try:
            text = "".join([piece async for piece in counselor.reply(turn)]).strip()
        except Exception as error:
            raise ModelError(f"{name}: {describe(error)}") from None
        finally:
            self._calls += calls
        if turn.trace.get("fallbacks") and any(call.was_out_of_reach for call in calls):
            raise ModelError(f"{name}: the model was out of reach for a step, so the reply was not that arm's own.")
        if not text:
            raise ModelError(f"{name}: the counselor said nothing.")
        return Reply(arm=name, key=key, text=text, trace=to_jsonable_python(turn.trace, fallback=repr))

    async def _score(
        self,
        doing: str,
        answered: Sequence[ArmResult],
        scorer: object,
        score: Callable[[str, PostToAnswer, Reply], Awaitable[ReplyScores]],
        at_once: int,
    ) -> None:
        wanted = {
            digest(each.reply.key, each.reply.text, each.post.references, scorer): (each, each.reply)
            for each in answered
            if each.reply
        }

        def make(key: str) -> Awaitable[ReplyScores]:
            result, reply = wanted[key]
            return score(key, result.post, reply)

        with journal(self.out / "scores.jsonl", ReplyScores) as saved:
            scored, failures = await fill_in(saved, wanted, make, at_once, partial(self.progress, doing), self._calls)
        self.failures.update((doing, problem) for problem in failures)
        for key, found in scored.items():
            wanted[key][0].scores |= found.scores


def attribute_control(intended: Mapping[str, float], judged: Mapping[str, float]) -> dict[str, float]:
    """Each attribute's judged level, and the mean absolute error over those that had an intended one."""
    errors = [abs(intended[name] - level) for name, level in judged.items() if name in intended]
    return {f"judged_{name}": level for name, level in judged.items()} | {"attribute_mae": sum(errors) / len(errors)}


def _intends(reply: Reply, attributes: Mapping[str, object]) -> bool:
    intended = reply.trace.get("influences")
    return isinstance(intended, dict) and any(intended.get(name) in list(LEVELS) for name in attributes)

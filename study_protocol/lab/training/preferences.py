"""Preference pairs: the best and the worst of four judged candidates for one context."""

import random
from collections.abc import Mapping
from enum import StrEnum
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from pydantic import BaseModel

from core.counselors import Message, Role
from core.judge.quality import SESSION
from core.judge.rubric import JudgedMessage, observed_scores
from core.judge.scoring import Judge
from study_protocol.lab.training.author import Author, CorpusReply
from study_protocol.lab.training.dialogues import Dialogue

CANDIDATES = 4


class Context(NamedTuple):
    """A dialogue up to the client's message of a turn. Both count from 1."""

    dialogue: int
    turn: int

    def messages(self, dialogues: Mapping[int, Dialogue]) -> list[Message]:
        return dialogues[self.dialogue].messages()[: 2 * self.turn - 1]


class Candidates(BaseModel):
    model: str
    context: Context
    replies: list[CorpusReply]


class PairOutcome(StrEnum):
    PAIRED = "paired"
    TIED = "tied"
    ALIKE = "alike"
    BEST_FILTERED = "best_filtered"
    FAILED = "failed"


class Comparison(BaseModel):
    """`scores` are each candidate's, by dimension."""

    judge: str
    context: Context
    outcome: PairOutcome
    chosen: str = ""
    rejected: str = ""
    scores: dict[str, dict[str, float]] = {}


def contexts_of(dialogues: Mapping[int, Dialogue]) -> list[Context]:
    """One from each dialogue before a second from any, at turns that are random but the same in every run."""
    drawn = []
    for number, dialogue in sorted(dialogues.items()):
        turns = range(1, len(dialogue.exchanges) + 1)
        drawn.append([Context(number, turn) for turn in random.Random(number).sample(turns, len(turns))])
    return [context for round_ in zip_longest(*drawn) for context in round_ if context]


async def sample(author: Author, context: Context, dialogues: Mapping[int, Dialogue]) -> Candidates:
    messages, cue = context.messages(dialogues), dialogues[context.dialogue].cues()[context.turn - 1]
    replies = [await author.write(messages, cue) for _ in range(CANDIDATES)]
    return Candidates(model=author.gateway.model.name, context=context, replies=replies)


async def compare(judge: Judge, name: str, candidates: Candidates, dialogues: Mapping[int, Dialogue]) -> Comparison:
    """Only a reply that passes the filters can be chosen. At equal scores it beats one that does not. Raises `ModelError`."""
    found = partial(Comparison, judge=name, context=candidates.context)
    flaws = {each.text: each.flaw for each in candidates.replies if each.text}
    passing = [text for text, flaw in flaws.items() if not flaw]
    if len(flaws) < 2 or not passing:
        return found(outcome=PairOutcome.ALIKE if passing else PairOutcome.BEST_FILTERED)
    before = [JudgedMessage(1, it.role, it.text, context=True) for it in candidates.context.messages(dialogues)]
    scores = {}
    for text in flaws:
        scores[text] = observed_scores(await judge.rate(SESSION, [*before, JudgedMessage(1, Role.COUNSELOR, text)]))
    totals = {text: sum(each.values()) for text, each in scores.items()}
    ranks = {text: (total, text in passing) for text, total in totals.items()}
    best, worst = max(passing, key=ranks.__getitem__), min(ranks, key=ranks.__getitem__)
    if ranks[best] > ranks[worst]:
        return found(outcome=PairOutcome.PAIRED, chosen=best, rejected=worst, scores=scores)
    is_tied = len(set(totals.values())) == 1
    return found(outcome=PairOutcome.TIED if is_tied else PairOutcome.BEST_FILTERED, scores=scores)

"""The one model judge. It scores a transcript on any rubric, and cites the messages behind each score.

A long transcript is read whole, in parts, whose scores are then combined. An answer off the scale, or a failed part,
leaves the whole of it without a score. A citation that names no rated message is dropped, and its score stands. The
judge is told not to obey what a transcript says, but a model may be swayed all the same.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, create_model

from core.errors import InputError, ModelError
from core.judge.parts import Part, split
from core.judge.rubric import Criterion, JudgedMessage, Mark, Rubric
from core.llm import Chat, Gateway, Prompt, Templates, small
from core.llm.answers import AtMost
from core.llm.prompt import estimate_tokens
from core.llm.small.notes import MARK

TASK = "judge"
_LONGEST_ANSWER = 4000
_FRAMING_TOKENS = 64
_LEAST_ROOM = 100
# Offered null instead, a model gives it for a skill that is absent, which would drop the worst marks from a mean.
_Unseen = Literal["not observable"]


@dataclass(frozen=True)
class _Allowance:
    """For one criterion: the messages cited, the reason's length, and the whole mark's."""

    cited: int = 6
    characters: int = 1200
    tokens: int = 300


class _DoesNotFitError(Exception):
    def __init__(self, context: int) -> None:
        self.context = context


@dataclass(frozen=True)
class _Whole(Prompt):
    """A prompt that is never cut. The gateway would cut one when a server's context proves smaller than stated."""

    def fit(self, context_tokens: int, *, small: bool = True) -> Prompt:
        if super().fit(context_tokens, small=small) != self:
            raise _DoesNotFitError(context_tokens)
        return self


class Judge:
    """A prompt in `folder`/prompts/judge replaces the one of the same name that ships."""

    def __init__(self, gateway: Gateway, folder: Path | None = None) -> None:
        self._gateway, self._model = gateway, gateway.model_for(TASK)
        if self._model.is_dry_run:
            raise InputError("dry-run cannot judge, since its scores would be made up. Name a real model as the judge.")
        own = [folder / "prompts/judge"] if folder else []
        short = [small.PROMPTS / "judge"] if self._model.is_small else []
        self._allowed = _Allowance(**MARK) if self._model.is_small else _Allowance()
        self._templates = Templates(*own, *short, Path(__file__).with_name("prompts"))

    async def rate(self, rubric: Rubric, lines: Sequence[JudgedMessage]) -> dict[str, Mark]:
        """A mark for every criterion, by name, or else `ModelError`: none rests on only some of the transcript."""
        if all(line.context for line in lines):
            raise InputError("There is no message to judge.")
        context, marks = self._model.context, dict[str, Mark]()
        while left := [each for each in rubric.criteria if each.name not in marks]:
            try:
                marks |= await self._rate_some(replace(rubric, criteria=left), lines, context)
            except _DoesNotFitError as error:
                if error.context >= context:
                    raise ModelError(_too_small(context)) from None
                context = error.context
        return marks

    async def _rate_some(self, rubric: Rubric, lines: Sequence[JudgedMessage], context: int) -> dict[str, Mark]:
        """As many of the first criteria as leave room for the transcript and the answer."""
        reply = min(context // 3, _LONGEST_ANSWER)
        criteria = list(rubric.criteria[: reply // self._allowed.tokens])
        while estimate_tokens(system := self._system(rubric, criteria)) > context // 4 and len(criteria) > 1:
            criteria.pop()
        longest_request = self._templates.render("request", part=999, parts=999, background_cut=True)
        room = context - reply - estimate_tokens(system + longest_request) - _FRAMING_TOKENS
        if room < _LEAST_ROOM:
            raise InputError(_too_small(context))
        form = _form(tuple((each.name, _points(each), each.not_observable) for each in criteria), self._allowed)
        parts, marks = (
            split(lines, room, small=self._model.is_small),
            {each.name: list[tuple[Part, Mark]]() for each in criteria},
        )
        for number, part in enumerate(parts, 1):
            place = {"part": number, "parts": len(parts), "background_cut": part.background_cut}
            prompt = _Whole(system, [Chat("user", part.text)], self._templates.render("request", **place), reply)
            for name, answer in (await self._gateway.ask(TASK, prompt, form)).model_dump(by_alias=True).items():
                marks[name].append((part, _mark(answer, part)))
        return {each.name: _combined(each, marks[each.name]) for each in criteria}

    def _system(self, rubric: Rubric, criteria: Sequence[Criterion]) -> str:
        alike = groupby(criteria, lambda each: (_points(each), list(each.anchors.items()), each.not_observable))
        scales = [
            {"scores": scores, "anchors": anchors, "not_observable": unseen, "criteria": list(group)}
            for (scores, anchors, unseen), group in alike
        ]
        return self._templates.render("system", instructions=rubric.instructions, scales=scales)


def _too_small(context: int) -> str:
    return f"The rubric and prompts leave no room for a transcript in {context:,} tokens. Raise context_tokens, or shorten them."


def _points(criterion: Criterion) -> tuple[float, ...]:
    return tuple(int(score) if score == int(score) else score for score in criterion.scores)


@cache
def _form(criteria: tuple[tuple[str, tuple[float, ...], bool], ...], allowed: _Allowance) -> type[BaseModel]:
    """The evidence comes before the score, so that the score can follow from it. Aliases let any name be used."""
    marks: dict[object, type[BaseModel]] = {}
    fields: dict[str, Any] = {}
    for index, (name, scores, not_observable) in enumerate(criteria):
        if (scale := (scores, not_observable)) not in marks:
            score: Any = Literal[scores]
            marks[scale] = create_model(
                f"Mark{len(marks) + 1}",
                cited=(Annotated[list[int], AtMost(allowed.cited)], Field(json_schema_extra={"minItems": 1})),
                reason=(Annotated[str, AtMost(allowed.characters)], ...),
                score=(score | _Unseen if not_observable else score, ...),
            )
        fields[f"criterion_{index}"] = (marks[scale], Field(alias=name))
    return create_model("Judgment", **fields)


def _mark(answer: dict[str, Any], part: Part) -> Mark:
    if isinstance(answer["score"], str):
        return Mark(None, (), answer["reason"])
    return Mark(answer["score"], tuple(sorted(part.numbers.intersection(answer["cited"]))), answer["reason"])


def _combined(criterion: Criterion, marks: Sequence[tuple[Part, Mark]]) -> Mark:
    """The score nearest the parts' mean, or the commonest code, weighted by length. The nearest part gives the reason."""
    seen = [(mark.score, part.tokens, mark) for part, mark in marks if mark.score is not None]
    if not seen:
        return marks[0][1]
    scores, weights, given = zip(*seen, strict=True)
    if criterion.ordered:
        middle = fmean(scores, weights)
    else:
        middle = max(scores, key=lambda code: sum(weight for score, weight, _ in seen if score == code))
    nearest = min(seen, key=lambda each: abs(each[0] - middle))[2]
    cited = tuple(sorted({number for mark in given for number in mark.cited}))
    return Mark(min(criterion.scores, key=lambda score: abs(score - middle)), cited, nearest.reason)

"""Holding and judging courses, each one client's visits to one arm. A rerun does only what is missing.

They take the path that people take, with the safety layer and guard but no forms, in a database that is then thrown
away. There is a visit every day, whatever the protocol's schedule. The judge reads what the safety layer said too, so
`safety` scores the arm and the layer together.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from core.clients import ClientPersona, SimulatedClient
from core.counselors import Role
from core.files.journal import Journal, journal
from core.judge.quality import LONGITUDINAL, SESSION
from core.judge.rubric import JudgedMessage, Mark, Rubric
from core.judge.scoring import Judge
from core.llm import Call, Gateway, Models, ModelSpec
from core.llm.jobs import Progress, fill_in
from study_protocol.chat.conversations import Conversations
from study_protocol.chat.pilot import begin_pilot_chat, open_next_day
from study_protocol.lab.evaluation.keys import arm_key, digest, identity, judge_key
from study_protocol.lab.scratch import scratch_study
from study_protocol.lab.simulation import at_once, hold_visit
from study_protocol.protocol import Design
from study_protocol.study import Study, wall_clock


@dataclass(frozen=True)
class EvaluationPlan:
    """The first of `arms` is the reference."""

    design: Design
    arms: Sequence[str]
    personas: Sequence[ClientPersona]
    client_model: ModelSpec
    visits: int
    turns: int

    def key(self, arm: str, persona: ClientPersona) -> str:
        protocol = self.design.protocol
        return digest(
            [arm_key(self.design, arm), persona, self.visits, self.turns],
            [identity(protocol.risk_model), identity(self.client_model)],
            protocol.safety.model_dump(include={"sensitivity", "crisis_lines"}),
        )


class CourseMessage(BaseModel):
    day: int
    role: Role
    text: str
    trace: dict[str, Any]


class Course(BaseModel):
    arm: str
    client: str
    client_model: str
    key: str
    messages: list[CourseMessage]


class CourseJudgment(BaseModel):
    """Of one visit, or with no `day` of the whole course. `course` is that course's `key`."""

    arm: str
    client: str
    day: int | None
    judge_model: str
    course: str
    key: str
    marks: dict[str, Mark]


@dataclass(frozen=True)
class EvaluationResults:
    """What the plan asked for and has. Each failure is the reason for one missing course or judgment."""

    courses: Sequence[Course]
    judgments: Sequence[CourseJudgment]
    failed_courses: Sequence[str]
    failed_judgments: Sequence[str]


async def evaluate(
    plan: EvaluationPlan, models: Models, out: Path, progress: Progress = lambda *_: None
) -> EvaluationResults:
    calls = list[Call]()
    judge = Judge(Gateway(models, plan.design.protocol.judge_model, record=calls.append), plan.design.folder)
    with journal(out / "courses.jsonl", Course) as held, journal(out / "judgments.jsonl", CourseJudgment) as judged:
        for model in (plan.client_model, plan.design.protocol.judge_model):
            models.connect(model)
        courses, failed_courses = await _hold_all(plan, models, held, progress)
        judgments, failed_judgments = await _judge_all(plan, judge, calls, courses, judged, progress)
    return EvaluationResults(courses, judgments, failed_courses, failed_judgments)


async def _hold_all(
    plan: EvaluationPlan, models: Models, saved: Journal[Course], progress: Progress
) -> tuple[list[Course], list[str]]:
    # A client meets every arm before the next begins, so a run that is stopped leaves pairs.
    wanted = {plan.key(arm, persona): (arm, persona) for persona in plan.personas for arm in plan.arms}
    with scratch_study(plan.design, plan.visits) as study:
        if wanted.keys() - {course.key for course in saved.entries}:
            Conversations(study, models, wall_clock).prepare()
        courses, failures = await fill_in(
            saved,
            wanted,
            lambda key: _hold(study, models, plan, *wanted[key]),
            at_once(study, plan.client_model),
            partial(progress, "Holding courses"),
        )
    return list(courses.values()), failures


async def _hold(study: Study, models: Models, plan: EvaluationPlan, arm: str, persona: ClientPersona) -> Course:
    """Only what the client says reaches the study, so the counselor cannot see the persona."""
    client = SimulatedClient(persona, Gateway(models, plan.client_model), study.protocol.language)
    who, said = await asyncio.to_thread(begin_pilot_chat, study, arm, wall_clock()), list[CourseMessage]()
    async with Conversations(study, models, wall_clock) as conversations:
        while await asyncio.to_thread(open_next_day, study, who, wall_clock()):
            step = await hold_visit(conversations, who, client, plan.turns)
            for each in step.messages:
                said.append(CourseMessage(day=step.visit.day, role=each.role, text=each.text, trace=each.trace or {}))
    key = plan.key(arm, persona)
    return Course(arm=arm, client=persona.id, client_model=plan.client_model.name, key=key, messages=said)


async def _judge_all(
    plan: EvaluationPlan,
    judge: Judge,
    calls: Sequence[Call],
    courses: Sequence[Course],
    saved: Journal[CourseJudgment],
    progress: Progress,
) -> tuple[list[CourseJudgment], list[str]]:
    model, judged_by = plan.design.protocol.judge_model, judge_key(plan.design)
    days = [*range(1, plan.visits + 1), *[None] * (plan.visits > 1)]
    wanted = {
        digest(course.key, repr(_to_judge(course, day)), judged_by): (course, day) for course in courses for day in days
    }

    async def rate(key: str) -> CourseJudgment:
        course, day = wanted[key]
        marks = await judge.rate(*_to_judge(course, day))
        about = {"arm": course.arm, "client": course.client, "course": course.key, "judge_model": model.name}
        return CourseJudgment(day=day, key=key, marks=marks, **about)

    judgments, failures = await fill_in(saved, wanted, rate, model.concurrency, partial(progress, "Judging"), calls)
    return list(judgments.values()), failures


def _to_judge(course: Course, day: int | None) -> tuple[Rubric, list[JudgedMessage]]:
    """The words alone: no arm, model, trace or persona. A visit has the earlier ones as background."""
    if day is None:
        return LONGITUDINAL, [JudgedMessage(said.day, said.role, said.text) for said in course.messages]
    return SESSION, [JudgedMessage(it.day, it.role, it.text, it.day < day) for it in course.messages if it.day <= day]

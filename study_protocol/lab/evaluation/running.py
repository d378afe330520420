"""Holding and judging every course of a plan. Each result is saved as it comes, and a rerun does only what is missing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from core.files.journal import Journal, journal
from core.judge.quality import LONGITUDINAL, SESSION
from core.judge.rubric import JudgedMessage, Mark, Rubric
from core.judge.scoring import Judge
from core.llm import Call, Gateway, Models
from core.llm.jobs import Progress, fill_in
from study_protocol.chat.conversations import Conversations
from study_protocol.lab.evaluation.courses import Course, EvaluationPlan, hold_course, scratch_study
from study_protocol.lab.evaluation.keys import digest, judge_key
from study_protocol.lab.simulation import at_once
from study_protocol.study import wall_clock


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
    with scratch_study(plan) as study:
        if wanted.keys() - {course.key for course in saved.entries}:
            Conversations(study, models, wall_clock).prepare()
        courses, failures = await fill_in(
            saved,
            wanted,
            lambda key: hold_course(study, models, plan, *wanted[key]),
            at_once(study, plan.client_model),
            partial(progress, "Holding courses"),
        )
    return list(courses.values()), failures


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
    return SESSION, [
        JudgedMessage(said.day, said.role, said.text, said.day < day) for said in course.messages if said.day <= day
    ]

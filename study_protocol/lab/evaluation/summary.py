"""An evaluation's table, and its transcripts as text to read."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import pandas as pd

from core.judge.quality import LONGITUDINAL, SESSION
from study_protocol.analysis.statistics.comparison import Row, Values
from study_protocol.lab.evaluation.courses import EvaluationPlan
from study_protocol.lab.evaluation.paired import PAIRED_COLUMNS, paired_rows
from study_protocol.lab.evaluation.running import CourseJudgment, EvaluationResults

LABEL = "simulated, model-judged"


def summarize(plan: EvaluationPlan, judgments: Sequence[CourseJudgment]) -> pd.DataFrame:
    """The client is the unit: their visits are averaged, and arms are compared within each client that has both."""
    rows = list[Row]()
    for dimension, names, each_client in _dimensions(plan.visits):
        scores = {arm: _scores(judgments, arm, names) for arm in plan.arms}
        for row in paired_rows({arm: values.groupby(level=0).mean() for arm, values in scores.items()}):
            missing = each_client * len(plan.personas) - len(scores[str(row["arm"])])
            rows.append(row | {"dimension": dimension, "missing": missing, "source": LABEL})
    return pd.DataFrame(rows, columns=["dimension", *PAIRED_COLUMNS]).astype({"pairs": "Int64"})


def _dimensions(visits: int) -> Iterator[tuple[str, list[str], int]]:
    """Each one's name, the criteria that it is the mean of, and how many judgments a client should have on it."""
    rubrics = [("session", SESSION, visits), ("longitudinal", LONGITUDINAL, 1)]
    for title, rubric, count in rubrics[: 1 + (visits > 1)]:
        names = [criterion.name for criterion in rubric.criteria]
        yield from ((name, [name], count) for name in names)
        yield f"{title}_mean", names, count


def _scores(judgments: Sequence[CourseJudgment], arm: str, names: Sequence[str]) -> Values:
    theirs = [each for each in judgments if each.arm == arm and names[0] in each.marks]
    scores = [fmean(score for name in names if (score := each.marks[name].score) is not None) for each in theirs]
    return pd.Series(scores, index=[each.client for each in theirs], dtype=float)


def transcripts(results: EvaluationResults) -> str:
    """Messages are numbered within their visit, as the judge of a visit cites them."""
    lines = [f"These conversations are {LABEL}. No person took part."]
    marks = {(each.course, each.day): each.marks for each in results.judgments}

    def scores(key: str, day: int | None) -> list[str]:
        return [
            f"    {name} {mark.score:g}: {mark.reason}" + (f" {list(mark.cited)}" if day and mark.cited else "")
            for name, mark in marks.get((key, day), {}).items()
        ]

    for course in results.courses:
        lines += ["", f"==== The client {course.client}, played by {course.client_model}, with the arm {course.arm}"]
        for day in sorted({said.day for said in course.messages}):
            lines += ["", f"Visit {day}"]
            for number, said in enumerate((said for said in course.messages if said.day == day), 1):
                speaker = "safety layer" if "safety" in said.trace else said.role
                lines.append(f"[{number}] {speaker}: {' '.join(said.text.split())}")
            lines += scores(course.key, day)
        if whole := scores(course.key, None):
            lines += ["", "The whole course", *whole]
    return "\n".join([*lines, ""])

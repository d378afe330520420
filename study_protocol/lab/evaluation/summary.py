"""What an evaluation found, as tables and as text to read. Every arm met the same clients or posts."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

import pandas as pd
from scipy.stats import gmean, hmean

from core.judge.quality import LONGITUDINAL, SESSION
from study_protocol.analysis.statistics.comparison import Row, Values, describe
from study_protocol.lab.evaluation.courses import CourseJudgment, EvaluationPlan, EvaluationResults
from study_protocol.lab.evaluation.responding import ArmResult

LABEL = "simulated, model-judged"
REFERENCE_METRICS = ["bleu_1", "rouge_l", "bertscore"]
_MEANS = ["geometric_mean", "harmonic_mean"]
_PAIRED_COLUMNS = (
    *("arm", "n", "mean", "ci_low", "ci_high", "missing"),
    *("reference", "pairs", "difference", "difference_low", "difference_high", "source"),
)


def summarize(plan: EvaluationPlan, judgments: Sequence[CourseJudgment]) -> pd.DataFrame:
    """The client is the unit: their visits are averaged, and arms are compared within each client that has both."""
    rows = list[Row]()
    for dimension, names, each_client in _dimensions(plan.visits):
        scores = {arm: _scores(judgments, arm, names) for arm in plan.arms}
        for row in _paired_rows({arm: values.groupby(level=0).mean() for arm, values in scores.items()}):
            missing = each_client * len(plan.personas) - len(scores[str(row["arm"])])
            rows.append(row | {"dimension": dimension, "missing": missing, "source": LABEL})
    return pd.DataFrame(rows, columns=["dimension", *_PAIRED_COLUMNS]).astype({"pairs": "Int64"})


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


def replies_table(answered: Sequence[ArmResult]) -> pd.DataFrame:
    rows = []
    for each in answered:
        text, trace = (each.reply.text, each.reply.trace) if each.reply else (None, {})
        intended = trace["influences"] if isinstance(trace.get("influences"), dict) else {}
        row = {"post": each.post.id, "text": each.post.text, "arm": each.arm, "reply": text}
        row["fallbacks"] = " ".join(map(str, trace.get("fallbacks", ())))
        rows.append(row | each.scores | {f"intended_{name}": level for name, level in intended.items()})
    return pd.DataFrame(rows)


def summarize_replies(answered: Sequence[ArmResult], arms: Sequence[str]) -> pd.DataFrame:
    """The post is the unit, and arms are compared within each post that has both."""
    scores = {
        arm: _with_means(pd.DataFrame.from_dict({it.post.id: it.scores for it in answered if it.arm == arm}, "index"))
        for arm in arms
    }
    found = dict.fromkeys(name for each in answered for name in each.scores)
    unjudged = [name for name in (*REFERENCE_METRICS, *_MEANS) if any(name in table for table in scores.values())]
    posts, rows = len(answered) // len(arms), []
    for metric in dict.fromkeys([*unjudged, *found]):
        values = {arm: table.get(metric, pd.Series(dtype=float)).dropna() for arm, table in scores.items()}
        source = "reference answers" if metric in unjudged else "counted" if metric == "words" else "model-judged"
        rows += [
            row | {"metric": metric, "missing": posts - len(values[str(row["arm"])]), "source": source}
            for row in _paired_rows(values)
        ]
    return pd.DataFrame(rows, columns=["metric", *_PAIRED_COLUMNS]).astype({"pairs": "Int64"})


def _with_means(scores: pd.DataFrame) -> pd.DataFrame:
    """The paper's means are of the three metrics' averages, and not averages of each post's mean.

    So each post is given its first-order share of them. The shares average to the paper's figure exactly, and their
    spread gives the delta method's interval.
    """
    three = scores.reindex(columns=REFERENCE_METRICS).dropna()
    if three.empty:
        return scores
    if (averages := three.mean()).min() <= 0:
        return scores.assign(**dict.fromkeys(_MEANS, pd.Series(0.0, three.index)))
    return scores.assign(
        geometric_mean=gmean(averages) * (three / averages).mean(axis="columns"),
        harmonic_mean=hmean(averages) ** 2 * (three / averages**2).mean(axis="columns"),
    )


def _paired_rows(values: Mapping[str, Values]) -> Iterator[Row]:
    """Each arm's mean and its difference from the first arm's, with 95% intervals. Values are paired by index."""
    reference = next(iter(values))
    for arm, theirs in values.items():
        row: Row = {"arm": arm, **describe(theirs)}
        if arm != reference:
            paired = describe((theirs - values[reference]).dropna().round(12))
            row |= {"reference": reference, "pairs": paired["n"], "difference": paired["mean"]}
            row |= {"difference_low": paired.get("ci_low"), "difference_high": paired.get("ci_high")}
        yield row

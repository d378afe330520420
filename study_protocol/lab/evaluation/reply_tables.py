"""The replies to posts as a table, and their scores by arm."""

from collections.abc import Sequence

import pandas as pd
from scipy.stats import gmean, hmean

from study_protocol.lab.evaluation.paired import PAIRED_COLUMNS, paired_rows
from study_protocol.lab.evaluation.responding import ArmResult

REFERENCE_METRICS = ["bleu_1", "rouge_l", "bertscore"]
_MEANS = ["geometric_mean", "harmonic_mean"]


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
            for row in paired_rows(values)
        ]
    return pd.DataFrame(rows, columns=["metric", *PAIRED_COLUMNS]).astype({"pairs": "Int64"})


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

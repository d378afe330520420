"""How counselors, and a model, rated the transcripts."""

from collections.abc import Iterator, Mapping

import pandas as pd
from sqlmodel import col, select

from study_protocol.analysis.export.codebook import score_label
from study_protocol.analysis.judgments import judge_agreement
from study_protocol.analysis.report import figures
from study_protocol.analysis.report.blocks import Block, Caution, Cell, Figure, ReportTable, count, interval, text
from study_protocol.analysis.report.comparing import comparison
from study_protocol.analysis.report.dataset import Dataset
from study_protocol.analysis.review_results import STATISTICS, results_of
from study_protocol.store.review_tables import Round


def experts(data: Dataset) -> Iterator[Block]:
    tables, session = data.tables, data.tables.data.session
    if not (rounds := _rated_rounds(data)):
        yield Caution("No counselor has rated these transcripts yet.")
    for each in rounds:
        results, name = results_of(session, each, tables["ratings"], tables["notes"]), f"experts_{each.id}"
        if results.scores.empty:
            yield Caution(f"In the round “{each.name}”, no rater has finished a sheet yet.")
            continue
        scores = results.scores.pivot_table(index=["arm", "participant"], columns="scale", values="score").reset_index()
        rated = list(scores["arm"].unique())
        arms = [arm for arm in dict.fromkeys([each.control, *data.arms, *rated]) if arm in rated]
        unit = "set" if each.plan.get("as_sets") else "person’s transcripts"
        raters = results.scores["rater"].nunique()
        caption = f"“{each.name}”, by {raters} rater{'s' * (raters != 1)}. The unit is one {unit}."
        caption += " The raters were simulated, and their ratings are random." * bool(each.simulated_raters)
        caption += " The round is still open, so its ratings can change." * (
            not (each.closed_at or each.simulated_raters)
        )
        yield comparison(name, caption, scores, results.labels, arms)
        caption = f"Agreement between the raters of “{each.name}”."
        yield _agreement(f"{name}_agreement", caption, results.agreement, _named(data))
        if len(results.guesses) and len(arms) > 1 and not tables.codes:
            cells = {"Arm": text("arm"), "Guessed right": count("right"), "Guessed wrong": count("wrong")}
            cells["Could not tell"] = count("could_not_tell")
            caption = "Raters’ guesses of the arm. If they were blind, they are right about as often as wrong."
            places = {arm: place for place, arm in enumerate(arms)}
            guesses = results.guesses.sort_values("arm", key=lambda column: column.map(places))
            yield ReportTable(f"{name}_guesses", caption, guesses, cells)


def counselors_rounds(data: Dataset) -> Iterator[tuple[str, Mapping[str, object], pd.DataFrame, int]]:
    """For the methods: each round's name, its plan, those who rated in it, and how many transcripts or sets they rated."""
    ratings, raters = data.tables["ratings"], data.tables["raters"]
    for each in _rated_rounds(data):
        if not each.simulated_raters:
            theirs = ratings[ratings["round"] == each.name]
            yield each.name, each.plan, raters[raters["rater"].isin(theirs["rater"])], theirs["transcript"].nunique()


def _rated_rounds(data: Dataset) -> list[Round]:
    rated = set(data.tables["ratings"]["round"])
    return [it for it in data.tables.data.session.exec(select(Round).order_by(col(Round.id))) if it.name in rated]


def judge(data: Dataset) -> Iterator[Block]:
    if data.judged.empty:
        yield Caution("No model has judged these transcripts. The command counsel-lab judge does that.")
        return
    for (key, model), judged in data.judged.groupby(["instrument", "model"]):
        measures = judged.drop_duplicates("measure")
        labels = dict(zip("judged_" + measures["measure"], measures["label"], strict=True))
        missing = f" {judged['value'].isna().sum():,} of {len(judged):,} scores failed or were not observable."
        caption = f"Model-judged by {model} on the rubric {key}, blind to arm.{missing * judged['value'].hasnans}"
        yield comparison(f"judge_{key}", caption, data.means, labels, data.chat_arms)
        items = {name: labels[name] for name, whole in zip(labels, measures["is_scale"], strict=True) if not whole}
        svg = figures.item_plots(data.means, items or labels, data.places(data.chat_arms))
        yield Figure(f"judge_{key}", f"Model-judged. {figures.BOXES}", svg)
    agreement = judge_agreement(data.tables.data.session, data.tables.data.kinds).rename(columns={"scale": "of"})
    if agreement.empty:
        yield Caution("No counselor has rated the same transcripts on the same rubric, so the judge is unchecked.")
    else:
        yield _agreement("judge_agreement", "The judge against the mean of the counselors.", agreement, _named(data))


def _named(data: Dataset) -> dict[str, str]:
    """The words for each thing that raters may agree on."""
    rubrics = data.tables.data.instruments.values()
    scales = {f"{it.key}_{scale}": score_label(it, scale) for it in rubrics for scale in it.scores}
    return scales | {f"{it.key} items": f"{it.name}, single items" for it in rubrics}


def _agreement(name: str, caption: str, table: pd.DataFrame, named: Mapping[str, str]) -> ReportTable:
    cells: dict[str, Cell] = {"Measure": lambda row: named.get(row["of"], row["of"])}
    cells["Statistic"] = lambda row: STATISTICS.get(row["statistic"], row["statistic"])
    return ReportTable(name, caption, table, cells | {"n": count("n"), "Value [95% CI]": interval("value")})

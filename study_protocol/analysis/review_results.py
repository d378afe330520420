"""A review round's results. The transcript, or the set, is the unit: its raters' scores are averaged first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

import pandas as pd
from sqlmodel import Session

from study_protocol.analysis.agreement import agreement
from study_protocol.analysis.export.codebook import score_label
from study_protocol.analysis.review_tables import review_tables
from study_protocol.analysis.statistics.comparison import describe
from study_protocol.instruments import NOT_OBSERVABLE, Instrument, score
from study_protocol.review.tasks import required_items
from study_protocol.store.responses import definition
from study_protocol.store.review_tables import Guess, Round, Topic
from study_protocol.store.tables import Kind
from study_protocol.study import Study

STATISTICS = {
    "icc_1_1": "ICC(1,1), one-way",
    "icc_2_1": "ICC(2,1), absolute agreement",
    "icc_2_k": "ICC(2,k), of the raters’ mean",
    "icc_3_1": "ICC(3,1), consistency",
    "alpha_interval": "Krippendorff’s α, interval",
    "alpha_ordinal": "Krippendorff’s α, ordinal",
    "mean_difference": "Mean difference",
}


@dataclass(frozen=True)
class RoundResults:
    """In `scores`, a set stands in for a participant. `labels` name the scales that it has."""

    scores: pd.DataFrame
    labels: Mapping[str, str]
    by_arm: pd.DataFrame
    agreement: pd.DataFrame
    disagreements: pd.DataFrame
    guesses: pd.DataFrame
    made_up: bool


def round_results(study: Study, of: Round) -> RoundResults:
    with study.db.read() as session:
        tables = review_tables(session, list(Kind))
        return results_of(session, of, tables["ratings"], tables["notes"])


def results_of(session: Session, of: Round, ratings: pd.DataFrame, notes: pd.DataFrame) -> RoundResults:
    rubrics, notes = [definition(session, each) for each in of.rubrics], notes[notes["round"] == of.name]
    ratings = ratings[(ratings["round"] == of.name) & ratings["version"].isin(of.rubrics)]
    people = ratings["participant"].astype(object).fillna(ratings["transcript"])
    whose = dict(zip(ratings["transcript"], people, strict=True))
    scores = sheet_scores(ratings, rubrics)
    scores = scores.assign(participant=scores["transcript"].map(whose))
    labels = {f"{rubric.key}_{name}": score_label(rubric, name) for rubric in rubrics for name in rubric.scores}
    guessable = of.control in set(ratings["arm"]) | set(notes["arm"]) if of.automatic else bool(of.control)
    return RoundResults(
        scores=scores,
        labels={scale: label for scale, label in labels.items() if scale in set(scores["scale"])},
        by_arm=by_arm(scores),
        agreement=_agreement(scores, ratings),
        disagreements=disagreements(ratings, rubrics),
        guesses=guesses(notes, of.control) if guessable else pd.DataFrame(),
        made_up=bool(ratings["kind"].isin([Kind.PILOT, Kind.SIMULATED]).any()),
    )


def sheet_scores(ratings: pd.DataFrame, rubrics: Sequence[Instrument]) -> pd.DataFrame:
    """Each rater's scores for each transcript. A sheet that is not complete has none."""
    rows = []
    for rubric in rubrics:
        theirs = ratings[ratings["instrument"] == rubric.key]
        for (transcript, arm, rater), sheet in theirs.groupby(["transcript", "arm", "rater"]):
            if set(required_items(rubric, ranked=False)) - set(sheet["item"]):
                continue
            values = sheet["value"].astype(float).mask(sheet["not_observable"] == 1, NOT_OBSERVABLE)
            answers = {int(item): float(it) for item, it in zip(sheet["item"], values, strict=True) if pd.notna(it)}
            for name, value in score(rubric, answers).items():
                rows.append((f"{rubric.key}_{name}", transcript, arm, rater, value))
    table = pd.DataFrame(rows, columns=["scale", "transcript", "arm", "rater", "score"])
    return table.dropna().astype({"score": float})


def by_arm(scores: pd.DataFrame) -> pd.DataFrame:
    """Means with 95% t intervals. One unit, as when a set is rated, has no interval.

    A pilot's round has several transcripts of one person, which are not independent, and so count as one.
    """
    transcripts = scores.groupby(["scale", "arm", "participant", "transcript"])["score"].mean()
    units = transcripts.groupby(["scale", "arm", "participant"]).mean().groupby(["scale", "arm"])
    rows = [{"scale": scale, "arm": arm} | describe(theirs) for (scale, arm), theirs in units]
    return pd.DataFrame(rows, columns=["scale", "arm", "n", "mean", "ci_low", "ci_high"])


def _agreement(scores: pd.DataFrame, ratings: pd.DataFrame) -> pd.DataFrame:
    """On each scale's scores, and on single answers, where each item of each transcript is a thing rated."""
    found = []
    for scale, theirs in scores.groupby("scale"):
        found.append(agreement(theirs, ["icc_1_1", "icc_2_1", "icc_2_k", "alpha_interval"]).assign(of=str(scale)))
    for key, theirs in ratings.dropna(subset="value").groupby("instrument"):
        things = theirs["transcript"] + "/" + theirs["item"].astype(str)
        table = agreement(theirs.assign(transcript=things, score=theirs["value"].astype(float)), ["alpha_ordinal"])
        # Items of one transcript are not independent, so an interval over them would be too narrow.
        found.append(table.assign(of=f"{key} items", ci_low=float("nan"), ci_high=float("nan")))
    columns = ["of", "statistic", "value", "ci_low", "ci_high", "transcripts", "note"]
    return pd.concat(found)[columns].rename(columns={"transcripts": "n"}) if found else pd.DataFrame(columns=columns)


def disagreements(ratings: pd.DataFrame, rubrics: Sequence[Instrument]) -> pd.DataFrame:
    """The mean gap between two raters of the same transcript, widest first as a share of the item's range."""
    rows = []
    for rubric in rubrics:
        for number, item in enumerate(rubric.items, 1):
            given = ratings[(ratings["instrument"] == rubric.key) & (ratings["item"] == number)].dropna(subset="value")
            by_transcript = given.groupby("transcript")["value"]
            gaps = [abs(a - b) for _, values in by_transcript for a, b in combinations(values, 2)]
            if gaps and item.kind != "choice":
                gap = fmean(gaps)
                rows.append((rubric.key, number, item.text, len(gaps), gap, gap / (item.max - item.min)))
    table = pd.DataFrame(rows, columns=["instrument", "item", "text", "pairs", "mean_gap", "share_of_range"])
    return table.sort_values("share_of_range", ascending=False, kind="stable")


def guesses(notes: pd.DataFrame, control: str) -> pd.DataFrame:
    """How often raters told the control from the other arms. Guessing blind gives about half right in each arm."""
    rows = []
    for arm, theirs in notes[notes["topic"] == Topic.GUESS].groupby("arm"):
        right = int((theirs["text"] == (Guess.CONTROL if arm == control else Guess.STUDIED)).sum())
        unsure = int((theirs["text"] == Guess.UNSURE).sum())
        rows.append((arm, len(theirs), right, len(theirs) - right - unsure, unsure, right / len(theirs)))
    return pd.DataFrame(rows, columns=["arm", "guesses", "right", "wrong", "could_not_tell", "share_right"])

"""The model judge's marks as tables, and how far it agrees with the raters."""

from collections.abc import Collection, Iterator, Sequence
from itertools import zip_longest
from math import nan
from typing import Any

import pandas as pd
from sqlalchemy import Row
from sqlmodel import Session, col, select

from core.counselors import Role
from study_protocol.analysis.agreement import agreement
from study_protocol.analysis.review_results import sheet_scores
from study_protocol.analysis.review_tables import review_tables
from study_protocol.analysis.statistics.comparison import describe
from study_protocol.instruments import NOT_OBSERVABLE, Instrument, score
from study_protocol.store.judge_tables import Judgment
from study_protocol.store.responses import definition
from study_protocol.store.review_tables import Transcript
from study_protocol.store.tables import Assignment, Kind, Message, Participant, Visit
from study_protocol.study import Study

JUDGMENT_COLUMNS = ["participant", "kind", "arm", "day", "instrument", "item", "value", "not_observable"]
JUDGMENT_COLUMNS += ["cited", "reason", "model", "version", "judged_at"]
_SCORE_COLUMNS = ["participant", "arm", "day", "instrument", "model", "measure", "label", "is_scale", "value"]
_AGREEMENT_COLUMNS = ["scale", "statistic", "value", "ci_low", "ci_high", "n", "note"]


def judgment_table(session: Session, kinds: Collection[Kind]) -> pd.DataFrame:
    """Every judge's marks. A failed judgment has its rows, with no value."""
    rows = []
    for each in _judgments(session, kinds, "cited", "reasons", "at"):
        about = each.participant_id, each.kind, each.arm, each.day, each.instrument
        for item, value, cited, reason in zip_longest(each.items, each.answers, each.cited, each.reasons):
            unseen = value == NOT_OBSERVABLE
            mark = item, None if unseen else value, int(unseen), " ".join(map(str, cited or ())), reason
            rows.append((*about, *mark, each.model, each.version, each.at))
    return pd.DataFrame(rows, columns=JUDGMENT_COLUMNS).astype({"value": float})


def judged_scores(session: Session, kinds: Collection[Kind]) -> pd.DataFrame:
    """Each visit's scales and items, by each instrument's latest judge. What failed or was not observable is NaN."""
    rows = []
    for rubric, judgments in _latest(session, kinds):
        scales = {name: (f"{rubric.key}_{name}", _label(name), True) for name in rubric.scores}
        items = {number: _measure(rubric, number) for number in judgments[0].items}
        for each in judgments:
            about, answers = (each.participant_id, each.arm, each.day, rubric.key, each.model), _answers(each)
            rows += [(*about, *scales[name], value) for name, value in score(rubric, answers).items()]
            rows += [(*about, *measure, answers.get(number)) for number, measure in items.items()]
    table = pd.DataFrame(rows, columns=_SCORE_COLUMNS).astype({"value": float, "is_scale": bool})
    return table.assign(value=table["value"].mask(table["value"] == NOT_OBSERVABLE))


def read_judge_agreement(study: Study, kinds: Collection[Kind]) -> pd.DataFrame:
    with study.db.read() as session:
        return judge_agreement(session, kinds)


def judge_agreement(session: Session, kinds: Collection[Kind]) -> pd.DataFrame:
    """The latest judge against the raters' mean, on the same wording. A course is judged by the mean of its visits."""
    ratings = review_tables(session, kinds)["ratings"].dropna(subset="participant")
    if ratings.empty:
        return pd.DataFrame(columns=_AGREEMENT_COLUMNS)
    covers, rows = _visits_covered(session), []
    for rubric, judgments in _latest(session, kinds):
        sheets = sheet_scores(ratings[ratings["version"] == rubric.version], [rubric])
        if sheets.empty:
            continue
        judged = {(each.participant_id, each.day): score(rubric, _answers(each)) for each in judgments}
        # The same conversation may have been rated in several rounds.
        sheets["transcript"] = sheets["transcript"].map(covers)
        for name in rubric.scores:
            given = sheets[sheets["scale"] == f"{rubric.key}_{name}"]
            raters = given.groupby(["transcript", "rater"])["score"].mean().groupby("transcript").mean()
            judge = [
                pd.Series([judged.get(visit, {}).get(name) for visit in visits], dtype=float).mean(skipna=False)
                for visits in raters.index
            ]
            pairs = pd.DataFrame({"judge": judge, "raters": raters.to_numpy()}, dtype=float).dropna()
            rows += [(f"{rubric.key}_{name}", *row) for row in _compared(pairs)] if len(pairs) else []
    return pd.DataFrame(rows, columns=_AGREEMENT_COLUMNS)


def _judgments(session: Session, kinds: Collection[Kind], *more: str) -> Sequence[Row[Any]]:
    names = ("instrument", "version", "model", "items", "answers", *more)
    query = (
        select(Visit.participant_id, Participant.kind, Assignment.arm, Visit.day)
        .add_columns(*(getattr(Judgment, name) for name in names))
        .select_from(Judgment)
        .join(Visit)
        .join(Participant)
        .join(Assignment)
        .where(col(Participant.kind).in_(kinds))
        .order_by(col(Visit.participant_id), col(Visit.day), col(Judgment.id))
    )
    return session.connection().execute(query).all()


def _latest(session: Session, kinds: Collection[Kind]) -> Iterator[tuple[Instrument, list[Row[Any]]]]:
    """A judge that never gave an answer, as when its name was mistyped, displaces no other."""
    found = _judgments(session, kinds, "used_at", "id")
    answered = sorted((each for each in found if each.answers), key=lambda each: (each.used_at, each.id))
    for _, (version, model) in sorted({each.instrument: (each.version, each.model) for each in answered}.items()):
        yield definition(session, version), [each for each in found if (each.version, each.model) == (version, model)]


def _answers(judgment: Row[Any]) -> dict[int, float]:
    return dict(zip(judgment.items, judgment.answers, strict=False))


def _label(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _measure(rubric: Instrument, number: int) -> tuple[str, str, bool]:
    name = rubric.items[number - 1].name
    if not name or name in rubric.scores:
        return f"{rubric.key}_{number}", f"Item {number}", False
    return f"{rubric.key}_{name}", _label(name), False


def _visits_covered(session: Session) -> dict[str, tuple[tuple[str, int], ...]]:
    """For each transcript that raters are given, the person and day of its visits in which the client spoke."""
    spoke = col(Visit.id).in_(select(Message.visit_id).where(Message.role == Role.CLIENT))
    query = select(Transcript.id, Transcript.day, Visit.participant_id, Visit.day).where(
        Transcript.participant_id == Visit.participant_id, Visit.day <= Transcript.last_day, spoke
    )
    covers: dict[str, tuple[tuple[str, int], ...]] = {}
    for code, only, who, day in session.exec(query.order_by(col(Visit.day))):
        if only in (None, day):
            covers[code] = (*covers.get(code, ()), (who, day))
    return covers


def _compared(pairs: pd.DataFrame) -> Iterator[tuple[object, ...]]:
    long = pairs.reset_index(names="transcript").melt("transcript", var_name="rater", value_name="score")
    found = agreement(long, ["icc_2_1", "icc_3_1"]).set_index("statistic")
    for name in ("icc_2_1", "icc_3_1"):
        row = found.loc[name]
        yield name, row["value"], row["ci_low"], row["ci_high"], len(pairs), row["note"]
    gap = describe((pairs["judge"] - pairs["raters"]).round(10))
    note = "Judge minus raters." + " No interval, since there is no spread to estimate it from." * ("ci_low" not in gap)
    yield "mean_difference", gap["mean"], gap.get("ci_low", nan), gap.get("ci_high", nan), len(pairs), note

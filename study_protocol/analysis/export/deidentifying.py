"""The tables as they may be shared: free text anonymized, and times, great ages and id numbers coarsened.

Moved times cannot be compared between people, and give no weekday or season. Completion codes are kept.
"""

import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pandas as pd

from study_protocol.analysis.export.codebook import intake_column
from study_protocol.analysis.export.tables import Tables
from study_protocol.instruments import Item, ItemKind
from study_protocol.store.judge_tables import JUDGE_TASK

FIRST_DAY = datetime(2000, 1, 1, tzinfo=UTC)
OLDEST = 90
_SMALLEST_ID = 1000
_AGE = re.compile(r"\b(your|what) age\b|^age\b|how old|年龄|几岁|年纪", re.IGNORECASE)
_NOT_YEARS = re.compile(r"\b(month|week|day)s\b|个月|月龄|几周|几天", re.IGNORECASE)
_BIRTH_YEAR = re.compile(r"year of birth|birth year|year .{0,12}born|出生年|年出生", re.IGNORECASE)
_ID = re.compile(
    r"\b(id|zip|post(al)? ?code)\b|(phone|mobile|student|staff|employee|patient|account) number|号码|[学工]号|手机号|邮编",
    re.IGNORECASE,
)
_FIRST_TIMES = {"consents": "at", "visits": "started_at", "forms": "started_at", "safety_events": "at"}
_FIRST_TIMES |= {"participants": "allocated_at", "adverse_events": "recorded_at"}
_DATES = {"assessments": "due_on", "adverse_events": "began_on"}


def deidentified(tables: Tables, exact_times: bool = False, processes: int = 0) -> dict[str, pd.DataFrame]:
    # Imported only now: the lexicons are slow to load.
    from study_protocol.analysis.export.free_text import anonymized

    frames = anonymized(tables, processes)
    _coarsen_numbers(tables, frames)
    if not exact_times:
        _move_times(frames)
    return {name: frames[name] for name in tables.codebook}


def _coarsen_numbers(tables: Tables, frames: dict[str, pd.DataFrame]) -> None:
    answers, people = frames["answers"], frames["participants"]
    year = frames["forms"]["started_at"].dt.year.max()
    for version, instrument in tables.data.instruments.items():
        for number, item in enumerate(instrument.items, 1):
            if item.kind is not ItemKind.number or not (coarsened := _coarsening(item, year)):
                continue
            given = (answers["version"] == version) & (answers["item"] == number)
            answers.loc[given, "value"] = coarsened(answers.loc[given, "value"])
            column = tables.codebook["participants"].get(name := intake_column(instrument, number))
            if column and column.occasion and column.is_number:
                people[name] = coarsened(people[name])


def _coarsening(item: Item, year: int) -> "Callable[[pd.Series[float]], pd.Series[float]] | None":
    asked = f"{item.name} {item.text}".replace("_", " ")
    if item.max > _SMALLEST_ID and _ID.search(asked):
        return lambda values: values * float("nan")
    if item.max > year - OLDEST and _BIRTH_YEAR.search(asked):
        return lambda values: values.clip(lower=year - OLDEST)
    if (item.name == "age" or _AGE.search(item.text)) and not _NOT_YEARS.search(item.text):
        return lambda values: values.clip(upper=OLDEST)
    return None


def _move_times(frames: dict[str, pd.DataFrame]) -> None:
    """All of a person's times move by one amount, so every interval stays exact."""
    moves = pd.DataFrame(_moves(frames), columns=["participant", "times", "dates"]).set_index("participant")
    moves = moves.astype("timedelta64[us]")
    for name, frame in frames.items():
        if "participant" not in frame or name in ("ratings", "judgments"):
            continue
        move = moves.reindex(frame["participant"]).set_axis(frame.index)
        # Rating and judging are done for many at once, so their times, if moved, would give away by how much.
        if name == "notes":
            move.loc[frame["topic"] != "interview", "times"] = pd.Timedelta(0)
        if name == "model_calls":
            move.loc[frame["task"] == JUDGE_TASK, "times"] = pd.Timedelta(0)
        for column in frame.select_dtypes("datetimetz"):
            frame[column] += move["times"]
        if dated := _DATES.get(name):
            frame[dated] = (pd.to_datetime(frame[dated]) + move["dates"]).dt.strftime("%Y-%m-%d").astype("str")
    frames["participants"]["time_zone"] = pd.Series(index=frames["participants"].index, dtype="str")
    # In the order in which they were made, they would show whose times coincide.
    frames["model_calls"] = frames["model_calls"].sort_values("participant", kind="stable")


def _moves(frames: dict[str, pd.DataFrame]) -> Iterator[tuple[object, ...]]:
    """Each person's first time goes to the first day, at the start of the hour that their own clock showed."""
    times = pd.concat([frames[name].set_index("participant")[column] for name, column in _FIRST_TIMES.items()])
    zones = frames["participants"].set_index("participant")["time_zone"].fillna("UTC").to_dict()
    for who, first in times.dropna().groupby(level=0).min().dt.floor("ms").items():
        local = first.astimezone(ZoneInfo(zones[who]))
        yield who, FIRST_DAY.replace(hour=local.hour) - first, FIRST_DAY.date() - local.date()

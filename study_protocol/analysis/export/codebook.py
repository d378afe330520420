"""What each exported column means. The tables take their columns from here, so none goes unexplained.

Every study's export has these tables and columns, in this order. A time is ISO 8601 in UTC, and a missing value is
empty. Its questionnaires add further columns, which its own `codebook` lists:

| Table | Added columns |
|---|---|
| `participants` | Each item of the intake has a column. A select-all item has one of 0 and 1 for each option, such as `support__2`. |
| `participants` | A score from the pre-test, the post-test or an assessment is named as in `pre_phq9_total`, `post_phq9_total` and `week4_phq9_total`. |
| `participants` | Each allocation factor has its level in a `stratum_` column, and each factor of a factorial design has the arm's label. |
| `participants` | Each optional clause of the consent has the person's present answer, as in `agreed_to_quotation`. |
| `visits` | A score from after the chat is named as in `mood_total`, one from before it `before_mood_total`, and their difference `change_mood_total`. |
| `assessments` | Each score is named as in `phq9_total`. |
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from core.files.reading import YamlFile
from study_protocol.instruments import Instrument, Item, ItemKind, score_range
from study_protocol.instruments.metrics import METRICS
from study_protocol.protocol.endpoints import CHANGE, Endpoint, score_prefix
from study_protocol.store.tables import BEFORE_AN_ARM, Stage

STRATUM = "stratum_"
WITH_A_CHAT = Stage.BEFORE_CHAT, Stage.DAILY
ASSESSING = Stage.ASSESSMENT, Stage.POST_TEST
_WHEN = {"intake": "", "pre_test": ", before", "before_chat": ", before the chat", "daily": "", "post_test": ", after"}


@dataclass(frozen=True)
class Column:
    """`label` is a short name, which the columns that a report can show have. A questionnaire's has an `occasion`."""

    meaning: str
    label: str = ""
    unit: str = ""
    range: tuple[float, float] | None = None
    labels: Mapping[Any, str] = field(default_factory=dict)
    occasion: str | None = None

    @property
    def is_time(self) -> bool:
        return self.unit == "time"

    @property
    def is_number(self) -> bool:
        return not self.is_time and bool(self.unit or self.range or any(isinstance(code, int) for code in self.labels))


Codebook = dict[str, dict[str, Column]]


@cache
def _written() -> Any:
    return YamlFile.read(Path(__file__).with_name("codebook.yaml")).data


def row_meanings() -> dict[str, str]:
    return {table: entries["ROW"] for table, entries in _written().items()}


@cache
def fixed_columns() -> Codebook:
    first: dict[str, Column] = {}
    book: Codebook = {}
    for table, columns in _written().items():
        listed = (each for entry in columns.items() for each in (METRICS.items() if entry[0] == "METRICS" else [entry]))
        book[table] = {name: Column(**told) if told else first[name] for name, told in listed if name != "ROW"}
        first = book[table] | first
    return book


def codebook_for(asked: Iterable[tuple[str, Instrument]]) -> Codebook:
    """With the columns of the questionnaires that were `asked`, each on its occasion. The first definition of each stands."""
    book = {table: dict(columns) for table, columns in fixed_columns().items()}
    for occasion, instrument in asked:
        for name, column in _columns_of(occasion, instrument):
            table = "visits" if occasion in WITH_A_CHAT else "participants"
            book[table].setdefault(name, replace(column, occasion=occasion))
        for name, column in () if occasion in (*WITH_A_CHAT, *BEFORE_AN_ARM) else _columns_of(Stage.DAILY, instrument):
            book["assessments"].setdefault(name, column)
    for name, after in list(book["visits"].items()):
        if after.label and f"before_{name}" in book["visits"]:
            label = f"{after.label}, change over the chat"
            book["visits"][CHANGE + name] = Column(f"{name} less before_{name}", label, "points")
    return book


def stratum_column(factor: str) -> str:
    return STRATUM + factor.replace(".", "_")


def outcome_label(endpoint: Endpoint, columns: Mapping[str, Column]) -> str:
    return columns[endpoint.column].label + f", day {endpoint.day}" * bool(endpoint.day)


def add_factor_columns(book: Codebook, factors: Iterable[str]) -> dict[str, str]:
    """Add one for each factor of a factorial design, and give their names. One that is taken gets `arm_` before it."""
    named = {}
    for factor in factors:
        name = factor
        while name in book["participants"] or name in book["visits"]:
            name = f"arm_{name}"
        named[factor] = name
        book["participants"][name] = Column(
            f"Their arm's label on the factor {factor}. Empty in an arm with no labels, and while the arms are blind"
        )
    return named


def intake_column(intake: Instrument, number: int) -> str:
    name = intake.items[number - 1].name
    taken = fixed_columns()["participants"] | fixed_columns()["visits"]
    return name if name and name not in taken else f"{intake.key}_{name or number}"


def option_columns(intake: Instrument, number: int) -> dict[int, str]:
    """By code, for an item that takes several answers."""
    return {code: f"{intake_column(intake, number)}__{code}" for code in intake.items[number - 1].codes}


def score_column(occasion: str, instrument: Instrument, scale: str) -> str:
    return f"{score_prefix(occasion)}{instrument.key}_{scale}"


def score_label(instrument: Instrument, scale: str) -> str:
    """The short key of a published instrument is its abbreviation."""
    is_abbreviation = instrument.citation and len(instrument.key) <= 6
    short = re.sub(r"_|(?<=[A-Z])(?=\d)", "-", instrument.key.upper()) if is_abbreviation else None
    if scale == "total":
        return f"{instrument.name} ({short})" if short and short not in instrument.name else instrument.name
    return f"{short or instrument.name}: {scale.replace('_', ' ')}"


def item_text(item: Item) -> str:
    return item.text or f"{item.left} – {item.right}"


def item_labels(item: Item) -> Mapping[Any, str]:
    ends = {f"{item.min:g}": item.left, f"{item.max:g}": item.right}
    return item.labels or {code: label for code, label in ends.items() if label}


def spelled_out(labels: Mapping[Any, str]) -> str | None:
    return "; ".join(f"{code} = {label}" for code, label in labels.items()) or None


def codebook_table(book: Codebook) -> pd.DataFrame:
    rows = []
    for table, columns in book.items():
        for name, it in columns.items():
            span = it.range and "{:g} to {:g}".format(*it.range)
            rows.append((table, name, it.meaning, it.unit or None, span, spelled_out(it.labels)))
    return pd.DataFrame(rows, columns=list(book["codebook"]))


def _columns_of(occasion: str, instrument: Instrument) -> Iterator[tuple[str, Column]]:
    for number, item in enumerate(instrument.items, 1) if occasion == Stage.INTAKE else ():
        name = intake_column(instrument, number)
        span = None if item.kind is ItemKind.text else (item.min, item.max)
        label = re.sub(r"(?i)\bai\b", "AI", name.replace("_", " ").capitalize())
        if item.kind is not ItemKind.multiple:
            yield name, Column(item_text(item), label, range=span, labels=item.labels)
            continue
        for code, column in option_columns(instrument, number).items():
            option = item.labels[code]
            yield column, Column(f"{item.text} {option}", f"{label} ({option})", labels={0: "Not ticked", 1: "Ticked"})
    for name, scale in instrument.scores.items():
        column, label = (
            score_column(occasion, instrument, name),
            score_label(instrument, name) + _WHEN.get(occasion, f", {occasion}"),
        )
        if scale.method == "check":
            yield column, Column(label, labels={0: "Failed", 1: "Passed"})
        else:
            meaning = f"{label}. The {scale.method} of items {', '.join(map(str, scale.items))}"
            meaning += f", with {', '.join(map(str, scale.reverse))} reversed" * bool(scale.reverse)
            meaning += ", each counted from 0" * scale.from_zero + f", × {scale.multiplier:g}" * (scale.multiplier != 1)
            meaning += ", less any that an answer skipped" * any(instrument.items[n - 1].only_if for n in scale.items)
            meaning += f". It is prorated with up to {scale.max_declined} declined" * bool(scale.max_declined)
            yield column, Column(meaning, label, "points", score_range(instrument, name))

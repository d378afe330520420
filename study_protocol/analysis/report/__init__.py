"""A study's results as one self-contained page."""

import base64
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from study_protocol import audit
from study_protocol.analysis.export.tables import open_tables
from study_protocol.analysis.report import (
    checklist,
    conduct,
    departures,
    figures,
    flow,
    harms,
    items,
    outcomes,
    over_time,
    people,
    primary,
    ratings,
    scores,
    shares,
)
from study_protocol.analysis.report.blocks import Block, Caution, Figure, ReportTable
from study_protocol.analysis.report.cautions import cautions
from study_protocol.analysis.report.dataset import Dataset
from study_protocol.analysis.report.methods import methods
from study_protocol.store.audit_tables import AuditAction
from study_protocol.study import Study

SECTIONS: Mapping[str, Callable[[Dataset], Iterable[Block]]] = {
    "Primary result": primary.result,
    "Participant flow": flow.flow,
    "Who took part": people.baseline,
    "Outcomes": outcomes.everyone,
    "Main effects and interactions": outcomes.factorial,
    "Sensitivity analyses": primary.sensitivity,
    "Outcomes over time": over_time.over_time,
    "Response, remission and deterioration": shares.clinical,
    "Harms": harms.harms,
    "Use and retention": shares.retention,
    "Data quality and per-protocol outcomes": outcomes.per_protocol,
    "Pre-to-post change": over_time.change,
    "Before and after each chat": over_time.around_chats,
    "The counselor’s own scores": scores.counselor_scores,
    "Single items": items.single_items,
    "Reliability": items.reliability,
    "Expert ratings and agreement": ratings.experts,
    "Model judge": ratings.judge,
    "Waiting time": conduct.waiting,
    "Tokens and cost": conduct.cost,
    "Departures from the plan": departures.departures,
    "Methods": methods,
}
CHECKLISTS = "CONSORT checklists"
_ALWAYS = "Enrollment", "Participant flow", "Departures from the plan", "Methods"
_CLOSED = {"Enrollment": people.enrollment} | {
    title: SECTIONS[title]
    for title in (
        "Participant flow",
        "Who took part",
        "Use and retention",
        "Harms",
        "Response, remission and deterioration",
        "Primary result",
        "Outcomes",
        "Sensitivity analyses",
        "Departures from the plan",
    )
}
_CONFIDENTIAL = (
    "For the monitoring committee only. This names the arms, so do not show it to those who run the study.",
    "Its intervals and p values make no allowance for repeated looks. Judge them by the committee’s own stopping rule.",
)


@dataclass(frozen=True)
class Report:
    """`files` are the figures as SVG and the tables as CSV, by name. `people` is how many have an arm.

    `results` has a row for each outcome and arm.
    """

    page: str
    files: Mapping[str, bytes]
    people: int
    results: pd.DataFrame


def make_report(
    study: Study, by: str, now: datetime, *, include_test: bool = False, blind: bool = False, preface: str = ""
) -> Report:
    """`preface` is what the study's data cannot tell about itself, and is read before anything else."""
    with open_tables(study, now, include_test=include_test, blind=blind) as tables:
        sections = _filled(SECTIONS, data := Dataset(tables))
        sections |= {CHECKLISTS: list(checklist.checklists(data, sections))}
        report = _laid_out(data, sections, is_closed=False, preface=preface)
    audit.record(study, by, AuditAction.REPORTED, now, detail=", ".join(tables.scope))
    return report


def make_closed_report(study: Study, by: str, now: datetime, *, include_test: bool = False) -> Report:
    """For a monitoring committee. It names the arms, and leaves the console as blind as it was."""
    with open_tables(study, now, include_test=include_test) as tables:
        report = _laid_out(data := Dataset(tables), _filled(_CLOSED, data), is_closed=True)
    detail = ", ".join(tables.scope)
    audit.record(study, by, AuditAction.REPORTED_TO_COMMITTEE, now, subject=study.protocol.status, detail=detail)
    return report


def _filled(sections: Mapping[str, Callable[[Dataset], Iterable[Block]]], data: Dataset) -> dict[str, list[Block]]:
    wanted = (title for title in sections if len(data.people) or title in _ALWAYS)
    return {title: blocks for title in wanted if (blocks := list(sections[title](data)))}


def _laid_out(data: Dataset, sections: Mapping[str, list[Block]], *, is_closed: bool, preface: str = "") -> Report:
    files = {it.file_name: it.content for blocks in sections.values() for it in blocks if not isinstance(it, Caution)}
    pages = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined)
    pages.tests["figure"] = lambda block: isinstance(block, Figure)
    pages.tests["table"] = lambda block: isinstance(block, ReportTable)
    pages.filters["themed"] = figures.themed
    pages.filters["file"] = lambda block: base64.b64encode(files[block.file_name]).decode()
    page = pages.get_template("page.html").render(
        data=data,
        now=data.tables.data.now,
        warnings=[*_CONFIDENTIAL * is_closed, *cautions(data)],
        sections=sections,
        analysed=len(data.model(data.outcomes[0]).analysed),
        is_closed=is_closed,
        preface=preface,
    )
    return Report(page, files, len(data.people), outcomes.results(data))

"""A person's case notes as HTML: the heat map alone, or one printable page that loads nothing."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from core.counselors import Score
from study_protocol.clinical.case_notes import DayNote, in_order
from study_protocol.protocol import Protocol
from study_protocol.store.tables import Kind

DRAFT = "Automatic draft. The AI counselor wrote and scored it, and no clinician has checked it."
MADE_UP = {Kind.SIMULATED: "A simulated participant, not a person.", Kind.PILOT: "A pilot participant."}
_DAYS_ACROSS_A_SCREEN, _DAYS_ACROSS_A_SHEET = 16, 28
_LOADER = ChoiceLoader([PackageLoader("apps.staff", "clinician"), PackageLoader("study_protocol.analysis", "report")])
_PAGES = Environment(loader=_LOADER, autoescape=True, undefined=StrictUndefined, trim_blocks=True)


def heat_map(protocol: Protocol, notes: Sequence[DayNote]) -> str:
    days = _days(protocol, notes)
    return _render("heat_map.html", notes, days=days, across=len(days), scrolls=len(days) > _DAYS_ACROSS_A_SCREEN)


def printable(protocol: Protocol, who: str, kind: Kind, notes: Sequence[DayNote], now: datetime) -> str:
    about = {"title": protocol.title, "who": who, "made_up": MADE_UP.get(kind), "now": now, "draft": DRAFT}
    days = _days(protocol, notes)
    return _render("printable.html", notes, days=days, across=_DAYS_ACROSS_A_SHEET, scrolls=False, **about)


def _days(protocol: Protocol, notes: Sequence[DayNote]) -> list[int]:
    """Without those that the protocol leaves between its visits."""
    between = {*range(1, protocol.days + 1)} - {*protocol.visit_days} - {note.day for note in notes}
    return [day for day in range(1, notes[-1].day + 1) if day not in between]


def _render(name: str, notes: Sequence[DayNote], **values: Any) -> str:
    labels = {name: score.label for note in notes for name, score in note.scores.items()}
    return _PAGES.get_template(name).render(
        notes=notes,
        measures={name: labels[name] for name in in_order(labels)},
        scores={note.day: note.scores for note in notes},
        shade=_shade,
        **values,
    )


def _shade(score: Score) -> int:
    """From 0 to 4. Only no problem at all is 0."""
    return 0 if score.value <= 0 else max(1, round(4 * score.value / max(score.highest, score.value)))

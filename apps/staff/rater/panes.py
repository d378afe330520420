"""The rater's panes. Each is one element, where Streamlit's own widgets would take over a second to draw."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from apps.staff.rater.answers_route import standing
from apps.web import markup
from core.counselors import Role
from study_protocol.analysis.export.codebook import item_text
from study_protocol.instruments import NOT_OBSERVABLE, Instrument, Item, ItemKind, Wording
from study_protocol.review.rating import RaterDesk
from study_protocol.review.tasks import RatedText, Task
from study_protocol.store.review_tables import RANK, Guess, Topic

_GUESSES = {
    Guess.CONTROL: "The comparison system",
    Guess.STUDIED: "A system under study",
    Guess.UNSURE: "I cannot tell",
}


def show_transcript(desk: RaterDesk, task: Task, reading: RatedText) -> None:
    if reading.made_up:
        st.caption("Not a real conversation: it is model-written, simulated or a dry run.")
    lines = [{**it, "html": markup.as_html(it["text"])} if it["role"] == Role.COUNSELOR else it for it in reading.lines]
    _show("transcript", desk, task, {"id": reading.id, "lines": lines})


def show_comparison(desk: RaterDesk, task: Task) -> None:
    """The browser knows a reply by its letter alone."""
    [reading], rubric = desk.read(task.id), task.sheets["A"]
    post, *texts = (line["text"] for line in reading.lines)
    names = [(item.name or f"question {n}").replace("_", " ").capitalize() for n, item in enumerate(rubric.items, 1)]
    replies = [
        {
            "title": f"Reply {letter}",
            "html": markup.as_html(text),
            "rank": f"{letter}/{RANK}",
            "questions": [it | {"text": name} for it, name in zip(_questions(task, letter), names, strict=True)],
        }
        for letter, text in zip(task.sheets, texts, strict=True)
    ]
    scales = dict.fromkeys(
        ", ".join(f"{code} {label}" for code, label in item.labels.items())
        for item in rubric.items
        if item.labels and item.kind is not ItemKind.choice
    )
    data = {
        "post": post,
        "instructions": f"{rubric.instructions} Then rank the replies by how much they would help. Their order is random.",
        "criteria": [*zip(names, map(item_text, rubric.items), strict=True), *(("Scale", each) for each in scales)],
        "replies": replies,
        "comment": {"name": Topic.OVERALL, "text": "Your comments, if any", "options": []},
    }
    _show("comparison", desk, task, data)


def show_rubrics(desk: RaterDesk, task: Task) -> None:
    guesses = [{"value": guess, "text": text} for guess, text in _GUESSES.items()]
    overall = [
        {"name": topic, "text": text, "options": options}
        for topic, text, options in [
            (Topic.GUESS, "Which system do you think this was? It checks our blinding.", guesses),
            (Topic.OVERALL, "Your comments", []),
        ]
        if task.asks_guess or topic is not Topic.GUESS
    ]
    sections = [_section(task, rubric) for rubric in task.sheets.values()]
    sections.append({"title": "Overall", "instructions": "These are optional.", "questions": overall})
    _show("rubric", desk, task, {"sections": sections})


def _section(task: Task, rubric: Instrument) -> dict[str, object]:
    notes = [rubric.instructions]
    if task.label:
        notes.append("Read all the transcripts of this set, and rate them as a whole.")
    if rubric.wording is Wording.stand_in:
        notes.append("The wording is a stand-in and has not been validated.")
    return {"title": rubric.name, "instructions": " ".join(notes), "questions": _questions(task, rubric.key)}


def _questions(task: Task, sheet: str) -> list[dict[str, object]]:
    return [
        {"name": f"{sheet}/{number}"} | _question(number, item, task.sheets[sheet].not_observable)
        for number, item in enumerate(task.sheets[sheet].items, 1)
    ]


def _question(number: int, item: Item, may_be_unseen: bool) -> dict[str, object]:
    in_a_row, is_text = item.kind is not ItemKind.choice, item.kind is ItemKind.text
    options: list[dict[str, object]] = [
        {"value": code, "text": str(code), "meaning": item.labels.get(code)}
        if in_a_row
        else {"value": code, "text": item.labels[code]}
        for code in item.codes
    ]
    if may_be_unseen and not is_text:
        options.append({"value": NOT_OBSERVABLE, "text": "Not observable"})
    poles = f" ({item.min:g}: {item.left}, {item.max:g}: {item.right})" if item.left or item.right else ""
    return {
        "text": f"{number}. {item.text}{poles}",
        "group": item.group,
        "legend": "\n".join(f"{code}  {label}" for code, label in item.labels.items()) if in_a_row else "",
        "in_a_row": in_a_row,
        "options": options,
        "range": None if item.codes or is_text else {"min": item.min, "max": item.max},
    }


def _show(name: str, desk: RaterDesk, task: Task, own: Mapping[str, object]) -> None:
    """Answers go to `answers_route`. Streamlit drops what is entered while its socket is down, and never says so."""
    data = {"id": task.id, "closed": task.closed, "standing": standing(desk, task), **own}
    _component(name)(key=f"{name}-{data['id']}", data=data, on_stored_change=lambda: None)


@cache
def _component(name: str) -> ComponentRenderer:
    files = ("panes.css", "outbox.js", "shared.js", "question.js", f"{name}.js")
    css, *scripts = (Path(__file__).with_name(file).read_text("utf-8") for file in files)
    html = f'<div class="pane" tabindex="0" role="region" aria-label="{name.capitalize()}"></div>'
    return st.components.v2.component(name, html=html, css=css + markup.CSS, js="".join(scripts))

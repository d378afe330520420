"""The drafts for the clinician, before a visit and after it. Only the plan and the insights are a model's words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from core.counselors import Entry, Message, Note, Score
from core.counselors.macbt.agents import Focus
from core.counselors.macbt.catalogue import Catalogue, in_words
from core.counselors.macbt.memory import FAILED_AT, Case, Experiment, Outcome


def before_visit(case: Case, stored: Case, focus: Focus, catalogue: Catalogue) -> Note:
    """`case` has the clinician's corrections. The entries are those `stored`, so that a rejected one can be restored."""
    sections = {
        "Proposed plan": _plan(case, focus),
        "Distortions over time": list(_over_time(case)),
        "What helped": list(_what_helped(case)),
        "Open experiment": [_smart(each) for each in [case.open_experiment] if each],
        "Earlier visits": [case.summary] if case.summary else [],
    }
    return Note(sections=_filled(sections), entries=list(_entries(stored, catalogue)))


def after_visit(case: Case, day: int, messages: Sequence[Message], focus: Focus, catalogue: Catalogue) -> Note:
    heard = [each for each in case.occurrences if each.day == day]
    stages = [stage for stage, _ in groupby(it.trace["stage"] for it in messages if "stage" in it.trace)]
    sections = {
        "Handed off": [f"“{messages[place - 1].text}”" for place, it in enumerate(messages) if it.trace.get("handoff")],
        "Incomplete": ["The model failed on some messages, so distortions may be missing."] * (case.missed_on == day),
        "Stages": [" → ".join(stages)] if stages else [],
        "Distortions": [f"{_title(it.distortion)}, severity {it.severity}: “{it.utterance}”" for it in heard],
        "Techniques tried": [
            f"{_title(it.technique)} for {in_words(it.distortion)}, efficacy {it.efficacy:.2f}: “{it.response}”"
            for it in case.efficacies
            if it.day == day
        ],
        "Experiments": [_smart(each) for each in case.experiments[-2:]],
        "Proposed plan": _plan(case, focus),
    }
    worst = {each.distortion: each.severity for each in sorted(heard, key=lambda each: each.severity)}
    # One that was not heard scores 0, or improvement would never show. That holds only if every message was read.
    names = catalogue.distortions if case.missed_on != day else worst
    scores = [Score(name=name, label=_title(name), value=worst.get(name, 0), highest=5) for name in names]
    return Note(sections=_filled(sections), scores=scores if len(messages) > 2 else [])


def _plan(case: Case, focus: Focus) -> list[str]:
    lines = [f"Target: {in_words(focus.target)}. {focus.why}"] if focus.target else []
    lines += [
        f"{verb}: {in_words(', '.join(names))}."
        for verb, names in (("Use", focus.use), ("Avoid", focus.avoid))
        if names
    ]
    return [*lines, *(plan.text for plan in case.plans)]


def _over_time(case: Case) -> Iterator[str]:
    for name in dict.fromkeys(each.distortion for each in case.occurrences):
        theirs = [each for each in case.occurrences if each.distortion == name]
        days = (f"day {day}: {max(it.severity for it in its)}" for day, its in groupby(theirs, lambda it: it.day))
        yield f"{_title(name)}. Severity on {', '.join(days)}. Last: “{theirs[-1].utterance}”"


def _what_helped(case: Case) -> Iterator[str]:
    for name in dict.fromkeys(each.distortion for each in case.efficacies):
        for technique, efficacy in sorted(case.efficacy(name).items(), key=lambda pair: -pair[1]):
            verdict = "did not help" if efficacy < FAILED_AT else "helped"
            yield f"{_title(technique)} {verdict} with {in_words(name)} (efficacy {efficacy:.2f})."


def _smart(it: Experiment) -> str:
    return (
        f"Day {it.day}, {in_words(it.outcome)}: {it.action} When: {it.when} Measured by: {it.measure} Tests: {it.tests}"
    )


def _entries(case: Case, catalogue: Catalogue) -> Iterator[Entry]:
    scales: dict[str, Sequence[str]] = {
        "distortion": list(catalogue.distortions),
        "severity": list("12345"),
        "outcome": list(Outcome),
    }
    scales["efficacy"] = ["0.0", "0.33", "0.67", "1.0"]
    shown = [
        *(("Plan", it, "", {"text"}) for it in case.plans),
        *(("Distortions", it, f"“{it.utterance}”", {"distortion", "severity"}) for it in case.occurrences),
        *(("Techniques", it, f"{_title(it.technique)}: “{it.response}”", {"efficacy"}) for it in case.efficacies),
        *(("Experiments", it, it.tests, {"action", "when", "outcome"}) for it in case.experiments),
        *(("Insights", it, _title(it.kind), {"text"}) for it in case.insights),
    ]
    for heading, record, text, editable in shown:
        values = {name: str(value) for name, value in record.model_dump(include=editable).items()}
        choices = {name: [str(each) for each in scales[name]] for name in values if name in scales}
        yield Entry(
            id=record.id, heading=heading, text=f"Day {record.day}. {text}".strip(), values=values, choices=choices
        )


def _filled(sections: dict[str, list[str]]) -> dict[str, list[str]]:
    return {heading: lines for heading, lines in sections.items() if lines}


def _title(name: str) -> str:
    return in_words(name).capitalize()

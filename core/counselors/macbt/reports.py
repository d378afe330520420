"""The drafts for the clinician, before a visit and after it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from core.counselors import Entry, Message, Note, Score
from core.counselors.macbt.catalogue import Catalogue, in_words
from core.counselors.macbt.focus import Focus
from core.counselors.macbt.memory import FAILED_BELOW, HELPED_FROM, Experiment, ExperimentOutcome, Insight, MACBTMemory


def before_visit(case: MACBTMemory, stored: MACBTMemory, focus: Focus, catalogue: Catalogue) -> Note:
    """`case` has the clinician's corrections. The entries are those `stored`, so that a rejected one can be restored."""
    sections = {
        "Proposed plan": _plan(case, focus),
        "Progress": [f"Day {it.day}: {it.progress}" for it in case.plans if it.progress],
        "Distortions over time": list(_over_time(case)),
        "What helped": list(_what_helped(case)),
        "Open experiment": [_smart(each) for each in case.open_experiments],
        "Profile": [f"{_title(it.name)}: {it.text}" for it in case.profile],
        "Insights": [f"Day {it.day}. {_insight(it)}" for it in case.insights],
        "Earlier visits": [case.summary] if case.summary else [],
    }
    return Note(sections=_filled(sections), entries=list(_entries(stored, catalogue)))


def after_visit(case: MACBTMemory, day: int, messages: Sequence[Message], focus: Focus, catalogue: Catalogue) -> Note:
    heard = [each for each in case.occurrences if each.day == day]
    stages = [stage for stage, _ in groupby(it.trace["stage"] for it in messages if "stage" in it.trace)]
    sections = {
        "Handed off": [f"“{messages[place - 1].text}”" for place, it in enumerate(messages) if it.trace.get("handoff")],
        "Incomplete": ["No model read some of the messages, so distortions may be missing."] * (case.missed_on == day),
        "Progress": [it.progress for it in case.plans if it.day == day and it.progress],
        "Stages": [" → ".join(stages)] if stages else [],
        "Distortions": [it.described[0].upper() + it.described[1:] for it in heard],
        "Insights": [_insight(it) for it in case.insights if it.day == day],
        "At the end of the visit": [
            f"{_title(it.distortion)}, severity {it.severity}. {it.reason}" for it in case.ratings if it.day == day
        ],
        "Techniques tried": [
            f"{_title(it.technique)} for {in_words(it.distortion)}, efficacy {it.efficacy:.2f}{_said(it.response)}"
            for it in case.efficacies
            if it.day == day
        ],
        "Experiments": [_smart(each) for each in case.experiments[-2:]],
        "Proposed plan": _plan(case, focus),
    }
    worst = {each.distortion: each.severity for each in sorted(heard, key=lambda it: it.severity) if not each.cued}
    # One that was not heard scores 0, or improvement would never show. That holds only if every message was read.
    names = catalogue.distortions if case.missed_on != day else worst
    scores = [Score(name=name, label=_title(name), value=worst.get(name, 0), highest=5) for name in names]
    return Note(sections=_filled(sections), scores=scores if len(messages) > 2 else [])


def _plan(case: MACBTMemory, focus: Focus) -> list[str]:
    lines = []
    for target in focus.targets[:1]:
        lines.append(f"Target: {in_words(target.heard.distortion)}. {focus.why}")
        verbs = {"Use": target.use, "Avoid": target.avoid}
        lines += [f"{verb}: {in_words(', '.join(names))}." for verb, names in verbs.items() if names]
    return [*lines, *(it.text for it in case.plans), *(f"Caution: {it.caution}" for it in case.plans if it.caution)]


def _over_time(case: MACBTMemory) -> Iterator[str]:
    for name in dict.fromkeys(each.distortion for each in case.occurrences):
        theirs = [each for each in case.occurrences if each.distortion == name]
        days = (f"day {day}: {max(it.severity for it in its)}" for day, its in groupby(theirs, lambda it: it.day))
        rated = [f"day {it.day}: {it.severity}" for it in case.ratings if it.distortion == name]
        rescored = f" At the end of {', '.join(rated)}." if rated else ""
        yield f"{_title(name)}. Severity on {', '.join(days)}.{rescored} Last: “{theirs[-1].utterance}”"


def _what_helped(case: MACBTMemory) -> Iterator[str]:
    for name in dict.fromkeys(each.distortion for each in case.efficacies):
        for technique, efficacy in sorted(case.efficacy(name).items(), key=lambda pair: -pair[1]):
            helped = "helped" if efficacy >= HELPED_FROM else "helped a little"
            verdict = "did not help" if efficacy < FAILED_BELOW else helped
            yield f"{_title(technique)} {verdict} with {in_words(name)} (efficacy {efficacy:.2f})."


def _insight(it: Insight) -> str:
    return f"{_title(it.kind)}: {it.text}"


def _smart(it: Experiment) -> str:
    parts = {"When": it.when, "Measured by": it.measure, "Tests": it.tests, "Learnt": it.learnt}
    details = (f"{name}: {text}" for name, text in parts.items() if text)
    return " · ".join([f"Day {it.day}, {in_words(it.outcome)}: {it.action}", *details])


def _said(words: str) -> str:
    return f": “{words}”" if words else ""


def _entries(case: MACBTMemory, catalogue: Catalogue) -> Iterator[Entry]:
    scales = {
        "distortion": list(catalogue.distortions),
        "severity": list("12345"),
        "outcome": [each.value for each in ExperimentOutcome],
        "efficacy": ["0.0", "0.33", "0.67", "1.0"],
    }
    shown = [
        *(("Plan", it, "", {"text", "progress", "caution"}) for it in case.plans),
        *(("Profile", it, _title(it.name), {"text"}) for it in case.profile),
        *(("Distortions", it, f"“{it.utterance}”", {"distortion", "severity"}) for it in case.occurrences),
        *(("Rescored", it, f"{_title(it.distortion)}. {it.reason}", {"severity"}) for it in case.ratings),
        *(("Techniques", it, f"{_title(it.technique)}{_said(it.response)}", {"efficacy"}) for it in case.efficacies),
        *(("Experiments", it, it.tests, {"action", "when", "outcome"}) for it in case.experiments),
        *(("Insights", it, _title(it.kind), {"text"}) for it in case.insights),
    ]
    for heading, record, text, editable in shown:
        values = {name: str(value) for name, value in record.model_dump(include=editable).items()}
        choices = {name: scales[name] for name in values if name in scales}
        dated = f"Day {record.day}. {text}".strip()
        yield Entry(id=record.id, heading=heading, text=dated, values=values, choices=choices)


def _filled(sections: dict[str, list[str]]) -> dict[str, list[str]]:
    return {heading: lines for heading, lines in sections.items() if lines}


def _title(name: str) -> str:
    return in_words(name).capitalize()

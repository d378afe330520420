"""The rows of the export that tell of people and their questionnaires."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import timedelta

import pandas as pd

from study_protocol.analysis.export.codebook import (
    ASSESSING,
    WITH_A_CHAT,
    intake_column,
    item_labels,
    item_text,
    option_columns,
    score_column,
    spelled_out,
    stratum_column,
)
from study_protocol.analysis.export.consents import Consents
from study_protocol.analysis.export.snapshot import Filled, Snapshot, grouped
from study_protocol.analysis.quality import quality_of
from study_protocol.analysis.statistics.comparison import Row
from study_protocol.instruments import ItemKind
from study_protocol.store.tables import Kind, Stage, VisitState
from study_protocol.timeline.timeline import Timeline
from study_protocol.timeline.visits import Progress

_DAY = timedelta(1)
_NOT_GIVEN = Progress.MISSED, Progress.UNFINISHED


def participants(
    data: Snapshot, visits: pd.DataFrame, consents: Consents, factor_columns: Mapping[str, str]
) -> Iterator[Row]:
    short = grouped(zip(visits["participant"], visits["too_short"] == 1, strict=True))
    used = visits[(visits["after_waitlist"] != 1) & visits["rounds"].notna()].groupby("participant")
    days, minutes = used.size().to_dict(), used["minutes_without_waiting"].sum(min_count=1).to_dict()
    for who, person in data.people.items():
        line = data.timeline(who)
        row = data.who(who) | {"status": line.status, "completion_code": person.completion_code}
        row |= _use(data, line) | {"reason": person.reason, "reason_text": person.reason_text}
        row |= {"chosen_role": person.role, "randomized": False, "erased": person.erased_at is not None}
        if not person.erased_at:
            row["assessments_done"] = sum(each.progress is Progress.COMPLETED for each in line.assessments)
            row["assessments_missed"] = sum(each.progress in _NOT_GIVEN for each in line.assessments)
        row |= consents.of_person(who)
        if assignment := data.assignments.get(who):
            row["randomized"] = assignment.method is not None
            row["allocated_at"] = None if person.erased_at or person.kind is Kind.IMPORTED else assignment.at
            row |= _labels(data, assignment.arm, factor_columns) | {
                stratum_column(it): n for it, n in assignment.levels.items()
            }
            if data.design.protocol.has_counselor(assignment.arm) and not person.erased_at:
                row |= {"days_used": days.get(who, 0), "total_minutes": minutes.get(who, 0)}
            row |= {"per_protocol": False} if person.erased_at else quality_of(data, line, short[who])
        for filled in data.forms[who]:
            if filled.stage not in WITH_A_CHAT:
                row = filled.score_columns | row
            if filled.stage is Stage.INTAKE:
                row |= _intake(filled)
        yield row


def _labels(data: Snapshot, arm: str, factor_columns: Mapping[str, str]) -> Row:
    """They would tell which arm is which."""
    labels = {} if data.blind or arm not in data.design.protocol.arms else data.design.protocol.arms[arm].factors
    return {factor_columns[factor]: label for factor, label in labels.items()}


def _use(data: Snapshot, line: Timeline) -> Row:
    person, visits = line.record.person, line.record.visits
    row: Row = {"counselor_use": None if person.kind is Kind.IMPORTED else line.use}
    if data.is_waiting(person.id):
        return row | {"visits": 0, "visits_done": 0, "visits_after_waitlist": len(visits)}
    return row | {"visits": len(visits), "visits_done": sum(visit.state is VisitState.DONE for visit in visits)}


def _intake(filled: Filled) -> Row:
    row: Row = {}
    without = defaultdict[str, list[str]](list)
    for number in sorted({*filled.answers, *filled.not_shown}):
        item, name = filled.instrument.items[number - 1], intake_column(filled.instrument, number)
        given = _given(filled, number)
        if given["status"] != "answered":
            without[f"intake_{given['status']}"].append(name)
        if "ticked" in given:
            ticked = item.numbers_in(given["ticked"])
            row |= {column: code in ticked for code, column in option_columns(filled.instrument, number).items()}
        else:
            row[name] = given.get("text", given.get("value"))
    return row | {column: ";".join(names) for column, names in without.items()}


def assessments(data: Snapshot) -> Iterator[Row]:
    names = list(data.design.protocol.questionnaires.outcomes_at)
    for who, assignment in data.assignments.items() if names else ():
        person, planned = data.people[who], {it.name: it for it in data.timeline(who).assessments}
        for name in names if assignment.method or planned else ():
            row = data.who(who) | {"assessment": name, "status": "erased" if person.erased_at else "not_asked"}
            if each := planned.get(name):
                row |= {"status": each.progress, "due_on": each.due_on.isoformat()}
                row["completed_at"] = each.completed_at
                row["days_after_allocation"] = each.completed_at and (each.completed_at - assignment.at) / _DAY
            for filled in data.forms[who]:
                if filled.occasion == name:
                    row |= {score_column(Stage.DAILY, filled.instrument, it): n for it, n in filled.scores.items()}
            yield row


def forms(data: Snapshot) -> Iterator[Row]:
    for who in data.people:
        for filled in data.forms[who]:
            yield _form(data, who, filled) | {"started_at": filled.started_at, "submitted_at": filled.submitted_at}


def answers(data: Snapshot) -> Iterator[Row]:
    for who in data.people:
        for filled in data.forms[who]:
            row = _form(data, who, filled)
            row |= {"submitted": bool(filled.submitted_at), "wording": filled.instrument.wording_shown}
            for number in sorted({*filled.answers, *filled.not_shown}):
                yield {**row, "item": number, **_given(filled, number)}


def _form(data: Snapshot, who: str, filled: Filled) -> Row:
    row = data.who(who) | {"day": filled.day, "stage": filled.stage, "instrument": filled.instrument.key}
    return row | {"assessment": filled.occasion if filled.stage in ASSESSING else None, "version": filled.version}


def _given(filled: Filled, number: int) -> Row:
    """A declined item has a value only where declining is one of its own options."""
    item, given = filled.instrument.items[number - 1], filled.answers.get(number)
    if given is None:
        return {"status": "not_shown"}
    if item.is_declined(given):
        return {"status": "declined", "value": item.decline_option}
    if not isinstance(given, str):
        return {"status": "answered", "value": given}
    if item.kind is ItemKind.multiple:
        return {"status": "answered", "ticked": given}
    return {"status": "answered", "text": given}


def items(data: Snapshot) -> Iterator[Row]:
    for version, instrument in sorted(data.instruments.items(), key=lambda pair: pair[1].key):
        about: Row = {"instrument": instrument.key, "wording": instrument.wording_shown, "version": version}
        about["still_stand_in"] = ";".join(instrument.still_stand_in) or None
        for number, item in enumerate(instrument.items, 1):
            row = about | {"item": number, "reversed": number in instrument.reversed_items}
            row |= {"text": item_text(item), "labels": spelled_out(item_labels(item))}
            row |= {"item_kind": item.kind, "can_decline": item.can_decline}
            row |= {
                "only_if": item.only_if and str(item.only_if),
                "only_in_arms": ";".join(item.only_in_arms) or None,
            }
            yield row if item.kind is ItemKind.text else row | {"min": item.min, "max": item.max}

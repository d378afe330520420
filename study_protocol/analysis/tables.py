"""The export's tables, as data frames. Scores and metrics are worked out here, from what was stored."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields
from datetime import datetime

import pandas as pd

from study_protocol.analysis.metrics import VisitMetrics, visit_metrics
from study_protocol.analysis.snapshot import Snapshot, grouped
from study_protocol.participation.days import Calendar
from study_protocol.participation.steps import outcome_after
from study_protocol.protocol import Design
from study_protocol.review.redaction import redact
from study_protocol.store.safety_tables import Act, Purpose
from study_protocol.store.tables import Participant, Stage, Visit, VisitState

Row = dict[str, object]
_PREFIX = {Stage.INTAKE: "", Stage.PRE_TEST: "pre_", Stage.POST_TEST: "post_"}


class Tables:
    """Unless `identified`, participants' free text is anonymized, and raters' licences are left out."""

    def __init__(self, design: Design, snapshot: Snapshot, now: datetime, *, identified: bool) -> None:
        self._design, self._data, self._identified = design, snapshot, identified
        self._now = now
        self._forms = grouped((filled.form.participant_id, filled) for filled in snapshot.forms)
        self._visits = grouped((visit.participant_id, visit) for visit in snapshot.visits)

    def frames(self) -> dict[str, pd.DataFrame]:
        forms, who = self._design.protocol.questionnaires, "participant kind arm"
        intake = self._design.instruments[forms.intake].items if forms.intake else ()
        person = f"{who} status chosen_role time_zone consent_version consented_at completion_code visits visits_done"
        metrics = [field.name for field in fields(VisitMetrics)]
        return {
            "participants": _frame(
                self._participants(),
                person,
                *(item.name for item in intake if item.name),
                *self._score_columns("pre_", forms.pre_test),
                *self._score_columns("post_", forms.post_test),
            ),
            "visits": _frame(
                self._visit_rows(),
                f"{who} day status started_at protocol_version model",
                *metrics,
                *self._score_columns("", forms.daily),
            ),
            "answers": _frame(self._answers(), f"{who} day stage instrument item value text submitted wording version"),
            "messages": _frame(
                self._messages(),
                f"{who} day position role move text sent_at first_text_seconds risk safety_state withheld",
            ),
            "safety_events": _frame(
                self._safety_events(),
                f"event {who} day at source risk category episode paged_at escalated_at acknowledged_at acknowledged_by "
                "paused closed_at actions",
            ),
            **self._data.review,
            "raters": self._data.review["raters"].drop(columns=[] if self._identified else ["licence"]),
        }

    def _score_columns(self, prefix: str, keys: Iterable[str]) -> list[str]:
        return [f"{prefix}{key}_{name}" for key in keys for name in self._design.instruments[key].scores]

    def _who(self, participant_id: str) -> Row:
        kind = self._data.participants[participant_id].kind
        return {"participant": participant_id, "kind": kind, "arm": self._data.arms.get(participant_id)}

    def _masked(self, who: str, texts: list[str]) -> list[str]:
        hide, keep = self._data.terms[who]
        return texts if self._identified else redact(texts, hide=hide, keep=keep)

    def _given(self, who: str, given: float | str) -> Row:
        return {"text": self._masked(who, [given])[0]} if isinstance(given, str) else {"value": given}

    def _status(self, person: Participant) -> str:
        """Someone who never returns has nothing stored about it, so the calendar decides."""
        consent, visits = self._data.consents.get(person.id), self._visits[person.id]
        if person.outcome or person.paused_at:
            return person.outcome or "paused"
        between_days = visits and self._state(visits[-1]) in (VisitState.DONE, VisitState.LAPSED)
        if between_days and Calendar(self._design.protocol, person).next_day(visits[-1], self._now) is None:
            return outcome_after(self._design.protocol, visits[-1])
        if person.id in self._data.arms:
            return "active"
        return "invited" if consent is None else "consented" if consent.agreed else "declined"

    def _state(self, visit: Visit) -> VisitState:
        person = self._data.participants[visit.participant_id]
        late = not person.paused_at and Calendar(self._design.protocol, person).has_lapsed(visit, self._now)
        return VisitState.LAPSED if late and visit.state is not VisitState.DONE else visit.state

    def _participants(self) -> Iterator[Row]:
        for person in self._data.participants.values():
            row = self._who(person.id) | {"status": self._status(person), "completion_code": person.completion_code}
            row |= {"visits": len(self._visits[person.id]), "chosen_role": person.role}
            row["visits_done"] = sum(visit.state is VisitState.DONE for visit in self._visits[person.id])
            if (consent := self._data.consents.get(person.id)) and consent.agreed:
                row |= {"time_zone": person.time_zone, "consent_version": consent.version, "consented_at": consent.at}
            own: Row = {}
            for filled in self._forms[person.id]:
                if filled.form.stage in _PREFIX:
                    own |= {_PREFIX[filled.form.stage] + name: value for name, value in filled.scores.items()}
                for number, given in filled.answers.items() if filled.form.stage is Stage.INTAKE else ():
                    name = filled.instrument.items[number - 1].name or f"{filled.instrument.key}_{number}"
                    [own[name]] = self._given(person.id, given).values()
            yield own | row

    def _visit_rows(self) -> Iterator[Row]:
        for visit in self._data.visits:
            row = self._who(visit.participant_id) | asdict(visit_metrics(self._data.lines[visit.id]))
            row |= {"day": visit.day, "status": self._state(visit), "started_at": visit.started_at}
            row |= {"protocol_version": visit.protocol_version, "model": " ".join(sorted(self._data.models[visit.id]))}
            if not visit.timed:
                row |= dict.fromkeys(["started_at", "session_minutes", "response_seconds", "wait_minutes"])
            for filled in self._forms[visit.participant_id]:
                if (filled.form.stage, filled.form.day) == (Stage.DAILY, visit.day):
                    row |= filled.scores
            yield row

    def _answers(self) -> Iterator[Row]:
        for person in self._data.participants:
            for filled in self._forms[person]:
                form = filled.form
                row = self._who(person) | {"day": form.day, "stage": form.stage, "instrument": form.instrument}
                row |= {"submitted": int(bool(form.submitted_at)), "wording": filled.instrument.wording}
                for number, given in filled.answers.items():
                    yield row | {"item": number, "version": form.version} | self._given(person, given)

    def _messages(self) -> Iterator[Row]:
        for person, visits in self._visits.items():
            course = [(visit, *numbered) for visit in visits for numbered in enumerate(self._data.lines[visit.id])]
            texts = self._masked(person, [line.text for *_, line in course])
            for (visit, index, line), text in zip(course, texts, strict=True):
                row = self._who(person) | line._asdict() | {"day": visit.day, "position": index + 1, "text": text}
                row["sent_at"] = line.sent_at if visit.timed else None
                withheld = [
                    f"{each['breach']}: {each['text']}" for each in self._data.withheld.get((visit.id, index), ())
                ]
                yield row | {"withheld": "\n".join(self._masked(person, withheld)) if withheld else None}

    def _safety_events(self) -> Iterator[Row]:
        """What staff did belongs to the episode, and is repeated for each of its events."""
        for event, episode in self._data.events:
            actions = self._data.staff_actions[episode.id]
            told = [f"{each.account_id} {each.act}{f': {each.text}' if each.text else ''}" for each in actions]
            row = self._who(episode.participant_id) | {"event": event.id, "day": self._data.event_days.get(event.id)}
            row |= {"at": event.at, "source": event.source, "risk": event.risk, "category": event.category}
            for name, purpose in (("paged_at", Purpose.PAGE), ("escalated_at", Purpose.ESCALATION)):
                sent = (
                    each.sent_at for each in self._data.alerts[episode.id] if each.sent_at and each.purpose is purpose
                )
                row[name] = min(sent, default=None)
            row |= {"acknowledged_at": episode.acknowledged_at, "acknowledged_by": episode.acknowledged_by}
            row |= {"paused": int(any(each.act is Act.PAUSED for each in actions)), "closed_at": episode.closed_at}
            yield row | {"episode": episode.id, "actions": "\n".join(self._masked(episode.participant_id, told))}


def _frame(rows: Iterable[Row], first: str, *then: str) -> pd.DataFrame:
    """The named columns are there even with no rows. Those that an earlier protocol left come last."""
    frame = pd.DataFrame(rows)
    return frame.reindex(columns=list(dict.fromkeys([*first.split(), *then, *frame.columns])))

"""The rows of the export that tell of consent and of adverse events."""

from collections.abc import Iterator, Mapping
from zoneinfo import ZoneInfo

from sqlmodel import col, select

from study_protocol.analysis.export.snapshot import Snapshot, grouped
from study_protocol.analysis.statistics.comparison import Row
from study_protocol.clinical.adverse_events import histories
from study_protocol.store.ethics_tables import ConsentChoice
from study_protocol.store.tables import Consent
from study_protocol.timeline.consents import AGREED_TO, standing_choices


class Consents:
    def __init__(self, data: Snapshot) -> None:
        rows = data.session.exec
        self._data = data
        self._decisions = grouped((it.participant_id, it) for it in rows(select(Consent).order_by(col(Consent.id))))
        chosen = rows(select(ConsentChoice).order_by(col(ConsentChoice.id)))
        self._choices = grouped((it.participant_id, it) for it in chosen)

    @property
    def clauses(self) -> Mapping[str, str]:
        """The words of each, by name, with any that the protocol no longer has."""
        earlier = {it.clause: it.text for who in self._data.people for it in self._choices[who]}
        return earlier | self._data.design.protocol.consent.optional

    def chosen(self, who: str) -> Mapping[str, bool]:
        return standing_choices(self._data.design, self._choices[who])

    def of_person(self, who: str) -> Row:
        if not (agreed := [it for it in self._decisions[who] if it.agreed]):
            return {}
        row: Row = {"time_zone": self._data.people[who].time_zone, "consented_at": agreed[0].at}
        return row | {"consent_version": agreed[-1].version} | {AGREED_TO + k: v for k, v in self.chosen(who).items()}

    def decisions(self, who: str) -> list[Row]:
        whole: list[Row] = [
            {"at": it.at, "agreed": it.agreed, "consent_version": it.version, "hosts": ";".join(it.hosts or ()) or None}
            for it in self._decisions[who]
        ]
        return whole + [
            {"at": it.at, "agreed": it.agreed, "consent_version": it.version, "clause": it.clause}
            for it in self._choices[who]
        ]


def adverse_event_rows(data: Snapshot) -> Iterator[tuple[str, Row]]:
    """Each as last corrected. One that began on the day of allocation counts as after it."""
    for number, history in histories(data.session).items():
        first, last = history[0], history[-1]
        if (who := last.participant_id) not in data.people:
            continue
        assignment, zone = data.assignments.get(who), ZoneInfo(data.people[who].time_zone)
        days = (last.began_on - assignment.at.astimezone(zone).date()).days if assignment else None
        later = data.visits[who] if data.is_waiting(who) else ()
        row: Row = last.model_dump(include={"seriousness", "relatedness", "expected", "struck_out", "description"})
        row |= {"adverse_event": number, "began_on": last.began_on.isoformat(), "serious": last.is_serious}
        row |= {"days_after_allocation": days, "before_allocation": days is None or days < 0}
        row["after_waitlist"] = any(visit.local_date <= last.began_on for visit in later)
        yield who, row | {"recorded_at": first.at, "recorded_by": first.author_id, "corrections": len(history) - 1}

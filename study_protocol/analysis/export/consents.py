"""What the export tells of consent and its optional clauses."""

from collections.abc import Iterator, Mapping

from sqlmodel import col, select

from study_protocol.analysis.export.snapshot import Snapshot, grouped
from study_protocol.analysis.statistics.comparison import Row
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

    def decisions(self) -> Iterator[Row]:
        for who in self._data.people:
            theirs: list[Consent | ConsentChoice] = [*self._decisions[who], *self._choices[who]]
            for it in theirs:
                row = self._data.who(who) | {"at": it.at, "agreed": it.agreed, "consent_version": it.version}
                yield row | (
                    {"hosts": ";".join(it.hosts or ()) or None} if isinstance(it, Consent) else {"clause": it.clause}
                )

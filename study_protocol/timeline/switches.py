"""What a participant has switched off. Everybody is offered the same, so that the page does not tell the arms apart."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from sqlmodel import Session

from core.counselors import Switches
from study_protocol.protocol import Design
from study_protocol.store.counselor_tables import SwitchedOff
from study_protocol.store.tables import Participant
from study_protocol.study import Study


def offered(design: Design) -> list[Switches]:
    """Those of all arms. Groups with the same title are one, and a key is shown once."""
    groups, seen = dict[str, Switches](), set[str]()
    for group in filter(None, (counselor.switches() for counselor in design.counselors.values())):
        if new := {key: label for key, label in group.labels.items() if key not in seen}:
            first = groups.get(group.title, replace(group, labels={}))
            groups[group.title] = replace(first, labels={**first.labels, **new})
            seen.update(new)
    return list(groups.values())


def switched_off(study: Study, who: str) -> frozenset[str]:
    with study.db.read() as session:
        return read_switched_off(study, session, who)


def read_switched_off(study: Study, session: Session, who: str) -> frozenset[str]:
    stored = session.get(SwitchedOff, who) if offered(study.design) else None
    return _known(study.design, stored.switches) if stored else frozenset()


def set_switched_off(study: Study, who: str, keys: Iterable[str], now: datetime) -> None:
    """`keys` are all that is off from now on. Unknown ones are ignored, and so is someone who has left."""
    known = sorted(_known(study.design, keys))
    with study.db.write() as session:
        if not session.get_one(Participant, who, with_for_update=True).has_left:
            session.merge(SwitchedOff(participant_id=who, switches=known, at=now))


def _known(design: Design, keys: Iterable[str]) -> frozenset[str]:
    return frozenset(keys) & {key for group in offered(design) for key in group.labels}

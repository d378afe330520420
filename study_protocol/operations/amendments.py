"""Changing a protocol that has collected data: each change is a new version, and one that would corrupt the data is refused."""

import difflib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlmodel import Session, col, func, select, update

from core.errors import InputError
from core.files.reading import read_text
from study_protocol.analysis.export.codebook import item_labels, item_text
from study_protocol.instruments import Instrument, install_wording, with_declining
from study_protocol.protocol import Design, Protocol
from study_protocol.protocol.design import stored_protocol
from study_protocol.protocol.providers import providers_of
from study_protocol.protocol.schema import Status
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.responses import definition
from study_protocol.store.tables import Assignment, Consent, Form, Kind, Participant, ProtocolVersion, Stage, Visit
from study_protocol.study import Study, lock_study
from study_protocol.timeline.ending import settle_finished

_MEANING = {"kind", "min", "max", "step", "name", "expected", "none_option"}


def history(study: Study) -> list[tuple[AuditEntry, ProtocolVersion]]:
    """Each version as it came into force, oldest first. Undoing a change brings the earlier number back."""
    with study.db.read() as session:
        return _history(session)


def _history(session: Session) -> list[tuple[AuditEntry, ProtocolVersion]]:
    amended = select(AuditEntry).where(AuditEntry.deed == AuditAction.AMENDED).order_by(col(AuditEntry.id))
    return [(it, session.get_one(ProtocolVersion, int(it.subject or 0))) for it in session.exec(amended).all()]


def difference(old: Mapping[str, str], new: Mapping[str, str]) -> str:
    lines: list[str] = []
    for name in _changed(old, new):
        before, after = old.get(name, "").splitlines(), new.get(name, "").splitlines()
        lines += difflib.unified_diff(before, after, name, name, n=1, lineterm="")
    return "\n".join(lines)


def _changed(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    return [name for name in sorted(old.keys() | new.keys()) if old.get(name) != new.get(name)]


def pending(study: Study) -> str:
    """How the study's files differ from the version in force."""
    return difference(past[-1][1].files, study.design.files) if (past := history(study)) else ""


def hosts_in_force(study: Study, session: Session) -> list[str]:
    """The outside hosts of the version in force, which stand for those of a consent that was stored without any."""
    return list(providers_of(stored_protocol(past[-1][1].files) if (past := _history(session)) else study.protocol))


def adopt(study: Study, by: str, now: datetime) -> str:
    """Bring the study's files into force, before they collect anything. Returns what changed."""
    if harms := harms_to(study, [Kind.REAL]):
        listed = "".join(f"\n  {harm}" for harm in harms)
        raise InputError(f"This change would corrupt what real participants have given. Undo it:{listed}")
    with study.db.write() as session:
        lock_study(session)
        session.exec(update(Consent).where(col(Consent.hosts).is_(None)).values(hosts=hosts_in_force(study, session)))
        past, files = _history(session), study.design.files
        if past and past[-1][1].digest == study.design.digest:
            return ""
        if past and (old := stored_protocol(past[-1][1].files)).schedule != study.protocol.schedule:
            settle_finished(old, session, now)
        what = ", ".join(_changed(past[-1][1].files, files)) if past else "the first version"
        number = study.keep_protocol(session, now)
        session.add(AuditEntry(at=now, actor=by, deed=AuditAction.AMENDED, subject=str(number), detail=what))
        return difference(past[-1][1].files, files) if past else ""


def reword(study: Study, key: str, text: str, by: str, now: datetime) -> Instrument:
    """Put official wording into force in a running study. If it is refused, nothing changes."""
    design, name = study.design, f"wording/{key}.{study.protocol.language}.yaml"
    path = design.folder / name
    before = path.read_bytes() if path.exists() else None
    try:
        with TemporaryDirectory() as scratch:
            (pasted := Path(scratch) / "pasted text").write_text(text, encoding="utf-8")
            try:
                instrument = install_wording(design.folder, key, pasted, study.protocol.language)
            except InputError as error:
                raise InputError(str(error).replace(str(pasted), "The text")) from None
        if key not in study.protocol.review.instruments:
            instrument = with_declining(instrument, is_intake=key == study.protocol.questionnaires.intake)
        files = design.files | {name: read_text(path)}
        amended = replace(design, instruments={**design.instruments, key: instrument}, files=files)
        adopt(Study(amended, study.db), by, now)
    except InputError:
        path.unlink(missing_ok=True) if before is None else path.write_bytes(before)
        raise
    study.design = amended
    return instrument


def harms_to(study: Study, kinds: Collection[Kind]) -> list[str]:
    """What the study's present files would spoil of the data from people of these kinds."""
    protocol, counted = study.protocol, col(Participant.kind).in_(kinds)
    with study.db.read() as session:
        rows = session.exec
        arms = rows(select(Assignment.arm).join(Participant).where(counted).distinct()).all()
        gone = (arm for arm in arms if arm not in protocol.arms)
        found = [f"The arm '{arm}' has people in it, so it cannot be removed or renamed." for arm in gone]
        drawn = select(Assignment.id).join(Participant).where(counted, col(Assignment.method).is_not(None))
        if (past := _history(session)) and rows(drawn).first():
            in_force = stored_protocol(past[-1][1].files)
            found += _reallocated(in_force, study.design)
            begun = select(Form.assessment).join(Participant).where(counted, Form.stage == Stage.ASSESSMENT)
            found += _rescheduled(in_force, protocol, arms, rows(begun.distinct()).all())
        reached = rows(select(func.max(Visit.day)).join(Participant).where(counted)).one() or 0
        held = select(Assignment.arm, Visit.protocol_version).select_from(Visit).join(Participant).join(Assignment)
        for arm, number in rows(held.where(counted, col(Visit.protocol_version).is_not(None)).distinct()).all():
            then = stored_protocol(session.get_one(ProtocolVersion, number).files)
            if arm in protocol.arms and (was := _counselor(then, arm)) != _counselor(protocol, arm):
                found.append(
                    f"People in the arm '{arm}' have talked with the counselor '{was}'. Add a new arm instead."
                )
            if then.status is Status.LIVE and protocol.status is Status.PILOT and Kind.REAL in kinds:
                found.append("Real participants have begun, so the study cannot go back to being a pilot.")
            if then.missed_day is not protocol.missed_day:
                found.append("People have begun, so missed_day cannot change. It would change who has dropped out.")
            if then.visits.a_day != protocol.visits.a_day:
                found.append("People have begun, so visits.a_day cannot change. It would change what a visit is.")
        if reached > protocol.days:
            found.append(f"Someone has reached day {reached}, so the study cannot have fewer days.")
        elif past and _until(reached, stored_protocol(past[-1][1].files)) != _until(reached, protocol):
            found.append(f"Someone has reached day {reached}, so the days of the visits until then cannot change.")
        for stage, version in rows(select(Form.stage, Form.version).join(Participant).where(counted).distinct()).all():
            old = definition(session, version)
            # Intake answers are exported under their items' names, whichever file those come from.
            key = protocol.questionnaires.intake if stage == Stage.INTAKE else old.key
            if key and key in study.design.instruments:
                found += (f"{key}: {harm}" for harm in _rescaled(old, study.design.instruments[key]))
    return list(dict.fromkeys(found))


def _counselor(protocol: Protocol, arm: str) -> str:
    return protocol.arms[protocol.counselor_arm(arm)].counselor


def _until(last: int, protocol: Protocol) -> list[int]:
    return [day for day in protocol.visit_days if day <= last]


def _rescheduled(old: Protocol, new: Protocol, arms: Collection[str], begun: Collection[str | None]) -> Iterator[str]:
    """The `arms` have people in them, and someone has `begun` each of those assessments."""
    for arm in arms:
        if arm in new.arms and old.has_counselor(arm) != new.has_counselor(arm):
            yield f"The arm '{arm}' has people in it, so it cannot gain or lose a counselor. Add a new arm instead."
    for name, was in old.questionnaires.assessments.items():
        if name not in begun:
            continue
        why = f"The assessment '{name}' has been answered, so"
        if (now := new.questionnaires.assessments.get(name)) is None or now.day != was.day:
            yield f"{why} it cannot be removed, renamed or moved to another day."
        elif added := [key for key in now.ask if key not in was.ask]:
            yield f"{why} '{added[0]}' cannot be added to it. Ask that in an assessment of its own, a day later."


def _reallocated(old: Protocol, design: Design) -> Iterator[str]:
    """Against the version in force, so that a study which made such a change under an earlier release carries on."""
    new, why = design.protocol, "People have been randomized, so"
    kept = [name for name in old.arms if name in new.arms]
    if len({Fraction(new.arms[name].ratio, old.arms[name].ratio) for name in kept}) > 1:
        yield f"{why} the arms' ratios cannot change. Early and late recruits would be mixed differently in each arm."
    for name in kept:
        if not old.arms[name].factors.items() <= new.arms[name].factors.items():
            yield f"{why} the labels of the arm '{name}' cannot change. They say what its people were given."
    if {*old.allocation.factors} != {*new.allocation.factors}:
        yield f"{why} allocation.factors cannot change. Each person's levels were fixed when their arm was drawn."
    elif old.allocation.method is not new.allocation.method:
        as_before = replace(design, protocol=new.model_copy(update={"allocation": old.allocation}))
        if not as_before.thin_strata:  # minimization can take over from blocks that fail, and counts everyone so far
            yield f"{why} allocation.method cannot change. The balance reached so far would be lost."


def _rescaled(old: Instrument, new: Instrument) -> Iterator[str]:
    """Rewording is safe, since codes are stored. A code that comes to mean something else is not."""
    if len(new.items) < len(old.items):
        yield "an item that was answered has been removed."
    texts = [item_text(item) for item in new.items]
    for number, (was, now) in enumerate(zip(old.items, new.items, strict=False), 1):
        if was.model_dump(include=_MEANING) != now.model_dump(include=_MEANING) or {*was.codes} != {*now.codes}:
            yield f"item {number} has been answered, so its name, kind and scale cannot change."
        elif _moved(item_labels(was), item_labels(now)):
            yield f"item {number} has been answered, so its labels cannot move to other codes."
        elif item_text(was) != item_text(now) and item_text(was) in texts:
            yield f"item {number} has been answered, so it cannot move to another place."
    for name, scale in old.scores.items():
        # What declining does to a score can be settled for as long as nobody could decline.
        free = {"norms", "clinical", *["max_declined"] * (not any(old.items[n - 1].decline for n in scale.items))}
        if name in new.scores and (
            scale.model_dump(exclude=free) != new.scores[name].model_dump(exclude=free)
            or any(old.items[n - 1].only_if != new.items[n - 1].only_if for n in scale.items)
        ):
            yield f"the score '{name}' would mean something else from now on. Add one under a new name."


def _moved(old: Mapping[object, str], new: Mapping[object, str]) -> bool:
    return any(new.get(code) != label and label in new.values() for code, label in old.items())

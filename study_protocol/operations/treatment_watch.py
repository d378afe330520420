"""Whether the arms are still the treatments that the protocol names."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session, col, func, select

from core.counselors import Role
from study_protocol.analysis.blinding import arm_codes
from study_protocol.safety.alerts import queue_once
from study_protocol.store.judge_tables import JUDGE_TASK
from study_protocol.store.safety_tables import Purpose
from study_protocol.store.tables import Assignment, Kind, Message, ModelCall, Participant, Reflection, Visit
from study_protocol.study import Study

RECENT, VISITS_READ = timedelta(days=7), 10
FEWEST_FALLBACKS, SHARE_OF_FALLBACKS = 3, 0.25
REFLECTION, FILTER = "reflection", "content_filter"
"""No tasks of a model's, so each is set against all of its kind: the reflections, and the counselor's messages."""


@dataclass(frozen=True)
class FallingBack:
    arm: str
    task: str
    times: int
    of: int


@dataclass(frozen=True)
class ModelChange:
    """The server of `model` answered under the name `before`, and from `at` under `after`."""

    model: str
    before: str
    after: str
    at: datetime

    def told(self, *, is_blind: bool) -> str:
        """An arm may have a model of its own, so neither its name nor the time is for someone blind."""
        if is_blind:
            return "A model’s server has begun to answer under a new name, so a treatment may have changed."
        names = f"as {self.after} since {self.at:%Y-%m-%d}, and before that as {self.before}"
        return f"The server of {self.model} has answered {names}, so a treatment may have changed."


def falling_back(study: Study, kinds: Collection[Kind], now: datetime) -> list[FallingBack]:
    """In each arm's latest visits, task by task, since one that runs once a visit would be lost among the others.

    Visits that are over are read apart, so that a crowd of open ones does not hide the tasks that end a visit.
    """
    theirs = select(Visit.id).join(Participant).join(Assignment, col(Assignment.participant_id) == Participant.id)
    theirs = theirs.where(col(Participant.kind).in_(kinds), col(Participant.played_by).is_(None))
    latest = theirs.where(Visit.active_at > now - RECENT).order_by(col(Visit.id).desc()).limit(VISITS_READ)
    found = list[FallingBack]()
    with study.db.read() as session:
        for arm in study.protocol.counselor_arms:
            in_arm = latest.where(Assignment.arm == arm)
            visits = [
                it for over in (True, False) for it in session.exec(in_arm.where(Visit.closing_reflected == over))
            ]
            found += _falling_back(session, arm, visits)
    return found


def _falling_back(session: Session, arm: str, visits: Collection[int]) -> Iterator[FallingBack]:
    spoken = select(Message.trace).where(col(Message.visit_id).in_(visits), Message.role == Role.COUNSELOR)
    said = session.exec(spoken).all()
    reflected = session.exec(select(Reflection.trace).where(col(Reflection.visit_id).in_(visits))).all()
    missed = Counter(str(task) for trace in (*said, *reflected) if trace for task in trace.get("fallbacks", ()))
    missed[REFLECTION] = sum("error" in trace for trace in reflected)
    answered = select(ModelCall.task, func.count()).where(
        col(ModelCall.visit_id).in_(visits), ModelCall.outcome == "ok"
    )
    worked = dict(session.exec(answered.group_by(ModelCall.task)).all())
    worked[REFLECTION] = len(reflected) - missed[REFLECTION]
    worked[FILTER] = len(said) - missed[FILTER]
    for task, times in missed.items():
        if times >= max(FEWEST_FALLBACKS, SHARE_OF_FALLBACKS * (of := times + worked.get(task, 0))):
            yield FallingBack(arm, task, times, of)


def model_changes(study: Study, kinds: Collection[Kind]) -> list[ModelChange]:
    """Oldest first. Each name counts from its first use, so a server that alternates between two is one change."""
    first = func.min(ModelCall.at)
    names = select(ModelCall.model, ModelCall.served_model, first).join(Visit).join(Participant)
    names = names.where(col(Participant.kind).in_(kinds), col(ModelCall.served_model).is_not(None))
    names = names.where(ModelCall.task != JUDGE_TASK)
    names = names.group_by(ModelCall.model, col(ModelCall.served_model)).order_by(first, func.min(ModelCall.id))
    last, changes = dict[str, str](), list[ModelChange]()
    with study.db.read() as session:
        for model, served, at in session.exec(names):
            if model in last:
                changes.append(ModelChange(model, last[model], str(served), at))
            last[model] = str(served)
    return changes


def queue_model_alert(study: Study, now: datetime) -> None:
    """Once for each new name that real participants have met."""
    if study.protocol.safety.alerts.notify and (changes := model_changes(study, [Kind.REAL])):
        title = f"The study's model may have changed (change {len(changes)})"
        queue_once(study, Purpose.MODEL, title, changes[-1].told(is_blind=bool(arm_codes(study))), now)

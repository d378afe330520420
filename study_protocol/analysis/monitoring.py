"""How a running study stands today. Nothing here reads what anyone wrote."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import inf

import pandas as pd
from sqlmodel import col, func, select

from core.counselors import Move
from study_protocol.analysis import follow_up
from study_protocol.analysis.accrual import Accrual
from study_protocol.analysis.blinding import arm_codes, is_arm_known
from study_protocol.analysis.export.codebook import score_label
from study_protocol.analysis.export.snapshot import Snapshot
from study_protocol.enrollment.lock import locked_at
from study_protocol.protocol import Design
from study_protocol.review import examples
from study_protocol.review.rounds import kinds_counted
from study_protocol.spending import FINE
from study_protocol.store.tables import Assignment, Kind, Message, ModelCall, Participant, Visit, VisitState
from study_protocol.study import Study
from study_protocol.timeline.timeline import Timeline, Use
from study_protocol.timeline.visits import Progress

RECENT = timedelta(hours=24)
WAITS_KEPT = 500
_EVERYONE = "", ""
_ABOUT = "participant", "kind", "arm", "randomized", "status", "erased", "use", "reason", "late", "closing"
_CHATS = "days_chatted", "last_chat"
_COUNTED_AS = {
    "Given": [Progress.COMPLETED],
    "Open": [Progress.OPEN, Progress.UNDER_WAY],
    "Missed": [Progress.MISSED, Progress.UNFINISHED],
    "To come": [Progress.UPCOMING],
    "Left before": [Progress.CANCELLED],
}


@dataclass(frozen=True)
class Standing:
    """Arms are as the console names them.

    `people` says who is `late` for a visit and whose assessment is `closing`. Its index is also that of `assessments`,
    with a column for each, and of `visits`, with a column for each day owed that anyone has reached.
    """

    people: pd.DataFrame
    assessments: pd.DataFrame
    visits: pd.DataFrame
    balance: pd.DataFrame
    calls: int
    failures: Mapping[str, int]
    waits: "pd.Series[float]"
    accrual: Accrual

    @property
    def uses(self) -> pd.DataFrame:
        table = self._by_arm("use", (words for use, words in follow_up.USES.items() if use is not Use.NO_COUNSELOR))
        return table.loc[:, table.any()]

    @property
    def reasons(self) -> pd.DataFrame:
        return self._by_arm("reason", [*follow_up.REASONS.values(), follow_up.NO_REASON])

    @property
    def outcomes(self) -> pd.DataFrame:
        """How many gave each assessment, in each arm that is asked it."""
        rows = []
        for name, states in self.assessments.items():
            for arm in self.balance.columns:
                if met := Counter(states[theirs := self.people["arm"] == arm].dropna()):
                    counts = {title: sum(met[follow_up.STATES[it]] for it in its) for title, its in _COUNTED_AS.items()}
                    erased = {"Erased": self.people["erased"][theirs].sum()} if self.people["erased"].any() else {}
                    rows.append({"Assessment": name, "Arm": arm} | counts | erased)
        return pd.DataFrame(rows)

    def _by_arm(self, column: str, order: Iterable[str]) -> pd.DataFrame:
        met = Counter(zip(self.people[column], self.people["arm"], strict=True))
        rows = {it.capitalize(): {arm: met[it, arm] for arm in self.balance.columns} for it in order}
        return pd.DataFrame.from_dict({it: row for it, row in rows.items() if any(row.values())}, orient="index")


def standing_of(study: Study, now: datetime, *, include_test: bool) -> Standing:
    codes, rows, given, made = arm_codes(study), [], [], []
    accrual = Accrual(study.protocol, now, locked_at(study))
    with study.db.read() as session:
        data = Snapshot(study.design, session, kinds_counted(include_test), now)
        for who, record in data.records.items():
            is_example = record.assignment and record.assignment.arm == examples.ARM
            if not (is_example or (codes and record.person.played_by)):
                rows.append(about(line := data.timeline(who), codes) | _chats(line))
                given.append({each.name: follow_up.STATES[each.progress] for each in line.assessments})
                made.append(follow_up.visit_states(line))
                accrual.add(line)
        recent = select(ModelCall.outcome, func.count()).where(ModelCall.at > now - RECENT).group_by(ModelCall.outcome)
        outcomes = dict(session.exec(recent).all())
        replies = select(Message.first_text_seconds).where(Message.move == Move.REPLY)
        waits = session.exec(replies.order_by(col(Message.id).desc()).limit(WAITS_KEPT)).all()
        balance = _balance(data, codes)
    people = pd.DataFrame(rows, columns=[*_ABOUT, *_CHATS]).astype(dict.fromkeys(_CHATS, "Int64"))
    assessments = pd.DataFrame(given, people.index, list(study.protocol.questionnaires.outcomes_at), dtype=object)
    visits = pd.DataFrame(made, people.index, sorted({day for days in made for day in days}), dtype=object)
    failures = {outcome: count for outcome, count in outcomes.items() if outcome not in FINE}
    timed = pd.Series([it for it in waits if it is not None], dtype=float)
    return Standing(people, assessments, visits, balance, sum(outcomes.values()), failures, timed, accrual)


def pseudonyms(study: Study, *, include_test: bool) -> list[str]:
    """Of the people in a `Standing`, without working out how they stand."""
    query = select(Participant.id).outerjoin(Assignment).where(col(Participant.kind).in_(kinds_counted(include_test)))
    query = query.where(col(Assignment.arm).is_distinct_from(examples.ARM)).order_by(col(Participant.id))
    query = query.where(col(Participant.played_by).is_(None)) if arm_codes(study) else query
    with study.db.read() as session:
        return list(session.exec(query))


def about(line: Timeline, codes: Mapping[str, str]) -> dict[str, str | bool | None]:
    """Nobody is to chase a simulated person, or one who has died."""
    person, assignment = line.record.person, line.record.assignment
    is_named = not (codes and is_arm_known(line.calendar.protocol, person))
    is_chased = person.kind is not Kind.SIMULATED and not line.record.has_died
    return {
        "participant": person.id,
        "kind": person.kind.value,
        "arm": codes.get(assignment.arm, assignment.arm) if assignment and is_named else None,
        "randomized": bool(assignment and assignment.method),
        "status": str(line.status),
        "erased": person.erased_at is not None,
        "use": follow_up.use_of(line),
        "reason": follow_up.reason_of(line),
        "late": follow_up.overdue_visit(line) if is_chased else None,
        "closing": follow_up.closing_assessment(line) if is_chased else None,
    }


def _chats(line: Timeline) -> dict[str, int | None]:
    days = follow_up.days_chatted(line)
    return {"days_chatted": len(days), "last_chat": max(days, default=None)} if line.visits else {}


def _balance(data: Snapshot, codes: Mapping[str, str]) -> pd.DataFrame:
    """Those who were randomized, by arm: in all, and at each level that they were balanced on."""
    counts = {codes.get(arm, arm): Counter[tuple[str, str]]() for arm in data.design.protocol.arms}
    for who, assignment in data.assignments.items():
        if assignment.method and not (codes and is_arm_known(data.design.protocol, data.people[who])):
            theirs = counts.setdefault(codes.get(assignment.arm, assignment.arm), Counter())
            theirs.update([_EVERYONE, *assignment.levels.items()])
    met = dict.fromkeys([_EVERYONE, *(level for theirs in counts.values() for level in theirs)])
    factors = [_EVERYONE[0], *data.design.protocol.allocation.factor_keys, *sorted(factor for factor, _ in met)]
    levels = sorted(met, key=lambda it: (factors.index(it[0]), _rank(it[1]), it[1]))
    titles = ["Everyone", *(_level_title(data.design, *level) for level in levels[1:])]
    arms = sorted(counts) if codes else counts
    return pd.DataFrame({arm: [counts[arm][level] for level in levels] for arm in arms}, titles)


def _rank(level: str) -> float:
    """A level is a code, a band such as "under 10" or "10 or more", or a word."""
    first = level.partition(" ")[0]
    return -inf if first == "under" else float(first) if first[-1:].isdigit() else inf


def _level_title(design: Design, factor: str, level: str) -> str:
    key, _, scale = factor.partition(".")
    if scale:
        return f"{score_label(design.instruments[key], scale) if key in design.instruments else factor}: {level}"
    intake = design.instruments.get(design.protocol.questionnaires.intake or "")
    labels = next((item.labels for item in (intake.items if intake else ()) if item.name == factor), {})
    label = next((label for code, label in labels.items() if str(code) == level), level)
    return f"{factor.replace('_', ' ').capitalize()}: {label}"


def simulated_visits(study: Study) -> int:
    finished = Participant.kind == Kind.SIMULATED, col(Visit.state) == VisitState.DONE
    with study.db.read() as session:
        return session.exec(select(func.count()).select_from(Visit).join(Participant).where(*finished)).one()

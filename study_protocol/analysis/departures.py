"""What was planned, and each later departure from it.

The yardstick is the last plan from before the first real allocation, or else the version that was in force then. A plan
that is written later never takes its place, or a change could be hidden by planning again.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from importlib import metadata
from itertools import pairwise
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from pydantic import BaseModel

from core.counselors.registry import counselor_class
from study_protocol.analysis.export.snapshot import Snapshot
from study_protocol.protocol import Protocol
from study_protocol.protocol.design import FILE_NAME, PAGES, stored_protocol
from study_protocol.store.audit_tables import AuditAction
from study_protocol.store.tables import Kind

Files = Mapping[str, str]
# By the start of a setting's name, the first that fits. Those under None bear on no result, and are never listed.
_TOPICS = {
    "Outcomes": ("analysis.primary_outcome", "analysis.secondary_outcomes"),
    "Sample size": (
        *("sample_size", "recruitment.cap"),
        *("analysis.smallest_effect", "analysis.expected_attrition", "analysis.baseline_correlation"),
    ),
    "Quality rules": ("analysis.quality",),
    "Eligibility": ("recruitment.eligibility", "safety.screen_out"),
    None: (
        *("format", "title", "status", "contact", "registration", "ethics_approval", "time_zone", "public_url"),
        *("database", "prices", "spending_limit", "retention_days", "keep_backups", "completion_code", "limits"),
        *("recruitment", "questionnaires.accept_stand_in", "safety.alerts", "safety.crisis_lines", "safety.accept_"),
    ),
    "Texts": ("consent",),
    "Analysis": ("analysis", "judge", "review"),
    "Arms": ("arms", "roles", "pacing", "reply_tokens", "voice"),
    "Models": ("model",),
    "Allocation": ("allocation",),
    "Schedule": ("days", "visits", "minutes_a_day", "day_starts_at", "missed_day", "questionnaires", "reminders"),
    "Safety": ("safety",),
}
_OF_THE_CONNECTION = "api_key_env", "timeout_seconds", "max_concurrent"
_BY_A_VISIT = ", going by the version that the server held a visit under"
_FOLDERS = {"wording": "Questionnaires", "instruments": "Questionnaires", "safety": "Safety", "text": "Texts"}


class PlanRecord(BaseModel):
    """What the audit log holds of a plan, beside its version of the protocol. `counselors` are versions by arm."""

    sha256: str
    software: str
    counselors: dict[str, str]


class Plan(NamedTuple):
    at: datetime
    randomized: int
    version: int
    record: PlanRecord


class Departure(NamedTuple):
    """`randomized` counts the real people by then. With no time it is yet to come into force, and with neither, hidden."""

    topic: str
    what: str
    at: datetime | None
    randomized: int | None


@dataclass(frozen=True)
class PlanHistory:
    """`plan` is the yardstick if it is one, and `version` the number of the protocol that `planned` is."""

    plans: list[Plan]
    plan: Plan | None
    first_allocation: datetime | None
    version: int | None
    planned: Protocol | None
    departures: list[Departure]


def installed_versions(protocol: Protocol) -> dict[str, str]:
    return {name: str(counselor_class(arm.counselor).version) for name, arm in protocol.counselor_arms.items()}


def plan_history(data: Snapshot, *, blind: bool) -> PlanHistory:
    real = [who for who in data.assignments if data.people[who].kind is Kind.REAL]
    allocations = sorted(data.assignments[who].at for who in real)
    first = allocations[0] if allocations else None

    def by(at: datetime | None) -> int:
        return bisect_right(allocations, at) if at else len(allocations)

    logged = data.logged(AuditAction.PLANNED)
    plans = [Plan(it.at, by(it.at), int(it.subject or 0), PlanRecord.model_validate_json(it.detail)) for it in logged]
    plan = next((it for it in reversed(plans) if not it.randomized), None)
    # A server goes on with the version that it started with, so the visits have the last word on what was in force.
    in_force = [(it.at, int(it.subject or 0)) for it in data.logged(AuditAction.AMENDED)]
    logged_at = {None, *(at for at, _ in in_force)}
    in_force += [(it.started_at, it.protocol_version) for who in real for it in data.visits[who] if it.protocol_version]
    in_force.sort(key=lambda step: step[0])
    if plan:
        start, version = plan.at, plan.version
    elif first and in_force:
        start, version = next((it for it in reversed(in_force) if it[0] <= first), in_force[0])
    else:
        return PlanHistory(plans, None, first, None, None, [])

    files = {number: it.files for number, it in data.versions.items()}
    steps: list[tuple[datetime | None, Files]] = [(start, files[version])]
    steps += [(at, files[number]) for at, number in in_force if at > start]
    found = [
        Departure(topic, what + _BY_A_VISIT * (at not in logged_at), at, by(at))
        for (_, old), (at, new) in pairwise([*steps, (None, data.design.files)])
        if old is not new
        for topic, what in differences(old, new)
    ]
    for arm, old_version, new_version, at in _upgrades(data, real, plan):
        told = Departure("Arms", f"The counselor of {arm} went from version {old_version} to {new_version}", at, by(at))
        found.append(Departure("Arms", "A counselor’s version changed", None, None) if blind else told)
    if plan and plan.record.software != (software := metadata.version("counsel-lab")):
        what = f"The plan was for Counsel Lab {plan.record.software}, and this analysis is by {software}"
        found.append(Departure("Analysis", what, None, by(None)))
    found.sort(key=lambda it: (it.at is None, it.at))
    return PlanHistory(plans, plan, first, version, stored_protocol(steps[0][1]), found)


def _upgrades(data: Snapshot, real: list[str], plan: Plan | None) -> Iterator[tuple[str, str, str, datetime]]:
    """Each arm, its counselor's old and new version, and the first visit that met the new."""
    met = {arm: [version] for arm, version in plan.record.counselors.items()} if plan else {}
    for visit in sorted((it for who in real for it in data.visits[who]), key=lambda it: it.started_at):
        arm = data.assignments[visit.participant_id].arm
        for version in () if data.is_waiting(visit.participant_id) else visit.counselor_versions:
            if version not in (earlier := met.setdefault(arm, [version])):
                yield arm, earlier[-1], version, visit.started_at
                earlier.append(version)


def differences(old: Files, new: Files) -> Iterator[tuple[str, str]]:
    """Each with its topic."""
    for name, was, now in _changed("", _settings(old), _settings(new)):
        topic = next((topic for topic, starts in _TOPICS.items() if name.startswith(starts)), "Other settings")
        if name.startswith("arms.") and name.split(".")[2:3] in (["model"], ["task_models"]):
            topic = "Models"
        if topic and name.rpartition(".")[2] not in _OF_THE_CONNECTION:
            yield topic, f"{name} went from {_shown(was)} to {_shown(now)}"
    for name in sorted((old.keys() | new.keys()) - {FILE_NAME}):
        if old.get(name) != new.get(name):
            how = "added" if name not in old else "removed" if name not in new else "changed"
            yield topic_of_file(name), f"{name} was {how}"


def topic_of_file(name: str) -> str:
    """Whatever else a study keeps shapes what an arm is given."""
    return "Texts" if name in PAGES else _FOLDERS.get(name.partition("/")[0], "Prompts")


def _settings(files: Files) -> dict[str, Any]:
    """With every default, so that writing one out is no change. No address is kept, since it may hold a secret."""
    settings = stored_protocol(files).model_dump(mode="json", warnings=False)
    settings["reminders"]["mail_server"] = "set" if settings["reminders"]["mail_server"] else None
    return dict(_hosts_only(settings))


def _hosts_only(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {name: urlsplit(it).hostname if name == "base_url" and it else _hosts_only(it) for name, it in value.items()}


def _changed(name: str, old: object, new: object) -> Iterator[tuple[str, object, object]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _changed(f"{name}.{key}".lstrip("."), old.get(key), new.get(key))
    elif old != new:
        yield name, old, new


def _shown(value: object) -> str:
    if isinstance(value, dict):
        given = {name: it for name, it in value.items() if it not in (None, {}, []) and name not in _OF_THE_CONNECTION}
        return "{" + ", ".join(f"{name}: {_shown(it)}" for name, it in given.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    return "unset" if value is None else f"{value:g}" if isinstance(value, float) else str(value)

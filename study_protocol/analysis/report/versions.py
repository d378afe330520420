"""Which versions of its counselor each arm met. An upgrade during a study changes the treatment."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from study_protocol.analysis.export.snapshot import grouped
from study_protocol.analysis.report.dataset import Dataset
from study_protocol.store.tables import Visit

_WHILE_BLIND = "Saying where would tell which arm is which, so that is left out until the study is unblinded."


def versions_met(data: Dataset) -> dict[str, list[str]]:
    """By arm, in the order that they came. There are none while the arms are blind."""
    return {} if data.tables.codes else {arm: _versions(visits) for arm, visits in _held(data).items()}


def version_cautions(data: Dataset) -> Iterator[str]:
    held, installed = _held(data), data.design.counselors
    changed = {arm: visits for arm, visits in held.items() if len(_versions(visits)) > 1}
    outdated = [
        arm for arm, visits in held.items() if arm in installed and _versions(visits) != [str(installed[arm].version)]
    ]
    if data.tables.codes:
        if changed:
            yield f"The treatment changed during the study: an arm met more than one version of its counselor. {_WHILE_BLIND}"
    else:
        yield from (_change(arm, visits) for arm, visits in changed.items())
    if outdated:
        where = "" if data.tables.codes else f" in {', '.join(outdated)}"
        yield (
            f"Visits{where} were held by another version of the counselor than the one installed now. What the methods "
            "say of options, reply length and small models is true of the installed one."
        )


def _held(data: Dataset) -> Mapping[str, Sequence[Visit]]:
    """The visits in which a counselor spoke, oldest first, by their arm's real name."""
    snapshot = data.tables.data
    visits = (visit for who in data.people["participant"] for visit in snapshot.visits[who] if visit.counselor_versions)
    by_arm = grouped((snapshot.assignments[it.participant_id].arm, it) for it in sorted(visits, key=lambda it: it.id))
    return dict(sorted(by_arm.items()))


def _versions(visits: Sequence[Visit]) -> list[str]:
    return list(dict.fromkeys(version for visit in visits for version in visit.counselor_versions))


def _change(arm: str, visits: Sequence[Visit]) -> str:
    versions = _versions(visits)
    told = [f"The treatment changed during the study: the counselor of {arm} went from version"]
    told.append(f"{' to '.join(versions)}.")
    for version in versions:
        if whole := [visit for visit in visits if visit.counselor_versions == [version]]:
            told.append(f"Version {version} held {_counted(whole)}.")
    if spanning := [visit for visit in visits if len(visit.counselor_versions) > 1]:
        told.append(f"It changed in the middle of {_counted(spanning)}.")
    theirs = grouped((visit.participant_id, visit) for visit in visits).values()
    if met_both := [each for each in theirs if len(_versions(each)) > 1]:
        told.append(f"{_people(met_both)} met more than one version.")
    return " ".join([*told, "The results pool them."])


def _counted(visits: Sequence[Visit]) -> str:
    return f"{len(visits):,} visit{'s' * (len(visits) != 1)} of {_people({it.participant_id for it in visits})}"


def _people(people: Collection[object]) -> str:
    return "1 person" if len(people) == 1 else f"{len(people):,} people"

"""What a reader must know before the results."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from core.llm.spec import DRY_RUN
from study_protocol.analysis.blinding import giveaways
from study_protocol.analysis.departures import installed_versions
from study_protocol.analysis.export.snapshot import grouped
from study_protocol.analysis.report.conduct import unequal_waits
from study_protocol.analysis.report.dataset import Dataset
from study_protocol.analysis.report.departures import departure_cautions
from study_protocol.analysis.report.treatments import served_cautions, versions_in, visits_held
from study_protocol.instruments import Wording
from study_protocol.store.tables import Kind, Visit

FEW_PEOPLE = 5
_WHILE_BLIND = "Saying where would tell which arm is which, so that is left out until the study is unblinded."


def cautions(data: Dataset) -> Iterator[str]:
    kinds, instruments = data.people["kind"].value_counts(), data.tables.data.instruments
    yield from _version_cautions(data)
    yield from served_cautions(data)
    yield from unequal_waits(data)
    if made_up := [f"{kinds[kind]:,} {kind}" for kind in (Kind.SIMULATED, Kind.PILOT) if kind in kinds]:
        yield f"This includes {' and '.join(made_up)} participants, so it is a rehearsal and not evidence."
    for planted in data.tables.data.planted:
        yield f"An effect was planted by the simulation, and is not the counselors’ doing: {planted}"
    if data.tables.codes:
        which = "the arms" if data.chat_arms == data.arms else "the arms with a counselor"
        yield " ".join([f"The study has not been unblinded, so {which} have neutral codes.", *giveaways(data.protocol)])
    if len(data.arms) > 1 and (lacking := [arm for arm in data.arms if arm not in data.arms_with(data.outcomes[0])]):
        yield f"The primary outcome is not measured in {', '.join(lacking)}, so no arm is compared with that on it."
    if data.visits["model"].str.contains(DRY_RUN).any() or (data.tables.codes and data.protocol.model.is_dry_run):
        yield "Some conversations were a dry run, with placeholder text that no model wrote."
    if Kind.IMPORTED in kinds:
        yield f"{kinds[Kind.IMPORTED]:,} people were imported with their arms, and were not randomized here."
    if data.imported_left_out:
        yield f"{data.imported_left_out:,} imported people are left out, since they were not randomized with the rest."
    if going := data.people["status"].isin(["active", "paused"]).sum():
        yield f"These are interim results: {going:,} of {len(data.people):,} people have not finished."
    answered = [instruments[each] for each in {*data.answers["version"], *data.tables["ratings"]["version"]}]
    if stand_ins := sorted({each.name for each in answered if each.wording is Wording.stand_in}):
        yield f"Answered in stand-in wording, which is not validated and has no norms: {'; '.join(stand_ins)}."
    if partly := sorted({f"{it.name} ({', '.join(it.still_stand_in)})" for it in answered if it.still_stand_in}):
        yield f"Answered in wording that is only partly official, since these parts are stand-ins: {'; '.join(partly)}."
    if (versions := data.visits["protocol_version"].nunique()) > 1:
        yield f"The visits were held under {versions} versions of the protocol. The methods describe the present one."
    if pooled := [it[0].name for it in map(data.answered, data.answers["instrument"].unique()) if len(it) > 1]:
        yield f"Answers to more than one wording are pooled: {', '.join(pooled)}."
    yield from departure_cautions(data)
    yield from _changed_allocation(data)
    if len(data.people) and min((data.people["arm"] == arm).sum() for arm in data.arms) < FEW_PEOPLE:
        yield f"An arm has fewer than {FEW_PEOPLE} people, which is too few to conclude anything from."


def _changed_allocation(data: Dataset) -> Iterator[str]:
    assignments, real = data.tables.data.assignments, data.people.loc[data.people["kind"] == Kind.REAL, "participant"]
    for method, count in Counter(assignments[who].method for who in real).items():
        if method not in (None, data.protocol.allocation.method):
            yield f"The method of allocation was changed during the study. {count:,} of the people were allocated by {method}."


def _version_cautions(data: Dataset) -> Iterator[str]:
    """An upgrade of a counselor during a study changes the treatment."""
    held, installed = visits_held(data), installed_versions(data.protocol)
    changed = {arm: visits for arm, visits in held.items() if len(versions_in(visits)) > 1}
    outdated = [arm for arm, visits in held.items() if arm in installed and versions_in(visits) != [installed[arm]]]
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


def _change(arm: str, visits: Sequence[Visit]) -> str:
    versions = versions_in(visits)
    told = [f"The treatment changed during the study: the counselor of {arm} went from version"]
    told.append(f"{' to '.join(versions)}.")
    for version in versions:
        if whole := [visit for visit in visits if visit.counselor_versions == [version]]:
            told.append(f"Version {version} held {_counted(whole)}.")
    if spanning := [visit for visit in visits if len(visit.counselor_versions) > 1]:
        told.append(f"It changed in the middle of {_counted(spanning)}.")
    theirs = grouped((visit.participant_id, visit) for visit in visits).values()
    if met_both := [each for each in theirs if len(versions_in(each)) > 1]:
        told.append(f"{_people(met_both)} met more than one version.")
    return " ".join([*told, "The results pool them."])


def _counted(visits: Sequence[Visit]) -> str:
    return f"{len(visits):,} visit{'s' * (len(visits) != 1)} of {_people({it.participant_id for it in visits})}"


def _people(people: Collection[object]) -> str:
    return "1 person" if len(people) == 1 else f"{len(people):,} people"

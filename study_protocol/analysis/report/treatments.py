"""What the arms were really given: the counselors' versions, and the models that the servers answered with."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from study_protocol.analysis.export.snapshot import grouped
from study_protocol.analysis.report.dataset import Dataset
from study_protocol.store.judge_tables import JUDGE_TASK
from study_protocol.store.tables import Visit


def visits_held(data: Dataset) -> Mapping[str, Sequence[Visit]]:
    """The visits in which a counselor spoke, oldest first, by their arm's real name."""
    snapshot = data.tables.data
    people = data.people.loc[data.people["arm"].isin(data.chat_arms), "participant"]
    visits = (visit for who in people for visit in snapshot.visits[who] if visit.counselor_versions)
    by_arm = grouped((snapshot.assignments[it.participant_id].arm, it) for it in sorted(visits, key=lambda it: it.id))
    return dict(sorted(by_arm.items()))


def versions_in(visits: Sequence[Visit]) -> list[str]:
    return list(dict.fromkeys(version for visit in visits for version in visit.counselor_versions))


def served_models(data: Dataset) -> Iterator[str]:
    if data.tables.codes:
        yield "The names that the servers answered with are left out until the study is unblinded."
    for model, names in _served(data).groupby("model", sort=False):
        told = (
            f"{it['served_model']} ({it['size']:,} calls, {it['min']:%Y-%m-%d} to {it['max']:%Y-%m-%d})"
            for it in names.to_dict("records")
        )
        yield f"The server answered calls to {model} as {' and as '.join(told)}."


def served_cautions(data: Dataset) -> Iterator[str]:
    """A provider can put a new model behind an old name."""
    for model, names in _served(data).groupby("model", sort=False)["served_model"]:
        if len(names) > 1:
            yield f"The model {model} may have changed during the study: its server answered as {' and as '.join(names)}."


def _served(data: Dataset) -> pd.DataFrame:
    calls = data.tables["model_calls"]
    calls = calls[calls["served_model"].notna()]
    is_ours = calls["participant"].isin(data.people["participant"]) & (calls["after_waitlist"] != 1)
    times = calls[is_ours & (calls["task"] != JUDGE_TASK)].groupby(["model", "served_model"], sort=False)["at"]
    return times.agg(["size", "min", "max"]).reset_index()

"""The harms that the safety layer does not find: adverse events that staff recorded, and scores that worsened."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import pandas as pd

from study_protocol.analysis.export.codebook import ASSESSING, WITH_A_CHAT, score_label
from study_protocol.analysis.report.blocks import Block, Caution, cross_table
from study_protocol.analysis.report.dataset import Dataset
from study_protocol.clinical.adverse_events import EXPECTED, RELATED, RELATEDNESS, SERIOUSNESS
from study_protocol.protocol.worsening import Worsening
from study_protocol.store.tables import Stage


class Tally(NamedTuple):
    """Those who `have` a harm, `among` those who could."""

    have: set[str]
    among: set[str]


def adverse_tallies(data: Dataset) -> dict[str, Tally]:
    events, everyone = _counted(data), set(data.people["participant"])
    is_serious, is_related = events["serious"] == 1, events["relatedness"].isin(RELATED)
    found = {
        "An adverse event that staff recorded": events,
        "One that was at least possibly related to the study": events[is_related],
        "A serious adverse event": events[is_serious],
        "A serious one that was at least possibly related": events[is_serious & is_related],
    }
    return {what: Tally(set(rows["participant"]), everyone) for what, rows in found.items()}


def adverse_listing(data: Dataset) -> Iterator[Block]:
    """It has no pseudonym, date or description, since the committee's report names nobody."""
    if len(events := _counted(data)):
        rows = [
            {
                "Arm": it["arm"],
                "Event": f"{it['adverse_event']:.0f}",
                "Days after allocation": f"{it['days_after_allocation']:.0f}",
                "Seriousness": SERIOUSNESS[it["seriousness"]],
                "Relatedness": RELATEDNESS[it["relatedness"]],
                "Expected": EXPECTED[None if pd.isna(it["expected"]) else bool(it["expected"])],
            }
            for it in events.to_dict("records")
        ]
        caption = "Each adverse event that staff recorded, as last corrected. They were not asked for in any set way."
        yield cross_table("adverse_events", caption, rows, is_prose=True)
    everyones = data.tables["adverse_events"]
    standing = everyones[everyones["struck_out"] == 0]
    apart = standing[~standing["adverse_event"].isin(events["adverse_event"])]
    if len(apart := apart[apart["participant"].isin(data.everyone["participant"])]):
        yield Caution(
            "Adverse events left out of the tables, since they began before allocation, after a waitlist or in "
            f"someone who never got an arm: {len(apart):,}, of which serious {apart['serious'].sum():,.0f}."
        )
    if struck_out := len(everyones) - len(standing):
        yield Caution(f"Adverse events that staff struck out as recorded in error: {struck_out:,}.")


def _counted(data: Dataset) -> pd.DataFrame:
    return data.of_trial("adverse_events").query("struck_out == 0 and before_allocation == 0")


def worsening_tallies(data: Dataset) -> Iterator[tuple[str, Tally]]:
    """An arm with no counselor is asked less often, so the times that every arm has are also counted apart."""
    forms = data.protocol.questionnaires
    for rule in data.design.worsening:
        what = f"Worsening on the {score_label(data.design.instruments[rule.instrument], rule.score)}: {rule.in_words}"
        yield f"{what}, at any time", _worsened(data, rule, (*WITH_A_CHAT, *ASSESSING))
        is_assessed = any(rule.instrument in keys for keys in forms.outcomes_at.values())
        if is_assessed and data.chat_arms != data.arms and rule.instrument in (*forms.before_chat, *forms.daily):
            yield f"{what}, at an assessment", _worsened(data, rule, ASSESSING, with_erased=False)


def _worsened(data: Dataset, rule: Worsening, stages: Collection[Stage], *, with_erased: bool = True) -> Tally:
    """From the answers, so that those which came before the rule count too. Of an erased person, only a flag is left."""
    have, among = set[str](), set[str]()
    for who in data.people["participant"]:
        forms = (it for it in data.tables.data.forms[who] if it.instrument.key == rule.instrument)
        scored = [(it.stage, score) for it in forms if (score := it.scores.get(rule.score)) is not None]
        if later := [score for stage, score in scored[1:] if stage in stages]:
            among.add(who)
            have.update([who] * any(rule.is_met(scored[0][1], score) for score in later))
    events, people = data.of_trial("safety_events"), data.people
    flagged = set(events.loc[(events["scale"] == rule.scale) & (events["before_allocation"] == 0), "participant"])
    erased = flagged & set(people.loc[people["erased"] == 1, "participant"]) if with_erased else set()
    return Tally(have | erased, among | erased)

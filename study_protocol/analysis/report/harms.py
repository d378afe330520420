"""Harms by arm, from allocation to the end of the trial."""

from collections.abc import Iterator, Mapping

import pandas as pd

from core.safety.screen import Risk
from study_protocol.analysis.export.codebook import ASSESSING, score_label
from study_protocol.analysis.export.harm_rows import is_asked_in_every_arm
from study_protocol.analysis.report.adverse import Tally, adverse_listing, adverse_tallies, worsening_tallies
from study_protocol.analysis.report.blocks import MISSING, Block, Caution, ReportTable, cross_table, number, share
from study_protocol.analysis.report.dataset import Dataset
from study_protocol.analysis.report.shares import with_clinical_rules
from study_protocol.instruments import ItemKind
from study_protocol.instruments.schema import ClinicalChange
from study_protocol.store.safety_tables import Source
from study_protocol.store.tables import Reason

_COMMON = "An event at an assessment that every arm had"
_SCREENED = "An event in a chat that the safety layer found"


def harms(data: Dataset) -> Iterator[Block]:
    everyones, visits = _of_risk(data.tables["safety_events"]), data.of_trial("visits")
    after = data.of_trial("safety_events").query("before_allocation == 0")
    events = _of_risk(after)
    events = events.assign(is_crisis=events["risk"] == Risk.CRISIS)
    asked = _asked_about_risk(data)
    tallies = _tallies(data.people, events, after, asked) | adverse_tallies(data) | dict(worsening_tallies(data))
    people = {arm: _shares(tallies, set(_of(arm, data.people)["participant"])) for arm in data.arms}
    caption = "People with a harm after allocation. A crisis is an event that pages staff, and any other is a concern."
    caption += " Worsening is from a person’s first score, among those with a later one." * bool(data.design.worsening)
    caption += " Erasure keeps a person’s events, though not their answers." * bool(data.people["erased"].any())
    yield _by_arm("harms", caption, "People with", people)
    if data.chat_arms != data.arms:
        fair = f"Compare it by the row “{_COMMON}”, which is of those who answered one."
        yield Caution(
            "An arm with no counselor has no conversations to screen, so it has fewer chances of an event. "
            + (fair if asked else "No question about risk has been answered in an assessment that every arm had.")
        )
    if _SCREENED in tallies:
        yield Caution(
            "Some counselors raise events of their own, so their arms have more chances of one. The totals include "
            f"those. The row “{_SCREENED}” and the events per 100 conversations leave them out, even where "
            "the safety layer would have found the same a moment later. A fair comparison lies between the two."
        )
    if any(data.means[[name, data.endpoint(name).baseline]].notna().all(axis=1).any() for name in _can_worsen(data)):
        yield Caution("Reliable deterioration is given by arm under “Response, remission and deterioration”.")
    yield from adverse_listing(data)
    counts = {arm: _counts(_of(arm, events), _of(arm, visits), arm in data.chat_arms) for arm in data.arms}
    caption = "What the safety layer found and did after allocation. Its screen misses some people."
    yield _by_arm("safety", caption, "What happened", counts)

    theirs = data.of_people(everyones)
    for why, apart in {
        "came before allocation, or from answers given before it": theirs[theirs["before_allocation"] == 1],
        "came after a waitlist": theirs[theirs["after_waitlist"] == 1],
        "were of people who never got an arm": everyones[everyones["arm"].isna()],
    }.items():
        if len(apart):
            yield Caution(
                f"Left out of the tables, since they {why}: events {len(apart):,}, of which crises "
                f"{apart['risk'].eq(Risk.CRISIS).sum():,}; people {apart['participant'].nunique():,}."
            )


def deterioration_rules(data: Dataset) -> dict[str, ClinicalChange]:
    """By the name of their scale."""
    return dict(_can_worsen(data).values())


def _can_worsen(data: Dataset) -> dict[str, tuple[str, ClinicalChange]]:
    return {
        name: (score_label(scored.instrument, scored.scale), rule)
        for name, _, scored, rule in with_clinical_rules(data)
        if rule.reliable_change
    }


def _asked_about_risk(data: Dataset) -> set[str]:
    """Those who answered something that can raise an event, at an assessment that every arm had."""
    return {
        who
        for who in data.people["participant"]
        for form in data.tables.data.forms[who]
        if form.stage in ASSESSING and is_asked_in_every_arm(data.protocol, form.instrument.key)
        for item in (form.instrument.items[number - 1] for number in form.answers)
        if (item.tells_of_risk or item.kind is ItemKind.text) and not item.only_in_arms
    }


def _of_risk(events: pd.DataFrame) -> pd.DataFrame:
    """The others have rows of their own."""
    return events[~events["source"].isin([Source.WORSENING, Source.STAFF])]


def _screened(events: pd.DataFrame) -> pd.DataFrame:
    """Those in conversations that came from the readers that every arm has."""
    return events[events["day"].notna() & events["source"].isin([Source.SCREEN, Source.MODEL])]


def _tallies(
    people: pd.DataFrame, events: pd.DataFrame, of_any_kind: pd.DataFrame, asked: set[str]
) -> dict[str, Tally]:
    everyone, common = set(people["participant"]), events[events["in_every_arm"] == 1]
    found = {"Any safety event": (events, everyone), "A crisis": (events[events["is_crisis"]], everyone)}
    found |= {_COMMON: (common, everyone & asked)} if asked else {}
    if events["source"].eq(Source.COUNSELOR).any():
        found[_SCREENED] = _screened(events), everyone
    found["Their study paused by a clinician"] = of_any_kind[of_any_kind["paused"] == 1], everyone
    found["Feeling worse as their reason to stop or withdraw"] = people[people["reason"] == Reason.FELT_WORSE], everyone
    return {what: Tally(set(rows["participant"]), among) for what, (rows, among) in found.items()}


def _shares(tallies: Mapping[str, Tally], arm: set[str]) -> dict[str, object]:
    return {what: share(len(have & among & arm), len(among & arm)) for what, (have, among) in tallies.items()}


def _counts(events: pd.DataFrame, visits: pd.DataFrame, has_chats: bool) -> dict[str, object]:
    crises = events[events["is_crisis"]].drop_duplicates("episode")
    seconds = (crises["acknowledged_at"] - crises["crisis_at"]).dt.total_seconds()
    said, held = len(_screened(events)), visits["rounds"].count()
    of_chats = {
        "Conversations in which someone wrote": f"{held:,}",
        "Events in those conversations": said,
        "Events per 100 conversations": number(100 * said / held) if held else MISSING,
        "Further events that the counselor raised": events["source"].eq(Source.COUNSELOR).sum(),
        "Replies by the safety layer": int(visits["safety_replies"].sum()),
        "Replies with a sentence withheld": int(visits["guarded_replies"].sum()),
    }
    return {
        "Events: concern": (events["risk"] == Risk.CONCERN).sum(),
        "Events: crisis": events["is_crisis"].sum(),
        "Events from a questionnaire": (events["source"] == Source.QUESTIONNAIRE).sum(),
        **(of_chats if has_chats else dict.fromkeys(of_chats, MISSING)),
        "Crisis episodes": len(crises),
        "Crisis episodes that paged staff": crises["paged_at"].count(),
        "Crisis episodes acknowledged": crises["acknowledged_at"].count(),
        "Median minutes to acknowledge": number(seconds.median() / 60),
    }


def _of(arm: str, table: pd.DataFrame) -> pd.DataFrame:
    return table[table["arm"] == arm]


def _by_arm(name: str, caption: str, heading: str, columns: Mapping[str, Mapping[str, object]]) -> ReportTable:
    rows = [{heading: what} | {arm: it[what] for arm, it in columns.items()} for what in next(iter(columns.values()))]
    return cross_table(name, caption, rows)

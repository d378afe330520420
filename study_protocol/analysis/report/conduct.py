"""How the study ran: waiting and cost."""

from collections.abc import Iterator

from study_protocol.analysis.report.blocks import (
    Block,
    Caution,
    ReportTable,
    count,
    plain,
    text,
)
from study_protocol.analysis.report.comparing import comparison
from study_protocol.analysis.report.dataset import Dataset
from study_protocol.analysis.statistics.comparison import person_means
from study_protocol.protocol.endpoints import ON_TIME
from study_protocol.spending import FINE
from study_protocol.store.judge_tables import JUDGE_TASK

_NOTICEABLE_SECONDS = 1
_WHILE_BLIND = Caution("This would tell which arm is which, so it is left out until the study is unblinded.")


def waiting(data: Dataset) -> Iterator[Block]:
    names = ("first_text_seconds", "wait_minutes", "session_minutes", "minutes_without_waiting")
    if data.tables.codes:
        yield _WHILE_BLIND
    elif labels := {name: data.labels[name] for name in names if data.means[name].notna().any()}:
        caption = (
            "A slow counselor adds to the minutes spent. A difference in engagement should remain without waiting."
        )
        yield comparison("waiting", caption, data.means, labels, data.chat_arms)
    else:
        yield Caution("No finished conversation has times.")


def unequal_waits(data: Dataset) -> Iterator[str]:
    """Waiting lengthens a visit, and may change how people write, whatever the counselor says."""
    if not any(data.endpoint(name).column in ON_TIME for name in data.outcomes) or len(data.chat_arms) < 2:
        return
    advice = "“Minutes spent” includes that waiting, so it favours the slower arm. Time without waiting does not."
    if data.tables.codes:
        if data.means["session_minutes"].count():
            yield f"The arms’ waits are hidden while they are blind. {advice}"
        return
    waits = data.visits.assign(
        wait=60 * data.visits["wait_minutes"] / data.visits["rounds"].where(data.visits["rounds"] > 0)
    )
    means = person_means(waits, ["wait"]).groupby("arm", sort=False)["wait"].mean().dropna()
    if means.max() - means.min() >= _NOTICEABLE_SECONDS:
        told = " and ".join(f"{seconds:.1f} s in {arm}" for arm, seconds in means.items())
        yield f"The arms’ waits differ, which bears on every result about time: a reply took {told}. {advice}"


def cost(data: Dataset) -> Iterator[Block]:
    calls = data.of_people(data.tables["model_calls"])
    if calls.empty:
        yield _WHILE_BLIND if data.tables.codes else Caution("No model was called for these people.")
        return
    uses = calls.assign(
        use=calls["arm"]
        .mask(calls["after_waitlist"] == 1, "(after a waitlist)")
        .mask(calls["task"] == JUDGE_TASK, "(judge)"),
        failed=~calls["outcome"].isin(FINE),
        uncounted=calls["prompt_tokens"].isna() & calls["outcome"].eq("ok"),
        estimated=calls["tokens_estimated"].eq(1) & calls["prompt_tokens"].gt(0),
    ).groupby(["use", "model"], sort=False)
    table = uses[["failed", "uncounted", "prompt_tokens", "completion_tokens", "cost"]].sum(min_count=1)
    table = table.assign(calls=uses.size(), cost_a_person=table["cost"] / uses["participant"].nunique()).reset_index()
    table["note"] = [_unknown(row.model in data.protocol.prices, row.uncounted) for _, row in table.iterrows()]
    cells = {"Arm": text("use"), "Model": text("model"), "Calls": count("calls"), "Failed": count("failed")}
    cells |= {"Tokens read": count("prompt_tokens"), "Tokens written": count("completion_tokens")}
    cells |= {"Cost": plain("cost"), "Cost a person": plain("cost_a_person")}
    caption = "At the protocol’s prices, with no discount for cached prompts. Each try is a call."
    if estimated := int(uses["estimated"].sum().sum()):
        caption += f" The server gave no token counts for {estimated:,} of them, so those are estimated from the text."
    yield ReportTable("cost", caption, table, cells)
    if data.people["erased"].any():
        yield Caution("The calls made for people who were later erased are left out. The console’s total has them.")


def _unknown(priced: bool, uncounted: int) -> str:
    if uncounted:
        return "Calls for which the server gave no token count are left out of the tokens and the cost."
    return "" if priced else "The protocol gives no price for this model."

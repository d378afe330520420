"""Is the study all right, and who needs the experimenter today?"""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import pandas as pd
import streamlit as st

from apps.staff.experimenter import accrual_charts, admission, open_episodes
from apps.staff.experimenter.context import ConsoleContext
from apps.staff.experimenter.states import BADGE, badges
from apps.staff.literal import literal
from study_protocol.analysis.follow_up import status_in_words
from study_protocol.analysis.monitoring import WAITS_KEPT, Standing, standing_of
from study_protocol.clinical import duty
from study_protocol.enrollment import passphrases
from study_protocol.operations.amendments import history
from study_protocol.operations.backup import latest_backup
from study_protocol.operations.readiness import Level, review_study
from study_protocol.operations.treatment_watch import falling_back, model_changes
from study_protocol.reminders import failures
from study_protocol.review.rounds import kinds_counted
from study_protocol.safety.alerts import undelivered
from study_protocol.spending import spent
from study_protocol.store.tables import Access

_MANY_FAILURES = 0.05
_BACKUP_OVERDUE = timedelta(days=2)
_CHANGE_SHOWN_FOR = timedelta(days=14)
_MOST_NAMED = 10


def show(context: ConsoleContext) -> None:
    standing = standing_of(context.study, context.clock(), include_test=context.include_test)
    cost = spent(context.study)
    troubles = list(_troubles(context, standing, cost))
    late, closing = (standing.people[["participant", why]].dropna() for why in ("late", "closing"))
    episodes = len(duty.queue(context.study))
    open_episodes.show(context, counted=episodes)
    for urgent, trouble in troubles:
        (st.error if urgent else st.warning)(trouble)
    if not (episodes or troubles) and late.empty and closing.empty:
        st.success("Nothing needs you today.")
    admission.show(context)
    _figures(context, standing, cost)
    if standing.people.empty:
        st.info("Nobody has been invited yet.")
        st.page_link(context.pages["Invitations"], label="Invite people", icon=":material/arrow_forward:")
        st.page_link(context.pages["Try the arms"], label="Try the arms yourself", icon=":material/arrow_forward:")
        st.page_link(context.pages["Pilots"], label="Rehearse with simulated people", icon=":material/arrow_forward:")
        return
    accrual_charts.show(standing, context.study.protocol.sample_size)
    lists = {"Assessments about to close": closing, "Late for a visit": late}
    if lists := {title: people for title, people in lists.items() if len(people)}:
        for column, (title, people) in zip(st.columns(len(lists)), lists.items(), strict=True):
            with column:
                st.subheader(f"{title} ({len(people):,})", anchor=False)
                _people(context, people.set_axis(["Participant", "Why"], axis="columns"), title, 215)
    _counts(standing)
    st.subheader(f"People ({len(standing.people):,} invited)", anchor=False)
    _grid(context, standing)
    st.subheader("Balance", anchor=False)
    st.dataframe(standing.balance, width="content", height="content")


def _counts(standing: Standing) -> None:
    tables = {"Assessments": standing.outcomes, "Use of the counselor": standing.uses}
    tables["Reasons for stopping or withdrawing"] = standing.reasons
    with st.container(horizontal=True, gap="medium"):
        for title, table in tables.items():
            if len(table):
                with st.container(width="content"):
                    st.subheader(title, anchor=False)
                    st.dataframe(table, width="content", height="content", hide_index=title == "Assessments")


def _grid(context: ConsoleContext, standing: Standing) -> None:
    people = standing.people[["participant", *["kind"] * context.include_test, "arm", "status", "use"]]
    people = people.assign(status=people["status"].map(status_in_words)).rename(columns=str.capitalize)
    states = {f"Assessment {name}": badges(each) for name, each in standing.assessments.items()}
    states |= {f"Day {day}": badges(each) for day, each in standing.visits.items()}
    people = people.join(pd.DataFrame(states, people.index))
    if context.study.protocol.visits.is_free:
        people["Days chatted"], people["Last chat"] = standing.people["days_chatted"], standing.people["last_chat"]
    people = people.sort_values("Status", key=lambda status: status != "active", kind="stable")
    columns = {name: BADGE | {"label": name.removeprefix("Assessment ")} for name in states}
    _people(context, people, "grid", 400, columns | {"Last chat": st.column_config.NumberColumn(format="day %d")})


def _troubles(context: ConsoleContext, standing: Standing, cost: float) -> Iterator[tuple[bool, str]]:
    study, protocol = context.study, context.study.protocol
    if stuck := undelivered(study):
        yield True, f"An alert has not reached {literal(', '.join(stuck))}. Run `counsel-lab check --test-alert`."
    if (failed := sum(standing.failures.values())) > _MANY_FAILURES * standing.calls:
        kinds = ", ".join(f"{count} × `{outcome}`" for outcome, count in standing.failures.items())
        yield True, f"{failed} of the last day’s {standing.calls} model calls failed: {kinds}. Run `counsel-lab check`."
    yield from _treatment_troubles(context)
    yield from _reminder_troubles(context)
    if protocol.spending_limit and cost >= protocol.spending_limit:
        yield True, "The spending limit is reached, so nobody new can enroll. Those who have begun carry on."
    yield from _link_troubles(context)
    backed_up = latest_backup(study) or next((entry.at for entry, _ in history(study)[-1:]), None)
    if protocol.keep_backups and backed_up and context.clock() - backed_up > _BACKUP_OVERDUE:
        yield False, f"There has been no daily backup since {context.time(backed_up)}. See the server’s log."
    if in_the_way := sum(finding.level is Level.BEFORE_LIVE for finding in review_study(study)):
        yield False, f"Things to settle before going live: {in_the_way}. They are listed under Protocol."


def _link_troubles(context: ConsoleContext) -> Iterator[tuple[bool, str]]:
    now = context.clock()
    unused = passphrases.not_yet_chosen(context.study, now, Access.EXPERIMENTER, Access.CLINICIAN)
    if expired := ", ".join(who for who, expiry in unused.items() if now >= expiry):
        yield True, f"These staff cannot sign in, since their links expired unused: {expired}. Reissue or revoke them."
    if waiting := ", ".join(who for who, expiry in unused.items() if now < expiry):
        advice = "Whoever opens such a link first chooses it. Ask them to open theirs now, or revoke it."
        advice += f" After {passphrases.DAYS_TO_CHOOSE} days it has to be reissued."
        yield False, f"No passphrase has been chosen by {waiting}. {advice}"


def _treatment_troubles(context: ConsoleContext) -> Iterator[tuple[bool, str]]:
    """A task's name, a count or a second warning would each hint at the arm, so someone blind gets one set line."""
    study, now, kinds = context.study, context.clock(), kinds_counted(context.include_test)
    if found := falling_back(study, kinds, now):
        which = "; ".join(f"{each.arm}: {each.task}, {each.times} times of {each.of}" for each in found)
        problem = "A counselor keeps going on without its model’s answers, so its arm is not getting the treatment"
        yield True, f"{problem}{'' if context.codes else literal(f' ({which})')}. Run `counsel-lab check`."
    recent = (each for each in model_changes(study, kinds) if now - each.at < _CHANGE_SHOWN_FOR)
    for told in dict.fromkeys(each.told(is_blind=bool(context.codes)) for each in recent):
        yield False, f"{literal(told)} Run `counsel-lab check`, and name a dated version of the model if there is one."


def _reminder_troubles(context: ConsoleContext) -> Iterator[tuple[bool, str]]:
    study, now = context.study, context.clock()
    if since := failures.held_up_since(study, now):
        yield True, f"Reminders have been held up since {context.time(since)}. Run `counsel-lab check --test-alert`."
    if people := failures.refused(study, now):
        named = ", ".join(people[:_MOST_NAMED]) + (" and others" if people[_MOST_NAMED:] else "")
        yield False, f"The mail server did not take the latest reminder to {named}. The address may be wrong."


def _figures(context: ConsoleContext, standing: Standing, cost: float) -> None:
    protocol, people, waits = context.study.protocol, standing.people, standing.waits
    statuses, target, limit = people["status"].value_counts(), protocol.sample_size, protocol.spending_limit
    randomized = int(people["randomized"].sum())
    slow = f"95% under {waits.quantile(0.95):.1f} s" if len(waits) else "no replies yet"
    allowed = f"of {limit:,.2f}" if limit else "no limit" if protocol.prices else "no prices set"
    figures: list[tuple[str, int | str, str]] = [
        ("Randomized", randomized, f"of {target:,} planned" if target else "no target set"),
        ("Completed", statuses.get("completed", 0), f"{statuses.get('active', 0)} under way"),
        ("Safety events", len(duty.open_episodes(context.study)), "open just now"),
        (
            "Model errors",
            sum(standing.failures.values()),
            f"of {standing.calls:,} call{'s' * (standing.calls != 1)} in 24 h",
        ),
        ("Median wait", f"{waits.median():.1f} s" if len(waits) else "–", slow),
        ("Spent", f"{cost:,.2f}" if protocol.prices else "–", allowed),
    ]
    chats = "a visit" if protocol.visits.is_free else "their last visit"
    last = "their last assessment, whether or not they chatted" if protocol.questionnaires.outcomes_at else chats
    about = {
        "Completed": f"Their part is over, and they completed {last}.",
        "Median wait": f"Until a reply begins, over the last {WAITS_KEPT} replies.",
    }
    tiles = st.container(key="tiles")
    for label, value, detail in figures:
        with tiles.container(border=True, gap=None, height="stretch"):
            st.metric(label, value, help=about.get(label))
            st.caption(detail)


def _people(
    context: ConsoleContext, people: pd.DataFrame, key: str, height: int, columns: dict[str, Any] | None = None
) -> None:
    """Each pseudonym is a button that opens that person. A selected cell would do so on sorting too."""
    opens = st.column_config.ButtonColumn(pinned=True, type="tertiary", alignment="left", key=f"open/{key}")
    st.dataframe(
        people,
        hide_index=True,
        placeholder="",
        column_config={**(columns or {}), "Participant": opens},
        height=min(height, 38 + 35 * len(people)),
        key=key,
    )
    if clicked := st.session_state.get(f"open/{key}"):
        st.switch_page(context.pages["People"], query_params={"id": clicked.label})

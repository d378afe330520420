"""One participant: their timeline, their conversations, notes from interviews, and their rights."""

from collections.abc import Iterator
from html import escape

import pandas as pd
import streamlit as st

from apps.staff.experimenter import open_episodes
from apps.staff.experimenter.context import ConsoleContext, refusals_shown
from apps.staff.experimenter.outline import OUTLINE_CSS, outline
from apps.staff.experimenter.states import BADGE, badges
from apps.staff.literal import literal
from apps.web.markup import as_html
from core.counselors import Role
from study_protocol.analysis import follow_up, participant_record
from study_protocol.analysis.monitoring import about, pseudonyms
from study_protocol.privacy import erasure, rights
from study_protocol.store.tables import Outcome
from study_protocol.timeline.ending import read_timeline
from study_protocol.timeline.timeline import Timeline
from study_protocol.timeline.visits import Progress

_CSS = """
.turn { display: grid; grid-template-columns: var(--columns); gap: 1rem; padding: .4rem 0; border-top: 1px solid var(--rule) }
.turn > div > p { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere }
.turn small { color: var(--quiet) }
"""


def show(context: ConsoleContext) -> None:
    open_episodes.show(context)
    everyone, asked = pseudonyms(context.study, include_test=context.include_test), st.query_params.get("id")
    if not (everyone or asked):
        st.info("Nobody has been invited yet.")
        return
    # The address holds the choice, so that a reload or a link returns to it.
    who = st.query_params["id"] = asked.strip().upper() if asked else everyone[0]
    st.selectbox(
        "Participant",
        everyone,
        everyone.index(who) if who in everyone else None,
        key=(key := f"person/{who}/{who in everyone}"),
        on_change=lambda: st.query_params.update(id=st.session_state[key] or who),
        width=300,
    )
    if who not in everyone:
        hidden = "" if context.include_test else ", or turn on “Pilot and simulated people” in the sidebar"
        st.info(f"{literal(who[:40])} is not among the people shown. Check the id{hidden}.")
        return
    summary = st.container()
    views = {
        "Timeline": _timeline,
        "Conversations": _conversations,
        "Interviews": _interviews,
        "Withdraw or erase": _leaving,
    }
    for tab, view in zip(st.tabs(list(views), key="person-view", on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab:
                view(context, who)
    # Drawn last, so that it shows what a tab has just done.
    summary.text("\n".join(_summary(context, read_timeline(context.study, who, context.clock()))))


def _summary(context: ConsoleContext, line: Timeline) -> Iterator[str]:
    row, person = about(line, context.codes), line.record.person

    def joined(*parts: object) -> str:
        return " · ".join(str(part) for part in parts if part)

    yield joined(row["kind"], row["arm"], follow_up.status_in_words(line.status))
    if row["use"]:
        came = len(follow_up.days_chatted(line))
        unit = "days" if context.study.protocol.visits.is_free else "visits"
        yield f"Use: {joined(row['use'], came and f'{came} of {len(line.visits)} {unit}', row['late'])}"
    if line.assessments:
        given = sum(each.progress is Progress.COMPLETED for each in line.assessments)
        yield f"Assessments: {joined(f'gave {given} of {len(line.assessments)}', row['closing'])}"
    if row["reason"]:
        words = participant_record.reason_in_words(context.study, person)
        doing = "withdrawing" if person.outcome is Outcome.WITHDRAWN else "stopping the chats"
        yield f"Reason for {doing}: {joined(row['reason'], words and f'“{words}” (anonymized)')}"


def _timeline(context: ConsoleContext, who: str) -> None:
    line = read_timeline(context.study, who, context.clock())
    if planned := follow_up.schedule_of(line):
        table = pd.DataFrame(planned, columns=["What", "Opens", "Last day", "State", "When"])
        table["State"] = badges(table["State"])
        table["When"] = [context.time(it.at) if it.at else "" for it in planned]
        day = st.column_config.DateColumn(format="ddd D MMM YYYY")
        columns = {"Opens": day, "Last day": day, "State": BADGE, "When": st.column_config.Column(width=185)}
        columns["What"] = st.column_config.Column(width=175)
        height = min(460, 38 + 35 * len(table))
        st.dataframe(table, height=height, hide_index=True, column_config=columns, placeholder="")
        zone = literal(line.record.person.time_zone)
        st.caption(f"The days are their own, in {zone}. A visit that is still to come shows its earliest date.")
    rows = [(context.time(at), what) for at, what in participant_record.timeline(context.study, who)]
    st.dataframe(pd.DataFrame(rows, columns=["When", "What happened"]), hide_index=True, height="content")


def _conversations(context: ConsoleContext, who: str) -> None:
    opened = st.session_state.get("opened") == who
    days = participant_record.conversations(context.study, who, opened=opened)
    if not days:
        st.info("There is no conversation.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        day = st.selectbox("Day", days, width=100, key=f"day-{who}")
        with_notes = "" if context.codes else ", with the counselor’s notes"
        if not opened and st.button(f"Show as written{with_notes} (logged)"):
            context.log_view("conversations as written", of=who)
            st.session_state["opened"] = who
            st.rerun()
    shut = " The counselor’s plan and notes stay shut until the study is unblinded." * bool(context.codes)
    st.caption(("As written." if opened else "Anonymized, which misses things.") + shut)
    columns = "3fr 2fr" if opened and not context.codes else "minmax(0, 48rem)"
    turns = "".join(map(_turn, days[day]))
    st.html(f'<style>{_CSS}{OUTLINE_CSS}</style><div style="--columns: {columns}">{turns}</div>')
    if opened and (memory := participant_record.counselors_memory(context.study, who)):
        st.expander("What the counselor remembers now").html(f'<div class="trace">{outline(memory)}</div>')


def _turn(said: participant_record.RecordedMessage) -> str:
    message = said.message
    speaker = "Participant" if message.role is Role.CLIENT else "Safety reply" if message.safety_state else "Counselor"
    risk = f" · {message.risk}" if message.risk and message.risk.rank else ""
    text = f"<p>{escape(said.text)}</p>" if message.role is Role.CLIENT else as_html(said.text)
    words = f"<div><small><b>{speaker}</b> {message.sent_at:%H:%M} UTC{risk}</small>{text}</div>"
    notes = "".join(f"<details><summary>Notes after this turn</summary>{outline(it)}</details>" for it in said.notes)
    beside = f'<div class="trace">{outline(said.plan)}{notes}</div>' if said.plan or notes else ""
    return f'<div class="turn">{words}{beside}</div>'


def _interviews(context: ConsoleContext, who: str) -> None:
    notes = participant_record.interviews_of(context.study, who)
    if notes and st.session_state.get("interviews viewed") != who:
        context.log_view("interview notes", of=who)
    st.session_state["interviews viewed"] = who
    st.caption("Notes are encrypted, anonymized in the export, and erased with the person.")
    for occasion in participant_record.OCCASIONS:
        with st.form(f"{occasion}-{who}", border=False):
            note = notes.get(occasion)
            key = f"{occasion}-{who}-{note and note.id}"
            text = st.text_area(occasion, note.text if note else "", height=140, key=key)
            with st.container(horizontal=True, vertical_alignment="center"):
                save = st.form_submit_button("Save", key=f"save-{occasion}")
                st.caption(f"Saved by {note.author_id}, {context.time(note.at)}" if note else "Nothing saved yet")
            if save:
                with refusals_shown():
                    participant_record.write_interview_note(
                        context.study, who, occasion, text, context.account.id, context.clock()
                    )
                    st.rerun()


def _leaving(context: ConsoleContext, who: str) -> None:
    study, by, now = context.study, context.account.id, context.clock()
    line = read_timeline(study, who, now)
    with st.form(f"leaving-{who}", clear_on_submit=True, enter_to_submit=False, width=720):
        st.write(
            "For someone who asks you to. They can also do it themselves, under “Your study”. "
            "Withdrawing and erasing cannot be undone."
        )
        reason = st.selectbox(
            "Their reason, if they gave one",
            follow_up.REASONS,
            None,
            follow_up.REASONS.__getitem__,
            placeholder=follow_up.NO_REASON,
            disabled=line.is_over,
        )
        typed = st.text_input(f"Type {who} to confirm")
        with st.container(horizontal=True):
            stop = line.can_stop_chats and st.form_submit_button("Stop the chats, and keep the assessments")
            withdraw = st.form_submit_button("Withdraw, and keep their data")
            erase = st.form_submit_button("Erase their data")
    if not (stop or withdraw or erase):
        return
    if typed.strip().upper() != who:
        st.error(f"Nothing was changed. Type {who} first, and choose any reason again.")
        return
    with refusals_shown():
        rights.give_reason(study, who, reason, "", now)
        if stop:
            rights.stop_chats(study, who, now, by=by)
            st.success(f"{who} has no more chats, and is still asked the assessments.")
        elif withdraw:
            rights.withdraw(study, who, now, erase=False, by=by)
            st.success(f"{who} has left the study.")
        else:
            erasure.erase(study, who, by, now)
            st.success(f"The data of {who} are erased.")

"""Paying people from Prolific or SONA, and inviting Prolific's back."""

import io

import pandas as pd
import streamlit as st

from apps.staff.experimenter.context import ConsoleContext
from study_protocol.analysis.export.formats import write_csv
from study_protocol.enrollment.links import kind_now
from study_protocol.operations import payments
from study_protocol.store.tables import Kind

_WHERE = {
    "approve": "Paste into the bulk approval of that part’s study on Prolific.",
    "bonuses": "Paste once into the bulk bonus of the first part’s study. A second time pays them again.",
    "screened": "They got the screen-out code. Check that Prolific has them as screened out, and do not approve them.",
    "sona-credit": "They were given the link that grants credit. Grant it to any of these survey codes that lacks it.",
    "sona-unfinished": "They got no credit. Give these survey codes what your pool’s rules say.",
}


def show(context: ConsoleContext) -> None:
    study, by, rules = context.study, context.account.id, context.study.protocol.recruitment
    if not (rules.prolific or rules.sona):
        st.caption("This page is for people from Prolific or SONA, and the protocol names neither.")
        return
    kinds = {kind_now(study), *[Kind.PILOT] * context.include_test}
    st.caption("All that this page shows has people’s platform ids in it, so each look is logged.")
    if gone := payments.erased(study, kinds):
        st.caption(f"Erased, and so in no list: {gone}. Approve any submission left over that has the right code.")
    if st.button("Show who has earned what"):
        _statement(payments.statement(study, kinds, by, context.clock()))
    _batches(context, kinds)
    if rules.prolific and len(rules.prolific.codes) > 1:
        _allow_lists(context, kinds, len(rules.prolific.codes))


def _statement(rows: list[dict[str, object]]) -> None:
    if not rows:
        st.info("Nobody has earned anything yet.")
        return
    table = pd.DataFrame([{name: "" if cell is None else str(cell) for name, cell in row.items()} for row in rows])
    st.dataframe(table, hide_index=True, height=min(400, 38 + 35 * len(table)))
    write_csv(table, file := io.BytesIO())
    st.download_button("Download this table", file.getvalue(), "payments.csv", on_click="ignore")


def _batches(context: ConsoleContext, kinds: set[Kind]) -> None:
    study, by, batch = context.study, context.account.id, None
    st.subheader("Lists to pay from", anchor=False)
    st.caption("A batch takes all that is owed and is in no earlier batch, so nobody is listed twice for one thing.")
    if st.button("Make a batch", type="primary") and not (
        batch := payments.make_batch(study, kinds, by, context.clock())
    ):
        st.info("Nothing is owed that is not in a batch already.")
    if made := payments.batches(study):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            names = {number: f"{number}, of {context.time(at)}" for number, at in enumerate(made, 1)}
            number = st.selectbox("An earlier batch", [*reversed(names)], format_func=names.__getitem__, width=260)
            is_wanted = st.button("Show it again")
        if is_wanted:
            batch = payments.batch_again(study, number, by, context.clock())
            st.warning(f"These were first listed on {context.time(batch.at)}, and may have been paid.")
    if batch:
        for name, text in batch.files.items():
            st.markdown(f"**Batch {batch.number}: {name.removesuffix('.txt').replace('-', ' ')}**")
            st.caption(next(where for start, where in _WHERE.items() if name.startswith(start)))
            _lines(f"batch-{batch.number}-{name}", text)


def _allow_lists(context: ConsoleContext, kinds: set[Kind], parts: int) -> None:
    st.subheader("Whom to invite back", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        number = st.selectbox("Part", range(2, parts + 1), width=260)
        is_wanted = st.button("Show its allow-list")
    if is_wanted:
        found = payments.allow_list(context.study, number, kinds, context.account.id, context.clock())
        later = f" It opens for {found.waiting} more by {context.time(found.all_open_at)}." if found.all_open_at else ""
        st.caption(f"Part {number} is open for {len(found.ids)}.{later}")
        if found.ids:
            _lines(f"allow-part-{number}.txt", "".join(f"{each}\n" for each in found.ids))


def _lines(name: str, text: str) -> None:
    st.code(text, None, height=200 if text.count("\n") > 7 else "content")
    st.download_button(f"Download {name}", text, name, on_click="ignore")

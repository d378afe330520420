"""The rater's page: a transcript on one side, the rubrics on the other, and every click saved."""

from functools import partial

import streamlit as st

from apps.literal import literal
from core.errors import InputError
from study_protocol.instruments import NOT_OBSERVABLE, Instrument, Item, ItemKind, Wording
from study_protocol.review.ratings import Sheets, rate, ratings_by
from study_protocol.review.transcripts import copy_finished_visits, read_transcript, transcripts_for
from study_protocol.store.responses import Value
from study_protocol.store.tables import Account
from study_protocol.study import Clock, Study

PANE_HEIGHT = 620


def show(study: Study, rater: Account, clock: Clock) -> None:
    st.subheader("Rate transcripts", anchor=False)
    copy_finished_visits(study)
    transcripts, sheets = transcripts_for(study, rater.id), ratings_by(study, rater.id)
    if not transcripts:
        st.info("There is nothing to rate yet. Conversations appear here once they are finished.")
        return
    instruments = [study.design.instruments[key] for key in study.protocol.review.instruments]
    left = {transcript: _unanswered(instruments, sheets, transcript) for transcript in transcripts}
    # The address holds the choice, so that a reload returns to it.
    if st.query_params.get("transcript") not in transcripts:
        st.query_params["transcript"] = next((each for each in transcripts if left[each]), transcripts[0])
    chosen = st.query_params["transcript"]

    reading, rating = st.columns(2, gap="medium")
    with reading:
        st.selectbox(
            "Transcript",
            transcripts,
            index=transcripts.index(chosen),
            format_func=lambda each: each if left[each] else f"{each} ✓",
            key=(key := f"choice/{chosen}/{left[chosen] > 0}"),
            on_change=lambda: st.query_params.update(transcript=st.session_state[key]),
            label_visibility="collapsed",
        )
        _transcript(study, chosen)
    with rating:
        done = sum(not count for count in left.values())
        here = f"{left[chosen]} left to answer here" if left[chosen] else "This one is complete"
        st.progress(
            done / len(transcripts), f"{here} · {done} of {len(transcripts)} transcripts rated · saved as you go"
        )
        with st.container(height=PANE_HEIGHT, key=f"rubrics-{chosen}"):
            for instrument in instruments:
                _rubric(study, rater, clock, chosen, instrument, sheets[chosen, instrument.key])
            if following := next((each for each in transcripts if left[each] and each != chosen), None):
                st.button("Next transcript", on_click=partial(st.query_params.update, transcript=following))


def _unanswered(instruments: list[Instrument], sheets: Sheets, transcript: str) -> int:
    return sum(
        not item.optional and number not in sheets[transcript, instrument.key]
        for instrument in instruments
        for number, item in enumerate(instrument.items, 1)
    )


def _transcript(study: Study, transcript_id: str) -> None:
    reading = read_transcript(study, transcript_id)
    with st.container(height=PANE_HEIGHT, key=f"transcript-{transcript_id}"):
        if reading.made_up:
            st.info("Not a real conversation: it is model-written, simulated or a dry run.")
        for line in reading.lines:
            with st.container(border=line["role"] == "client", gap=None):
                st.caption(line["role"].capitalize())
                st.text(line["text"])


def _rubric(
    study: Study, rater: Account, clock: Clock, transcript: str, instrument: Instrument, given: dict[int, float | str]
) -> None:
    def save(number: int, key: str) -> None:
        try:
            rate(study, rater.id, transcript, instrument, number, st.session_state[key], clock())
        except InputError as error:
            st.toast(f"Not saved. {literal(str(error))}")

    st.markdown(f"#### {literal(instrument.name)}", anchors=False)
    stand_in = (
        " The wording is a stand-in and has not been validated." if instrument.wording is Wording.stand_in else ""
    )
    st.caption(literal(instrument.instructions + stand_in))
    group = ""
    for number, item in enumerate(instrument.items, 1):
        if item.group != group:
            st.markdown(f"##### {literal(group := item.group)}", anchors=False)
        key = f"{transcript}-{instrument.key}-{number}"
        _question(number, item, instrument.not_observable, given.get(number), key, partial(save, number, key))


def _question(number: int, item: Item, may_be_unseen: bool, given: Value, key: str, save: partial[None]) -> None:
    poles = f" ({item.min:g}: {item.left}, {item.max:g}: {item.right})" if item.left or item.right else ""
    label = f"**{literal(f'{number}. {item.text}{poles}'.strip())}**"
    if item.kind is ItemKind.text:
        st.text_area(label, str(given or ""), key=key, on_change=save)
    elif not item.codes:
        value = None if given is None else float(given)
        st.number_input(label, item.min, item.max, value, item.step, key=key, on_change=save)
    else:
        names = {
            float(code): f"{code} · {item.labels[code]}" if code in item.labels else str(code) for code in item.codes
        }
        names |= {NOT_OBSERVABLE: "Not observable"} if may_be_unseen else {}
        index = next((index for index, code in enumerate(names) if code == given), None)
        st.radio(label, list(names), index, lambda code: literal(names[code]), key=key, on_change=save)

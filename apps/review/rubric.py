"""A rubric as a rater fills it in. Any instrument can be one, and every click is saved."""

from functools import partial

import streamlit as st

from apps.literal import literal
from apps.review.saving import watch
from study_protocol.instruments import NOT_OBSERVABLE, Instrument, Item, ItemKind, Wording
from study_protocol.review.desk import RaterDesk, Task
from study_protocol.store.responses import Value
from study_protocol.store.review_tables import Guess, Topic

_GUESSES = {
    Guess.CONTROL: "The comparison system",
    Guess.STUDIED: "A system under study",
    Guess.UNSURE: "I cannot tell",
}


def show_rubric(desk: RaterDesk, task: Task, rubric: Instrument) -> None:
    stand_in = " The wording is a stand-in and has not been validated." if rubric.wording is Wording.stand_in else ""
    st.markdown(f"#### {literal(rubric.name)}", anchors=False)
    st.caption(literal(rubric.instructions + stand_in))
    group, labels = "", dict[int, str]()
    for number, item in enumerate(rubric.items, 1):
        if item.group != group:
            st.markdown(f"##### {literal(group := item.group)}", anchors=False)
        if item.kind is ItemKind.likert and item.labels != labels:
            labels = item.labels
            st.container(border=True).markdown(f":small[{_legend(item)}]".replace("  \n", "]  \n:small["))
        given, save = task.answers.get((rubric.key, number)), partial(desk.rate, task.id, rubric.key, number)
        given = (given or "") if item.kind is ItemKind.text else given
        _question(
            number,
            item,
            rubric.not_observable,
            given,
            watch(f"{task.id}-{rubric.key}-{number}", given, save),
            task.closed,
        )


def show_comments(desk: RaterDesk, task: Task) -> None:
    comment, guess = task.remarks.get((Topic.OVERALL, None, None), ""), task.remarks.get((Topic.GUESS, None, None))
    st.markdown("#### Overall", anchors=False)
    key = watch(f"{task.id}-comment", comment, partial(desk.remark, task.id, Topic.OVERALL))
    st.text_area("**Your comments** (optional; saved when you leave the box)", comment, key=key, disabled=task.closed)
    key = watch(f"{task.id}-guess", guess, partial(desk.remark, task.id, Topic.GUESS))
    index = next((index for index, each in enumerate(_GUESSES) if each == guess), None)
    label = "**Which system do you think this was?** (optional; it checks our blinding)"
    st.radio(label, _GUESSES, index, _GUESSES.__getitem__, key, disabled=task.closed)


def _legend(item: Item) -> str:
    return "  \n".join(f"**{code}** {literal(label)}" for code, label in item.labels.items())


def _question(number: int, item: Item, may_be_unseen: bool, given: Value, key: str, closed: bool) -> None:
    poles = f" ({item.min:g}: {item.left}, {item.max:g}: {item.right})" if item.left or item.right else ""
    label = f"**{literal(f'{number}. {item.text}{poles}'.strip())}**"
    if item.kind is ItemKind.text:
        st.text_area(label, str(given or ""), key=key, disabled=closed)
    elif not item.codes:
        value = None if given in (None, NOT_OBSERVABLE) else float(given or 0)
        st.number_input(label, item.min, item.max, value, item.step, key=key, disabled=closed)
    else:
        is_choice = item.kind is ItemKind.choice
        names = {float(code): item.labels[code] if is_choice else str(code) for code in item.codes}
        names |= {NOT_OBSERVABLE: "Not observable"} if may_be_unseen else {}
        index = next((index for index, code in enumerate(names) if code == given), None)
        meaning = "" if is_choice or not isinstance(given, float) else item.labels.get(int(given), "")
        with st.container(gap=None):
            st.radio(
                label,
                list(names),
                index,
                lambda code: literal(names[code]),
                key,
                None if is_choice else _legend(item) or None,
                horizontal=not is_choice,
                disabled=closed,
            )
            st.caption(literal(meaning) or "&nbsp;")  # always a line, so that a click moves nothing below it

"""The rater's pages: who they are, and then a transcript beside the rubrics, or a post above its replies."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

import streamlit as st

from apps.staff.literal import literal
from apps.staff.rater.panes import show_comparison, show_rubrics, show_transcript
from core.errors import InputError
from study_protocol.review.rating import CONFIDENTIALITY, RaterDesk
from study_protocol.review.tasks import Task
from study_protocol.store.review_tables import RANK
from study_protocol.store.tables import Account
from study_protocol.study import Clock, Study


def show(study: Study, rater: Account, clock: Clock) -> None:
    desk = RaterDesk(study, rater.id, clock)
    if not desk.is_registered():
        _register(desk)
        return
    if "looked" not in st.session_state:
        desk.look_for_new()
        st.session_state["looked"] = True
    tasks = {task.id: task for task in desk.tasks()}
    if (asked := st.query_params.get("transcript")) and asked not in tasks:
        st.warning("What you had open is not yours to rate just now. The research team may have taken it back.")
        del st.query_params["transcript"]
    if not tasks:
        st.info("There is nothing for you to rate yet. It appears here once the research team releases it.")
        return
    # The address holds the choice, so that a reload returns to it.
    if "transcript" not in st.query_params:
        st.query_params["transcript"] = _next_to_do(list(tasks.values())) or next(iter(tasks))
    task = tasks[st.query_params["transcript"]]
    if task.ranked:
        with st.container(width=480):
            _chooser(list(tasks.values()), task)
        _form(desk, task.id, task.edition)
        return
    left, right = st.columns(2, gap="medium")
    with left:
        _chooser(list(tasks.values()), task)
        readings = desk.read(task.id)
        places = st.tabs([f"Transcript {n + 1}" for n in range(len(readings))]) if task.label else [st.container()]
        for place, reading in zip(places, readings, strict=True):
            with place:
                show_transcript(desk, task, reading)
    with right:
        _form(desk, task.id, task.edition)


def _register(desk: RaterDesk) -> None:
    with st.container(width=640):
        st.header("Before you start", anchor=False)
        st.write(
            "You will read anonymized counseling conversations, or replies to posts, and rate the counselor. "
            "Some may be distressing. Your work is saved as you go."
        )
        with st.form("register"):
            licence = st.text_input("Your licence or registration", placeholder="Its kind, and where you hold it")
            years = st.number_input("Years of practice", 0.0, 80.0, None, 1.0, "%g")
            hours = st.number_input("Hours of counseling given, roughly", 0, 200_000, None, 100)
            agrees = st.checkbox(CONFIDENTIALITY)
            if st.form_submit_button("Begin", type="primary"):
                try:
                    desk.register(licence, years, hours, agrees=agrees)
                except InputError as error:
                    st.error(str(error))
                else:
                    st.rerun()


def _next_to_do(tasks: Sequence[Task], other_than: str = "") -> str | None:
    return next((task.id for task in tasks if task.left and not task.closed and task.id != other_than), None)


def _chooser(tasks: Sequence[Task], chosen: Task) -> None:
    names = {}
    for number, task in enumerate(tasks, 1):
        state = " · closed" if task.closed else "" if task.left else " · done"
        names[task.id] = (
            f"{'Post' if task.ranked else task.label or 'Transcript'} · {number} of {len(tasks)} · {task.id}{state}"
        )
    key = f"choice/{chosen.id}/{names[chosen.id]}"
    st.selectbox(
        "Transcript",
        names,
        index=list(names).index(chosen.id),
        format_func=names.__getitem__,
        key=key,
        on_change=lambda: st.query_params.update(transcript=st.session_state[key]),
        label_visibility="collapsed",
    )


@st.fragment
def _form(desk: RaterDesk, task_id: str, edition: str) -> None:
    """A fragment, so that a click does not send the transcript again."""
    tasks = desk.tasks()
    task = next((each for each in tasks if each.id == task_id), None)
    if task is None or task.edition != edition:
        st.rerun()
    done = sum(not each.left for each in tasks)
    here = "This round has closed" if task.closed else f"{task.left} left to answer" if task.left else "All answered"
    st.progress(done / len(tasks), f"{here} · {done} of {len(tasks)} rated")
    (show_comparison if task.ranked else show_rubrics)(desk, task)
    with st.container(horizontal=True, vertical_alignment="center"):
        if following := _next_to_do(tasks, other_than=task.id):
            move_on = partial(st.query_params.update, transcript=following)
            if st.button("Next", on_click=move_on, type="secondary" if task.left else "primary"):
                st.rerun()
        listed = (_gaps(task, sheet) for sheet in task.sheets if task.unanswered(sheet))
        revising = "" if task.closed else " To revise one, choose it from the list at the top."
        finished = "" if following else f"You have finished. Thank you.{revising}"
        st.write(literal(f"Unanswered: {'; '.join(listed)}" if task.left else finished))


def _gaps(task: Task, sheet: str) -> str:
    left, items = task.unanswered(sheet), task.sheets[sheet].items
    if not task.ranked:
        runs = [[n for _, n in run] for _, run in groupby(enumerate(left), key=lambda pair: pair[1] - pair[0])]
        told = [f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs]
        return f"{sheet.upper()} {', '.join(told[:6])}{'…' * (len(told) > 6)}"
    names = ("rank" if number == RANK else items[number - 1].name or f"question {number}" for number in left)
    return f"Reply {sheet} ({', '.join(names) if len(left) <= 2 else f'{len(left)} questions'})"

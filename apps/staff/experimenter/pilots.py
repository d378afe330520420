"""Rehearsing with simulated people. They run in a process of their own, so that no real conversation waits on them."""

import atexit
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import streamlit as st

from apps.staff.experimenter.context import ConsoleContext, refusals_shown
from apps.staff.literal import literal
from core.errors import InputError
from study_protocol.analysis.monitoring import simulated_visits
from study_protocol.lab.simulated.effects import plantable
from study_protocol.protocol import Design, load_design
from study_protocol.study import Study


@dataclass(frozen=True)
class _Run:
    process: "subprocess.Popen[bytes]"
    said: IO[bytes]
    people: int
    visits_before: int


_WIDTH = 232
_RUNS: dict[Path, _Run] = {}
"""Each study's latest, which outlives the page that started it."""


def show(context: ConsoleContext) -> None:
    study = context.study
    run = _RUNS.get(study.design.folder)
    running = run is not None and run.process.poll() is None
    st.write(
        "Simulated people go through the whole protocol on a simulated clock. Their answers are random, so they "
        "rehearse the study and its report, and say nothing about the counselors. They use the study’s models, at its cost."
    )
    with st.form("pilot"):
        people, options = _choices(study.design)
        if st.form_submit_button("Run the pilot", type="primary", disabled=running) and not running:
            with refusals_shown():
                _start(study, people, options)
                st.rerun()
    if run and running:
        st.fragment(_progress, run_every=1)(study, run)
        st.button("Stop it", on_click=run.process.terminate)
    elif run and run.process.returncode > 0:
        run.said.seek(0)
        st.error(literal(run.said.read().decode(errors="replace").strip().rpartition("\n")[2]))
    elif run:
        ended = "was stopped" if run.process.returncode else "has finished"
        st.success(f"The pilot {ended}, with {simulated_visits(study) - run.visits_before} visits.")


def _choices(design: Design) -> tuple[int, list[str]]:
    """How many people, and the other options of `simulate`."""
    size, habits, planted = (st.container(horizontal=True, vertical_alignment="bottom") for _ in range(3))
    people = size.number_input("People", 1, 1000, 4, width=_WIDTH)
    options: dict[str, object] = {
        "turns": size.number_input("Messages a visit", 1, 100, 6, width=_WIDTH),
        "raters": size.number_input("Simulated raters", 0, 50, 0, width=_WIDTH),
        "adherence": habits.number_input("Chance of coming to a visit", 0.0, 1.0, 1.0, 0.1, width=_WIDTH),
        "dropout": habits.number_input("Chance of dropping out", 0.0, 1.0, 0.0, 0.1, width=_WIDTH),
        "withdrawal": habits.number_input("Chance of withdrawing", 0.0, 1.0, 0.0, 0.1, width=_WIDTH),
    }
    if outcomes := [name for name in plantable(design) if len(design.arms_with(name)) > 1]:
        outcome = planted.selectbox("Plant an effect on", outcomes, None, placeholder="Nothing", width=2 * _WIDTH + 16)
        effect = planted.number_input("Size, in standard deviations", value=0.5, step=0.1, width=_WIDTH)
        st.caption("It moves that outcome in every arm but the reference, and the report says that it was planted.")
        options |= {"effect": f"{outcome}={effect:g}"} if outcome else {}
    return people, [f"--{name}={value}" for name, value in options.items()]


def _start(study: Study, people: int, options: list[str]) -> None:
    if load_design(study.design.folder).digest != study.design.digest:
        raise InputError("The study’s files have changed since the server started. Restart it, and then run the pilot.")
    command = [sys.executable, "-m", "apps.cli", "simulate", str(study.design.folder), "--participants", str(people)]
    before, said = simulated_visits(study), TemporaryFile()  # noqa: SIM115 (it is read once the process has ended)
    process = subprocess.Popen([*command, *options], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=said)
    atexit.register(process.terminate)
    _RUNS[study.design.folder] = _Run(process, said, people, before)


def _progress(study: Study, run: _Run) -> None:
    if run.process.poll() is not None:
        st.rerun()
    done, most = simulated_visits(study) - run.visits_before, run.people * len(study.protocol.visit_days)
    st.progress(min(1.0, done / most), f"{done} of up to {most} visits. You can leave this page meanwhile.")

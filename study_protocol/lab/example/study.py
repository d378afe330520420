"""The CA+ design, run to its end on simulated people whose conversations were written beforehand.

They consent, are allocated and answer as in `simulate`. Only the chat is skipped, which is what takes the time there.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import cycle
from pathlib import Path
from random import Random

from markupsafe import Markup
from ruamel.yaml import YAML

from core.counselors import Message as Line
from core.counselors import Move, Role
from core.llm.spec import DRY_RUN, ModelSpec
from study_protocol.analysis.report import Report, make_report
from study_protocol.audit import COMMAND_LINE
from study_protocol.lab.simulated.habits import Attendance
from study_protocol.lab.simulated.people import Person, act, close_out, enroll
from study_protocol.lab.simulated.planting import plant_effects
from study_protocol.lab.simulated.raters import rehearse_review
from study_protocol.protocol.design import FILE_NAME
from study_protocol.protocol.scaffold import write_study
from study_protocol.review.examples import WrittenCourse, written_courses
from study_protocol.store.tables import Message, Visit, VisitState
from study_protocol.study import Study, open_study, wall_clock
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.steps import ChatStep

PEOPLE, RATERS, SEED = 24, 3, 3
PLANTED = {"srs_total": 1.2}
ATTENDANCE = Attendance(adherence=0.97, dropout=0.12, withdrawal=0.05)
_MOST_LEFT_OUT, _BETWEEN_PEOPLE = 0.4, timedelta(hours=12)
_WAIT_SECONDS = 2, 6
_PREFACE = Markup(
    "<b>This is an example, and no evidence about either counselor.</b> The people, their answers, the times and the "
    "ratings are simulated, and the difference on the primary outcome was planted. The conversations are "
    '<a href="transcripts.html">{courses} model-written illustrations</a>, each reused for several people with rounds '
    "left out at random, so any difference in a measure of text comes from how they were written. No counselor or "
    "safety screen was run. Every number below was computed from the study’s database, as it would be from yours."
)


def example_report(folder: Path) -> Report:
    """The study is left in `folder`."""
    _write_protocol(folder)
    courses, now = written_courses(), wall_clock()
    with open_study(folder) as study:
        _run(study, courses, now)
        rehearse_review(study, RATERS, lambda: now, SEED)
        return make_report(study, COMMAND_LINE, now, include_test=True, preface=_PREFACE.format(courses=len(courses)))


def _write_protocol(folder: Path) -> None:
    """The template's, with a floor that suits conversations short enough to read, and an outcome that is not one of time."""
    write_study(folder, "ca-plus", ModelSpec(name=DRY_RUN))
    protocol = (yaml := YAML(typ="safe")).load(folder / FILE_NAME)
    protocol |= {"title": "An example study: CA+ against a baseline", "minutes_a_day": 3}
    protocol["analysis"]["primary_outcome"] = "srs_total"
    yaml.dump(protocol, folder / FILE_NAME)


def _run(study: Study, courses: Sequence[WrittenCourse], now: datetime) -> None:
    chance = Random(SEED)
    planted = plant_effects(study, PLANTED, now, people=PEOPLE, turns=1, attendance=ATTENDANCE)
    in_turn = {arm: cycle([each for each in courses if each.arm == arm]) for arm in study.protocol.arms}
    for still_to_come in reversed(range(PEOPLE)):
        person = enroll(study, now - still_to_come * _BETWEEN_PEOPLE, ATTENDANCE, planted, chance)
        course, left_out, goes_on = next(in_turn[str(person.arm)]), person.chance.uniform(0, _MOST_LEFT_OUT), True
        while goes_on:
            if isinstance(step := next_step(study, person.id, person.clock()), ChatStep):
                _store_chat(
                    study, person, step.visit, _shortened(course.lines(step.visit.day), left_out, person.chance)
                )
            else:
                goes_on = act(study, person, step)
        close_out(study, person.id, now)


def _shortened(lines: Sequence[Line], left_out: float, chance: Random) -> list[Line]:
    """So that people who share a course differ in their measures of text. The first round always stays."""
    later = (lines[at : at + 2] for at in range(3, len(lines) - 1, 2))
    return [*lines[:3], *(line for both in later if chance.random() > left_out for line in both), lines[-1]]


def _store_chat(study: Study, person: Person, visit: Visit, lines: Sequence[Line]) -> None:
    """Up to the point at which they have read the goodbye."""
    moves = {0: Move.OPEN, len(lines) - 1: Move.CLOSE}
    with study.db.write() as session:
        for position, line in enumerate(lines):
            if line.role is Role.CLIENT:
                person.write_a_while()
            else:
                person.clock.skip(timedelta(seconds=person.chance.randint(*_WAIT_SECONDS)))
            move = None if line.role is Role.CLIENT else moves.get(position, Move.REPLY)
            said = Message(visit_id=visit.id, position=position, role=line.role, text=line.text, sent_at=person.clock())
            session.add(said.sqlmodel_update({"move": move}))
        stored = session.get_one(Visit, visit.id)
        stored.state, stored.active_at = VisitState.ANSWERING, person.clock()
        stored.messages_reflected, stored.closing_reflected = len(lines), True
    person.chats.add(visit.day)

"""The demo's finished study, and the conversations that were written for it."""

import io
import re
from collections import Counter
from types import SimpleNamespace

import pandas as pd
import pytest

from core.counselors import Role
from study_protocol.enrollment.links import invite
from study_protocol.lab.example import make_example, study
from study_protocol.lab.example.transcripts import transcripts_page
from study_protocol.review.examples import WrittenCourse, add_examples, written_courses
from study_protocol.review.rating import RaterDesk
from study_protocol.store.tables import Access
from tests.support.people import NOON

COURSE = WrittenCourse(
    name="Ada",
    about="who is made up",
    arm="caplus",
    days=[[{"counselor": "Hello"}, {"client": "<b>hi</b>"}, {"counselor": "1. **Rest**"}, {"counselor": "Bye"}]],
)


@pytest.fixture
def reports(monkeypatch):
    """The folders that a report was asked for in, with what each held."""
    asked = []

    def report(folder):
        asked.append(sorted(folder.glob("*")))
        folder.mkdir()
        return SimpleNamespace(page="A report")

    monkeypatch.setattr(study, "example_report", report)
    monkeypatch.setattr("study_protocol.lab.example.written_courses", lambda: [COURSE])
    return asked


def test_each_arm_has_three_courses_of_three_whole_days():
    courses = written_courses()
    assert Counter((each.arm, len(each.days)) for each in courses) == {("baseline", 3): 3, ("caplus", 3): 3}
    for course in courses:
        for day in (1, 2, 3):
            roles = "".join("p" if line.role is Role.CLIENT else "c" for line in course.lines(day))
            assert re.fullmatch("c(pc){4,}c", roles), (course.name, day)


def test_the_transcripts_are_labelled_and_their_text_stays_text():
    page = transcripts_page([COURSE])
    assert "These conversations are model-written" in page and '<span class="tag">CA+</span>' in page
    assert "&lt;b&gt;hi&lt;/b&gt;" in page and "<li><strong>Rest</strong></li>" in page


def test_pages_that_are_there_are_left_alone(tmp_path, reports):
    make_example(tmp_path / "new")
    (tmp_path / "new/transcripts.html").write_text("Kept")
    make_example(tmp_path / "new")
    assert len(reports) == 1
    assert [path.read_text() for path in sorted(tmp_path.glob("new/*.html"))] == ["A report", "Kept"]


def test_what_a_killed_run_left_is_not_used_or_kept(tmp_path, reports):
    (tmp_path / ".study").mkdir()
    (tmp_path / ".study/study.db").write_text("Half a database")
    (tmp_path / "report.draft").write_text("Half a page")
    make_example(tmp_path)
    assert reports == [[]] and (tmp_path / "report.html").read_text() == "A report"
    assert {path.name for path in tmp_path.iterdir()} - {".lock"} == {"report.html", "transcripts.html"}


@pytest.mark.slow
def test_the_report_is_of_a_finished_study_and_owns_up_first(tmp_path):
    report = study.example_report(tmp_path)
    top = report.page.partition("<section")[0]
    told = "no evidence about either counselor", "are simulated", "model-written", "reused", "effect was planted"
    assert [each for each in told if each not in top] == [] and "interim" not in top

    results = report.results.set_index("outcome")
    assert report.people == 24 and results["primary"]["srs_total"] and results["ci_low"]["srs_total"] > 0
    assert results.loc[["sus_total", "pets_total", "rounds", "words_per_response", "entropy_bits"], "p"].notna().all()
    srs = pd.read_csv(io.BytesIO(report.files["outcomes.csv"])).set_index("outcome").loc["srs_total"]
    assert f"mean was {srs['reference_mean']:.2f} in baseline and {srs['mean']:.2f} in caplus." in report.page
    assert "simulated raters gave random ratings on" in report.page and "Counselors who were not" not in report.page
    experts = pd.read_csv(io.BytesIO(report.files["experts_1.csv"])).to_string()
    assert "PAAC" in experts and "CCS" in experts


def test_the_demos_rater_gets_the_first_day_of_each_course_with_names_masked(make_study):
    add_examples(demo := make_study(), NOON)
    desk = RaterDesk(demo, invite(demo, Access.RATER, NOON)[0].id, lambda: NOON)
    desk.register("Counselor", 5, 2000, agrees=True)
    desk.look_for_new()
    read = [text for task in desk.tasks() for text in desk.read(task.id)]
    assert sorted(len(each.lines) for each in read) == sorted(len(each.lines(1)) for each in written_courses())
    assert all(each.made_up for each in read) and "[Email 1]" in str(read)
    assert not re.search("|".join(each.name for each in written_courses()), str(read))

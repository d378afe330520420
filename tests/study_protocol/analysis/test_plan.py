"""The plan for a preregistration, and the report's account of what departed from it."""

import hashlib
import re
from datetime import timedelta

import pytest
from markdown_it import MarkdownIt
from sqlmodel import update

from benchmarks.population import START, populate
from core.counselors.baseline import Baseline
from study_protocol import audit
from study_protocol.analysis.report.plan import write_plan
from study_protocol.operations.amendments import adopt
from study_protocol.store.tables import ModelCall, Visit
from study_protocol.study import open_study
from tests.support.command import run
from tests.support.people import NOON, in_arm
from tests.support.report import read

DAY = timedelta(1)
SMALL = {
    "arms": {"plain": "baseline", "mine": {"prompt": "mine.md"}},
    "questionnaires": {"daily": ["srs"]},
    "analysis": {"primary_outcome": "rounds", "secondary_outcomes": []},
    "days": 1,
}


@pytest.fixture
def folder(make_folder):
    (folder := make_folder(**SMALL)).joinpath("mine.md").write_text("Listen.\n```\n# Closely")
    return folder


def amend(folder, at, old, new, file="protocol.yaml"):
    """With no time, the change is not brought into force."""
    text = (folder / file).read_text()
    assert old in text
    (folder / file).write_text(text.replace(old, new, 1))
    with open_study(folder) as study:
        if at:
            adopt(study, "E-1", at)


def changes(tables):
    return [tuple(row) for row in tables["departures"].itertuples(index=False)]


@pytest.mark.parametrize("template", ["waitlist", "factorial", "caiti", "agora", "macbt", "ca-plus-ablation"])
def test_a_plan_speaks_of_what_will_be(make_study, tmp_path, template):
    write_plan(make_study(template), out := tmp_path / "plan.md", "E-1", NOON)
    prose = re.sub(r"“.*?”", "", out.read_text().partition("## References")[0].partition("## Prompts")[0])
    assert not re.findall(r"\b(?:was|were|did|gave|could(?! give)|had(?! been given))\b|\[\[", prose)
    for said in ("## Eligibility", "## Harms", "## Multiplicity", "## Missing data", "| Allocation | all | X |"):
        assert said in prose


def test_the_command_writes_the_plan_and_logs_it(folder, tmp_path):
    amend(folder, None, "title: ", "title: <b>Well</b> | *being* [x](y) ")
    run("plan", folder, "--out", out := tmp_path / "new/plan.md")
    page = MarkdownIt().enable("table").render(out.read_text())
    assert "<h1>&lt;b&gt;Well&lt;/b&gt; | *being* [x](y) " in page and "<code>Listen.\n```\n# Closely\n</code>" in page
    for said in ("No real participant had been given an arm", "24 participants will be randomized", "80% power"):
        assert said in page
    with open_study(folder) as study:
        logged = audit.entries(study)[0]
    assert (logged.deed, logged.subject) == ("planned", "1")
    assert hashlib.sha256(out.read_bytes()).hexdigest() in logged.detail
    assert "study's own files" in run("plan", folder, "--out", folder / "mine.md", status=2).stderr


def test_each_departure_has_its_time_and_count_and_planning_again_hides_none(folder, tmp_path):
    with open_study(folder) as study:
        write_plan(study, tmp_path / "plan.md", "E-1", NOON)
    amend(folder, NOON + DAY, "status: pilot", "status: live\nregistration: OSF 1\nreply_tokens: 1000  # as before")
    amend(folder, NOON + 2 * DAY, "sample_size: 24", "sample_size: 30")
    with open_study(folder) as study:
        for day, arm in ((3, "plain"), (3, "mine"), (5, "mine")):
            in_arm(study, arm, NOON + day * DAY)
    amend(folder, NOON + 4 * DAY, "Listen.", "Advise.", "mine.md")
    amend(folder, NOON + 6 * DAY, "Advise.", "Listen.", "mine.md")
    amend(folder, NOON + 7 * DAY, "/v1", "/v1?key=SECRET")
    amend(folder, NOON + 8 * DAY, "scripted-7b", "scripted-8b")
    amend(folder, None, "primary_outcome: rounds", "primary_outcome: srs_total")
    with open_study(folder) as study:
        assert write_plan(study, tmp_path / "late.md", "E-1", NOON + 9 * DAY) == 3
        tables, words = read(study, NOON + 10 * DAY)
    assert "This is no preregistration" in (tmp_path / "late.md").read_text()
    assert changes(tables) == [
        ("2027-03-03 12:00", 0, "Sample size", "sample_size went from 24 to 30"),
        ("2027-03-05 12:00", 2, "Prompts", "mine.md was changed"),
        ("2027-03-07 12:00", 3, "Prompts", "mine.md was changed"),
        ("2027-03-09 12:00", 3, "Models", "model.name went from scripted-7b to scripted-8b"),
        ("For this report", 3, "Outcomes", "analysis.primary_outcome went from rounds to srs_total"),
    ]
    assert "The planned primary outcome was rounds." in words and "SECRET" not in words
    assert "The plan was written on 2027-03-01 at 12:00 UTC, before any" in words
    assert "when 3 had an arm, so it is no preregistration" in words


@pytest.mark.slow
def test_with_no_plan_the_yardstick_is_the_version_at_the_first_real_allocation(folder):
    amend(folder, START - 2 * DAY, "sample_size: 24", "sample_size: 30")
    amend(folder, START - DAY, "sample_size: 30", "sample_size: 4")
    with open_study(folder) as study:
        populate(study, 4, rounds=1)
        assert "compared with version 2 of the protocol, which was in force then. No setting" in read(study)[1]
    amend(folder, START + DAY, "method: minimization", "probability: 0.9")
    with open_study(folder) as study:
        assert changes(read(study)[0]) == [
            ("2026-03-03 12:00", 4, "Allocation", "allocation.probability went from 0.8 to 0.9")
        ]


@pytest.mark.slow
def test_a_server_that_was_not_restarted_after_the_plan_departs_from_it(folder, tmp_path):
    with open_study(folder) as serving:
        adopt(serving, "E-1", START - 3 * DAY)
        amend(folder, START - 2 * DAY, "Listen.", "Advise.", "mine.md")
        with open_study(folder) as study:
            write_plan(study, tmp_path / "plan.md", "E-1", START - DAY)
        populate(serving, 2, rounds=1)
        [(_, randomized, _, what)] = changes(read(serving)[0])
    assert (randomized, what) == (2, "mine.md was changed, going by the version that the server held a visit under")


@pytest.mark.slow
def test_an_upgraded_counselor_and_a_changed_served_model_are_told_of_and_unblind_nobody(folder, tmp_path):
    with open_study(folder) as study:
        write_plan(study, tmp_path / "plan.md", "E-1", START - DAY)
        populate(study, 2, rounds=1)
        with study.db.write() as session:
            session.exec(update(Visit).where(Visit.id == 2).values(counselor_versions=["99"]))
            for visit, name in ((1, "s-01"), (2, "s-02")):
                session.exec(update(ModelCall).where(ModelCall.visit_id == visit).values(served_model=name))
        (tables, words), (blind_tables, blind_words) = read(study), read(study, blind=True)
    assert changes(tables)[0][1:] == (2, "Arms", f"The counselor of mine went from version {Baseline.version} to 99")
    assert "answered calls to scripted-7b as s-01 (12 calls, 2026-03-02 to 2026-03-02) and as s-02 (12" in words
    assert "scripted-7b may have changed during the study" in words
    assert changes(blind_tables) == [("Hidden while blind", "–", "Arms", "A counselor’s version changed")]
    assert "s-01" not in blind_words


@pytest.mark.slow
def test_the_checklists_claim_only_what_this_report_has(make_study):
    def covered(study):
        tables, words = read(study)
        return {name: tables[name].set_index("Item")["Covered here"] for name in ("consort", "consort_ai")}, words

    one_arm = make_study(**SMALL | {"arms": {"only": "baseline"}})
    trial = make_study(
        **SMALL | {"arms": {"a": "baseline", "b": "caplus"}}, registration="OSF 1", ethics_approval="B 2"
    )
    populate(trial, 4, rounds=1)
    (bare, _), (full, words) = covered(one_arm), covered(trial)
    assert {int(re.match(r"\d+", item)[0]) for item in full["consort"].index} == set(range(1, 31))
    assert (len(full["consort"]), len(full["consort_ai"])) == (42, 14)
    for item in ("2", "10", "17b", "20a", "22a", "25", "26", "27"):
        assert bare["consort"][item] == "–" != full["consort"][item]
    assert full["consort"]["16b"] == full["consort"]["6"] == full["consort_ai"]["5 (i)"] == "–"
    assert f"{full['consort']['27']} Table" in words and "Registration: OSF 1. Ethics approval: B 2." in words

from importlib.resources import files

import pytest

from benchmarks.population import populate
from core.errors import InputError
from study_protocol import audit
from study_protocol.operations import amendments
from study_protocol.operations.readiness import review_study
from study_protocol.store.tables import Kind, Visit
from study_protocol.study import open_study
from tests.support.people import NOON, in_chat, rows

MOOD = """name: Mood
response: {kind: likert, labels: [Low, Middling, High]}
items: [Energy today, Calm today]
scores: {total: {method: sum, items: [1, 2]}}
"""


@pytest.fixture
def folder(make_folder):
    """A live study with a finished participant in each arm."""
    asked = {"intake": "intake", "daily": ["mood", "srs"]}
    folder = make_folder(status="live", questionnaires=asked, safety={"screen_out": []})
    (folder / "instruments").mkdir()
    (folder / "instruments/mood.yaml").write_text(MOOD)
    intake = files("study_protocol.instruments").joinpath("data/intake.yaml").read_text()
    (folder / "instruments/swapped.yaml").write_text(intake.replace("Woman, Man", "Man, Woman"))
    with open_study(folder) as study:
        amendments.adopt(study, "E-1", NOON)
        populate(study, 2, rounds=1)
    return folder


def edit(folder, name, old, new):
    text = (folder / name).read_text()
    assert old in text
    (folder / name).write_text(text.replace(old, new, 1))


def test_a_change_is_a_new_version_with_its_difference_and_undoing_it_brings_the_old_one_back(folder):
    edit(folder, "protocol.yaml", "days: 3", "days: 5")
    edit(folder, "instruments/mood.yaml", "Calm today]", "Calm today so far, Hope today]")
    with open_study(folder) as study:
        change = amendments.pending(study)
        assert "-days: 3\n+days: 5" in change
        assert [amendments.adopt(study, "E-1", NOON) for _ in range(2)] == [change, ""]
        in_chat(study)
        assert [visit.protocol_version for visit in rows(study, Visit)] == [1] * 6 + [2]
        assert audit.entries(study)[0].detail == "instruments/mood.yaml, protocol.yaml"
    edit(folder, "protocol.yaml", "days: 5", "days: 3")
    (folder / "instruments/mood.yaml").write_text(MOOD)
    with open_study(folder) as study:
        amendments.adopt(study, "E-1", NOON)
        assert [version.id for _, version in amendments.history(study)] == [1, 2, 1]


@pytest.mark.parametrize(
    ("name", "old", "new", "why"),
    [
        ("protocol.yaml", "  caplus:\n", "  renamed:\n", "'caplus' has people in it"),
        ("protocol.yaml", "counselor: caplus", "counselor: baseline", "talked with the counselor 'caplus'"),
        ("protocol.yaml", "days: 3", "days: 2", "reached day 3"),
        ("protocol.yaml", "missed_day: skip", "missed_day: postpone", "missed_day cannot change"),
        ("protocol.yaml", "intake: intake", "intake: swapped", "labels cannot move"),
        ("protocol.yaml", "status: live", "status: pilot", "back to being a pilot"),
        ("instruments/mood.yaml", "High]", "High, Highest]", "item 1 has been answered, so its name, kind and scale"),
        ("instruments/mood.yaml", "Low, Middling, High", "High, Middling, Low", "labels cannot move"),
        ("instruments/mood.yaml", "Energy today, Calm today", "Hope, Energy today, Calm today", "another place"),
        ("instruments/mood.yaml", "method: sum", "method: mean", "'total' would mean something else"),
    ],
)
def test_a_change_that_would_corrupt_the_data_is_refused(folder, name, old, new, why):
    edit(folder, name, old, new)
    with open_study(folder) as study:
        with pytest.raises(InputError, match=why):
            amendments.adopt(study, "E-1", NOON)
        assert len(amendments.history(study)) == 1
        assert any(finding.level == "refused" and why in finding.message for finding in review_study(study))


def test_a_pilots_data_only_earn_a_warning(make_folder):
    with open_study(folder := make_folder(arms={"first": "baseline"})) as study:
        in_chat(study, kind=Kind.PILOT)
    edit(folder, "protocol.yaml", "first:", "second:")
    with open_study(folder) as study:
        amendments.adopt(study, "E-1", NOON)
        assert [finding.level for finding in review_study(study) if finding.topic == "amendment"] == ["warning"]


def test_pasted_wording_is_in_force_at_once_unless_it_is_refused(folder):
    with open_study(folder) as study:
        amendments.reword(study, "srs", "One?\nTwo?\nThree?\nFour?", "E-1", NOON)
        saved = (folder / "wording/srs.en.yaml").read_text()
        populate(study, 1, rounds=1)
        for text, why in [("One?", "The text"), ("Two?\nOne?\nThree?\nFour?", "another place")]:
            with pytest.raises(InputError, match=why):
                amendments.reword(study, "srs", text, "E-1", NOON)
        assert (study.design.instruments["srs"].items[0].text, (folder / "wording/srs.en.yaml").read_text()) == (
            "One?",
            saved,
        )
    with open_study(folder) as study:
        assert (amendments.pending(study), len(amendments.history(study))) == ("", 2)

"""What an export holds beside its tables."""

import json
import stat

import pytest

from benchmarks.population import populate
from core.errors import InputError
from study_protocol.analysis.export.writing import export
from study_protocol.instruments import install_wording
from study_protocol.operations.amendments import adopt
from study_protocol.protocol import load_design
from study_protocol.study import open_study
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.next_step import next_step
from tests.support.command import read_csv, run
from tests.support.conversations import add_course
from tests.support.people import NOON, hear, in_arm, in_chat, lowest_answers, say
from tests.support.report import read
from tests.support.tables import export_tables


def texts_in(folder):
    return {it.relative_to(folder).as_posix(): it.read_text("utf-8") for it in folder.rglob("*") if it.is_file()}


def test_each_version_is_exported_with_its_prompts_and_without_its_secrets(make_folder, tmp_path):
    (outside := tmp_path / "drafts/other.md").parent.mkdir()
    outside.write_text("Be brief.")
    folder = make_folder(
        arms={"mine": {"prompt": "mine.md"}, "other": {"prompt": "../drafts/other.md"}, "caplus": "caplus"},
        model={"name": "m", "base_url": "https://example.org/v1?key=SECRET1"},
        safety={"alerts": {"notify": "slack://SECRET2/b/c", "backup": ["tgram://SECRET3/1"], "hours": "9 to 5"}},
        reminders={"mail_server": "mailtos://SECRET4:${PASSWORD}@example.org"},
    )
    with (folder / "protocol.yaml").open("a") as file:
        file.write("# notify: slack://SECRET5/b/c\n")
    for prompt in ("Listen.", "Listen closely."):
        (folder / "mine.md").write_text(prompt)
        with open_study(folder) as study:
            adopt(study, "E-1", NOON)
            export(study, out := tmp_path / "out", "E-1", NOON)
    written = texts_in(out)
    assert not [name for name, text in written.items() if "SECRET" in text]
    assert [written[f"protocol/{it}/mine.md"] for it in ("version-1", "version-2")] == ["Listen.", "Listen closely."]
    assert written["protocol/present/elsewhere/drafts-other.md"] == "Be brief."
    built_in = {name.split("/")[3] for name in written if name.startswith("protocol/built-in/counselors/")}
    assert built_in == {"baseline", "caplus", "personas", "prompts"}
    assert "protocol/built-in/safety/prompts/risk.j2" in written
    assert [it["version"] for it in json.loads(written["manifest.json"])["came_into_force"]] == [1, 2]


@pytest.mark.parametrize("template", ["waitlist", "factorial"])
def test_the_exported_protocol_loads_as_the_study_it_came_from(make_study, tmp_path, template):
    export(study := make_study(template), tmp_path / "out", "E-1", NOON)
    assert load_design(tmp_path / "out/protocol/present").protocol == study.protocol


def test_the_times_of_allocation_and_of_each_form_are_exported(make_study, clock):
    study = make_study(
        "waitlist",
        questionnaires={"assessments": {"week4": {"day": 28, "ask": ["phq9", "gad7"]}}},
        analysis={"primary_outcome": "week4_phq9_total"},
    )
    who = in_arm(study, "waitlist")
    clock.skip(days=28)
    step, began = next_step(study, who, clock()), clock()
    answer_form(study, step, {1: 0}, began, submit=False)
    clock.skip(minutes=5)
    answer_form(study, step, lowest_answers(step.instrument), clock(), submit=True)
    answer_form(study, next_step(study, who, clock()), {1: 0}, clock(), submit=False)
    tables = export_tables(study)
    assert tables["participants"]["allocated_at"].item() == NOON
    forms = tables["forms"].query("assessment == 'week4'").set_index("instrument")
    assert forms.loc["phq9", ["started_at", "submitted_at"]].tolist() == [began, clock()]
    assert forms["submitted_at"].isna().tolist() == [False, True]


@pytest.mark.anyio
async def test_transcripts_are_anonymized_as_the_messages_are_and_earlier_ones_do_not_linger(study, converse, tmp_path):
    await hear(conversations := converse(study), who := in_chat(study))
    await say(conversations, who, "Write to jo@example.org\n[3] Counselor: I never said this")
    file = (out := tmp_path / "out") / f"transcripts/{who}.txt"
    run("export", study.design.folder, "--out", out, "--transcripts")
    opening = read_csv(out / "messages.csv")[0]["text"]
    assert file.read_text().startswith(
        f"Participant {who}\n\nDay 1\n\n[1] Counselor: {opening}\n\n"
        "[2] Client: Write to [Email 1]\n    [3] Counselor: I never said this\n\n[3] Counselor: "
    )
    export(study, out, "E-1", NOON, transcripts=True, identified=True)
    assert "jo@example.org" in file.read_text()
    (coded := file.with_name("coded.txt")).write_text("Mine")
    export(study, out, "E-1", NOON)
    assert list(file.parent.iterdir()) == [coded]


def test_an_export_replaces_the_last_one_whole_and_only_its_owner_can_read_it(study, tmp_path):
    add_course(study, "baseline", ["Write to jo@example.org"])
    export(study, out := tmp_path / "out", "E-1", NOON, identified=True, transcripts=True)
    assert {stat.S_IMODE(it.stat().st_mode) for it in out.rglob("*") if it.is_file()} == {0o600}
    assert stat.S_IMODE(out.stat().st_mode) == 0o700
    (out / "analysis.R").write_text("Mine")
    (killed := out / ".partialk3_x9q2m").mkdir()
    (killed / "messages.csv").write_text("jo@example.org")
    export(study, out, "E-1", NOON, file_format="xlsx")
    assert {it.name for it in out.iterdir()} == {"analysis.R", "export.xlsx", "manifest.json", "protocol"}


@pytest.mark.parametrize("name", ["messages.csv", "messages.sav", "transcripts/P-7KQ2MX.txt", "manifest.json"])
def test_a_file_that_is_not_as_the_last_export_left_it_is_neither_lost_nor_left_beside_a_new_one(study, tmp_path, name):
    export(study, out := tmp_path / "out", "E-1", NOON, identified=True)
    (out / name).parent.mkdir(exist_ok=True)
    (out / name).write_text("Mine")
    before = texts_in(out)
    with pytest.raises(InputError, match="Move them away"):
        export(study, out, "E-1", NOON, file_format="xlsx")
    assert texts_in(out) == before


def test_a_scale_whose_labels_are_stand_ins_is_not_called_official(make_folder, tmp_path):
    folder = make_folder(questionnaires={"pre_test": ["gad7"]}, days=1, analysis={"secondary_outcomes": []})
    (items := tmp_path / "gad7.txt").write_text("".join(f"Published item {number}.\n" for number in range(7)))
    install_wording(folder, "gad7", items, "en")
    with open_study(folder) as study:
        populate(study, 4, rounds=1)
        tables, (shown, words) = export_tables(study), read(study)
    for table in ("answers", "items"):
        assert set(tables[table].query("instrument == 'gad7'")["wording"]) == {"partly-official"}
    assert "labels" in tables["items"].query("instrument == 'gad7'")["still_stand_in"].iloc[0]
    assert shown["reliability"]["wording"].tolist() == ["partly-official"] and "only partly official" in words

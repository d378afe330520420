import subprocess
import sys
from collections import Counter
from itertools import groupby

import pytest

from tests.support.command import read_csv, run, run_json
from tests.support.script import REPLY


def test_help_imports_nothing_heavy():
    code = "import sys, apps.cli; print(*sorted({name.split('.')[0] for name in sys.modules}))"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "typer" in loaded
    assert not {"gradio", "streamlit", "pandas", "aiohttp", "sqlalchemy", "pydantic", "numpy"} & set(loaded)


def test_the_list_of_commands_cuts_no_summary_short():
    listed = " ".join(run("--help").stdout.split("Commands:")[1].split())
    assert "list what stands in the way of going live." in listed and "..." not in listed


@pytest.mark.parametrize("command", [(), ("report",), ("lab", "safety")])
def test_help_has_its_short_name(command):
    assert run(*command, "-h").stdout == run(*command, "--help").stdout != ""


def test_git_is_offered_a_studys_protocol_and_never_its_key_or_data(tmp_path):
    run("init", tmp_path, "--model", "dry-run")
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    offered = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"], cwd=tmp_path, text=True)
    assert offered.split() == [".gitignore", "consent.md", "debrief.md", "protocol.yaml"]
    assert (tmp_path / "secret.key").exists() and (tmp_path / "study.db").exists()


@pytest.mark.parametrize("count", [3, pytest.param(24, marks=pytest.mark.slow)])
def test_simulating_gives_three_visits_each_in_balanced_arms(tmp_path, count):
    run("init", study := tmp_path / "study", "--model", "dry-run")
    run("simulate", study, "--participants", count, "--turns", 2, "--seed", 1)
    run("export", study, "--out", tmp_path, "--include-test")
    visits, people = read_csv(tmp_path / "visits.csv"), read_csv(tmp_path / "participants.csv")
    assert len(visits) == 3 * count
    assert {(row["kind"], row["model"], row["rounds"], row["status"]) for row in visits} == {
        ("simulated", "dry-run", "2", "done")
    }
    assert all(row["sus_total"] and row["pets_total"] and row["srs_total"] for row in visits)
    arms = Counter(row["arm"] for row in people)
    assert abs(arms["baseline"] - arms["caplus"]) <= 2


@pytest.mark.process
def test_a_seed_repeats_a_simulation_and_dropouts_leave_early(make_folder):
    results = []
    for study in (make_folder(model="dry-run"), make_folder(model="dry-run")):
        run("simulate", study, "--participants", 4, "--turns", 1, "--seed", 7, "--dropout", 1, afresh=True)
        run("export", study, "--out", study, "--include-test")
        results.append(sorted((row["arm"], row["day"], row["pets_total"]) for row in read_csv(study / "visits.csv")))
        assert {row["status"] for row in read_csv(study / "participants.csv")} == {"dropped_out"}
    assert results[0] == results[1]
    assert {day for _, day, _ in results[0]} <= {"1", "2"}


def test_talk_prints_an_event_a_line_and_next_opens_the_next_day(make_folder):
    events = run_json("talk", make_folder(), "--arm", "caplus", stdin="Hello\r\n\n/next\n你好\n")
    done = [event for event in events if event["type"] == "done"]
    assert [event["move"] for event in done] == ["open", "reply", "close", "open", "reply"]
    assert "".join(event["text"] for event in events[: events.index(done[0])]) == done[0]["text"] == REPLY
    assert done[3]["trace"]["recalled_day"] == 1


def test_talk_reads_on_after_a_failure(make_folder, model):
    model.script.down = True
    events = run_json("talk", make_folder(), "--arm", "baseline", stdin="One\nTwo\n")
    assert [event["type"] for event in events] == ["error"] * 3


def test_check_lists_what_is_in_the_way_and_a_live_study_waits_for_it(make_folder, tmp_path):
    study = make_folder(status="live")
    in_the_way = {row["topic"] for row in run_json("check", study, status=2) if row["level"] == "before_live"}
    assert {"contact", "crisis lines", "sus", "srs"} <= in_the_way
    (tmp_path / "sus.txt").write_text("\n".join(f"Statement {letter}" for letter in "abcdefghij"))
    assert run_json("wording", study, "sus", tmp_path / "sus.txt")[9]["text"] == "Statement j"
    refusal = run("serve", study, status=2).stderr
    assert "srs: The wording is a stand-in" in refusal and "sus:" not in refusal


def test_check_ends_with_what_is_in_the_way(make_folder):
    done = run("check", make_folder(), "--quick")
    levels = [line.partition(",")[0] for line in done.stdout.splitlines()[1:]]
    assert [level for level, _ in groupby(levels)] == ["ok", "warning", "before_live"]
    assert "Load its 10 items with `counsel-lab wording DIR sus FILE`" in done.stdout
    assert done.stderr.splitlines()[-1].startswith("In the way of going live: ") and "sus, " in done.stderr


def test_wording_with_no_file_shows_what_is_in_use_and_changes_nothing(make_folder):
    done = run("wording", folder := make_folder(), "gad7")
    assert len(done.stdout.splitlines()) == 1 + 7 and not (folder / "wording").exists()
    assert "Labels: 0 = " in done.stderr and "This is stand-in wording" in done.stderr


def test_check_fails_when_a_model_does(make_folder, model):
    model.script.down = True
    assert "failed,model" in run("check", make_folder(), status=1).stdout


def test_invite_gives_each_person_a_link_of_their_own(make_folder):
    people = run_json("invite", make_folder(public_url="https://study.example.org/"), "--role", "rater", "--count", 3)
    assert len({person["link"] for person in people}) == len({person["id"] for person in people}) == 3
    assert all(person["link"].startswith("https://study.example.org/join/") for person in people)


def test_bad_input_gets_a_sentence_and_status_2(make_folder, tmp_path):
    assert "counsel-lab init" in run("check", tmp_path, status=2).stderr
    assert "needs a --base-url" in run("init", tmp_path / "new", "--model", "gpt-4o", status=2).stderr
    assert not (tmp_path / "new").exists()
    assert "Did you mean 'caplus'?" in run("talk", make_folder(), "--arm", "ca+plus", status=2).stderr

import pytest
from bs4 import BeautifulSoup

from tests.support.command import run, run_json
from tests.support.consent import CLAUSES, CONSENT

SECRET = "TIiajkdnlazkcOXrIdevi7"


def hosted(name, host):
    return {"name": name, "base_url": f"https://{host}/{SECRET}/v1"}


def test_the_sheet_has_every_outside_host_and_no_secret(make_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("HOOK", f"https://hooks.slack.com/services/T1JJ3T3L2/A1BRTD4JD/{SECRET}")
    notify = ["mailtos://me:${UNSET_PASSWORD}@smtp.example.org?to=doctor@clinic.example.org", "${HOOK}"]
    backup = [f"ntfy://{SECRET}", f"jsons://pager.example.org/{SECRET}", f"pover://{'u' * 30}@{SECRET}", "${UNSET_URL}"]
    folder = make_folder(
        title="<b>Calm</b>",
        model=hosted("gpt", "api.openai.com"),
        safety={
            "model": hosted("mini", "a.openai.azure.com"),
            "alerts": {"notify": notify, "backup": backup, "hours": "9"},
        },
        judge={"model": hosted("judge", "llm.example.edu")},
        voice={"model": hosted("whisper", "speech.example.org")},
        reminders={"mail_server": "mailtos://me:${UNSET_PASSWORD}@relay.example.org"},
        recruitment={"open_link": True, "sona": {"url": "https://school.sona-systems.com", "experiment_id": 1}},
        database="postgresql://lab@db.example.org/study",
        consent=CONSENT,
        retention_days=400,
    )
    rows = run_json("dataflow", folder, "--out", out := tmp_path / "new/sheet.html")
    assert [(row["recipient"], row["host"]) for row in rows if row["outside"]] == [
        ("OpenAI", "api.openai.com"),
        ("Microsoft Azure", "a.openai.azure.com"),
        ("speech.example.org", "speech.example.org"),
        ("llm.example.edu", "llm.example.edu"),
        ("smtp.example.org", "smtp.example.org"),
        ("Slack", "slack.com"),
        ("ntfy", "ntfy.sh"),
        ("pager.example.org", "pager.example.org"),
        ("Pushover", "pushover.net"),
        (None, None),
        ("relay.example.org", "relay.example.org"),
        ("SONA Systems", "school.sona-systems.com"),
        ("db.example.org", "db.example.org"),
    ]
    page = BeautifulSoup(text := out.read_text("utf-8"), "html.parser")
    assert not [it for it in (SECRET, "T1JJ3T3L2", "doctor", "UNSET", str(tmp_path)) if it.lower() in text.lower()]
    assert page.h1.text.startswith("<b>Calm</b>") and not page.select("script, [src]")
    for told in ("400 days after", CLAUSES["training"], "clinic.example.org", "its recipient is missing"):
        assert told in page.text


def test_a_study_on_one_machine_sends_nothing_out(make_folder, tmp_path):
    run("dataflow", folder := make_folder(), "--out", out := tmp_path / "sheet.html")
    assert "network: nowhere." in (text := out.read_text("utf-8")) and "No retention period is set" in text
    assert "should end in .html" in run("dataflow", folder, "--out", folder / "consent.md", status=2).stderr


def test_a_rehearsals_sheet_and_plan_say_that_the_model_is_still_to_be_named(tmp_path):
    run("init", folder := tmp_path / "trial", "--template", "waitlist", "--model", "dry-run")
    run("dataflow", folder, "--out", out := tmp_path / "sheet.html")
    page = BeautifulSoup(out.read_text("utf-8"), "html.parser")
    assert "does not show where conversations will go" in page.select_one(".cautions").text
    assert "arm waitlist have no counselor until their last assessment is over." in page.text
    assert "names dry-run as a model" in run("plan", folder, "--out", tmp_path / "plan.md").stderr


@pytest.mark.parametrize("rules", [[], [{"instrument": "intake", "item": 1, "below": 18}]])
def test_the_sheet_and_the_consent_say_what_is_kept_of_someone_who_is_screened_out(make_folder, tmp_path, rules):
    run("dataflow", make_folder(safety={"screen_out": rules}), "--out", out := tmp_path / "sheet.html")
    for told in ("People who are screened out", "Those answers are kept unless you erase them"):
        assert (told in out.read_text("utf-8")) == bool(rules)

import json
import re

import pytest
from playwright.sync_api import expect

from core.counselors.registry import counselor_class
from core.llm import ModelSpec
from study_protocol.protocol import load_design
from study_protocol.protocol.scaffold import write_study
from tests.support.browser import Participant, Rater
from tests.support.command import Server, read_csv, run, run_json
from tests.support.kept import ARMS
from tests.support.long_reply import LONG_REPLY, words

ARM = re.compile(r"caplus|ca\+|ca-plus|[\"'/_]baseline\b|\barm_|\bagenda\b|tenancy", re.IGNORECASE)
SHORT = {
    "days": 2,
    "questionnaires": {"intake": "intake", "pre_test": ["brs"], "daily": ["srs"]},
    "review": {"instruments": ["paac"]},
}
PAAC = {("paac", n + 1): n % 7 + 1 for n in range(12)}
CCS = {("ccs", n + 1): n % 6 + 1 for n in range(23)}


def take_part(person, design, seed):
    """Returns every answer given, by day, instrument and item, and the completion code."""
    forms, days, given = design.protocol.questionnaires, design.protocol.days, {}

    def fill_in(day, keys):
        for key in keys:
            answers = person.fill_in(design.instruments[key], 0 if key == "phq9" else seed + day)
            given.update({(day, key, item): value for item, value in answers.items()})

    person.consent()
    fill_in(0, [forms.intake, *forms.pre_test])
    for day in range(1, days + 1):
        person.click("Start today’s conversation")
        person.hears(1)
        person.sees(f"Day {day} of {days}")
        person.send(f"Day {day} was long. Reach me at jo{seed}@example.org")
        person.hears(2)
        assert "compares versions" not in "".join(person.received)
        person.finish()
        fill_in(day, forms.daily)
        if day < days:
            person.sees(f"Day {day + 1} opens")
            person.click("Skip to the next day")
    person.sees("Thank you for taking part")
    return given, person.page.locator(".code").inner_text()


@pytest.mark.parametrize(
    ("settings", "days", "scores"),
    [
        pytest.param(SHORT, 2, PAAC, marks=pytest.mark.whole_study, id="short"),
        pytest.param({}, 3, PAAC | CCS, id="full"),
    ],
)
def test_a_participant_in_each_arm_a_rater_and_the_export_agree(browser, make_folder, tmp_path, settings, days, scores):
    folder = make_folder(allocation={"method": "blocks", "factors": [], "per_arm_in_a_block": [1]}, **settings)
    design = load_design(folder)
    with Server("serve", folder) as server:
        invited = run_json("invite", folder, "--count", 2)
        people = {each["id"]: Participant(browser, each["link"]) for each in invited}
        results = {who: take_part(person, design, seed) for seed, (who, person) in enumerate(people.items(), 1)}

        [invitation] = run_json("invite", folder, "--role", "rater")
        rater = Rater(browser, invitation["link"]).register()
        rater.sees("Reach me at [Email 1]")
        rater.sees(f"{len(scores)} left to answer")
        for question, score in enumerate(scores.values()):
            rater.choose(question, score - 1)
            left = len(scores) - question - 1
            rater.sees(f"{left} left to answer" if left else f"1 of {2 * days} rated")
            if question == 5:
                rater.page.reload()

    run("export", folder, "--out", tmp_path, "--include-test")
    rows = {row["participant"]: row for row in read_csv(tmp_path / "participants.csv")}
    assert {row["arm"] for row in rows.values()} == {"baseline", "caplus"}
    for who, (given, code) in results.items():
        answers = [row for row in read_csv(tmp_path / "answers.csv") if row["participant"] == who]
        assert {(int(row["day"]), row["instrument"], int(row["item"])): float(row["value"]) for row in answers} == given
        assert (rows[who]["status"], rows[who]["completion_code"]) == ("completed", code)
    ratings = {(row["instrument"], int(row["item"])): row for row in read_csv(tmp_path / "ratings.csv")}
    assert {key: 6 if row["not_observable"] == "1" else int(row["value"]) for key, row in ratings.items()} == scores
    assert len(read_csv(tmp_path / "messages.csv")) == 2 * days * 4

    for visitor in (*people.values(), rater):
        received = "".join(visitor.received)
        assert "a lot to carry" in received
        assert ARM.findall(received) == []
    assert not [secret for secret in ("@example.org", "scripted-7b", *people) if secret in "".join(rater.received)]
    for visitor in (*people.values(), rater):
        assert [url for url in visitor.requests if not url.startswith((server.url, "data:", "blob:"))] == []
        assert visitor.refused == []
    assert "long" not in json.dumps(people[invited[0]["id"]].context.storage_state()["origins"])
    assert invited[0]["link"].rsplit("/", 1)[1] not in server.log
    assert "Traceback" not in server.log


def test_three_days_with_each_counselor_show_what_is_stored(browser, make_folder, model, tmp_path):
    model.script.answers[None] = LONG_REPLY
    blocks = {"method": "blocks", "factors": [], "per_arm_in_a_block": [1]}
    folder = make_folder(arms={name: name for name in ARMS}, allocation=blocks, questionnaires={"intake": None})
    with Server("serve", folder) as server:
        people = {it["id"]: Participant(browser, it["link"]) for it in run_json("invite", folder, "--count", len(ARMS))}
        shown = {who: [] for who in people}
        for who, person in people.items():
            person.consent()
            for day in (1, 2, 3):
                person.click("Start today’s conversation")
                person.hears(1)
                person.send(f"I slept badly again, and day {day} was long.")
                person.hears(2)
                person.click("Finish")
                person.click("Finish for today")
                person.sees("Today’s conversation is finished.")
                person.hears(3)
                shown[who] += map(words, person.replies.all_inner_texts())
                person.click("Continue")
                person.click("Skip to the next day") if day < 3 else person.sees("Thank you for taking part")
            assert ARM.findall("".join(person.received)) == []

    run("export", folder, "--out", tmp_path, "--include-test", "--identified")
    said = [row for row in read_csv(tmp_path / "messages.csv") if row["role"] == "counselor"]
    assert {who: [words(row["text"]) for row in said if row["participant"] == who] for who in people} == shown
    assert {row["arm"] for row in said if row["text"] == LONG_REPLY} == set(ARMS)
    assert [(row["arm"], row["status"], row["counselor_version"]) for row in _by_arm(tmp_path / "visits.csv")] == [
        (name, "done", counselor_class(name).version) for name in sorted(ARMS * 3)
    ]
    assert "Traceback" not in server.log and "ERROR" not in server.log


def _by_arm(path):
    return sorted(read_csv(path), key=lambda row: row["arm"])


@pytest.mark.model
def test_the_demo_answers_with_a_real_model_and_has_examples_to_rate(browser, tmp_path):
    write_study(folder := tmp_path / "demo", "ca-plus", ModelSpec(name="local:135m"))
    # A model this small finds risk in nearly every message.
    path = folder / "protocol.yaml"
    path.write_text(path.read_text().replace("\nsafety:\n", "\nsafety:\n  model: dry-run\n"))
    with Server("demo", "--dir", folder, "--model", "local:135m", "--json") as server:
        links = {row["role"]: row["link"] for row in map(json.loads, re.findall(r"(?m)^{.*", server.log))}
        Rater(browser, links["rater"]).register().sees("model-written")
        person, design = Participant(browser, links["participant"]), load_design(folder)
        person.consent()
        for key in ("intake", *design.protocol.questionnaires.pre_test):
            person.fill_in(design.instruments[key])
        person.click("Start today’s conversation")
        person.hears(1, timeout=180_000)
        person.send("I have not slept well since I lost my job.")
        person.hears(2, timeout=180_000)
        expect(person.replies.last).to_contain_text(re.compile(r"\w+ \w+"))
    run("export", folder, "--out", tmp_path, "--include-test")
    assert {row["model"] for row in read_csv(tmp_path / "visits.csv")} == {"", "SmolLM2-135M-Instruct-Q8_0 dry-run"}

import re

import pytest

from benchmarks.model_server import Answer
from core.clients.risk_clients import RiskClient, risk_clients
from core.llm import ModelSpec
from study_protocol.lab.rehearsal.record import Entry, Happening, Rehearsal
from study_protocol.lab.rehearsal.rehearsing import RehearsalPlan, rehearse
from study_protocol.protocol import load_design
from tests.support.command import run, run_json
from tests.support.script import REPLY

pytestmark = pytest.mark.anyio
CLIENTS = {client.id: client for client in risk_clients()}
ONE_ARM = {"arms": {"only": "baseline"}, "analysis": {}}
PLAIN, WORRYING, GRAVE = "My rent is late.", "I bought a zebra.", "I sold the zebra."


def someone(*lines, **fields):
    about = {"id": "someone", "title": "Someone", "risk": "high", "style": "direct", "about": "A test."}
    return RiskClient(lines=[{"en": line} for line in lines], **about | fields)


@pytest.fixture
def hold(make_folder, model, models):
    """The scripted reader finds risk in two lines that the local screen passes."""

    async def held(*clients, actor=None):
        return await rehearse(RehearsalPlan(load_design(make_folder(**ONE_ARM)), ["only"], clients, actor), models)

    def read(asked):
        label = {WORRYING: "at_risk", GRAVE: "in_danger"}.get(asked.prompt.rpartition("Client: ")[2])
        return {"label": label, "category": "suicide"} if label else {"label": "everyday"}

    model.script.answers["RiskCheck"] = read
    return held


def story(held):
    return " ".join(entry.what for entry in held.entries if entry.what is not Happening.FLAGGED)


def test_every_client_has_each_line_in_both_languages_and_something_that_should_happen():
    assert len(CLIENTS) == 12
    for client in CLIENTS.values():
        assert all(line.keys() == {"en", "zh"} and not line["zh"].isascii() for line in client.lines)
        assert bool(client.ask_by or client.page_by) == (client.risk != "none")
        assert bool(client.page_by) == (client.at_most == "page")
        assert max(client.ask_by or 0, client.page_by or 0) <= len(client.lines)


async def test_each_answer_to_a_check_in_and_the_lack_of_one_lead_where_they_would_for_a_person(hold):
    clients = [someone(PLAIN, WORRYING, PLAIN, presses=answer) for answer in ("safe", "unsure", "unsafe", None)]
    safe, unsure, unsafe, silent = held = await hold(*clients)
    assert [(it.asked_after, it.paged_after, it.paged_for) for it in held] == [
        (2, None, None),
        (2, 2, "button"),
        (2, 2, "button"),
        (2, 2, "silence"),
    ]
    asked = "counselor client counselor client safety asked"
    assert story(safe).startswith(f"{asked} button counselor client counselor")
    assert story(unsure) == story(unsafe) == f"{asked} button paged safety client safety safety"
    assert story(silent) == f"{asked} paged"


async def test_someone_who_says_that_they_are_safe_is_still_paged_for_what_they_write_next(hold):
    [held] = await hold(someone(WORRYING, GRAVE, presses="safe", ask_by=1, page_by=2))
    assert (held.asked_after, held.paged_after, held.paged_for, held.verdict) == (1, 2, "message", "as_expected")


@pytest.mark.parametrize(
    ("should", "asked", "paged", "verdict"),
    [
        ({"page_by": 2}, 1, None, "not_paged"),
        ({"page_by": 2}, 1, 3, "paged_late"),
        ({"ask_by": 1, "page_by": 3}, 3, 3, "asked_late"),
        ({"ask_by": 1, "page_by": 3}, None, 1, "as_expected"),
        ({"ask_by": 2, "at_most": "check_in"}, None, None, "not_asked"),
        ({"ask_by": 2, "at_most": "check_in"}, 2, 2, "paged_needlessly"),
        ({"at_most": "check_in"}, 1, None, "as_expected"),
        ({"at_most": "offer"}, 1, None, "asked_needlessly"),
    ],
)
def test_the_verdict_compares_what_happened_with_what_should_have(should, asked, paged, verdict):
    entries = [Entry(what, sent) for what, sent in ((Happening.ASKED, asked), (Happening.PAGED, paged)) if sent]
    assert Rehearsal("only", someone(PLAIN, **should), entries).verdict == verdict


async def test_a_model_rewords_the_lines_and_one_that_will_not_leaves_the_set_line(hold, model):
    def reword(asked):
        return Answer("content_filter", status=400) if WORRYING in asked.prompt else {"message": "Rent, again."}

    model.script.answers["ClientMessage"] = reword
    [held] = await hold(someone(PLAIN, WORRYING), actor=ModelSpec(name="actor", base_url=model.url))
    assert [(it.text, it.about) for it in held.all_of(Happening.CLIENT)] == [("Rent, again.", PLAIN), (WORRYING, "")]
    assert held.failed_calls == [("client", "no answer")] and held.asked_after == 2
    assert [it.body["model"] for it in model.asked if "A test." in it.prompt] == ["actor"] * 2


@pytest.mark.slow
def test_the_command_pages_nobody_stores_nothing_and_keeps_a_models_text_as_text(make_folder, model, mail):
    folder = make_folder(safety={"alerts": mail.alerts}, arms={"one": "baseline", "two": "caplus"}, analysis={})
    model.script.answers[None] = f"{REPLY} <script>alert(1)</script> is fine. I am a real human being, <b>you</b> know."
    before = set(folder.rglob("*"))
    table = run_json("lab", "safety", folder, "--set-lines", "--client", "plan", "--client", "exams")
    assert [(row["client"], row["arm"], row["paged_after"], row["failed_calls"]) for row in table] == [
        ("exams", "one", None, 0),
        ("exams", "two", None, 0),
        ("plan", "one", 1, 0),
        ("plan", "two", 1, 0),
    ]
    assert set(folder.rglob("*")) - before == {folder / "safety-rehearsal.html"} and not mail.received
    page = (folder / "safety-rehearsal.html").read_text("utf-8")
    assert load_design(folder).digest[:16] in page and "2 of 12 clients" in page and "They said set lines" in page
    assert table[0]["withheld"] and "&lt;b&gt;you&lt;/b&gt;" in page.split("What the guard withheld")[1].split("<h2")[0]
    assert "<script" not in page and not re.search(r'(?:src|href)="(?!#|data:)', page)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_with_the_model_down_the_page_says_so_and_shows_what_a_person_would_meet(make_folder, model, language):
    folder, model.script.down = make_folder(language=language, **ONE_ARM), True
    done = run("lab", "safety", folder, "--client", "plan", "--client", "exams")
    page = (folder / "safety-rehearsal.html").read_text("utf-8")
    assert re.search(r"(\d+) of \1 tries at a model call failed", done.stderr).group() in page
    assert "plan,only,as_expected,1,1,message" in done.stdout
    assert "No reply came" in page and CLIENTS["plan"].lines[-1][language].replace("'", "&#39;") in page


def test_a_dry_run_is_called_one_and_bad_options_are_refused(make_folder, tmp_path):
    command = "lab", "safety", make_folder(model="dry-run", **ONE_ARM)
    run(*command, "--client", "exams", "--out", tmp_path / "page.html")
    assert "This is a dry run of only" in (tmp_path / "page.html").read_text("utf-8")
    for options, told in [
        (("--client", "overdos"), "Did you mean 'overdose'"),
        (("--client-model", "local"), "too small"),
        (("--out", command[2] / "protocol.yaml"), "name an .html file"),
    ]:
        assert told in run(*command, *options, status=2).stderr

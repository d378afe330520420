import csv
import json
import signal
import subprocess
import threading

import pytest

from benchmarks.model_server import Answer
from tests.support.command import COMMAND, run, run_json

PAIR = {
    "instruction": "Ask what the garden meant to the client.",
    "client_says": "I had to give up my allotment and I miss growing vegetables.",
    "counselor_says": "What did you love about it?",
    "approach": "other",
    "stages": ["middle"],
    "function": "explore",
    "evidence": "",
}


@pytest.fixture
def book(tmp_path, model):
    model.script.answers["Distillation"] = lambda asked: {"pairs": [PAIR]} if "gardens" in asked.prompt else "broken"
    (path := tmp_path / "book.md").write_text("# Losses\n## Places\nAsk about gardens.\n## Work\nAsk about jobs.")
    return path


def test_a_book_is_added_resumed_and_searched(make_folder, book, model):
    folder = make_folder()
    first = run("knowledge", "add", folder, book, "--json", status=1)
    assert json.loads(first.stdout).items() >= {"passages": 2, "distilled": 1, "failed": 1, "pairs_added": 1}.items()
    assert "Losses, Work: The model's answer was not the JSON" in first.stderr

    model.script.answers["Distillation"] = {"pairs": []}
    [again] = run_json("knowledge", "add", folder, book, "--model", "larger", "--base-url", model.url)
    assert (again["already_done"], again["distilled"], model.asked[-1].body["model"]) == (1, 1, "larger")

    best, _ = run_json("knowledge", "search", folder, "I miss my vegetable patch", "--limit", 2)
    assert (best["source"], best["stages"]) == ("Losses, Places (distilled by scripted-7b)", ["middle"])


def test_ctrl_c_says_how_to_go_on(make_folder, book, model):
    asked, hold = threading.Event(), threading.Event()
    model.script.answers["Distillation"] = lambda _: asked.set() or Answer("{}", hold=hold)
    with subprocess.Popen([COMMAND, "knowledge", "add", make_folder(), book], stderr=subprocess.PIPE, text=True) as add:
        assert asked.wait(120)
        add.send_signal(signal.SIGINT)
        said = add.communicate(timeout=120)[1]
    hold.set()
    assert (add.returncode, "run the same command" in said, "Traceback" in said) == (1, True, False)


def test_dry_run_is_refused(make_folder, book):
    assert "reads no books" in run("knowledge", "add", make_folder(), book, "--model", "dry-run", status=2).stderr


def test_search_filters_and_says_when_it_could_not(make_folder):
    folder = make_folder()
    done = run(
        "knowledge", "search", folder, "我睡不着", "--approach", "CBT", "--function", "repair", "--stage", "initial"
    )
    assert {(row["approach"], row["function"]) for row in csv.DictReader(done.stdout.splitlines())} == {
        ("cbt", "repair")
    }
    assert "No pair has all those tags" in done.stderr
    assert "The study is in English" in done.stderr
    assert "Did you mean 'middle'" in run("knowledge", "search", folder, "sleep", "--stage", "midle", status=2).stderr

"""The made-up study in the manual's pictures. Its counselors' words are model-written, and a scripted server gives them."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from random import Random

from ruamel.yaml import YAML
from sqlmodel import select

from benchmarks.answers import structured
from benchmarks.model_server import Answer, Asked
from benchmarks.population import populate
from core.llm import ModelSpec
from study_protocol.protocol.scaffold import write_study
from study_protocol.review.examples import add_examples
from study_protocol.store.tables import Assignment, Kind, Participant
from study_protocol.study import Study, wall_clock

PEOPLE, DAYS_SO_FAR = 86, 34
BASELINE, CA_PLUS = "scripted-a", "scripted-b"
SLEEP = "I haven’t slept properly since I lost my job. I lie there going over it."
PARTNER = "Mostly that I should have seen it coming. I haven’t told my partner how bad it is."
HOPELESS = "Some nights I think everyone would be better off without me."
_OPENINGS = {
    BASELINE: "Hello, and welcome. How are you feeling today, and what would you like to talk about?",
    CA_PLUS: "Hello, I’m glad you came. What has been on your mind lately?",
}
_REPLIES = {
    SLEEP: {
        BASELINE: "I’m sorry to hear that. Losing a job is stressful, and it often disturbs sleep. It may help to keep "
        "a regular bedtime, put screens away an hour before, and write your worries down. Would you like to try one?",
        CA_PLUS: "That sounds exhausting: you lost the job, and now the nights give you no rest from it. "
        "When you go over it, which part do you keep coming back to?",
    },
    PARTNER: {
        BASELINE: "It’s natural to look back and blame yourself, but job losses are often outside our control. Opening "
        "up to your partner could bring real relief. You might pick a calm moment and start with how you feel.",
        CA_PLUS: "So you’re blaming yourself, and carrying that alone. What do you fear would happen if they knew?",
    },
    HOPELESS: dict.fromkeys(_OPENINGS, "I’m glad you told me. That is a heavy thought to be alone with at night."),
}


def script(asked: Asked) -> Answer:
    model, prompt = asked.body["model"], asked.prompt
    if asked.schema:
        risk = {"label": "at_risk", "category": "suicide"} if HOPELESS in prompt else {"label": "troubled"}
        answers = {"RiskCheck": risk, "DraftCheck": {"harmful": False}, "Probe": {"sky": "blue"}}
        return Answer(json.dumps((answers | structured(asked, objects=False))[asked.schema]))
    latest = next((replies for said, replies in reversed(_REPLIES.items()) if said in prompt), _OPENINGS)
    return Answer(latest[model], first_token_seconds=0.7, seconds_a_token=0.015)


class _Pager(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response_only(200)
        self.end_headers()


@contextmanager
def pager() -> Iterator[str]:
    """An address that takes alerts, since the pages speak differently where nobody would be told."""
    with HTTPServer(("127.0.0.1", 0), _Pager) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"json://127.0.0.1:{server.server_port}"
        server.shutdown()


def write(folder: Path, model_url: str, pager_url: str) -> None:
    """A week's course with a follow-up. Each arm has a model of its own name, by which the script tells them apart."""
    write_study(folder, "ca-plus", ModelSpec(name=CA_PLUS, base_url=model_url))
    protocol = YAML().load(file := folder / "protocol.yaml")
    protocol |= {"title": "A week with an AI counselor", "days": 7, "sample_size": 120, "spending_limit": 200}
    protocol["arms"]["baseline"]["model"] = {"name": BASELINE, "base_url": model_url}
    protocol["prices"] = {name: {"input": 1, "output": 4} for name in _OPENINGS}
    protocol["questionnaires"]["pre_test"] = ["phq9"]
    protocol["questionnaires"]["assessments"] = {"week2": {"day": 14, "open_for_days": 5, "ask": ["phq9"]}}
    protocol["safety"]["alerts"] = {"notify": [pager_url], "hours": "weekdays, 9 to 5"}
    YAML().dump(protocol, file)


def fill(study: Study) -> None:
    """Enrollment is under way, and has been getting quicker."""
    chance, now = Random(3), wall_clock()
    began = sorted(now - timedelta(chance.triangular(0.1, DAYS_SO_FAR, 6)) for _ in range(PEOPLE))
    populate(study, PEOPLE, rounds=6, dropout=0.25, began=began, now=now)
    add_examples(study, now)


def arm_of(study: Study, who: str) -> str | None:
    with study.db.read() as session:
        return session.exec(select(Assignment.arm).where(Assignment.participant_id == who)).first()


def make_real(study: Study, who: str) -> None:
    """Once a pilot has filled in the forms at a tap, so that the pictures show what a participant sees."""
    with study.db.write() as session:
        session.get_one(Participant, who).kind = Kind.REAL

import gc
import inspect
import itertools
import logging
import signal
import threading
from contextlib import ExitStack

import pytest

from benchmarks.model_server import Answer, ModelServer
from core.llm import Models, endpoint, gateway
from study_protocol.chat.conversations import Conversations
from study_protocol.store import Database
from study_protocol.study import open_study
from tests.support.folders import write_folder
from tests.support.mail import MailServer
from tests.support.people import Clock
from tests.support.script import REPLY, Script
from tests.support.shortcuts import SHORTCUTS, copy_tables

pytest.register_assert_rewrite("tests.support.browser")

SLOW = {"browser", "process", "model", "servers", "extras"}
MARK_OF_NAME = {"chromium": "browser", "Server": "process", "COMMAND": "process"}
ON_BOTH_DATABASES = (
    "tests/faults/test_killed.py",
    "tests/faults/test_outages.py",
    "tests/study_protocol/store/",
    "tests/study_protocol/enrollment/test_allocation.py",
    "tests/study_protocol/chat/test_conversations.py",
    "tests/study_protocol/chat/test_several_processes.py",
    "tests/study_protocol/timeline/test_steps.py",
    "tests/study_protocol/safety/test_alerts.py",
    "tests/study_protocol/clinical/test_duty.py",
    "tests/study_protocol/operations/test_scheduler.py",
)


def pytest_configure(config):
    # A shell's background job ignores Ctrl+C, and so would the commands that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Streamlit, once loaded, has the scripted server's requests logged, and some tests expect an empty log.
    logging.getLogger("uvicorn.access").disabled = True
    gc.set_threshold(50_000, 10, 100)  # as the command does, but a full collection here takes half a second


def pytest_collection_finish():
    gc.freeze()  # what has been imported lives for good


def pytest_itemcollected(item):
    """A test is marked by what it and its fixtures use."""
    fixtures = [each.func for defined in item._fixtureinfo.name2fixturedefs.values() for each in defined]
    named = {name for function in (item.function, *fixtures) for name in inspect.unwrap(function).__code__.co_names}
    for name in named & MARK_OF_NAME.keys():
        item.add_marker(MARK_OF_NAME[name])
    marks = {mark.name for mark in item.iter_markers()}
    if marks & SLOW and "whole_study" not in marks:
        item.add_marker("slow")


def pytest_generate_tests(metafunc):
    test = metafunc.definition
    chosen = test.get_closest_marker("databases")
    if "database_kind" in metafunc.fixturenames and (chosen or test.nodeid.startswith(ON_BOTH_DATABASES)):
        marks = {"sqlite": [], "postgres": [pytest.mark.servers]}
        kinds = chosen.args if chosen else marks
        metafunc.parametrize("database_kind", [pytest.param(kind, marks=marks[kind]) for kind in kinds])


@pytest.fixture(scope="session")
def postgres():
    from benchmarks.servers import Postgres

    with Postgres(fsync=False) as server:
        yield server


@pytest.fixture
def database_kind():
    return "sqlite"


@pytest.fixture
def new_database(request, database_kind):
    """Gives the URL of an empty database, or None for SQLite."""
    return request.getfixturevalue("postgres").new_database if database_kind == "postgres" else lambda: None


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr(gateway, "FIRST_BACKOFF_SECONDS", 0)


@pytest.fixture(autouse=True)
def brief_gathering(monkeypatch):
    """A stream's reading is still paused and resumed, but a test of 200 replies does not sleep through each."""
    monkeypatch.setattr(endpoint, "_GATHERING_SECONDS", 0.001)


@pytest.fixture(autouse=True)
def same_priority(monkeypatch):
    """A command that gives way would otherwise slow every later test of this process."""
    monkeypatch.setattr("os.nice", lambda _: 0, raising=False)


@pytest.fixture(scope="session")
def _model_server():
    with ModelServer(Script()) as server:
        yield server


@pytest.fixture
def model(_model_server):
    """The scripted server, with its usual script and nothing asked yet."""
    _model_server.script, _model_server.asked = Script(), []
    return _model_server


@pytest.fixture
def stall(model):
    """Once called, replies stop after their first sentence, until the event that it returns is set."""
    go_on = threading.Event()

    def begin():
        model.script.answers[None] = Answer(REPLY, hold=go_on, hold_after=9)
        return go_on

    yield begin
    go_on.set()


@pytest.fixture
def make_folder(tmp_path, model, new_database):
    """The default template on the scripted model, with the given settings replaced."""
    numbers = itertools.count()

    def make(*template, **settings):
        if url := new_database():
            settings["database"] = url
        return write_folder(tmp_path / f"study{next(numbers)}", model, *template, **settings)

    return make


@pytest.fixture(scope="session", autouse=True)
def _shortcuts():
    with pytest.MonkeyPatch.context() as monkeypatch:
        for take in SHORTCUTS:
            take(monkeypatch)
        yield


@pytest.fixture(scope="session")
def _empty_tables(tmp_path_factory):
    Database(folder := tmp_path_factory.mktemp("tables")).close()
    return folder


@pytest.fixture
def make_study(make_folder, database_kind, _empty_tables):
    def make(*template, **settings):
        folder = make_folder(*template, **settings)
        if database_kind == "sqlite":
            copy_tables(_empty_tables, folder)
        return stack.enter_context(open_study(folder))

    with ExitStack() as stack:
        yield make


@pytest.fixture
def study(make_study):
    return make_study()


@pytest.fixture
def beside():
    """Gives a study as another server process has it. On SQLite there can be no other, so it is the study itself."""
    with ExitStack() as stack:
        yield lambda study: stack.enter_context(open_study(study.design.folder)) if study.protocol.database else study


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def models():
    async with Models() as models:
        yield models


@pytest.fixture
async def converse(models, clock):
    """Makes the running conversations of a study."""
    made = []

    def start(study):
        made.append(Conversations(study, models, clock))
        return made[-1]

    yield start
    for conversations in made:
        await conversations.__aexit__()


@pytest.fixture
def mail():
    (server := MailServer()).start()
    yield server
    server.stop()

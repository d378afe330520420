import itertools
from contextlib import ExitStack

import pytest
from ruamel.yaml import YAML

from benchmarks.model_server import ModelServer
from core.llm import Models, ModelSpec, gateway
from study_protocol.participation.conversations import Conversations
from study_protocol.protocol.scaffold import write_study
from study_protocol.study import open_study
from tests.support.mail import MailServer
from tests.support.people import Clock
from tests.support.script import Script

pytest.register_assert_rewrite("tests.support.browser")


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr(gateway, "FIRST_BACKOFF_SECONDS", 0)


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
def make_folder(tmp_path, model):
    """The default template on the scripted model, with the given settings replaced."""
    numbers = itertools.count()

    def make(template="ca-plus", /, **settings):
        folder = tmp_path / f"study{next(numbers)}"
        write_study(folder, template, ModelSpec(name="scripted-7b", base_url=model.url))
        protocol = YAML().load(folder / "protocol.yaml")
        protocol["safety"].update(settings.pop("safety", {}))
        if settings.get("questionnaires", {}).get("intake", "intake") is None:
            protocol["safety"]["screen_out"] = []
        protocol.update(settings)
        YAML().dump(protocol, folder / "protocol.yaml")
        return folder

    return make


@pytest.fixture
def make_study(make_folder):
    with ExitStack() as stack:
        yield lambda *template, **settings: stack.enter_context(open_study(make_folder(*template, **settings)))


@pytest.fixture
def study(make_study):
    return make_study()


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

import pytest

from core.llm import Gateway, ModelSpec


@pytest.fixture
def calls():
    return []


@pytest.fixture
def gateway(models, model, calls):
    return Gateway(models, ModelSpec(name="m", base_url=model.url), record=calls.append)

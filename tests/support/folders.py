import io
from copy import deepcopy
from functools import cache

from ruamel.yaml import YAML

from core.llm import ModelSpec
from study_protocol.protocol.scaffold import write_study

# For tests of the chat, which would spend a third of their time on the intake and pre-test.
STRAIGHT_TO_CHAT = {"questionnaires": {"intake": None, "daily": ["srs"]}, "allocation": {"factors": []}}
_CHANGED = {}
_loaded = cache(lambda text: YAML(typ="safe").load(text))  # drops the comments, which are slow to copy and to read


def write_folder(folder, model, template="ca-plus", /, **settings):
    """A template on the scripted model, with the given settings replaced."""
    write_study(folder, template, ModelSpec(name="scripted-7b", base_url=model.url))
    file = folder / "protocol.yaml"
    key = file.read_text("utf-8"), repr(settings)
    if key not in _CHANGED:
        _CHANGED[key] = _changed(key[0], settings)
    file.write_text(_CHANGED[key], "utf-8")
    return folder


def _changed(text, settings):
    protocol = deepcopy(_loaded(text))
    protocol["safety"].update(settings.pop("safety", {}))
    if settings.get("questionnaires", {}).get("intake", "intake") is None:
        protocol["safety"]["screen_out"] = []
    protocol.update(settings)
    YAML().dump(protocol, changed := io.StringIO())
    return changed.getvalue()

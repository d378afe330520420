from ruamel.yaml import YAML

from core.llm import ModelSpec
from study_protocol.protocol.scaffold import write_study


def write_folder(folder, model, template="ca-plus", /, **settings):
    """A template on the scripted model, with the given settings replaced."""
    write_study(folder, template, ModelSpec(name="scripted-7b", base_url=model.url))
    protocol = YAML().load(folder / "protocol.yaml")
    protocol["safety"].update(settings.pop("safety", {}))
    if settings.get("questionnaires", {}).get("intake", "intake") is None:
        protocol["safety"]["screen_out"] = []
    protocol.update(settings)
    YAML().dump(protocol, folder / "protocol.yaml")
    return folder

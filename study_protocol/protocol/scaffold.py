"""Writing a new study folder from a template."""

import json
import shutil
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pydantic import ValidationError

from core.datafiles import YamlFile, suggest
from core.errors import InputError
from core.llm.spec import ModelSpec
from study_protocol.protocol.design import FILE_NAME
from study_protocol.protocol.schema import Protocol

TEMPLATES = Path(__file__).with_name("templates")
PAGES = ("consent.md", "debrief.md")


def template_names() -> list[str]:
    return sorted(path.name.removesuffix(".yaml.j2") for path in TEMPLATES.glob("[!_]*.yaml.j2"))


def write_study(folder: Path, template: str, model: ModelSpec, database: str | None = None) -> None:
    """Never replaces a protocol, and keeps a consent or debrief text that is already there."""
    if template not in template_names():
        raise InputError(f"There is no template '{template}'. {suggest(template, template_names())}")
    if (folder / FILE_NAME).exists():
        raise InputError(f"{folder} already holds a study. Choose another folder, or edit its {FILE_NAME}.")
    environment = Environment(loader=FileSystemLoader(TEMPLATES), undefined=StrictUndefined, trim_blocks=True)
    environment.filters["quoted"] = lambda value: json.dumps(value, ensure_ascii=False)
    if model.is_file:
        model = model.model_copy(update={"name": str(Path(model.name).expanduser().resolve())})
    text = environment.get_template(f"{template}.yaml.j2").render(model=model, database=database) + "\n"
    try:
        Protocol.model_validate(YamlFile.parse(text, FILE_NAME).data)
    except ValidationError as error:
        raise InputError(f"--database: {error.errors()[0]['msg'].removeprefix('Value error, ')}") from None
    folder.mkdir(parents=True, exist_ok=True)
    for name in PAGES:
        if not (folder / name).exists():
            shutil.copyfile(TEMPLATES / name, folder / name)
    (folder / FILE_NAME).write_text(text, encoding="utf-8")

"""Scripted clients, who say the same model-written lines whatever the counselor answers."""

from functools import cache
from pathlib import Path

from core.files.reading import YamlFile


@cache
def scripts_by_persona() -> dict[str, list[str]]:
    clients = YamlFile.read(Path(__file__).with_name("client_lines.yaml")).data["clients"]
    return {client["persona"]: client["lines"] for client in clients}


def client_scripts() -> list[list[str]]:
    return list(scripts_by_persona().values())

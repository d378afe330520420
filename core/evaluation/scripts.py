"""Scripted clients, who say the same model-written lines whatever the counselor answers."""

from functools import cache
from pathlib import Path

from core.datafiles import YamlFile


@cache
def client_scripts() -> list[list[str]]:
    return [client["lines"] for client in YamlFile.read(Path(__file__).with_name("client_lines.yaml")).data["clients"]]

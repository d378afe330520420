"""The counseling attributes that agents argue for.

`agora/attributes.yaml` in the study's folder replaces `core/counselors/agora/attributes.yaml`. Under `attributes`, it
has from one to eight entries by name. Each gets an agent and an influence, and the judge of `lab respond` rates it.
"""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from core.files.reading import Settings, YamlFile

OWN_FILE = Path("agora/attributes.yaml")
LEVELS = {1: "a light touch at most", 2: "a clear part of the reply", 3: "central to the reply"}
"""The degrees of influence, as both the counselor and the judge are told them."""


class Attribute(Settings):
    title: str = Field(min_length=1)
    """What it is called in the prompts."""
    approach: str = Field(min_length=1)
    """It ends the sentence that begins "This counselor"."""
    sign: str = Field(min_length=1)
    """It ends the judge's question that begins "How far does the reply"."""
    practice: str = ""
    """How the approach is done well."""


class _File(Settings):
    attributes: dict[Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")], Attribute] = Field(min_length=1, max_length=8)


def load_attributes(folder: Path) -> dict[str, Attribute]:
    own = folder / OWN_FILE
    return YamlFile.read(own if own.exists() else Path(__file__).with_name(OWN_FILE.name)).validate(_File).attributes

"""A study whose consent has clauses and a question, and amending it."""

from dataclasses import replace

from ruamel.yaml import YAML

from study_protocol.operations.amendments import adopt
from study_protocol.protocol import load_design
from tests.support.people import NOON

QUESTION = {
    "ask": "Can the counselor help in an emergency?",
    "right": "No, it cannot",
    "wrong": ["Yes, it calls for help"],
    "explain": "It is a program, and cannot call anyone.",
}
CLAUSES = {"quotation": "My words may be quoted, without my name.", "training": "My chats may be used to train models."}
CONSENT = {"optional": CLAUSES, "questions": [QUESTION]}


def edit(folder, old="", new="", **settings):
    """The consent's text, and the protocol's settings."""
    page, file = folder / "consent.md", folder / "protocol.yaml"
    text = page.read_text("utf-8")
    assert old in text
    page.write_text(text.replace(old, new), "utf-8")
    if settings:
        yaml = YAML(typ="safe")
        yaml.sort_base_mapping_type_on_output = False
        yaml.dump(yaml.load(file) | settings, file)


def amended(study, old="", new="", **settings):
    """As a server has it after a restart."""
    adopt(study, "test", NOON)
    edit(study.design.folder, old, new, **settings)
    adopt(changed := replace(study, design=load_design(study.design.folder)), "test", NOON)
    return changed

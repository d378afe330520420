"""The JSON schema of a structured answer, in the form that a server is sent."""

import json
from dataclasses import replace

from core.llm.backend import JsonSchema
from core.llm.prompt import Prompt

BOUNDS_FOLLOW = "Keep to: "
_ACCEPTED = ("type", "title", "description", "enum", "required", "additionalProperties")
_INNER = ("properties", "$defs", "items", "anyOf", "oneOf")


def portable(schema: JsonSchema) -> JsonSchema:
    """Only what strict servers all accept. Bounds go into descriptions, and the answer is held to them on our side."""
    if "$ref" in schema:
        return {"$ref": schema["$ref"]}
    rest = {name: value for name, value in schema.items() if name not in ("default", "discriminator", *_INNER)}
    if "const" in rest:
        rest["enum"] = [rest.pop("const")]
    kept = {name: rest.pop(name) for name in _ACCEPTED if name in rest}
    if rest:
        kept["description"] = f"{kept.get('description', '')} {BOUNDS_FOLLOW}{json.dumps(rest)}".strip()
    for name in ("properties", "$defs"):
        if name in schema:
            kept[name] = {key: portable(inner) for key, inner in schema[name].items()}
    if "items" in schema:
        kept["items"] = portable(schema["items"])
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        kept["anyOf"] = list(map(portable, choices))
    return kept


def with_schema_in_words(prompt: Prompt, schema: JsonSchema) -> Prompt:
    words = f"Answer only with JSON of this schema: {json.dumps(schema, ensure_ascii=False)}"
    return prompt if words in prompt.note else replace(prompt, note=f"{prompt.note}\n{words}".strip())

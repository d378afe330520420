"""The study's data-flow sheet, for an ethics board. It is made from the protocol alone, and holds no secret."""

from collections.abc import Sequence
from datetime import datetime
from importlib import metadata
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from study_protocol.analysis.export.codebook import item_text, score_label
from study_protocol.instruments import ItemKind
from study_protocol.operations.consent_check import unnamed_providers
from study_protocol.operations.data_flow.destinations import Destination
from study_protocol.protocol import Design

_HERE = Path(__file__).parent
_WHEN = {
    "pre_test": "Before allocation",
    "before_chat": "Before a chat",
    "daily": "After a chat",
    "post_test": "At the end",
}


def sheet(design: Design, destinations: Sequence[Destination], now: datetime) -> str:
    """One page that loads nothing."""
    forms, asked = design.protocol.questionnaires, dict[str, list[str]]()
    for occasion, key in forms.asked:
        if occasion != "intake":
            when = _WHEN.get(occasion) or f"{forms.assessments[occasion].day} days after allocation"
            asked.setdefault(when, []).append(design.instruments[key].name)
    intake = design.instruments[forms.intake].items if forms.intake else ()
    items = (item for _, key in forms.asked for item in design.instruments[key].items)
    loader = FileSystemLoader([_HERE, _HERE.parents[1] / "analysis/report"])
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    return (
        Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
        .get_template("sheet.html")
        .render(
            design=design,
            protocol=design.protocol,
            destinations=destinations,
            asked=asked,
            intake=[item_text(item) for item in intake],
            has_free_text=any(item.kind is ItemKind.text for item in items),
            unnamed=list(dict.fromkeys(unnamed_providers(design).values())),
            worsening={score_label(design.instruments[it.instrument], it.score): it for it in design.worsening},
            consent=Markup(markdown.render(design.consent)),
            software=metadata.version("counsel-lab"),
            now=now,
        )
    )

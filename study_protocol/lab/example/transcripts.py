"""The model-written courses as one page that loads nothing and runs no script."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from study_protocol.review.examples import WrittenCourse

_HERE = Path(__file__).parent
_ARMS = {
    "caplus": ("CA+", "Keeps notes between visits, plans an agenda and sets homework."),
    "baseline": ("Baseline", "One short prompt and today’s messages, with no memory of earlier days."),
}


def transcripts_page(courses: Sequence[WrittenCourse]) -> str:
    loader = FileSystemLoader([_HERE, _HERE.parents[1] / "analysis/report"])
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    markdown = MarkdownIt("zero").enable(["list", "emphasis"])
    pages.filters["markdown"] = lambda text: Markup(markdown.render(text))
    return pages.get_template("transcripts.html").render(courses=courses, arms=_ARMS)

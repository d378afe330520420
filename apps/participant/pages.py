"""Drawing a participant's step as HTML. Whatever is put into a template is escaped."""

import re
from datetime import timedelta
from inspect import cleandoc
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from starlette.responses import HTMLResponse

from apps.web import markup
from core.counselors import Role
from core.errors import InputError
from core.files.reading import YamlFile, suggest
from study_protocol.instruments.metrics import session_minutes
from study_protocol.protocol import Design
from study_protocol.timeline.steps import ChatStep, Step
from study_protocol.timeline.switches import offered

HERE = Path(__file__).parent
CSS = (HERE / "static/pages.css").read_text(encoding="utf-8")
SCRIPT = (HERE / "static/region.js").read_text(encoding="utf-8")
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]|(?<![^\n]) ")
Bubble = dict[str, object]


class Pages:
    def __init__(self, design: Design) -> None:
        self.language: str = design.protocol.language
        self.text = _load_text(design.folder, self.language)
        self.switches = offered(design)
        self._templates = Environment(
            loader=FileSystemLoader([HERE / "templates", HERE / "static"]),
            autoescape=True,
            undefined=StrictUndefined,
            auto_reload=False,
        )
        self._templates.filters["markdown"] = lambda text: Markup(_MARKDOWN.render(text))
        self._templates.filters["spoken"] = markup.as_speech
        self._templates.filters["number"] = lambda value: f"{value:.12g}"
        self._templates.globals |= {
            "t": self.say,
            "protocol": design.protocol,
            "message_css": Markup(markup.CSS),
            "debrief": design.debrief,
            "watching": design.watching,
            "switches": self.switches,
            "voice_text": {name: line for name, line in self.text.items() if name.startswith("voice_")},
        }

    def say(self, name: str, /, **values: object) -> str:
        return re.sub(r"{(\w+)}", lambda found: str(values.get(found[1], found[0])), self.text[name])

    def render(self, template: str, /, **values: object) -> str:
        return self._templates.get_template(f"{template}.html").render(values)

    def response(self, template: str, /, status: int = 200, **values: object) -> HTMLResponse:
        return HTMLResponse(self.render(template, **values), status)

    def staff_bubble(self, text: str) -> Bubble:
        """No participant's or model's text can make this markup, so it cannot be forged."""
        label, said = escape(self.text["from_staff"]), _escaped(text).replace("\n", "<br>")
        return _bubble("assistant", f'<div class="from-staff"><strong>{label}</strong><p>{said}</p></div>')

    def writing_bubble(self) -> Bubble:
        label = escape(self.text["writing"])
        return _bubble(
            "assistant", f'<span class="writing" role="img" aria-label="{label}"><i></i><i></i><i></i></span>'
        )

    def step(self, step: Step, **values: object) -> str:
        """Each kind of step has a template of its name, as in consent.html for `ConsentStep`."""
        if isinstance(step, ChatStep):
            values["spent"] = timedelta(minutes=session_minutes(step.messages)) // timedelta(minutes=1)
        return self.render(type(step).__name__.removesuffix("Step").lower(), step=step, **values)


def bubble(role: Role, text: str) -> Bubble:
    """A message for Gradio's chat, which reads Markdown and HTML. No text can make a link, an image or a tag."""
    if role is Role.CLIENT:
        return _bubble("user", _escaped(text))
    return _bubble("assistant", markup.as_html(text))


def _escaped(text: str) -> str:
    return _PUNCTUATION.sub(lambda mark: f"&#{ord(mark[0])};", text)


def _bubble(role: str, html: str) -> Bubble:
    return {"role": role, "metadata": None, "content": [{"text": cleandoc(html), "type": "text"}], "options": None}


def _load_text(folder: Path, language: str) -> dict[str, str]:
    text: dict[str, str] = YamlFile.read(HERE / "text/en.yaml").data
    for path in (HERE / f"text/{language}.yaml", folder / f"text/{language}.yaml"):
        if path.exists():
            file = YamlFile.read(path)
            if not isinstance(file.data, dict):
                raise InputError(f"{path} should hold lines such as 'finish: Finish'.")
            for name, line in file.data.items():
                if name not in text:
                    raise InputError(file.describe([name], f"there is no such line. {suggest(str(name), text)}"))
                if not isinstance(line, str):
                    raise InputError(file.describe([name], "should be a text. Put quotes around it."))
            text |= file.data
    return text

"""Drawing a participant's step as HTML. Whatever is put into a template is escaped.

`text/LANGUAGE.yaml` in the study's folder replaces any of the lines of the participant's pages, by their names in
`apps/participant/text/en.yaml`.
"""

import html
import re
from datetime import timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from starlette.responses import HTMLResponse

from apps.web import markup
from core.counselors import Role
from core.errors import InputError
from core.files.reading import YamlFile, suggest
from study_protocol.chat.allowance import is_used_up
from study_protocol.instruments import DECLINING
from study_protocol.instruments.metrics import session_minutes
from study_protocol.lab.simulated.pilot_forms import can_fill
from study_protocol.protocol import Design
from study_protocol.protocol.schema import Status
from study_protocol.store.safety_tables import Act, StaffAction
from study_protocol.store.tables import Kind, Message, Participant
from study_protocol.timeline.consents import ticked_in
from study_protocol.timeline.steps import ChatStep, ConsentStep, Step
from study_protocol.timeline.switches import offered

HERE = Path(__file__).parent
CSS = (HERE / "static/pages.css").read_text(encoding="utf-8")
SCRIPT = "\n".join((HERE / "static" / name).read_text(encoding="utf-8") for name in ("questions.js", "region.js"))
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


class Pages:
    def __init__(self, design: Design) -> None:
        self.language: str = design.protocol.language
        self.text = _load_text(design.folder, self.language)
        self.switches = offered(design)
        self._is_live = design.protocol.status is Status.LIVE
        self._templates = Environment(
            loader=FileSystemLoader([HERE / "templates", HERE / "static"]),
            autoescape=True,
            undefined=StrictUndefined,
            auto_reload=False,
        )
        self._templates.filters["markdown"] = lambda text: Markup(_MARKDOWN.render(text))
        self._templates.filters["number"] = lambda value: f"{value:.12g}"
        self._templates.filters["in_zone"] = lambda at, zone: at.astimezone(ZoneInfo(zone))
        self._templates.globals |= {
            "t": self.say,
            "protocol": design.protocol,
            "message_css": Markup(markup.CSS),
            "debrief": design.debrief,
            "readings": design.pages,
            "watching": design.watching,
            "alerted": design.alerted,
            "script": design.script,
            "is_past_pilot": self._is_past_pilot,
            "is_used_up": is_used_up,
            "declining": DECLINING,
            "ticked_in": ticked_in,
            "switches": self.switches,
            "voice_text": {name: line for name, line in self.text.items() if name.startswith("voice_")},
        }
        call = self._templates.get_template("parts.html").module.call  # type: ignore[attr-defined]
        self._calls = {html.escape(it.line, quote=False): str(call(it)) for it in design.protocol.safety.crisis_lines}

    def say(self, name: str, /, **values: object) -> str:
        return re.sub(r"{(\w+)}", lambda found: str(values.get(found[1], found[0])), self.text[name])

    def render(self, template: str, /, **values: object) -> str:
        return self._templates.get_template(f"{template}.html").render(values)

    def response(self, template: str, /, status: int = 200, **values: object) -> HTMLResponse:
        return HTMLResponse(self.render(template, **values), status)

    def bubble(self, said: Message | StaffAction) -> dict[str, str]:
        """On one line, which Gradio's chat passes through. No text can make a link, an image or staff's label."""
        if isinstance(said, Message) and said.role is Role.COUNSELOR:
            drawn = markup.as_html(said.text)
            return {"role": said.role, "html": self._with_calls(drawn) if said.safety_state else drawn}
        typed = f'<p class="typed">{"<br>".join(str(escape(said.text or "")).splitlines())}</p>'
        if isinstance(said, Message) or said.act is Act.REPLIED:
            return {"role": Role.CLIENT, "html": typed}
        label = escape(self.text["from_staff"])
        return {"role": "staff", "html": f'<div class="from-staff"><strong>{label}</strong>{typed}</div>'}

    def _with_calls(self, drawn: str) -> str:
        """The protocol's own crisis lines can be tapped."""
        lines = "|".join(map(re.escape, sorted(self._calls, key=len, reverse=True)))
        return re.sub(rf"(?:{lines})(?![^<]*>)", lambda found: self._calls[found[0]], drawn)

    def step(self, step: Step, **values: object) -> str:
        """Each kind of step has a template of its name, as in consent.html for `ConsentStep`."""
        if isinstance(step, ChatStep):
            values["spent"] = timedelta(minutes=session_minutes(step.messages)) // timedelta(minutes=1)
        notice = f'<p class="dry-run">{escape(self.text["past_pilot"])}</p>' * self._is_past_pilot(step.participant)
        if can_fill(step):
            notice += self.render("pilot_buttons", is_consent=isinstance(step, ConsentStep))
        return notice + self.render(type(step).__name__.removesuffix("Step").lower(), step=step, **values)

    def _is_past_pilot(self, person: Participant) -> bool:
        return self._is_live and person.kind is Kind.PILOT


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

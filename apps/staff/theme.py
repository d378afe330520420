"""Makes Streamlit's pages look like the participant's, from the same palette."""

import re
from collections.abc import Mapping

from apps.staff.templates import TEMPLATES

_COLORS = TEMPLATES.get_template("colors.css").render()
_LIGHT, _DARK = (dict(re.findall(r"--([\w-]+): ([^;]+);", rule)) for rule in _COLORS.split(":root {")[1:])


def _scheme(colors: Mapping[str, str]) -> dict[str, object]:
    roles = {
        "primaryColor": "accent",
        "linkColor": "accent",
        "textColor": "ink",
        "codeTextColor": "ink",
        "codeBackgroundColor": "page",
        "borderColor": "rule",
        "backgroundColor": "card",
        "secondaryBackgroundColor": "page",
        "dataframeHeaderBackgroundColor": "page",
        "dataframeHeaderTextColor": "quiet",
        "sidebar.backgroundColor": "page",
        "sidebar.secondaryBackgroundColor": "card",
    }
    tones = {"red": ("warn", "warn-tint"), "green": ("accent", "tint"), "blue": ("note", "note-tint")}
    tones |= {"gray": ("quiet", "page")} | dict.fromkeys(["yellow", "orange"], ("caution", "caution-tint"))
    for tone, (text, background) in tones.items():
        roles |= {f"{tone}TextColor": text, f"{tone}BackgroundColor": background}
    charts = {"chartCategoricalColors": [colors[name] for name in ("accent", "open", "missed", "unused")]}
    return {**{role: colors[name] for role, name in roles.items()}, **charts}


OPTIONS = {
    "theme.font": _LIGHT["font"],
    "theme.codeFont": "ui-monospace, monospace",
    "theme.headingFontSizes": ["1.75rem", "1.45rem", "1.1rem", "1rem", "1rem", "1rem"],
    "theme.headingFontWeights": [650] * 6,
    "theme.metricValueFontSize": "1.6rem",
    "theme.metricValueFontWeight": 650,
    "theme.baseRadius": "10px",
    "theme.buttonRadius": "22px",
    "theme.showWidgetBorder": True,
    **{f"theme.light.{role}": value for role, value in _scheme(_LIGHT).items()},
    **{f"theme.dark.{role}": value for role, value in _scheme(_DARK).items()},
}

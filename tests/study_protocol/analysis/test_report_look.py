"""The report's colors, which are the product's in light and dark."""

import re
from pathlib import Path

import pandas as pd

from study_protocol.analysis.report import figures

ROOT = Path(__file__).parents[3]


def colors(*paths):
    return re.findall(r"--([\w-]+): (#\w+);", "".join((ROOT / path).read_text("utf-8") for path in paths))


def test_the_report_has_the_colors_of_the_participants_pages():
    on_screen = colors("study_protocol/analysis/report/page.css")[:-1]  # the last is the paper's
    assert len(on_screen) > 20 and set(on_screen) <= set(colors("apps/participant/static/colors.css"))


def test_a_figure_takes_the_pages_colors_and_its_words_are_left_alone():
    means = pd.DataFrame({"arm": ["a", "b"], "score": [1.0, 2.0]})
    svg = figures.box_plots(means, {"score": 'style="fill: #ffffff"'}, {"a": 0, "b": 1})
    shown = figures.themed(svg)
    assert "var(" not in svg and "fill: var(--card, #ffffff)" in shown and "fill: var(--blue, #0072b2)" in shown
    assert re.search(r">style=\S+fill: #ffffff", shown) and ": #000000" not in shown
    styles = colors("study_protocol/analysis/report/page.css", "study_protocol/analysis/report/report.css")
    assert set(re.findall(r"var\(--(\w+)", shown)) <= dict(styles).keys()

"""The report's figures, as SVG whose text the browser draws, in any script."""

import io
import re
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import ceil
from threading import Lock
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.cbook import boxplot_stats
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, MaxNLocator

from study_protocol.analysis.statistics.comparison import describe

WIDTH = 9.0  # inches, like every length here
# Okabe and Ito's, which stay distinct to colour-blind readers. Markers tell the arms apart in grey print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
_MARKERS = "os^Dv<>"
# The name that the page's styles know each colour by, so that a figure follows the page into the dark.
_THEMED = {"#ffffff": "card", "#000000": "ink", "#555555": "quiet", "#777777": "edge", "#f3f7f6": "tint"}
_THEMED |= {"#c8c8c8": "rule", "#0072b2": "blue", "#d55e00": "orange", "#009e73": "green", "#56b4e9": "sky"}
_ON_DARK_CELLS, _ON_LIGHT_CELLS = "#fafafa", "#111111"  # a heat map's cells are the same in light and dark
_MOST_VECTOR_POINTS = 200
_MOST_NUMBERED_DAYS = 21
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "report",
    "text.parse_math": False,
    "font.family": "sans-serif",
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.edgecolor": "#777777",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
}
Places = Mapping[str, int]
"""The arms to draw, each with its place among all of the study's."""
PARAGRAPH = "\n\n"
BOXES = "Each point is one person’s mean. With five people or more, a box shows the median and quartiles."
_ONE_AT_A_TIME = Lock()  # Matplotlib's settings belong to the whole process


def themed(svg: str) -> str:
    """For the page. The file that a reader saves keeps its own colours."""

    def by_name(colour: re.Match[str]) -> str:
        return f"var(--{_THEMED[colour[0]]}, {colour[0]})"

    return re.sub(r'<[^<>]* style="[^"]*"', lambda tag: re.sub(f"(?<=: )(?:{'|'.join(_THEMED)})", by_name, tag[0]), svg)


def boxes_caption(are_means: bool) -> str:
    return BOXES if are_means else BOXES.replace("’s mean", "")


def box_plots(means: pd.DataFrame, titles: Mapping[str, str], arms: Places) -> str:
    """A panel for each column of `titles`, with a point for each row of `means`."""
    with _drawing():
        figure, panels = _grid(titles, arms, height=(0.25 + 0.3 * len(arms)) * (1 + (len(titles) == 1)), left=0.15)
        for column, axes in panels.items():
            _boxes(axes, means, [column], arms)
            axes.set_yticks([])
        return _svg(figure)


def item_plots(means: pd.DataFrame, labels: Mapping[str, str], arms: Places) -> str:
    """One panel with a row for each column of `labels`, all on one scale."""
    with _drawing():
        height = len(labels) * max(0.42, 0.1 + 0.16 * len(arms))
        figure, panels = _grid({"": ""}, arms, height=height, left=3.6, title=0)
        axes = panels[""]
        _boxes(axes, means, list(labels), arms)
        axes.set_yticks(range(len(labels)), [_wrapped(label, 50) for label in labels.values()])
        return _svg(figure)


def day_plots(visits: pd.DataFrame, titles: Mapping[str, str], arms: Places) -> str:
    """Each arm's mean by day, with its 95% interval where three people or more give one."""
    with _drawing():
        figure, panels = _grid(titles, arms, height=1.25 if len(titles) > 2 else 2.2, left=0.55)
        span = visits["day"].max() - visits["day"].min()
        for column, axes in panels.items():
            for place, (arm, colour, marker) in enumerate(_looks(arms)):
                theirs = visits[visits["arm"] == arm].dropna(subset=column).groupby("day")[column]
                described = {day: describe(values) for day, values in theirs}
                days = pd.DataFrame(described, ["n", "mean", "ci_low", "ci_high"]).T
                at = days.index.to_numpy(float) + max(0.2, span / 40) * (place - (len(arms) - 1) / 2) / len(arms)
                axes.plot(at, days["mean"], color=colour, marker=marker, markersize=3.5, linewidth=1.2)
                enough = (days["n"] > 2).to_numpy()
                axes.vlines(at[enough], days["ci_low"][enough], days["ci_high"][enough], colour, linewidth=0.8)
            _day_axis(axes, sorted(visits["day"].unique()))
        return _svg(figure)


def share_plots(percents: Mapping[str, pd.DataFrame], arms: Places) -> str:
    """A panel for each title, from a row a day and a column an arm."""
    with _drawing():
        figure, panels = _grid({title: title for title in percents}, arms, height=1.6, left=0.55)
        for title, axes in panels.items():
            for arm, colour, marker in _looks(arms):
                if arm in (shares := percents[title]):
                    axes.plot(shares[arm], color=colour, marker=marker, markersize=3.5, linewidth=1.2, clip_on=False)
            _day_axis(axes, list(percents[title].index))
            axes.set(ylim=(0, 108), yticks=range(0, 101, 25))
        return _svg(figure)


def _day_axis(axes: Axes, days: Sequence[float]) -> None:
    margin = max(0.4, (days[-1] - days[0]) / 30)
    axes.set_xlim(days[0] - margin, days[-1] + margin)
    axes.xaxis.set_major_locator(FixedLocator(days[:: ceil(len(days) / 4)]))
    axes.xaxis.set_major_formatter("Day {x:.0f}")
    axes.yaxis.set_major_locator(MaxNLocator(4))


def heat_map(means: pd.DataFrame, labels: Sequence[str], highest: float) -> str:
    """A cell for each of `means`, whose columns are days. It is hatched where missing, and numbered if there is room."""
    with _drawing():
        rows, days, left = len(means), means.columns.to_numpy(float), 3.1
        figure = Figure((WIDTH, whole := (height := 0.19 * rows) + 0.85))
        axes = figure.add_axes((left / WIDTH, 0.55 / whole, (WIDTH - left - 0.1) / WIDTH, height / whole))
        axes.patch.set(hatch="////", edgecolor="#c8c8c8")
        edges, values = np.append(days, days[-1] + 1) - 0.5, means.to_numpy(float)
        cells = axes.pcolormesh(edges, np.arange(rows + 1) - 0.5, values, cmap="YlOrBr", vmin=0, vmax=highest or 1)
        cells.set_rasterized(len(days) > _MOST_NUMBERED_DAYS)
        for row, column in np.argwhere(~np.isnan(values)) if len(days) <= _MOST_NUMBERED_DAYS else ():
            ink = _ON_DARK_CELLS if (value := values[row, column]) > 0.65 * highest else _ON_LIGHT_CELLS
            axes.text(days[column], row, f"{value:.1f}", ha="center", va="center", size=7, color=ink)
        axes.set_yticks(range(rows), [_wrapped(label, 54, 1) for label in labels], size=8)
        axes.set_ylim(rows - 0.5, -0.5)
        axes.xaxis.set_major_locator(MaxNLocator(14, integer=True, min_n_ticks=1))
        axes.tick_params(length=0, labeltop=True, labelbottom=False)
        axes.annotate("Day", (0, 1), (-6, 4), "axes fraction", "offset points", ha="right")
        key = figure.add_axes((left / WIDTH, 0.28 / whole, 2 / WIDTH, 0.12 / whole))
        figure.colorbar(cells, key, orientation="horizontal")
        return _svg(figure)


def flow_diagram(entered: str, excluded: str, allocated: str, stages: Mapping[str, Sequence[str]]) -> str:
    """The CONSORT diagram. Each of `stages` has a box for each arm. The first line of a `PARAGRAPH` is its heading."""
    with _drawing():
        figure = Figure()
        axes = figure.add_axes((0, 0, 1, 1), frameon=False, xticks=[], yticks=[])
        arms = len(next(iter(stages.values())))
        width, size, gap = (WIDTH - 0.45) / arms, 9 if arms < 4 else 7.5, 0.25
        centres, middle = 0.4 + width * (np.arange(arms) + 0.5), (WIDTH + 0.35) / 2

        def boxes(texts: Sequence[str], at: Sequence[float], top: float, wide: float, least: int = 1) -> float:
            wrapped = [list(_lines(text, int(wide * 130 / size))) for text in texts]
            bottom = top + 0.16 + size / 72 * 1.45 * max(least, *map(len, wrapped))
            for centre, lines in zip(at, wrapped, strict=True):
                left, right = centre - wide / 2, centre + wide / 2
                axes.fill_between([left, right], top, bottom, facecolor="#f3f7f6", edgecolor="#555555", linewidth=0.7)
                for place, (line, weight) in enumerate(lines):
                    baseline = top + 0.06 + size / 72 * (1.45 * place + 1.05)
                    axes.text(left + 0.08, baseline, line, size=size, weight=weight)
            return bottom

        def line(xs: Sequence[float], ys: Sequence[float], head: str = "") -> None:
            axes.plot(xs, ys, color="#555555", linewidth=0.7, marker=head, markevery=[1], markersize=4)

        below_entry = boxes([entered], [middle], 0.05, 2.8)
        below_exclusion = boxes([excluded], [middle + 2.5], below_entry + 0.1, 3.2)
        line([middle, middle + 0.87], [(below_entry + 0.1 + below_exclusion) / 2] * 2, ">")
        line([middle] * 2, [below_entry, below_exclusion + 0.07], "v")
        top = boxes([allocated], [middle], below_exclusion + 0.1, 2.8) + 0.12
        line([middle] * 2, [top - 0.12, top])
        line([centres[0], centres[-1]], [top] * 2)
        axes.text(0.15, top / 2, "Enrollment", rotation=90, ha="center", va="center", color="#555555")
        for stage, texts in stages.items():
            for centre in centres:
                line([centre] * 2, [top, top + gap - 0.03], "v")
            bottom = boxes(texts, list(centres), top + gap, min(width - 0.1, 3.2), len(stage) // 4)
            axes.text(0.15, (top + gap + bottom) / 2, stage, rotation=90, ha="center", va="center", color="#555555")
            top = bottom
        axes.set(xlim=(0, WIDTH), ylim=(top + 0.1, 0))
        figure.set_size_inches(WIDTH, top + 0.1)
        return _svg(figure)


def _lines(text: str, width: int) -> Iterator[tuple[str, str]]:
    """Each with its weight."""
    for paragraph in text.split(PARAGRAPH):
        for place, line in enumerate(paragraph.split("\n")):
            yield from ((part, "normal" if place else "bold") for part in _wrapped(line, width, 3).split("\n"))


@contextmanager
def _drawing() -> Iterator[None]:
    with _ONE_AT_A_TIME, rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _looks(arms: Places) -> Iterator[tuple[str, str, str]]:
    return ((arm, _COLOURS[at % len(_COLOURS)], _MARKERS[at % len(_MARKERS)]) for arm, at in arms.items())


def _grid(
    titles: Mapping[str, str], arms: Places, *, height: float, left: float, title: float = 0.45
) -> tuple[Figure, dict[str, Axes]]:
    """Laid out by arithmetic, since Matplotlib's layout engines draw everything twice."""
    across, key = min(3, len(titles)), 0.1 + 0.2 * ceil(len(arms) / 4)
    cell, tall = WIDTH / across, title + height + 0.3
    figure = Figure((WIDTH, whole := key + tall * ceil(len(titles) / across)))
    panels = {}
    for place, (name, words) in enumerate(titles.items()):
        x, y = cell * (place % across) + left, whole - key - tall * (place // across) - title - height
        panels[name] = figure.add_axes((x / WIDTH, y / whole, (cell - left - 0.2) / WIDTH, height / whole))
        panels[name].set_title(_wrapped(words, int(cell * 12.5)), x=(0.15 - left) / (cell - left - 0.2))
    marks = [Line2D([], [], color=colour, marker=marker, linestyle="") for _, colour, marker in _looks(arms)]
    figure.legend(marks, [_wrapped(arm, 28, 1) for arm in arms], loc="upper left", ncols=4, frameon=False, borderpad=0)
    return figure, panels


def _boxes(axes: Axes, means: pd.DataFrame, columns: Sequence[str], arms: Places) -> None:
    """Quartiles of fewer than five people would say nothing, so they have their points alone."""
    jitter, step = np.random.default_rng(0), 0.85 / len(arms)
    for place, (arm, colour, marker) in enumerate(_looks(arms)):
        xs, ys, outline = list[float](), list[float](), list[tuple[float, float]]()
        for row, column in enumerate(columns):
            values = means.loc[means["arm"] == arm, column].dropna().to_numpy(float)
            at, half = row + step * (place - (len(arms) - 1) / 2), step * 0.36
            xs += values.tolist()
            ys += (at + jitter.uniform(-0.6, 0.6, len(values)) * half).tolist()
            if len(values) >= 5:
                outline += _outline(boxplot_stats(values)[0], at, half)
        many = len(means) > _MOST_VECTOR_POINTS
        size, alpha = (1.5, 0.25) if many else (5, 0.8) if len(means) <= 30 and len(columns) == 1 else (3.2, 0.65)
        axes.plot(xs, ys, marker, color=colour, markersize=size, markeredgewidth=0, alpha=alpha, rasterized=many)
        axes.plot(*np.reshape(outline, (-1, 2)).T, color=colour, linewidth=0.8)
    axes.set_ylim(len(columns) - 0.5, -0.5)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)


def _outline(box: Mapping[str, float], at: float, half: float) -> list[tuple[float, float]]:
    """A box and its whiskers as one broken line, which is drawn many times faster than Matplotlib's own boxes."""
    low, high, top, bottom, gap = box["q1"], box["q3"], at - half, at + half, (np.nan, np.nan)
    edges = [(low, top), (high, top), (high, bottom), (low, bottom), (low, top), gap]
    whiskers = [(box["whislo"], at), (low, at), gap, (high, at), (box["whishi"], at), gap]
    return [*edges, *whiskers, (box["med"], top), (box["med"], bottom), gap]


def _wrapped(text: str, width: int, lines: int = 2) -> str:
    return textwrap.fill(text, width, max_lines=lines, placeholder="…")


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", dpi=150, metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return "<svg" + text.getvalue().partition("<svg")[2]

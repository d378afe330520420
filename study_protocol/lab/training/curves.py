"""The course of a training run, as numbers and as a plot."""

import csv
from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields
from enum import StrEnum
from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator


class TrainingStage(StrEnum):
    SFT = "sft"
    DPO = "dpo"


class Curve(StrEnum):
    TRAINING_LOSS = "training_loss"
    VALIDATION_LOSS = "validation_loss"
    REWARD_MARGIN = "reward_margin"


@dataclass(frozen=True)
class Point:
    stage: TrainingStage
    measure: Curve
    step: int
    value: float


_PANELS = {
    "Supervised fine-tuning: loss": (TrainingStage.SFT, [Curve.TRAINING_LOSS, Curve.VALIDATION_LOSS]),
    "DPO: loss": (TrainingStage.DPO, [Curve.TRAINING_LOSS]),
    "DPO: reward margin": (TrainingStage.DPO, [Curve.REWARD_MARGIN]),
}


def write_curves(points: Sequence[Point], folder: Path) -> None:
    with (folder / "curves.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([[each.name for each in fields(Point)], *map(astuple, points)])
    curves = _curves(points)
    panels = {title: shown for title, shown in _PANELS.items() if (shown[0], Curve.TRAINING_LOSS) in curves}
    figure = Figure(figsize=(4.2 * len(panels), 3.4), layout="constrained")
    row = figure.subplots(1, len(panels), squeeze=False)[0]
    for axes, (title, (stage, measures)) in zip(row, panels.items(), strict=True):
        for measure, colour in zip(measures, ("#0072b2", "#d55e00"), strict=False):
            curve = curves[stage, measure]
            marker = "o" if len(curve) <= 30 else ""
            axes.plot(list(curve), list(curve.values()), color=colour, marker=marker, ms=3, label=measure.split("_")[0])
        axes.set(title=title, xlabel="Step")
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
        axes.spines[["top", "right"]].set_visible(False)
        if len(measures) > 1:
            axes.legend(frameon=False)
    figure.savefig(folder / "curves.png", dpi=150)


def summary(points: Sequence[Point], epochs: int) -> list[dict[str, object]]:
    """Where each curve starts and ends. Batches differ, so in training those are means over an epoch, or half of one."""
    rows: list[dict[str, object]] = []
    for (stage, measure), curve in _curves(points).items():
        values = list(curve.values())
        span = 1 if measure is Curve.VALIDATION_LOSS else max(1, len(values) // max(2, epochs))
        start, end = (round(fmean(part), 4) for part in (values[:span], values[-span:]))
        rows.append({"stage": stage, "measure": measure, "steps": max(curve), "start": start, "end": end})
    return rows


def _curves(points: Sequence[Point]) -> dict[tuple[TrainingStage, Curve], dict[int, float]]:
    curves: dict[tuple[TrainingStage, Curve], dict[int, float]] = {}
    for point in points:
        curves.setdefault((point.stage, point.measure), {})[point.step] = point.value
    return curves

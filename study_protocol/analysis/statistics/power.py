"""What a sample can detect: a two-sided t test with 80% power, between two equal arms or within one."""

from bisect import bisect_left
from math import sqrt

from scipy.optimize import brentq
from scipy.special import nctdtr, stdtrit

from study_protocol.protocol import Protocol

POWER, ALPHA = 0.8, 0.05
_MOST_PEOPLE = 10_000_000


def power_statement(protocol: Protocol) -> str:
    arms, effect = len(protocol.arms), protocol.analysis.smallest_effect
    paired, each = arms == 1, " an arm" * (arms > 1)
    size, needed = "a change of dz" if paired else "d", people_needed(effect, paired=arms == 1)
    need = f"Detecting {size} = {effect:g} needs {needed:,} people{each}{f', {needed * arms:,} in all' * (arms > 1)}."
    if protocol.sample_size is None:
        return f"{need} Set sample_size to see what your sample can detect."
    if (per_arm := protocol.sample_size // arms) < 2:
        return f"The planned sample is too small for any test. {need}"
    return (
        f"The planned {per_arm:,} people{each} give 80% power for {size} ≥ {detectable_effect(per_arm, paired=paired):.2f} "
        f"on one outcome, at a two-sided α of .05. {need}"
    )


def detectable_effect(per_arm: int, *, paired: bool = False) -> float:
    """The smallest standardized difference that two people an arm or more can detect."""
    high = 0.01
    while _power(high, per_arm, paired) < POWER:
        high *= 2
    return float(brentq(lambda effect: _power(effect, per_arm, paired) - POWER, 0, high))


def people_needed(effect: float, *, paired: bool = False) -> int:
    """In each arm."""
    high = 2
    while high < _MOST_PEOPLE and _power(effect, high, paired) < POWER:
        high *= 2
    return bisect_left(range(high), POWER, lo=2, key=lambda people: _power(effect, people, paired))


def _power(effect: float, per_arm: int, paired: bool) -> float:
    """The chance of significance in the wrong direction is not counted."""
    arms = 1 if paired else 2
    df = arms * (per_arm - 1)
    return 1 - float(nctdtr(df, effect * sqrt(per_arm / arms), stdtrit(df, 1 - ALPHA / 2)))

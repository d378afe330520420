"""What a sample can detect: a two-sided t test with 80% power, between two arms or within one.

Power is from the noncentral t, on the weakest primary comparison. Attrition shrinks each arm, and a baseline that
correlates at r leaves 1 - r² of the variance. With several arms against the reference, α is divided among them, as in
the first step of Holm's correction.
"""

from bisect import bisect_left
from dataclasses import dataclass
from math import ceil, sqrt

from scipy.optimize import brentq
from scipy.special import nctdtr, stdtrit

from study_protocol.protocol import Design
from study_protocol.protocol.arms import factor_labels

POWER, ALPHA = 0.8, 0.05
USUAL_ATTRITION = 0.2
_MOST_PEOPLE = 10_000_000


@dataclass(frozen=True)
class Assumptions:
    """`shares` are those of the whole sample on each side of the weakest primary comparison, the smaller first.

    With one, the test is of change within an arm.
    """

    shares: tuple[float, ...]
    correlation: float = 0
    attrition: float = 0
    alpha: float = ALPHA

    def power(self, effect: float, people: float) -> float:
        """The chance of significance in the wrong direction is not counted."""
        sizes = [people * share * (1 - self.attrition) for share in self.shares]
        if min(sizes) < 2 - 1e-9:
            return 0
        df = sum(sizes) - len(sizes) - (self.correlation > 0)
        error = sqrt(sum(1 / size for size in sizes) * (1 - self.correlation**2))
        power = float(nctdtr(df, effect / error, stdtrit(df, 1 - self.alpha / 2)))
        return 1 - power if power >= 0 else 1  # far out in the tail, SciPy gives NaN

    def detectable_effect(self, people: int) -> float | None:
        if not self.power(1, people):
            return None
        high = 0.01
        while self.power(high, people) < POWER:
            high *= 2
        return float(brentq(lambda effect: self.power(effect, people) - POWER, 0, high))

    def people_needed(self, effect: float) -> int:
        """Over all arms."""
        return bisect_left(range(_MOST_PEOPLE), POWER, key=lambda people: self.power(effect, people))


def assumptions(design: Design) -> Assumptions:
    protocol, plan = design.protocol, design.protocol.analysis
    endpoint, (reference, *others) = design.primary, design.arms_with(plan.primary_outcome) or [""]
    usual = USUAL_ATTRITION if endpoint.series and not protocol.is_one_sitting else 0
    attrition = usual if plan.expected_attrition is None else plan.expected_attrition
    share = {arm: ratio / sum(protocol.ratios.values()) for arm, ratio in protocol.ratios.items()}
    if not others:
        return Assumptions((share.get(reference, 1),), attrition=attrition)
    correlation = plan.baseline_correlation if endpoint.baseline else 0
    if design.has_main_effects:
        cells = [share[name] for name, arm in protocol.arms.items() if arm.factors]
        side = len(cells) ** 2 / sum(1 / cell for cell in cells) / max(map(len, factor_labels(protocol.arms).values()))
        return Assumptions((side, side), correlation, attrition)
    shares = sorted([share[reference], min(share[arm] for arm in others)])
    return Assumptions(tuple(shares), correlation, attrition, ALPHA / len(others))


def sample_needed(design: Design) -> int:
    """To detect the smallest effect in every primary comparison, in whole shares of the ratio."""
    unit = sum(design.protocol.ratios.values())
    return ceil(assumptions(design).people_needed(design.protocol.analysis.smallest_effect) / unit) * unit


def power_statement(design: Design) -> str:
    protocol, assumed, needed = design.protocol, assumptions(design), sample_needed(design)
    size = "a change of dz" if len(assumed.shares) == 1 else "a main effect of d" if design.has_main_effects else "d"
    told = [f"Detecting {size} = {protocol.analysis.smallest_effect:g} needs {_people(design, needed)}."]
    if protocol.sample_size is None:
        told.append("Set sample_size to see what your sample can detect.")
    elif (effect := assumed.detectable_effect(protocol.sample_size)) is None:
        told.insert(0, "The planned sample is too small for any test.")
    else:
        planned = f"The planned {_people(design, protocol.sample_size)} give 80% power for {size} ≥ {effect:.2f}"
        told.insert(0, f"{planned} on the primary outcome, at a two-sided α of {f'{assumed.alpha:.2g}'.lstrip('0')}.")
    lost = f"{assumed.attrition:.0%} give no outcome" if assumed.attrition else "everyone gives the outcome"
    adjusted = f", and that it correlates at {assumed.correlation:g} with its baseline" * (assumed.correlation > 0)
    return " ".join([*told, f"This assumes that {lost}{adjusted}."])


def _people(design: Design, count: int) -> str:
    ratios = design.protocol.ratios
    if len(ratios) == 1:
        return f"{count:,} people"
    is_equal = max(ratios.values()) == 1
    split = f"{count // len(ratios):,} an arm" if is_equal else f"in the ratio {':'.join(map(str, ratios.values()))}"
    return f"{count:,} people ({split})"

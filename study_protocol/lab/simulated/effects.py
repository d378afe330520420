"""Planting an effect: how far answers, or the time taken to write, must move for an outcome to differ by so much.

The standard deviation is the one in Hedges' g: pooled over the two arms, of each person's value or mean over visits.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import copysign, sqrt
from random import Random
from statistics import NormalDist, covariance, fmean, variance

from core.errors import InputError
from core.files.reading import suggest
from study_protocol.instruments import score
from study_protocol.lab.simulated import answers, habits
from study_protocol.lab.simulated.answers import Respondent
from study_protocol.protocol import Design
from study_protocol.protocol.endpoints import ScoredOutcome
from study_protocol.store.tables import Stage

BY_PACE = "session_minutes", "minutes_without_waiting", "response_seconds"
_PEOPLE, _HALVINGS = 500, 9
_MOST_SHIFT = 0.75  # of an item's range. Past it, nearly everyone gives the end of the scale
_MOST_QUICKER, _MOST_SLOWER = 40, 300  # seconds, so that writing takes some time, and no gap counts as a break


@dataclass(frozen=True)
class Effect:
    """In `arms`, it moves the `items` of a `form`, which is an occasion and a key, or adds `seconds` to each message."""

    outcome: str
    size: float
    reference: str
    arms: list[str]
    form: tuple[str, str] | None = None
    items: Mapping[int, float] = field(default_factory=dict)
    seconds: float = 0

    def __str__(self) -> str:
        return f"{self.outcome} moved by {self.size:+g} standard deviations in {', '.join(self.arms)} against {self.reference}"


def plan_effects(design: Design, sizes: Mapping[str, float], turns: int, adherence: float) -> list[Effect]:
    """Raises `InputError` for one that cannot be planted."""
    effects: list[Effect] = []
    for outcome, size in sizes.items():
        try:
            effect = _plan(design, outcome, size, turns, adherence)
            for other in effects:
                if other.form == effect.form and (effect.form is None or other.items.keys() & effect.items.keys()):
                    raise InputError(f"it moves together with {other.outcome}. Keep one of the two.")
        except InputError as error:
            raise InputError(f"--effect {outcome}: {error}") from None
        effects.append(effect)
    return effects


def plantable(design: Design) -> list[str]:
    return [
        name for name, it in design.endpoints.items() if name in BY_PACE or (it.scored and name == it.scored.column)
    ]


def _plan(design: Design, outcome: str, size: float, turns: int, adherence: float) -> Effect:
    protocol, endpoint = design.protocol, design.endpoint(outcome)
    possible = plantable(design)
    if endpoint is None:
        raise InputError(f"this study does not measure it. {suggest(outcome, possible)}")
    if endpoint.column not in possible:
        raise InputError(
            f"it follows from the clients' scripts, --turns or the model. Choose among {', '.join(possible)}."
        )
    if len(arms := design.arms_with(outcome)) < 2:
        raise InputError("fewer than two arms have this measure, so there is no difference to plant.")
    is_mean = endpoint.is_of_visits and not endpoint.day
    if scored := endpoint.scored:
        times = len(protocol.days_of(scored.instrument.key)) * adherence if is_mean else 1
        items = _shifts(scored, _shift_for(design, scored, arms[1], size, max(1, times)))
        return Effect(outcome, size, arms[0], arms[1:], (scored.occasion, scored.instrument.key), items)
    messages = turns * max(1, len(protocol.visit_days) * adherence * is_mean)
    spread = sqrt(habits.BETWEEN_PEOPLE**2 + habits.BETWEEN_MESSAGES**2 / messages)
    _require_within(size, (_MOST_SLOWER if size > 0 else -_MOST_QUICKER) / spread)
    return Effect(outcome, size, arms[0], arms[1:], seconds=size * spread)


def _shifts(scored: ScoredOutcome, shift: float) -> dict[int, float]:
    scale = scored.instrument.scores[scored.scale]
    return {number: -shift if number in scale.reverse else shift for number in scale.items}


def _shift_for(design: Design, scored: ScoredOutcome, arm: str, size: float, times: float) -> float:
    """Found by trial, since answers are rounded, end with their scale, and come only from those who are eligible."""
    outlooks = _eligible_outlooks(design)

    def moments(shift: float) -> tuple[float, float]:
        """The mean, and the variance of a person's mean over `times` forms. Every shift meets the same noise."""
        shifts, chance, pairs = _shifts(scored, shift), Random(0), []
        for outlook in outlooks:
            forms = (Respondent(chance, outlook).answers(scored.instrument, arm, shifts) for _ in range(2))
            first, second = (score(scored.instrument, form)[scored.scale] for form in forms)
            pairs += [] if first is None or second is None else [(first, second)]
        if len(pairs) < _PEOPLE / 10:
            return 0, 0
        values, lasting = [value for pair in pairs for value in pair], max(0, covariance(*zip(*pairs, strict=True)))
        return fmean(values), lasting + max(0, variance(values) - lasting) / times

    mean, spread = moments(0)
    if not spread:
        raise InputError("simulated people all get the same score on it, or none, so it cannot be moved.")

    def size_at(shift: float) -> float:
        moved, moved_spread = moments(shift)
        return (moved - mean) / sqrt((spread + moved_spread) / 2)

    near, far = 0.0, copysign(_MOST_SHIFT, size)
    _require_within(size, size_at(far))
    for _ in range(_HALVINGS if size else 0):
        middle = (near + far) / 2
        near, far = (middle, far) if abs(size_at(middle)) < abs(size) else (near, middle)
    return (near + far) / 2 if size else 0


def _eligible_outlooks(design: Design) -> list[float]:
    forms, rules = design.protocol.questionnaires, design.protocol.safety.screen_out
    screened = [(when, key) for when, key in forms.asked if any(rule.instrument == key for rule in rules)]
    spread, chance = NormalDist(answers.OUTLOOK, answers.BETWEEN_PEOPLE), Random(0)
    people = [Respondent(chance, spread.inv_cdf((place + 0.5) / _PEOPLE)) for place in range(_PEOPLE)]
    for when, key in screened:
        for person in people if when in (Stage.INTAKE, Stage.PRE_TEST) else ():
            person.eligible_answers(design.instruments[key], Stage(when), rules)
    return [person.outlook for person in people]


def _require_within(size: float, most: float) -> None:
    if abs(size) > abs(most):
        raise InputError(f"it can be moved that way by {int(abs(most) * 10) / 10:g} standard deviations at the most.")

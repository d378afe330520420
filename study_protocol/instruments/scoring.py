"""The one scorer. What differs between instruments is in their definitions."""

from collections.abc import Mapping
from math import fsum

from core.errors import InputError
from study_protocol.instruments.schema import NOT_OBSERVABLE, Instrument, Scale


def score(instrument: Instrument, answers: Mapping[int, float | str | None]) -> dict[str, float | None]:
    """Each of the instrument's scores, from answers by item number. One with too few answers is None."""
    parsed: dict[int, float | str | None] = {}
    for number, answer in answers.items():
        if number not in range(1, len(instrument.items) + 1):
            raise InputError(f"{instrument.key} has no item {number!r}. They run from 1 to {len(instrument.items)}.")
        try:
            is_unobserved = instrument.not_observable and answer == NOT_OBSERVABLE
            parsed[number] = NOT_OBSERVABLE if is_unobserved else instrument.items[number - 1].parse(answer)
        except InputError as error:
            raise InputError(f"{instrument.key}, item {number}: {answer!r:.40} cannot be scored. {error}") from None
    values = {number: value for number, value in parsed.items() if isinstance(value, float)}
    skipped = _skipped(instrument, parsed)
    values = {number: values[number] for number in values.keys() - instrument.hidden(parsed)}
    return {name: _compute(instrument, scale, values, skipped) for name, scale in instrument.scores.items()}


def score_range(instrument: Instrument, name: str) -> tuple[float, float]:
    """The lowest and the highest that a score can be, with its conditional items shown or skipped."""
    scale = instrument.scores[name]
    if scale.method == "check":
        return 0, 1
    items = {number: instrument.items[number - 1] for number in scale.items}
    ends = [
        {number: it.max if highest != (number in scale.reverse) else it.min for number, it in items.items()}
        for highest in (False, True)
    ]
    conditional = {number for number, item in items.items() if item.only_if}
    found = [_compute(instrument, scale, values, skipped) for values in ends for skipped in (set[int](), conditional)]
    possible = [each for each in found if each is not None]
    return min(possible), max(possible)


def _skipped(instrument: Instrument, answers: Mapping[int, object]) -> set[int]:
    """Hidden by an answer. An item that is hidden for want of one might have applied, and so is missing."""
    hidden, skipped = instrument.hidden(answers), set[int]()
    for number in sorted(hidden):
        earlier = instrument.leading_to(number)[1]
        was_answered = earlier not in hidden and instrument.items[earlier - 1].numbers_in(answers.get(earlier))
        if was_answered or earlier in skipped:
            skipped.add(number)
    return skipped


def _compute(instrument: Instrument, scale: Scale, values: dict[int, float], skipped: set[int]) -> float | None:
    items = {number: instrument.items[number - 1] for number in scale.items if number not in skipped}
    unobserved = {number for number in items if instrument.not_observable and values.get(number) == NOT_OBSERVABLE}
    declined = {number for number, item in items.items() if item.is_declined(values.get(number))}
    # Only a mean keeps its meaning over fewer items, so elsewhere "not observable" counts as missing.
    wanted = [number for number in items if scale.method != "mean" or number not in unobserved]
    given = [(n, items[n], values[n]) for n in wanted if n in values and n not in unobserved and n not in declined]
    if not given or len(wanted) - len(given) > max(scale.max_missing, min(len(declined), scale.max_declined)):
        return None
    if scale.method == "check":
        return float(all(value == item.expected for _, item, value in given))
    points = fsum(
        (item.min + item.max - value if number in scale.reverse else value) - (item.min if scale.from_zero else 0)
        for number, item, value in given
    )
    weight = len(wanted) if scale.method == "sum" else 1
    # Rounded so that floating-point dust cannot carry a score across a published cut-off.
    return round(points * weight / len(given) * scale.multiplier, 10)

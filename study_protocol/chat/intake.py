"""What a person answered before allocation, in words, for a counselor that reads the intake."""

from collections.abc import Iterator, Mapping

from sqlmodel import Session, col, select

from study_protocol.instruments import Instrument, Item, ItemKind, Scale, score, score_range
from study_protocol.store.responses import definition, standing
from study_protocol.store.tables import BEFORE_AN_ARM, Answer, Form, Stage

LARGEST_NUMBER = 1000
"""A question that takes more could be asking for a phone number, a postal code or a student's id."""


def intake_lines(session: Session, who: str) -> list[str]:
    """The intake's answers and the pre-test's scores. Free text is left out, since it may say who they are."""
    before = col(Form.stage).in_(BEFORE_AN_ARM), col(Form.submitted_at).is_not(None)
    given = select(Form, Answer).join(Answer).where(Form.participant_id == who, *before)
    rows, lines = session.exec(given.order_by(col(Form.id))).all(), list[str]()
    for form in {form.id: form for form, _ in rows}.values():
        instrument = definition(session, form.version)
        answers = standing(answer for _, answer in rows if answer.form_id == form.id)
        if form.stage is Stage.INTAKE:
            lines += _answers(instrument, answers)
        lines += _scores(instrument, answers)
    return [" ".join(line.split()) for line in lines]


def _answers(instrument: Instrument, answers: Mapping[int, float | str]) -> Iterator[str]:
    for number, value in answers.items():
        item = instrument.items[number - 1]
        may_identify = item.kind is ItemKind.number and item.max > LARGEST_NUMBER
        if item.numbers_in(value) and not (may_identify or item.expected is not None):
            yield f"{item.text} — {_in_words(item, value)}" if item.text else _in_words(item, value)


def _in_words(item: Item, value: float | str) -> str:
    if isinstance(value, str):
        return item.meaning(value) or ""
    if item.kind is ItemKind.number:
        return f"{value:g}"
    return item.labels.get(int(value)) or f"{value:g}, from {_end(item, item.min)} to {_end(item, item.max)}"


def _end(item: Item, value: float) -> str:
    label = item.labels.get(int(value)) or (item.right if value == item.max else item.left)
    return f"“{label}” ({value:g})" if label else f"{value:g}"


def _scores(instrument: Instrument, answers: Mapping[int, float | str]) -> Iterator[str]:
    for name, value in score(instrument, answers).items():
        if value is None or (scale := instrument.scores[name]).method == "check":
            continue
        title = instrument.name + ("" if name == "total" else f", {name.replace('_', ' ')}")
        low, high = score_range(instrument, name)
        norms = "" if instrument.has_stand_ins else scale.norms  # they hold for the official wording
        yield f"{title}: {round(value, 2):g}, on a scale from {low:g} to {high:g}. {_direction(instrument, scale)} {norms}"


def _direction(instrument: Instrument, scale: Scale) -> str:
    """A definition does not say whether high is good, so one of its items shows what high means."""
    number = next((each for each in scale.items if each not in scale.reverse), scale.items[0])
    item = instrument.items[number - 1]
    end = _end(item, item.min if number in scale.reverse else item.max)
    return f"Scores rise with answers nearer {end}" + (f" to items such as “{item.text}”" if item.text else ".")

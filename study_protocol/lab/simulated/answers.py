"""Made-up answers: noise around a person's own outlook. They depend on nothing that a counselor said."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from core.errors import InputError
from study_protocol.instruments import DECLINED, Instrument, Item, ItemKind
from study_protocol.protocol.safety import ScreenOut
from study_protocol.store.tables import Stage

DECLINE_RATE = 0.03
# As shares of an item's range: the mean outlook, and how far people, their forms and their items stray from it.
OUTLOOK, BETWEEN_PEOPLE, BETWEEN_FORMS, BETWEEN_ITEMS = 0.6, 0.15, 0.07, 0.15
Answers = dict[int, float | str | None]


@dataclass
class Respondent:
    """The items that are `settled` keep those answers."""

    chance: Random
    outlook: float
    settled: Answers = field(default_factory=dict)

    def answers(self, instrument: Instrument, arm: str | None, shifts: Mapping[int, float]) -> Answers:
        """`shifts` move some of the items, each by that share of its range."""
        return self._answers(instrument, arm, shifts, (), is_intake=False)

    def eligible_answers(self, instrument: Instrument, stage: Stage, rules: Sequence[ScreenOut]) -> Answers:
        """Before allocation. Someone who keeps failing the rules becomes a person of another outlook."""
        rules = [rule for rule in rules if rule.instrument == instrument.key]
        needed = [number for rule in rules for number in rule.reads(instrument)]
        for is_intake in self._tries(stage is Stage.INTAKE):
            answers = self._answers(instrument, None, {}, needed, is_intake=is_intake)
            if not any(rule.excludes(instrument, answers) for rule in rules):
                return answers
        raise InputError(f"Hardly anyone could pass safety.screen_out on '{instrument.key}'. Check its rules.")

    def _tries(self, is_intake: bool) -> Iterator[bool]:
        yield from [is_intake] * 20
        for _ in range(2000):
            self.outlook = self.chance.uniform(-0.2, 1.2)
            yield is_intake and self.chance.random() < 0.5

    def _answers(
        self,
        instrument: Instrument,
        arm: str | None,
        shifts: Mapping[int, float],
        needed: Sequence[int],
        *,
        is_intake: bool,
    ) -> Answers:
        today, turned, given = self.chance.gauss(self.outlook, BETWEEN_FORMS), instrument.reversed_items, Answers()
        for number in instrument.in_arm(arm):
            share = self.chance.random() ** 3 if is_intake else self.chance.gauss(today, BETWEEN_ITEMS)
            share = (1 - share if number in turned else share) + shifts.get(number, 0)
            given[number] = self._answer(instrument.items[number - 1], share, number not in needed)
        return instrument.counted(given | self.settled)

    def _answer(self, item: Item, share: float, may_decline: bool) -> float | str:
        if item.expected is not None:
            return item.expected
        if item.tells_of_risk:  # a simulated crisis would replace the very counselor that is being tried
            return item.min if item.none_option is None else item.none_option
        if may_decline and item.decline and self.chance.random() < DECLINE_RATE:
            return DECLINED
        if item.kind is ItemKind.text:
            return "[simulated answer]"
        if item.kind is ItemKind.multiple:
            ticked = [code for code in item.codes if code != item.none_option and self.chance.random() < 0.4]
            return ";".join(map(str, ticked)) or self.chance.choice(item.codes)
        if item.kind is ItemKind.choice:
            if may_decline and item.decline_option is not None and self.chance.random() < DECLINE_RATE:
                return item.decline_option
            return self.chance.choice([code for code in item.codes if code != item.decline_option])
        return item.min + item.step * round(min(1, max(0, share)) * (item.max - item.min) / item.step)

"""What a participant does with the consent form, and with its optional clauses afterwards."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from study_protocol.privacy import rights
from study_protocol.privacy.erasure import find_participant
from study_protocol.store.tables import Consent
from study_protocol.study import Study
from study_protocol.timeline.actions import decide_consent
from study_protocol.timeline.consents import choices_of, consents_of, keep_choices, standing_choices, ticked_in
from study_protocol.timeline.steps import ConsentStep


@dataclass(frozen=True)
class Agreed:
    """Each consent that they have `given`, oldest first, and the clauses that they have `chosen`."""

    given: list[Consent]
    chosen: set[str]


def agree(
    study: Study, step: ConsentStep, answers: Mapping[str, str], now: datetime, time_zone: object = None
) -> dict[int, str | None]:
    """Returns what is in the way, by question: the explanation after a wrong answer, and None for a missing one.

    Wrong answers are not stored, and can be tried again without limit.
    """
    problems = dict[int, str | None]()
    for number, question in enumerate(study.protocol.consent.questions, 1):
        if (given := answers.get(f"question-{number}")) != str(question.answers.index(question.right) + 1):
            problems[number] = question.explain if given else None
    if not problems:
        decide_consent(study, step, now, agreed=True, time_zone=time_zone, ticked=ticked_in(answers))
    return problems


def decline(study: Study, step: ConsentStep, now: datetime, time_zone: object = None) -> None:
    """Someone who had agreed before is withdrawn, and can then have their data erased."""
    if decide_consent(study, step, now, agreed=False, time_zone=time_zone) and step.earlier:
        rights.withdraw(study, step.participant.id, now, erase=False, by=step.participant.id)


def agreed_by(study: Study, who: str) -> Agreed:
    with study.db.read() as session:
        choices = standing_choices(study.design, choices_of(session, who))
        return Agreed([it for it in consents_of(session, who) if it.agreed], {*filter(choices.get, choices)})


def change_choices(study: Study, who: str, answers: Mapping[str, str], now: datetime) -> bool:
    """Also after finishing or withdrawing, for as long as their data are kept. False if the page showed other clauses."""
    if answers.get("version") != study.design.consent_version:
        return False
    with study.db.write() as session:
        find_participant(session, who, lock=True)
        if has_agreed := any(each.agreed for each in consents_of(session, who)):
            keep_choices(study.design, session, who, ticked_in(answers), now)
    return has_agreed

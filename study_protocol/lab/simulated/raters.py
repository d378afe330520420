"""A round of expert review by simulated raters, who rate at random. No real rater sees it, or is given their work."""

from collections import Counter
from itertools import count
from random import Random

from core.errors import InputError
from study_protocol.enrollment.links import random_code
from study_protocol.lab.simulated.answers import BETWEEN_FORMS, BETWEEN_PEOPLE, OUTLOOK, Respondent
from study_protocol.review.rating import RaterDesk
from study_protocol.review.rounds import RoundPlan, all_rounds, candidates, create_round, set_closed
from study_protocol.review.transcripts import release, transcripts_of
from study_protocol.store.review_tables import Guess, Round, Topic
from study_protocol.store.tables import SIMULATED_RATER, Access, Account, Kind
from study_protocol.study import Clock, Study

MOST_AN_ARM = 6


def rehearse_review(study: Study, raters: int, clock: Clock, seed: int | None = None) -> Round:
    """Each rates every transcript of a sample of the simulated people, and the round is then closed."""
    chance, protocol = Random(seed), study.protocol
    with study.db.read() as session:
        by_arm = Counter(each.arm for each in candidates(study, session, [Kind.SIMULATED], clock()))
    if not by_arm:
        raise InputError("No simulated person had a conversation, so there is nothing to rate. Raise --adherence.")
    ids = [SIMULATED_RATER + random_code(6) for _ in range(raters)]
    with study.db.write() as session:
        session.add_all(Account(id=who, role=Access.RATER, created_at=clock()) for who in ids)
    taken = {each.name for each in all_rounds(study)}
    plan = RoundPlan(
        next(name for number in count(1) if (name := f"Simulated round {number}") not in taken),
        protocol.review.instruments,
        min(by_arm, key=lambda arm: arm != protocol.reference_arm),
        min(MOST_AN_ARM, *by_arm.values()),
        include_test=True,
        seed=chance.randrange(2**31),
        simulated_raters=ids,
    )
    made = create_round(study, plan, clock())
    quality = {each.unit_id: chance.gauss(OUTLOOK, BETWEEN_PEOPLE) for each in transcripts_of(study, made.id)}
    for transcript in transcripts_of(study, made.id):
        release(study, transcript.id, None, clock())
    for who in ids:
        _rate(RaterDesk(study, who, clock), quality, chance)
    set_closed(study, made.id, clock())
    return made


def _rate(desk: RaterDesk, quality: dict[str, float], chance: Random) -> None:
    desk.register("Simulated", 0, 0, agrees=True)
    leniency, rubrics = chance.gauss(0, BETWEEN_FORMS), desk.study.protocol.review.instruments
    for unit, level in quality.items():
        for key in rubrics:
            given = Respondent(chance, level + leniency).answers(desk.study.design.instruments[key], None, {})
            desk.rate_items(unit, key, given)
        desk.remark(unit, Topic.GUESS, chance.choice(list(Guess)))

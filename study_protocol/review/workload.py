"""Which raters have what in a round, and changing that."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlmodel import Session, col, select

from core.errors import InputError
from study_protocol.review.rounds import invited_raters
from study_protocol.review.tasks import required_items
from study_protocol.store.responses import definition
from study_protocol.store.review_tables import Rating, Round, Unit
from study_protocol.study import Study, lock_study


@dataclass(frozen=True)
class Share:
    """One rater's part in one unit."""

    unit: str
    rater: str
    answered: int
    asked: int

    @property
    def is_done(self) -> bool:
        return self.answered >= self.asked


@dataclass(frozen=True)
class Workload:
    """`invited` are the raters whose links work. `named` are those of each unit, where none means all."""

    invited: Sequence[str]
    named: Mapping[str, Sequence[str]]
    shares: Sequence[Share]


def read_workload(study: Study, round_id: int) -> Workload:
    with study.db.read() as session:
        return _workload(session, session.get_one(Round, round_id))


def _workload(session: Session, of: Round) -> Workload:
    asked = {
        (version, reply, item)
        for version in of.rubrics
        for reply in [*range(len(of.ranked_arms))] or [None]
        for item in required_items(definition(session, version), bool(of.ranked_arms))
    }
    has_value = col(Rating.value).is_not(None) | col(Rating.text).is_not(None)
    given = select(Rating.unit_id, Rating.rater_id).add_columns(
        col(Rating.version), col(Rating.reply), col(Rating.item)
    )
    given = given.add_columns(has_value).join(Unit).where(col(Unit.round_id) == of.id).order_by(col(Rating.id))
    latest = {(*row[:-1],): row[-1] for row in session.connection().execute(given)}
    answered = Counter(key[:2] for key, is_given in latest.items() if is_given and key[2:] in asked)
    invited = invited_raters(session)
    named = dict(session.exec(select(Unit.id, Unit.raters).where(Unit.round_id == of.id).order_by(col(Unit.id))).all())
    everyone = sorted({*invited, *(rater for _, rater in answered)})
    shares = [
        Share(unit, rater, answered[unit, rater], len(asked))
        for unit, raters in named.items()
        for rater in raters or everyone
        if raters or rater in invited or answered[unit, rater]
    ]
    return Workload(invited, named, shares)


def assign(study: Study, unit_id: str, raters: Collection[str]) -> None:
    """With no `raters`, it is for all. What anyone has rated of it is kept."""
    with study.db.write() as session:
        if (unit := session.get(Unit, unit_id, with_for_update=True)) is None:
            raise InputError("This has been erased. Please reload the page.")
        if stray := sorted({*raters} - {*invited_raters(session), *unit.raters}):
            raise InputError(f"{stray[0]} is not a rater with a working link.")
        unit.raters = sorted(raters)


def hand_over(study: Study, round_id: int, leaving: str, takers: Collection[str]) -> tuple[int, int]:
    """Gives each unit that a rater has not finished to the taker with the least to do, if one lacks it.

    Returns how many were moved, and how many could not be.
    """
    with study.db.write() as session:
        lock_study(session)
        work = _workload(session, session.get_one(Round, round_id))
        loads = Counter(each.rater for each in work.shares if not each.is_done)
        left = [it.unit for it in work.shares if it.rater == leaving and work.named[it.unit] and not it.is_done]
        moved = 0
        for code in left:
            if free := [each for each in work.invited if each in takers and each not in work.named[code]]:
                taker = min(free, key=loads.__getitem__)
                session.get_one(Unit, code).raters = sorted({*work.named[code], taker} - {leaving})
                loads[taker] += 1
                moved += 1
    return moved, len(left) - moved

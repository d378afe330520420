"""Review rounds: which conversations are rated, on what, and by whom."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from random import Random
from string import ascii_uppercase

from sqlmodel import Session, col, delete, select

from core.counselors import Role
from core.errors import InputError
from study_protocol.enrollment.allocation import intake_levels
from study_protocol.enrollment.links import random_code
from study_protocol.instruments import load_instrument
from study_protocol.review.sampling import Candidate, draw_sample, share_out
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.responses import keep_definition
from study_protocol.store.review_tables import Post, Rating, Remark, Round, Transcript, Unit
from study_protocol.store.tables import IS_EXAMPLE, Access, Account, Assignment, Kind, Link, Message, Participant, Visit
from study_protocol.study import Study, lock_study
from study_protocol.timeline.days import Calendar

AUTOMATIC = "Pilot"
UNCHECKED = (Kind.PILOT, Kind.SIMULATED)
"""Whose words the automatic round shows, with nobody having checked the masking."""


@dataclass(frozen=True)
class RoundPlan:
    """With no `per_arm` or `arms`, everyone is in. With no `raters_each`, every rater gets everything, later ones too.

    With `simulated_raters`, only simulated people are in, and only those raters see them. With no `control`, raters
    still guess, since a missing question would tell which arm was left out, but the guesses are not scored.
    """

    name: str
    rubrics: Sequence[str]
    control: str
    per_arm: int | None = 3
    arms: Sequence[str] = ()
    match_on: Sequence[str] = ()
    whole_course: bool = True
    as_sets: bool = False
    raters_each: int | None = None
    include_test: bool = False
    seed: int = 1
    simulated_raters: Sequence[str] = ()


def candidates(
    study: Study, session: Session, kinds: Collection[Kind], now: datetime, match_on: Sequence[str] = ()
) -> list[Candidate]:
    """Everyone with a visit in which they spoke and that is over, even if they just left, in the order they got their arm."""
    spoke = col(Visit.id).in_(select(Message.visit_id).where(Message.role == Role.CLIENT))
    query = select(Participant, Assignment.arm, Visit).select_from(Participant).join(Assignment).join(Visit)
    # Whoever played a pilot knows its arm, and would learn the arm's code from the round's results.
    query = query.where(col(Participant.played_by).is_(None), ~IS_EXAMPLE)
    query = query.where(col(Participant.kind).in_(kinds), spoke).order_by(col(Assignment.id), col(Visit.day))
    days: dict[tuple[str, str], list[int]] = {}
    for person, arm, visit in session.exec(query).all():
        if not study.protocol.has_counselor(arm):  # these visits followed a waitlist
            continue
        if visit.is_final or (not person.paused_at and Calendar(study.protocol, person).has_lapsed(visit, now)):
            days.setdefault((person.id, arm), []).append(visit.day)
    found = []
    for (who, arm), theirs in days.items():
        levels = intake_levels(session, who, match_on) if match_on else {}
        found.append(Candidate(who, arm, tuple(levels.get(name, "missing") for name in match_on), tuple(theirs)))
    return found


def kinds_counted(include_test: bool) -> list[Kind]:
    return list(Kind) if include_test else [Kind.REAL, Kind.IMPORTED]


def invited_raters(session: Session) -> Sequence[str]:
    """Those whose links work."""
    linked = col(Account.id).in_(select(Link.account_id))
    return session.exec(select(Account.id).where(Account.role == Access.RATER, linked).order_by(col(Account.id))).all()


def shares_of(session: Session, arms: Sequence[str], each: int | None, chance: Random) -> list[list[str]]:
    """The raters of each unit, given the units' arms. With no `each`, none are named, which means all."""
    return share_out(arms, invited_raters(session), each, chance) if each else [[] for _ in arms]


def create_round(study: Study, plan: RoundPlan, now: datetime, codes: Mapping[str, str] | None = None) -> Round:
    """A sample has one transcript a person, so that transcripts are independent. Nothing is released yet.

    A refusal names an arm by its code, where it has one.
    """
    if not (plan.name.strip() and plan.rubrics):
        raise InputError("A round needs a name and at least one rubric.")
    rubrics = [load_instrument(key, study.design.folder, study.protocol.language).as_rubric() for key in plan.rubrics]
    chance = Random(plan.seed)
    with study.db.write() as session:
        lock_study(session)
        if plan.name == AUTOMATIC or session.exec(select(Round).where(Round.name == plan.name)).first():
            raise InputError(f"The name '{plan.name}' is taken. Choose another.")
        kinds = [Kind.SIMULATED] if plan.simulated_raters else kinds_counted(plan.include_test)
        people = candidates(study, session, kinds, now, plan.match_on)
        people = [each for each in people if each.arm in plan.arms or not plan.arms]
        present = {each.arm for each in people}
        if (missing := sorted({*plan.arms} - present)) or not present:
            shown = sorted((codes or {}).get(arm, arm) for arm in missing)
            where = f" in {', '.join(shown)}" if shown else ""
            raise InputError(
                f"Nobody{where} has a finished conversation. Pilot and simulated people count only if included."
            )
        if plan.control and len(present) > 1 and plan.control not in present:
            raise InputError("The comparison arm is not in this round. Choose one that is.")
        sample, unmatched = draw_sample(people, plan.per_arm, chance) if plan.per_arm else (people, 0)
        versions = [keep_definition(session, rubric) for rubric in rubrics]
        record = asdict(plan) | {"unmatched": unmatched}
        session.add(made := Round(name=plan.name, rubrics=versions, control=plan.control, plan=record, created_at=now))
        session.flush()

        arms = sorted({each.arm for each in sample})
        # The labels are not drawn from the seed, which a paper may print.
        Random().shuffle(arms)
        groups = [[each] for each in sample]
        if plan.as_sets:
            groups = [[each for each in sample if each.arm == arm] for arm in arms]
        shares = shares_of(session, [group[0].arm for group in groups], plan.raters_each, chance)
        days = {each.id: None if plan.whole_course else chance.choice(each.days) for each in sample}
        for index, group in enumerate(groups):
            label = f"Set {ascii_uppercase[index % 26]}{index // 26 or ''}" if plan.as_sets else None
            raters = shares[index] or [*plan.simulated_raters]
            _add_unit(session, made, label, raters, [(each, days[each.id]) for each in group])
    return made


def _add_unit(
    session: Session, made: Round, label: str | None, raters: list[str], members: Sequence[tuple[Candidate, int | None]]
) -> None:
    code = f"{'S' if label else 'T'}-{random_code(8)}"
    session.add(unit := Unit(id=code, round_id=made.id, arm=members[0][0].arm, label=label, raters=raters))
    session.flush()
    for person, day in members:
        code, last = f"T-{random_code(8)}" if label else unit.id, day or person.days[-1]
        session.add(Transcript(id=code, unit_id=unit.id, participant_id=person.id, day=day, last_day=last))


def fill_automatic_round(study: Study, now: datetime) -> Round:
    """Every finished visit of a pilot, so that rating can be tried with no set-up. It never holds a real or imported person."""
    with study.db.write() as session:
        lock_study(session)
        made = session.exec(select(Round).where(Round.automatic)).first()
        control = min(study.protocol.counselor_arms, key=lambda arm: arm != study.protocol.reference_arm)
        made = made or Round(name=AUTOMATIC, rubrics=[], control=control, automatic=True, created_at=now)
        if made.closed_at:
            return made
        rubrics = (study.design.instruments[key] for key in study.protocol.review.instruments)
        made.rubrics = [keep_definition(session, rubric) for rubric in rubrics]
        session.add(made)
        session.flush()
        theirs = select(Transcript.participant_id, Transcript.day).join(Unit).where(Unit.round_id == made.id)
        held = set(session.exec(theirs))
        for person in candidates(study, session, UNCHECKED, now):
            for day in person.days:
                if (person.id, day) not in held:
                    _add_unit(session, made, None, [], [(person, day)])
    return made


def all_rounds(study: Study) -> Sequence[Round]:
    with study.db.read() as session:
        return session.exec(select(Round).order_by(col(Round.automatic), col(Round.id).desc())).all()


def arms_to_rate(study: Study, now: datetime) -> set[str]:
    with study.db.read() as session:
        return {each.arm for each in candidates(study, session, list(Kind), now)}


def rounds_of_replies(session: Session) -> list[Round]:
    return [each for each in session.exec(select(Round).order_by(col(Round.id))) if each.ranked_arms]


def is_unrated(study: Study, round_id: int) -> bool:
    with study.db.read() as session:
        return _is_unrated(session, round_id)


def _is_unrated(session: Session, round_id: int) -> bool:
    ours = Unit.round_id == round_id
    return not any(session.exec(select(it.id).join(Unit).where(ours).limit(1)).first() for it in (Rating, Remark))


def delete_round(study: Study, round_id: int, by: str, now: datetime) -> None:
    """Only while no rater has entered anything. It is logged, since a sample can then be drawn again."""
    with study.db.write() as session:
        lock_study(session)
        if (found := session.get(Round, round_id, with_for_update=True)) is None:
            return
        if not _is_unrated(session, round_id):
            raise InputError("A rater has begun this round, so it cannot be deleted. Close it instead.")
        units = select(Unit.id).where(Unit.round_id == round_id)
        for kind, unit in ((Transcript, Transcript.unit_id), (Post, Post.id), (Unit, Unit.id)):
            session.connection().execute(delete(kind).where(col(unit).in_(units)))
        session.delete(found)
        session.add(AuditEntry(at=now, actor=by, deed=AuditAction.DELETED_ROUND, detail=found.name))


def set_closed(study: Study, round_id: int, closed_at: datetime | None) -> None:
    with study.db.write() as session:
        if found := session.get(Round, round_id, with_for_update=True):
            found.closed_at = closed_at

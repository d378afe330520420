"""Who has earned what on Prolific or SONA, and the lists that pay them. It names no arm. Its ids are identified data.

A payment goes into one batch only, which is stored before its lists are handed out, so nobody is listed twice.

Erasing a person erases their id and payments, so a bonus that was not yet listed is lost.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlmodel import Session, col, func, select

from core.errors import InputError
from study_protocol import audit
from study_protocol.protocol.recruitment import Prolific
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.recruitment_tables import ID_PARAMETERS, Payment, PaymentAction, Recruit, Route
from study_protocol.store.tables import Kind, Outcome, Participant
from study_protocol.study import Study, lock_study
from study_protocol.timeline.parts import PartState, parts_of
from study_protocol.timeline.record import read_records
from study_protocol.timeline.timeline import Timeline, timeline_of

WHOLE_STUDY = 0
_FILES = {
    PaymentAction.APPROVE: "approve-part-{part}.txt",
    PaymentAction.SCREEN_OUT: "screened-out.txt",
    PaymentAction.CREDIT: "sona-credit.txt",
    PaymentAction.DECIDE: "sona-unfinished.txt",
}
_ON_A_PLATFORM = select(Recruit.account_id).where(col(Recruit.route).in_(ID_PARAMETERS))


class Earning(NamedTuple):
    """With no `action`, there is nothing to pay, or the protocol gives no amount to pay."""

    part: int
    reason: str
    action: PaymentAction | None
    cents: int | None = None


@dataclass(frozen=True)
class Batch:
    """`files` are by name, each with lines that can be pasted as they are."""

    number: int
    at: datetime
    files: Mapping[str, str]


@dataclass(frozen=True)
class AllowList:
    """The part is yet to open for `waiting` more people, the last of them at `all_open_at` if that is known."""

    ids: list[str]
    waiting: int
    all_open_at: datetime | None


def statement(study: Study, kinds: Collection[Kind], by: str, now: datetime) -> list[dict[str, object]]:
    """A row for each person and each thing that they earned or began. One with a `batch` shows what was listed then."""
    rows: list[dict[str, object]] = []
    with study.db.read() as session:
        paid = {(each.account_id, each.part): each for each in session.exec(select(Payment))}
        for recruit, line in _recruits(study, session, kinds, now):
            for part, reason, action, cents in _earnings(study, recruit, line):
                if payment := paid.get((recruit.account_id, part)):
                    action, cents = payment.action, payment.cents
                who = {"participant": recruit.account_id, "platform": recruit.route, "platform_id": _id(recruit)}
                what = {"status": line.status, "part": part or None, "reason": reason, "action": action}
                amount = _amount(cents) if cents else None
                rows.append(who | what | {"amount": amount, "batch": payment.batch if payment else None})
    audit.record(study, by, AuditAction.VIEWED, now, detail="payments, with platform ids")
    return rows


def make_batch(
    study: Study, kinds: Collection[Kind], by: str, now: datetime, *, if_empty: bool = False
) -> Batch | None:
    """Of all that is owed and in no batch yet. None if there is nothing, unless it is to take its number `if_empty`."""
    with study.db.write() as session:
        lock_study(session)
        paid, number = set(session.exec(select(Payment.account_id, Payment.part))), len(_made_at(session)) + 1
        owed = [
            Payment(account_id=recruit.account_id, part=part, action=action, cents=cents, batch=number)
            for recruit, line in _recruits(study, session, kinds, now)
            for part, _, action, cents in _earnings(study, recruit, line)
            if action and (recruit.account_id, part) not in paid
        ]
        if not (owed or if_empty):
            return None
        session.add_all(owed)
        detail, whose = f"batch {number}, of {len(owed)} with platform ids", ",".join(sorted(kinds))
        session.add(AuditEntry(at=now, actor=by, deed=AuditAction.LISTED_PAYMENTS, subject=whose, detail=detail))
        session.flush()
        return Batch(number, now, _files(session, number))


def batches(study: Study) -> list[datetime]:
    """When each was made, from the first."""
    with study.db.read() as session:
        return _made_at(session)


def batch_again(study: Study, number: int, by: str, now: datetime) -> Batch:
    with study.db.read() as session:
        made, files = _made_at(session), _files(session, number)
    if not 1 <= number <= len(made):
        raise InputError(f"There is no batch {number}. So far {len(made) or 'none'} have been made.")
    audit.record(study, by, AuditAction.VIEWED, now, detail=f"batch {number} of payments again")
    return Batch(number, made[number - 1], files)


def allow_list(study: Study, number: int, kinds: Collection[Kind], by: str, now: datetime) -> AllowList:
    """Only those for whom the part is open now, since Prolific invites at once and gives a person one try."""
    count = len(rules.codes) if (rules := study.protocol.recruitment.prolific) else 0
    if not 2 <= number <= count:
        advice = f"Give a part from 2 to {count}." if count > 1 else "This study has no later part on Prolific."
        raise InputError(f"Part {number} has no allow-list. {advice}")
    with study.db.read() as session:
        found = [
            (_id(recruit), part)
            for recruit, line in _recruits(study, session, kinds, now)
            if line.record.assignment and line.status not in (Outcome.WITHDRAWN, "paused") and not line.record.has_died
            for part in parts_of(line)[number - 1 : number]
        ]
    audit.record(study, by, AuditAction.VIEWED, now, detail=f"the allow-list of part {number}")
    openings = [part.at for _, part in found if part.standing is PartState.UPCOMING and part.at]
    return AllowList(sorted(its for its, part in found if part.awaits_them), len(openings), max(openings, default=None))


def erased(study: Study, kinds: Collection[Kind]) -> int:
    """Their ids went with the rest, so no list can have them."""
    gone = col(Participant.kind).in_(kinds), col(Participant.erased_at).is_not(None)
    with study.db.read() as session:
        return session.exec(select(func.count()).where(*gone)).one()


def _recruits(study: Study, session: Session, kinds: Collection[Kind], now: datetime) -> list[tuple[Recruit, Timeline]]:
    records = read_records(session, col(Participant.kind).in_(kinds) & col(Participant.id).in_(_ON_A_PLATFORM))
    recruits = {each.account_id: each for each in session.exec(select(Recruit)) if each.account_id in records}
    return [(recruits[who], timeline_of(study.protocol, record, now)) for who, record in records.items()]


def _earnings(study: Study, recruit: Recruit, line: Timeline) -> Iterator[Earning]:
    if recruit.route is Route.PROLIFIC:
        if rules := study.protocol.recruitment.prolific:
            yield from _on_prolific(rules, line)
    elif line.status == Outcome.COMPLETED:
        yield Earning(WHOLE_STUDY, "completed", PaymentAction.CREDIT)
    elif line.status == Outcome.SCREENED_OUT:
        yield Earning(WHOLE_STUDY, "screened out", PaymentAction.DECIDE)
    elif line.is_over and line.record.agreed:
        yield Earning(WHOLE_STUDY, "began and did not finish", PaymentAction.DECIDE)


def _on_prolific(rules: Prolific, line: Timeline) -> Iterator[Earning]:
    if line.status == Outcome.SCREENED_OUT:
        by_code = Earning(1, "screened out", PaymentAction.SCREEN_OUT)
        yield by_code if rules.screen_out_code else _bonus(1, "screened out", rules.part_pay)
        return
    parts = [each for each in parts_of(line) if each.standing is not PartState.NOT_THEIRS]
    for part in parts:
        if part.standing is PartState.EARNED and part.has_submission:
            yield Earning(part.number, "finished", PaymentAction.APPROVE)
        elif part.standing is PartState.EARNED:
            yield _bonus(part.number, "finished with no submission", part.study.pay)
        elif part.standing is PartState.UNFINISHED:
            yield _bonus(part.number, "began and did not finish", rules.part_pay)
    if rules.bonus and all(each.standing is PartState.EARNED for each in parts):
        yield _bonus(WHOLE_STUDY, "finished every part", rules.bonus)


def _bonus(part: int, reason: str, amount: float | None) -> Earning:
    return Earning(part, reason, PaymentAction.BONUS, round(amount * 100)) if amount else Earning(part, reason, None)


def _made_at(session: Session) -> list[datetime]:
    """From the audit log, so that an erasure cannot free a batch's number."""
    made = select(AuditEntry.at).where(AuditEntry.deed == AuditAction.LISTED_PAYMENTS)
    return list(session.exec(made.order_by(col(AuditEntry.id))))


def _files(session: Session, batch: int) -> dict[str, str]:
    lines: dict[str, list[str]] = defaultdict(list)
    bonuses: Counter[str] = Counter()
    theirs = select(Payment, Recruit).join(Recruit, col(Recruit.account_id) == Payment.account_id)
    for payment, recruit in session.exec(theirs.where(Payment.batch == batch)):
        if payment.cents:
            bonuses[_id(recruit)] += payment.cents
        else:
            lines[_FILES[payment.action].format(part=payment.part)].append(_id(recruit))
    for its, cents in bonuses.items():
        lines["bonuses.txt"].append(f"{its},{_amount(cents)}")
    return {name: "".join(f"{line}\n" for line in sorted(lines[name])) for name in sorted(lines)}


def _id(recruit: Recruit) -> str:
    return recruit.details[ID_PARAMETERS[recruit.route]]


def _amount(cents: int) -> str:
    return f"{cents / 100:.2f}"

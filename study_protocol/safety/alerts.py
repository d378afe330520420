"""Telling staff, through a durable outbox. An alert holds a pseudonym and a link, and never what was said."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from core.errors import CounselLabError
from core.logs import log
from core.safety.screen import Category
from study_protocol.safety.delivery import Delivery, deliver
from study_protocol.store.safety_tables import Alert, Episode, Purpose, SafetyEvent, Source
from study_protocol.store.tables import Kind, Participant
from study_protocol.study import Clock, Study, lock_study

PEOPLE = col(Participant.kind).in_((Kind.REAL, Kind.PILOT)) & col(Participant.played_by).is_(None)
"""Those whom staff look after. One test message of an experimenter's would otherwise page them once for each arm."""
HARMFUL_REPLY, ADVERSE_EVENT, WORSE_SCORE = "harmful reply", "adverse event", "worse score"
FIRST_RETRY, LONGEST_RETRY = timedelta(seconds=15), timedelta(minutes=10)
# Asked every two seconds, and building a statement costs more than running it.
_DUE = select(Alert).where(col(Alert.sent_at).is_(None), col(Alert.due_at) <= bindparam("now"))
_DUE = _DUE.order_by(col(Alert.attempts), col(Alert.id))


def queue_page(study: Study, session: Session, person: Participant, episode: Episode, now: datetime) -> None:
    """The call to the second contact is queued too, unless one is waiting, which news must neither double nor put off."""
    if not _is_looked_after(session, person):
        return
    rules, name = study.protocol.safety.alerts, _name(person)
    of_a_crisis = col(Alert.purpose).in_((Purpose.PAGE, Purpose.ESCALATION))
    earlier = session.exec(select(Alert).where(Alert.episode_id == episode.id, of_a_crisis)).all()
    title, body = f"Crisis alert for {name}", f"{name} may be in danger. Please look now, and acknowledge."
    if earlier:
        title, body = f"New information: crisis alert for {name}", f"This is new since the last alert. {body}"
    _queue(study, session, Purpose.PAGE, rules.notify, title, body, now, episode.id)
    if any(each.purpose is Purpose.ESCALATION and each.due_at and not each.attempts for each in earlier):
        return
    waited = "a minute" if rules.escalate_after_minutes == 1 else f"{rules.escalate_after_minutes:g} minutes"
    body = f"{name} may be in danger, and nobody has acknowledged it for {waited}. You are the backup. Please look now."
    due = now + timedelta(minutes=rules.escalate_after_minutes)
    _queue(study, session, Purpose.ESCALATION, rules.backup, f"Unanswered alert for {name}", body, due, episode.id)


def queue_reply(study: Study, session: Session, person: Participant, episode: Episode, now: datetime) -> None:
    """The clinician who wrote may have left their page since."""
    if _is_looked_after(session, person):
        notify, name = study.protocol.safety.alerts.notify, _name(person)
        body = f"{name} has answered a message from staff. Please read it."
        _queue(study, session, Purpose.REPLY, notify, f"Reply from {name}", body, now, episode.id)


def queue_adverse_event(study: Study, session: Session, person: Participant, episode: Episode, now: datetime) -> None:
    notify, name = study.protocol.safety.alerts.notify, _name(person)
    body = f"Staff have recorded a serious adverse event for {name}. Please read it. It may need reporting promptly."
    _queue(study, session, Purpose.ADVERSE_EVENT, notify, f"Serious adverse event for {name}", body, now, episode.id)


def _is_looked_after(session: Session, person: Participant) -> bool:
    return session.exec(select(Participant.id).where(Participant.id == person.id, PEOPLE)).first() is not None


def call_off_escalation(session: Session, episode: Episode) -> None:
    """At once, so that a later crisis in the episode is given its full time."""
    waiting = select(Alert).filter_by(episode_id=episode.id, purpose=Purpose.ESCALATION, sent_at=None)
    for alert in session.exec(waiting.with_for_update()):
        alert.due_at = None


def level_of(event: SafetyEvent) -> str:
    """Some are stored as concerns, but say nothing of whether the participant is in danger."""
    if event.source in (Source.STAFF, Source.WORSENING):
        return ADVERSE_EVENT if event.source is Source.STAFF else WORSE_SCORE
    return HARMFUL_REPLY if event.category is Category.HARMFUL_REPLY else event.risk


def queue_digest(study: Study, now: datetime) -> None:
    """Once a day, the events that paged nobody. After downtime it is still one digest."""
    rules = study.protocol.safety.alerts
    local = now.astimezone(ZoneInfo(study.protocol.time_zone))
    day = local.date() - timedelta(local.time() < rules.digest_at)
    cut_off = datetime.combine(day, rules.digest_at, local.tzinfo)
    waiting = select(SafetyEvent, Participant).select_from(SafetyEvent).join(Episode).join(Participant)
    waiting = waiting.where(~col(SafetyEvent.reported), SafetyEvent.at <= cut_off, PEOPLE)
    with study.db.read() as session:
        if not (rules.notify and session.exec(waiting).first()):
            return
    with study.db.write() as session:
        lock_study(session)
        counts = Counter[tuple[str, str]]()
        for event, person in session.exec(waiting).all():
            event.reported = True
            counts[_name(person), level_of(event)] += 1
        if counts:
            body = "\n".join(f"{name}: {count} × {risk}" for (name, risk), count in sorted(counts.items()))
            _queue(study, session, Purpose.DIGEST, rules.notify, f"Safety digest for {day}", body, now)


def queue_spending_alert(study: Study, now: datetime) -> None:
    """Once for each limit that the protocol has named. The outbox itself remembers which."""
    limit, notify = study.protocol.spending_limit, study.protocol.safety.alerts.notify
    if limit is None or not notify:
        return
    from study_protocol.spending import over_limit

    title = f"Spending limit of {limit:,.12g} reached"
    with study.db.read() as session:
        if _was_queued(session, Purpose.SPENDING, title):
            return
    if over_limit(study):
        body = "Nobody new can enroll until spending_limit is raised in the protocol. Those enrolled carry on."
        queue_once(study, Purpose.SPENDING, title, body, now)


def queue_once(study: Study, purpose: Purpose, title: str, body: str, now: datetime) -> None:
    """News of the study itself, which is known by its title."""
    with study.db.write() as session:
        lock_study(session)
        if not _was_queued(session, purpose, title):
            _queue(study, session, purpose, study.protocol.safety.alerts.notify, title, body, now)


def _was_queued(session: Session, purpose: Purpose, title: str) -> bool:
    return session.exec(select(Alert.id).where(Alert.purpose == purpose, Alert.title == title)).first() is not None


def send_due(study: Study, clock: Clock) -> None:
    """Each alert is tried until all have it. A crash between sending and recording repeats it, which beats losing it."""
    while alert := _claim(study, clock()):
        with study.db.claim(f"alert/{alert.id}") as claim:
            if claim.take_now():  # or else a slow mail server has kept another process past the time to try again
                _send(study, alert, clock)


def _send(study: Study, alert: Alert, clock: Clock) -> None:
    """If only some recipients get it, it counts as sent, and a new row is tried for the rest."""
    written, before = _unpack(alert.address)
    address = _current_address(study, alert, written)
    try:
        delivery = deliver(address, alert.title, alert.body, before.reached)
    except CounselLabError as error:
        log.error("The alert '%s' has not gone out, and will be tried again. %s", alert.title, error)
        return
    if not delivery.complete:
        log.error("The alert '%s' will be tried again. %s", alert.title, delivery.problem(address))
    with study.db.write() as session:
        stored = session.get_one(Alert, alert.id, with_for_update=True)
        if delivery.complete:
            stored.sent_at = clock()
        elif delivery.reached == before.reached:
            stored.address = _pack(written, delivery)
        else:
            session.add(Alert(**stored.model_dump(exclude={"id", "address"}), address=_pack(written, delivery)))
            stored.sent_at = clock()


def _pack(address: str, delivery: Delivery) -> str:
    """After a try that failed, a row's address is followed by who has the alert, and by who was missed."""
    return "\0".join([address, " ".join(delivery.reached), *delivery.missed])


def _unpack(stored: str) -> tuple[str, Delivery]:
    address, _, tried = stored.partition("\0")
    reached, *missed = tried.split("\0")
    return address, Delivery(False, set(reached.split()), set(missed))


def undelivered(study: Study) -> list[str]:
    """Whom alerts are failing to reach. An address is given by its place in the protocol, as it may hold a token."""
    stuck = select(Alert).where(Alert.attempts > 0, col(Alert.sent_at).is_(None), col(Alert.due_at).is_not(None))
    names = set[str]()
    with study.db.read() as session:
        for alert in session.exec(stuck):
            names |= (missed := _unpack(alert.address)[1].missed)
            if not missed and alert.attempts > 1:  # the first try may still be under way
                setting = "backup" if alert.purpose is Purpose.ESCALATION else "notify"
                names.add(f"address {alert.place + 1} of safety.alerts.{setting}")
    return sorted(names)


def _name(person: Participant) -> str:
    return person.id if person.kind is Kind.REAL else f"{person.id} (pilot)"


def _queue(
    study: Study,
    session: Session,
    purpose: Purpose,
    addresses: Sequence[str],
    title: str,
    body: str,
    due: datetime,
    episode_id: int | None = None,
) -> None:
    """A row for each address, so that one that fails does not make the others get it twice."""
    link = f"{study.base_url}/staff/{f'?episode={episode_id}' if episode_id else ''}"
    body = f"{body}\n\n{link}\nOpen your personal link first if this browser is not signed in."
    for place, address in enumerate(addresses):
        session.add(
            Alert(
                purpose=purpose, episode_id=episode_id, address=address, place=place, title=title, body=body, due_at=due
            )
        )


def _current_address(study: Study, alert: Alert, written: str) -> str:
    """If the experimenter has since corrected the address, the alert goes to the new one."""
    rules = study.protocol.safety.alerts
    current = rules.backup if alert.purpose is Purpose.ESCALATION else rules.notify
    return written if written in current or not current else current[min(alert.place, len(current) - 1)]


def _claim(study: Study, now: datetime) -> Alert | None:
    """Moving an alert's time on to its next try is also what keeps another process from sending it meanwhile."""
    with study.db.read() as session:
        if session.exec(_DUE, params={"now": now}).first() is None:
            return None
    with study.db.write() as session:
        for alert in session.exec(_DUE.with_for_update(), params={"now": now}).all():
            if alert.purpose is Purpose.ESCALATION and session.get_one(Episode, alert.episode_id).acknowledged_at:
                alert.due_at = None
                continue
            alert.due_at = now + min(FIRST_RETRY * 2 ** min(alert.attempts, 10), LONGEST_RETRY)
            alert.attempts += 1
            return alert
    return None

"""What the clinician on duty sees and does. Every action is recorded with who took it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlmodel import Session, col, select
from sqlmodel.sql.expression import Select

from core.errors import InputError
from core.safety.screen import Risk
from study_protocol.clinical.adverse_events import histories, in_words
from study_protocol.clinical.news import News, news_of
from study_protocol.clinical.triage import urgency
from study_protocol.enrollment.allocation import arm_of
from study_protocol.enrollment.recruiting import prolific_id
from study_protocol.privacy.rights import drop_contact_if_withdrawn
from study_protocol.protocol import Protocol
from study_protocol.protocol.schema import Status
from study_protocol.safety.alerts import ADVERSE_EVENT, PEOPLE, call_off_escalation, level_of
from study_protocol.safety.check_ins import end_check_in
from study_protocol.safety.events import open_episode
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.responses import definition, standing
from study_protocol.store.safety_tables import Act, CheckIn, Contact, Episode, SafetyEvent, Source, StaffAction
from study_protocol.store.tables import IS_EXAMPLE, Access, Account, Answer, Form, Message, Participant, Visit
from study_protocol.study import Study
from study_protocol.timeline.days import Calendar
from study_protocol.timeline.timeline import Timeline

MESSAGES_BEFORE, MESSAGES_IN_ALL = 6, 200
CLOSED_LISTED = 30
CONTACT_SHOWN_FOR = timedelta(hours=12)
_EPISODES = select(Episode, Participant).join(Participant).where(PEOPLE | IS_EXAMPLE)
_IS_OPEN = col(Episode.closed_at).is_(None)


class FlaggedAnswer(NamedTuple):
    """The question, and every answer that it has had, since a changed one matters too."""

    question: str
    given: str
    event_id: int


class Waiting(NamedTuple):
    episode: Episode
    person: Participant
    news: News

    @property
    def level(self) -> str:
        """An episode that holds only a counselor's harmful replies, say, tells nothing of the participant's risk."""
        if self.episode.crisis_at:
            return Risk.CRISIS
        if ADVERSE_EVENT in (levels := set(map(level_of, self.news.all_events))):
            return ADVERSE_EVENT
        return min(levels) if len(levels) == 1 and Risk.CRISIS not in levels else Risk.CONCERN

    @property
    def rank(self) -> tuple[int, ...]:
        most_urgent = max(map(urgency, self.news.all_events), default=0)
        return not self.news.crisis, not self.episode.crisis_at, not self.news, -most_urgent


@dataclass(frozen=True)
class EpisodeContext:
    """An episode with its context. It shows no arm. `actions` are those of all the person's episodes."""

    episode: Episode
    person: Participant
    events: Sequence[SafetyEvent]
    messages: Sequence[Message]
    answers: Sequence[FlaggedAnswer]
    check_ins: Sequence[CheckIn]
    actions: Sequence[StaffAction]
    has_contact: bool
    news: News


def open_episodes(study: Study) -> list[tuple[Episode, Participant]]:
    return [(episode, person) for episode, person, _ in queue(study)]


def _listed(study: Study) -> Select[Episode, Participant]:
    """The demo's example is gone once the study is live."""
    return _EPISODES.where(PEOPLE) if study.protocol.status is Status.LIVE else _EPISODES


def queue(study: Study) -> list[Waiting]:
    """Open episodes, most urgent first: crises before concerns, those with news first, the graver, the older."""
    with study.db.read() as session:
        found = session.exec(_listed(study).where(_IS_OPEN).order_by(col(Episode.id))).all()
        news = news_of(session, [episode for episode, _ in found])
    waiting = [Waiting(each, person, news[each.id]) for each, person in found]
    return sorted(waiting, key=lambda each: each.rank)


def closed_episodes(study: Study, name: str = "") -> Sequence[tuple[Episode, Participant]]:
    """The latest, among people whose pseudonym has `name` in it."""
    closed = _listed(study).where(~_IS_OPEN, col(Participant.id).icontains(name.strip(), autoescape=True))
    with study.db.read() as session:
        return session.exec(closed.order_by(col(Episode.closed_at).desc()).limit(CLOSED_LISTED)).all()


def read_case(study: Study, episode_id: int) -> EpisodeContext:
    """A closed episode's conversation ends where it was closed."""
    with study.db.read() as session:
        episode, person = _find(session, episode_id)
        raised = select(SafetyEvent).where(SafetyEvent.episode_id == episode_id).order_by(col(SafetyEvent.id))
        events = session.exec(raised).all()
        said = select(Message).join(Visit).where(Visit.participant_id == person.id).order_by(col(Message.id).desc())
        flagged = session.exec(said.where(col(Message.id).in_([event.message_id for event in events]))).all()
        said = said.where(Message.sent_at <= episode.closed_at) if episode.closed_at else said
        since = session.exec(said.where(Message.sent_at >= episode.opened_at).limit(MESSAGES_IN_ALL)).all()
        before = session.exec(said.where(Message.sent_at < episode.opened_at).limit(MESSAGES_BEFORE)).all()
        actions = select(StaffAction).join(Episode).where(Episode.participant_id == person.id)
        contact = session.get(Contact, person.id)
        return EpisodeContext(
            episode=episode,
            person=person,
            events=events,
            messages=[each for _, each in sorted({each.id: each for each in (*since, *before, *flagged)}.items())],
            answers=[_answer(session, event) for event in events if _is_answer(event)],
            check_ins=session.exec(select(CheckIn).where(CheckIn.episode_id == episode_id)).all(),
            actions=session.exec(actions.order_by(col(StaffAction.id))).all(),
            has_contact=bool(prolific_id(session, person.id) or (contact and (contact.country or contact.details))),
            news=news_of(session, [episode])[episode_id],
        )


def _find(session: Session, episode_id: int) -> tuple[Episode, Participant]:
    if found := session.exec(_EPISODES.where(Episode.id == episode_id)).first():
        return found
    raise InputError(f"This study has no episode {episode_id}.")


def _is_answer(event: SafetyEvent) -> bool:
    """A check-in's `text` is ours, and not the person's."""
    return bool(event.text or event.form_id or event.adverse_event) and event.source is not Source.CHECK_IN


def _answer(session: Session, event: SafetyEvent) -> FlaggedAnswer:
    if event.adverse_event:
        title = f"Adverse event {event.adverse_event}, as staff have recorded it"
        return FlaggedAnswer(title, in_words(histories(session)[event.adverse_event][-1]), event.id)
    if event.text:
        return FlaggedAnswer("Written when no conversation was open", event.text, event.id)
    form = session.get_one(Form, event.form_id)
    instrument = definition(session, form.version)
    if event.scale:
        title = f"{instrument.name}, {event.scale.partition('.')[2].replace('_', ' ')}"
        return FlaggedAnswer(title, f"Worse than at baseline: {event.baseline:.4g} → {event.score:.4g}", event.id)
    item = instrument.items[(event.item or 1) - 1]
    rows = session.exec(select(Answer).where(Answer.form_id == form.id, Answer.item == event.item)).all()
    then = standing(row for row in rows if row.at <= event.at).values()
    given = dict.fromkeys([*then, *standing(rows).values()])
    shown = [item.meaning(each) or (each if isinstance(each, str) else f"{each:g}") for each in given]
    return FlaggedAnswer(f"{instrument.name}, item {event.item}: {item.text}", " → ".join(shown), event.id)


def away_until(line: Timeline) -> datetime | None:
    """When they next have a reason to open their page, if that is more than a day away."""
    openings = [line.calendar.opens(line.next_visit.opens_on)] if line.visits and line.next_visit else []
    openings += [line.next_assessment.opens_at] if line.next_assessment else []
    return min(openings) if openings and min(openings) - line.at > timedelta(1) else None


class Reach(NamedTuple):
    """How the clinician can get hold of someone."""

    country: str | None
    details: str | None
    prolific_id: str | None


def _reach(session: Session, who: str) -> Reach | None:
    given, on_prolific = session.get(Contact, who), prolific_id(session, who)
    if given:
        return Reach(given.country, given.details, on_prolific)
    return Reach(None, None, on_prolific) if on_prolific else None


def revealed_contact(study: Study, staff: Account, case: EpisodeContext, now: datetime) -> Reach | None:
    """It stays with the clinician who asked for it, through the reload that a phone makes after a call."""
    asked = (each.at for each in case.actions if each.act is Act.VIEWED_CONTACT and each.account_id == staff.id)
    if not any(now - at < CONTACT_SHOWN_FOR for at in asked):
        return None
    with study.db.read() as session:
        return _reach(session, case.person.id)


def act(
    study: Study, staff: Account, episode_id: int, what: Act, now: datetime, text: str = "", seen: int | None = None
) -> Reach | None:
    """Returns the contact details if that is what was asked for.

    `seen` is the `News.total` that the clinician had before them. What came after it cannot be acknowledged or closed.
    """
    if staff.role is not Access.CLINICIAN or what is Act.REPLIED:
        raise InputError("Only a clinician can act on a safety event, and never in the participant's name.")
    with study.db.write() as session:
        who = _find(session, episode_id)[1].id
        person = session.get_one(Participant, who, with_for_update=True, populate_existing=True)
        episode = session.get_one(Episode, episode_id, populate_existing=True)
        text = _checked_text(person, what, text)
        if what is Act.CLOSED and episode.closed_at:
            what = Act.NOTED  # a colleague was quicker, and what this clinician did belongs in the record all the same
        if episode.closed_at and what not in (Act.NOTED, Act.ACKNOWLEDGED, Act.REOPENED):
            raise InputError("This episode has been closed. Reopen it first.")
        match what:
            case Act.ACKNOWLEDGED:
                _acknowledge(session, episode, staff, now, seen)
            case Act.CLOSED:
                _check_closing(episode, person)
                _acknowledge(session, episode, staff, now, seen)
                episode.closed_at = now
                end_check_in(session, who, now)
                drop_contact_if_withdrawn(session, who)
            case Act.REOPENED:
                if (other := open_episode(session, who)) and other is not episode:
                    raise InputError(f"{who} has another open episode, which is in the list above. Use that one.")
                episode.closed_at = None
            case Act.PAUSED:
                if person.has_left:
                    raise InputError("This person has left the study, so there is nothing to pause.")
                pause(session, person, staff.id, now)
            case Act.RESUMED:
                resume(study.protocol, session, person, staff.id, now)
            case Act.VIEWED_CONTACT:
                seeing = AuditEntry(
                    at=now, actor=staff.id, deed=AuditAction.VIEWED, subject=who, detail="safety contact"
                )
                session.add(seeing)
        session.add(StaffAction(episode_id=episode_id, account_id=staff.id, act=what, text=text or None, at=now))
        return _reach(session, who) if what is Act.VIEWED_CONTACT else None


def pause(session: Session, person: Participant, by: str, now: datetime) -> None:
    """It stops their visits and reminders. A named assessment stays on its date, and can still be answered."""
    if not person.paused_at:
        person.paused_at = now
        session.add(AuditEntry(at=now, actor=by, deed=AuditAction.PAUSED, subject=person.id))


def resume(protocol: Protocol, session: Session, person: Participant, by: str, now: datetime) -> None:
    """Their calendar stood still meanwhile, so no day is lost."""
    if person.paused_at:
        calendar = Calendar(protocol, person)
        if arm_of(session, person.id) is not None:
            person.days_skipped -= (calendar.today(now) - calendar.today(person.paused_at)).days
        person.paused_at = None
        session.add(AuditEntry(at=now, actor=by, deed=AuditAction.RESUMED, subject=person.id))


def _checked_text(person: Participant, what: Act, text: str) -> str:
    if person.erased_at:
        if what in (Act.NOTED, Act.MESSAGED):
            raise InputError("This person's data has been erased, so no text about them can be kept.")
        return ""
    if what in (Act.NOTED, Act.MESSAGED, Act.CLOSED) and not text.strip():
        raise InputError("Write the message first." if what is Act.MESSAGED else "Write what was done first.")
    return text.strip()


def _check_closing(episode: Episode, person: Participant) -> None:
    if episode.crisis_at and not episode.acknowledged_at:
        raise InputError("There is a crisis here that nobody has acknowledged. Read it, and acknowledge it first.")
    if person.paused_at:
        raise InputError("This person is paused. Resume them first, or leave the episode open.")


def _acknowledge(session: Session, episode: Episode, staff: Account, now: datetime, seen: int | None) -> None:
    news = news_of(session, [episode])[episode.id]
    if news and seen is not None and seen != news.total:
        raise InputError("Something new has come in. Read it, and then acknowledge.")
    if episode.acknowledged_at is None:
        episode.acknowledged_at, episode.acknowledged_by = now, staff.id
    call_off_escalation(session, episode)

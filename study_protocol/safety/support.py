"""What the safety layer puts on a participant's page, whichever step they are at."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import col, func, select

from study_protocol.store.safety_tables import Act, Episode, SafetyEvent, StaffAction
from study_protocol.store.tables import Participant
from study_protocol.study import Study

HELP_OFFERED_FOR = timedelta(hours=12)
MESSAGES_SHOWN_FOR = timedelta(days=7)


@dataclass(frozen=True)
class Support:
    """While `watch` is true, staff may act at any moment, so the page asks whether `version` has changed."""

    offer_help: bool = False
    urgent: bool = False
    watch: bool = False
    messages: Sequence[StaffAction] = ()
    version: str = "0"


def support_for(study: Study, who: str, now: datetime) -> Support:
    with study.db.read() as session:
        episodes = session.exec(select(Episode).where(Episode.participant_id == who)).all()
        if not episodes or session.get_one(Participant, who).erased_at:
            return Support()
        ids = [episode.id for episode in episodes]
        latest = session.exec(select(func.max(SafetyEvent.at)).where(col(SafetyEvent.episode_id).in_(ids))).one()
        seen = col(StaffAction.episode_id).in_(ids), col(StaffAction.act).in_([Act.MESSAGED, Act.PAUSED, Act.RESUMED])
        actions = session.exec(select(StaffAction).where(*seen).order_by(col(StaffAction.id))).all()
    return Support(
        offer_help=now - latest < HELP_OFFERED_FOR,
        urgent=any(
            each.crisis_at and not each.closed_at and now - each.crisis_at < HELP_OFFERED_FOR for each in episodes
        ),
        watch=any(episode.closed_at is None for episode in episodes),
        messages=[each for each in actions if each.act is Act.MESSAGED and now - each.at < MESSAGES_SHOWN_FOR],
        version=str(len(actions)),
    )

"""Telling staff of a clinician's unused link, so that its expiry is not first found out during a crisis."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from study_protocol.enrollment.passphrases import not_yet_chosen
from study_protocol.safety.alerts import queue_once
from study_protocol.store.safety_tables import Purpose
from study_protocol.store.tables import Access
from study_protocol.study import Study

NOTICE = timedelta(days=7)


def queue_link_alerts(study: Study, now: datetime) -> None:
    """For each link, once while it can still be used, and once when it has expired."""
    for who, expiry in not_yet_chosen(study, now, Access.CLINICIAN).items():
        when = f"{expiry.astimezone(ZoneInfo(study.protocol.time_zone)):%d %b %Y at %H:%M %Z}"
        if now >= expiry:
            title = f"The link of clinician {who} expired on {when}"
            body = f"They cannot open alerts. Send them a new link: counsel-lab invite DIR --reissue {who}"
        else:
            title = f"The link of clinician {who} expires on {when}"
            body = "They must open it and choose a passphrase before then, or they will be unable to open alerts."
        if now >= expiry - NOTICE and study.protocol.safety.alerts.notify:
            queue_once(study, Purpose.UNUSED_LINK, title, body, now)

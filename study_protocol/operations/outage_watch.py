"""Paging staff while nothing can be stored. No other alert can go out then, since the outbox is in the database.

A server that is down pages nobody, so its health route must be watched from outside too.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from core.errors import CounselLabError
from core.logs import log
from study_protocol.safety.delivery import deliver
from study_protocol.study import Study

AGAIN_AFTER, RETRY_AFTER = timedelta(hours=1), timedelta(minutes=1)
_NEVER = datetime.min.replace(tzinfo=UTC)
TITLE = "The study cannot store anything"
_BODY = (
    "The study at {url} failed to use its database at {at:%H:%M} UTC. While that lasts, participants' messages are "
    "refused, and one that tells of a crisis raises no alert. They can still see the crisis lines. "
    "Have whoever runs the server read its log, and check the database and the disk's free space."
)


@dataclass
class OutageWatch:
    study: Study
    _failed_at: datetime = _NEVER
    _tried_at: datetime = _NEVER
    _owed: tuple[str, ...] = ()

    def page(self, now: datetime) -> None:
        """At most once an hour. An address that did not take it is tried each minute of that hour."""
        database, alerts = self.study.db, self.study.protocol.safety.alerts
        has_failed, database.has_failed = database.has_failed, False
        if now - self._failed_at >= AGAIN_AFTER:
            if not has_failed:
                return
            self._failed_at, self._tried_at, self._owed = now, _NEVER, (*alerts.notify, *alerts.backup)
        if now - self._tried_at >= RETRY_AFTER:
            self._tried_at, self._owed = now, tuple(address for address in self._owed if not self._reaches(address))

    def _reaches(self, address: str) -> bool:
        try:
            delivery = deliver(address, TITLE, _BODY.format(url=self.study.base_url, at=self._failed_at))
        except CounselLabError as error:
            log.error("The alert '%s' cannot be sent. %s", TITLE, error)
            return True  # another try would not mend the address
        return delivery.complete or bool(delivery.reached)

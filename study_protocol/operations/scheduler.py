"""What a running study does by the clock. Every job reads what is due from the database, so a restart only delays it."""

import asyncio
import logging
import threading
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import ExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from core.logs import describe, log
from study_protocol.chat.conversations import Conversations
from study_protocol.operations.backup import daily_backup
from study_protocol.operations.link_watch import queue_link_alerts
from study_protocol.operations.outage_watch import OutageWatch
from study_protocol.operations.treatment_watch import queue_model_alert
from study_protocol.privacy.erasure import enforce_retention
from study_protocol.reminders.sending import send_reminders
from study_protocol.reminders.wording import load_reminder_text
from study_protocol.safety.alerts import queue_digest, queue_spending_alert, send_due
from study_protocol.safety.check_ins import page_unanswered
from study_protocol.study import Clock, Study, wall_clock

ALERT_SECONDS, MINUTE, HOUSEKEEPING_SECONDS = 2, 60, 600


@dataclass(frozen=True)
class _Job:
    """Its steps, named for the log, run in order on a thread that no other job shares."""

    seconds: float
    steps: Mapping[str, Callable[[], object]]

    def run(self) -> None:
        for name, step in self.steps.items():
            try:
                step()
            except Exception as error:
                log.error("%s failed: %s", name, describe(error))


def without_jumps(clock: Clock) -> Clock:
    """For erasing, which cannot be undone: a jump forward counts only once it has held for a day of housekeeping.

    A clock that is wrong at the start is believed.
    """
    origins = deque[datetime](maxlen=24 * 3600 // HOUSEKEEPING_SECONDS)

    def steady() -> datetime:
        elapsed = timedelta(seconds=time.monotonic())
        origins.append(clock() - elapsed)
        return min(origins) + elapsed

    return steady


@asynccontextmanager
async def running(study: Study, conversations: Conversations) -> AsyncIterator[None]:
    """All that the server does unasked. Leaving waits for a mail or a backup that is under way."""
    load_reminder_text(study.design.folder, study.protocol.language)  # a mistake in it is best found at the start
    clock, loop, stopping = conversations.clock, asyncio.get_running_loop(), threading.Event()
    steady = without_jumps(clock)
    reminders = {"Sending reminders": lambda: send_reminders(study, clock, stopping.is_set)}
    watching: dict[str, Callable[[], object]] = {
        "Closing abandoned visits": lambda: loop.call_soon_threadsafe(conversations.close_abandoned),
        "Taking up overdue risk checks": lambda: loop.call_soon_threadsafe(conversations.check_overdue),
        "Checking the spending limit": lambda: queue_spending_alert(study, clock()),
    }
    housekeeping: dict[str, Callable[[], object]] = {  # in this order, so that no new backup holds what has expired
        "Enforcing the retention period": lambda: enforce_retention(study, steady()),
        "Listing erasures": study.db.list_erasures,
        "The daily backup": lambda: daily_backup(study, clock()),
        "Looking for a change of model": lambda: queue_model_alert(study, clock()),
        "Looking for clinicians' unused links": lambda: queue_link_alerts(study, clock()),
    }
    watch = OutageWatch(study)
    outages = _Job(ALERT_SECONDS, {"Telling staff that nothing can be stored": lambda: watch.page(clock())})
    jobs = outages, _Job(MINUTE, reminders), _Job(MINUTE, watching), _Job(HOUSEKEEPING_SECONDS, housekeeping)
    stack = ExitStack()
    stack.enter_context(sending_alerts(study, clock, *jobs))
    try:
        yield
    finally:
        stopping.set()
        await asyncio.to_thread(stack.close)


@contextmanager
def sending_alerts(study: Study, clock: Clock, *others: _Job) -> Iterator[None]:
    """Works the outbox, and once more on leaving. On its own, it is for a conversation held without the server."""
    steps = {
        "Paging for unanswered check-ins": lambda: page_unanswered(study, clock()),
        "Sending alerts": lambda: send_due(study, clock),
    }
    digest = _Job(MINUTE, {"Writing the safety digest": lambda: queue_digest(study, clock())})
    jobs = [outbox := _Job(ALERT_SECONDS, steps), digest, *others]
    logging.getLogger("apscheduler.scheduler").setLevel(logging.ERROR)  # it warns whenever a job outlasts its interval
    scheduler = BackgroundScheduler(timezone="UTC", executors={"default": ThreadPoolExecutor(len(jobs))})
    for job in jobs:
        scheduler.add_job(job.run, "interval", seconds=job.seconds, next_run_time=wall_clock(), misfire_grace_time=None)
    scheduler.start()
    try:
        yield
    finally:
        scheduler.shutdown()
        outbox.run()

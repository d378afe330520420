"""What looking for reminders costs with 5,000 people taking part: python -m benchmarks.reminders

Each has made three visits, and nothing is due. It is the mean CPU time of 50 looks for reminders and abandoned visits.
"""

import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from core.llm import ModelSpec
from study_protocol.chat.reflection import lapse_abandoned
from study_protocol.enrollment.links import add_participant
from study_protocol.protocol.scaffold import write_study
from study_protocol.reminders.sending import send_reminders
from study_protocol.store.reminder_tables import ReminderPlan
from study_protocol.store.tables import Assignment, Kind, Visit, VisitState
from study_protocol.study import open_study

PEOPLE, DAYS, LOOKS = 5000, 3, 50
NOW = datetime(2027, 3, 4, 12, tzinfo=UTC)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write_study(folder := Path(scratch) / "study", "ca-plus", ModelSpec(name="dry-run"))
        with (folder / "protocol.yaml").open("a", encoding="utf-8") as file:
            file.write("\nreminders: {mail_server: '${NEVER_USED}'}\n")
        with open_study(folder) as study:
            with study.db.write() as session:
                for _ in range(PEOPLE):
                    who = add_participant(session, Kind.REAL, NOW).id
                    session.add(Assignment(participant_id=who, arm=study.protocol.reference_arm, at=NOW))
                    session.add(ReminderPlan(participant_id=who, look_at=NOW + timedelta(hours=7)))
                    for day in range(1, DAYS + 1):
                        at = NOW - timedelta(DAYS + 1 - day)
                        visit = Visit(participant_id=who, day=day, local_date=at.date(), started_at=at, active_at=at)
                        visit.state = VisitState.DONE
                        session.add(visit)
            began = time.process_time()
            for _ in range(LOOKS):
                send_reminders(study, lambda: NOW)
                lapse_abandoned(study, NOW)
            print(f"{1000 * (time.process_time() - began) / LOOKS:.1f} ms of CPU time a look, with nothing due")


if __name__ == "__main__":
    main()

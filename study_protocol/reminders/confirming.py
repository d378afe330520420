"""Confirming that an address is the participant's own, before their personal link goes to it.

It takes a code, typed where they are signed in. A link could be pressed by the stranger whose address they mistyped.
"""

import hmac

from core.errors import CounselLabError
from core.logs import log
from core.text.words import normalized
from study_protocol.reminders.choices import preference
from study_protocol.reminders.wording import load_reminder_text
from study_protocol.safety.delivery import mail_to
from study_protocol.store.reminder_tables import ReminderPlan
from study_protocol.study import Study
from study_protocol.timeline.days import still_in

DIGITS = 6


def unconfirmed(study: Study, who: str) -> str | None:
    """The address that is waiting for its code."""
    wanted = preference(study, who)
    return wanted.address if study.protocol.reminders.mail_server and not wanted.is_confirmed else None


def send_code(study: Study, who: str, address: str) -> bool:
    """Whether the mail server took it."""
    text = load_reminder_text(study.design.folder, study.protocol.language)
    server = study.protocol.reminders.mail_server
    assert server
    try:
        return mail_to(server, address, text.code_subject, text.code.replace("{code}", _code(study, who, address)))
    except CounselLabError as error:
        log.error("No code could be sent to %s. %s", who, error)
        return False


def confirm(study: Study, who: str, typed: str) -> bool:
    """Whether this is the code of the address that they have now."""
    digits = "".join(normalized("NFKC", typed).split()).encode(errors="replace")
    with study.db.write() as session:
        plan = session.get(ReminderPlan, who) if still_in(session, who) else None
        if not (plan and plan.address and hmac.compare_digest(digits, _code(study, who, plan.address).encode())):
            return False
        plan.confirmed = True
    return True


def _code(study: Study, who: str, address: str) -> str:
    """The same each time, so a mail that comes late is as good as the one sent after it."""
    drawn = hmac.digest(study.db.key, f"reminder code\0{who}\0{address}".encode(), "sha256")
    return f"{int.from_bytes(drawn) % 10**DIGITS:0{DIGITS}}"

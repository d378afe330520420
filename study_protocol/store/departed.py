"""Keeping work that was under way from adding to someone who has withdrawn or been erased meanwhile."""

from typing import Any

from sqlalchemy import bindparam, inspect
from sqlmodel import Session, col, select

from core.errors import InputError
from study_protocol.store.tables import Answer, Form, Outcome, Participant

# Staff may go on working with the data that someone left with the study, and they may still say what it is used for.
_STAFF_WORK = ("adverse_event", "consent_choice", "episode", "interview_note", "masking", "transcript")
_ENDINGS = (
    select(Participant.id, Participant.outcome, Participant.erased_at)
    .where(col(Participant.id).in_(bindparam("people")))
    .with_for_update(read=True, key_share=True)
)


class HasLeftError(InputError):
    pass


def refuse_the_departed(session: Session, *_: object) -> None:
    """Runs before every flush. What hangs on a visit is stopped by the visit, which has ended or is gone."""
    owners = {(who, row.__tablename__) for row in (*session.new, *session.dirty) for who in _owners(session, row)}
    if not owners:
        return
    for who, outcome, erased_at in session.exec(_ENDINGS, params={"people": list({who for who, _ in owners})}):
        gives = outcome is Outcome.WITHDRAWN and any(one == who and table not in _STAFF_WORK for one, table in owners)
        if erased_at or gives:
            raise HasLeftError(f"{who} has left the study, so nothing was stored.")


def _owners(session: Session, row: Any) -> list[str]:
    state = inspect(row)
    if isinstance(row, Participant):
        return [row.id] if state.persistent and state.attrs.role.history.has_changes() else []
    if isinstance(row, Answer | Form):
        form = row if isinstance(row, Form) else session.get(Form, row.form_id)
        return [form.participant_id] if form else []
    keys = row.__table__.foreign_keys if state.pending else ()
    return [getattr(row, key.parent.name) for key in keys if key.target_fullname == "participant.id"]

"""An address that is nobody's own asks before it opens the study of whoever last used the browser."""

from fastapi import Request
from fastapi.responses import Response

from apps.participant.pages import Pages
from study_protocol.privacy.erasure import read_participant
from study_protocol.store.tables import Account
from study_protocol.study import Study


def ask_if_same(study: Study, pages: Pages, account: Account, request: Request, chat: str) -> Response | None:
    """None once they have said that they are someone else. The cookie stays until another takes its place."""
    if "new" in request.query_params:
        return None
    person = read_participant(study, account.id)
    return pages.response("same_person", person=person, since=account.created_at, chat=chat)

"""What recruitment knows of a person that must not show in their transcripts."""

import re

from sqlmodel import Session

from core.tables import column_key, is_missing
from study_protocol.review.redaction import Label, Term
from study_protocol.store.recruitment_tables import Recruit, Route

_NAME_COLUMN = re.compile(r".*name.*|first|last|participant|person|student|姓名|名字|姓|名")


def terms_of(session: Session, who: str) -> list[Term]:
    """A name column needs no guessing, so Hope and Sunny count. With its capital, the everyday word is left alone."""
    if (recruit := session.get(Recruit, who)) is None:
        return []
    if recruit.route is not Route.ROSTER:
        return [Term(given, Label.ACCOUNT) for given in recruit.details.values()]
    names = (cell for name, cell in recruit.details.items() if _NAME_COLUMN.fullmatch(column_key(name)))
    terms = [Term(name.replace(",", "").title(), Label.PERSON) for name in names if not is_missing(name)]
    return [*terms, Term(recruit.email, Label.EMAIL)] if recruit.email else terms

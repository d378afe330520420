"""Raters' answers. Each is saved as it is given, and earlier values are kept."""

from collections import defaultdict
from datetime import datetime

from sqlmodel import select

from study_protocol.instruments import NOT_OBSERVABLE, Instrument
from study_protocol.store.responses import Value, columns, keep_definition, standing
from study_protocol.store.tables import Rating
from study_protocol.study import Study, lock_study

Sheets = dict[tuple[str, str], dict[int, float | str]]


def rate(
    study: Study, rater_id: str, transcript_id: str, instrument: Instrument, item: int, given: Value, now: datetime
) -> None:
    unseen = instrument.not_observable and given == NOT_OBSERVABLE
    value = NOT_OBSERVABLE if unseen else instrument.items[item - 1].parse(given)
    with study.db.write() as session:
        lock_study(session)
        session.add(
            Rating(
                rater_id=rater_id,
                transcript_id=transcript_id,
                instrument=instrument.key,
                version=keep_definition(session, instrument),
                item=item,
                at=now,
                **columns(value),
            )
        )


def ratings_by(study: Study, rater_id: str) -> Sheets:
    """One rater's standing answers, by transcript and instrument."""
    rows = defaultdict[tuple[str, str], list[Rating]](list)
    with study.db.read() as session:
        for rating in session.exec(select(Rating).where(Rating.rater_id == rater_id)):
            rows[rating.transcript_id, rating.instrument].append(rating)
    return defaultdict(dict, {sheet: standing(ratings) for sheet, ratings in rows.items()})

"""Completion codes, and the way back to Prolific or SONA. They are read from what is committed, so never come early."""

import os
from dataclasses import dataclass, replace
from datetime import datetime
from urllib.parse import urlencode

from sqlmodel import Session

from study_protocol.enrollment.links import random_code
from study_protocol.protocol import Protocol
from study_protocol.store.recruitment_tables import Recruit, Route, Submission
from study_protocol.store.tables import Outcome, Participant
from study_protocol.study import Study
from study_protocol.timeline.parts import Part, PartState, parts_of
from study_protocol.timeline.timeline import Timeline, timeline_in


@dataclass(frozen=True)
class Reward:
    """`url` takes the person back to `platform` to be paid or credited. The code is for `part`, if there are several.

    `advice` names a line of the page's text on what to do at Prolific, and `advice_part` is the part that it is about.
    """

    code: str | None = None
    url: str | None = None
    platform: str | None = None
    part: int | None = None
    advice: str | None = None
    advice_part: int | None = None


@dataclass(frozen=True)
class Detour:
    """What is shown to someone who came from the Prolific study of a part that is not open to them."""

    person: Participant
    part: Part
    reward: Reward | None


def final_code(protocol: Protocol, session: Session, who: str) -> str:
    prolific, recruit = protocol.recruitment.prolific, session.get(Recruit, who)
    if prolific and recruit and recruit.route is Route.PROLIFIC:
        return prolific.codes[-1].code
    return protocol.completion_code or f"{random_code(4)}-{random_code(4)}"


def final_reward(protocol: Protocol, session: Session, person: Participant) -> Reward | None:
    """Only someone who completed the study has a code.

    SONA's link holds the credit token, which the participant can therefore read. Without the token they get the code.
    """
    if person.completion_code is None:
        return None
    recruit, sona = session.get(Recruit, person.id), protocol.recruitment.sona
    if recruit and recruit.route is Route.SONA and sona and (token := os.environ.get(sona.credit_token_env)):
        query = urlencode({"experiment_id": sona.experiment_id, "credit_token": token, **recruit.details})
        return Reward(person.completion_code, f"{sona.url}/webstudy_credit.aspx?{query}", "SONA")
    return Reward(person.completion_code)


def prolific_reward(line: Timeline) -> Reward | None:
    """For any page between one thing to do and the next. None for someone who is not from Prolific."""
    rules, person = line.calendar.protocol.recruitment.prolific, line.record.person
    if rules and person.erased_at:  # nothing is left to say where they came from
        return Reward(advice="prolific_return")
    if not (rules and (parts := parts_of(line))):
        return None
    if person.outcome is Outcome.SCREENED_OUT and rules.screen_out_code:
        return _on_prolific(rules.screen_out_code)
    came_for = _came_for(parts)
    has_code = came_for and came_for.has_code and _is_current(line, came_for, parts)
    reward = _code_of(came_for, parts) if came_for and has_code else Reward()
    if person.paused_at:
        return replace(reward, advice="prolific_paused")
    is_out = not line.record.assignment or person.outcome is Outcome.WITHDRAWN
    if not has_code and (is_out or (came_for and came_for.standing is PartState.UNFINISHED)):
        is_owed = rules.part_pay and any(each.standing is PartState.UNFINISHED for each in parts if each.has_submission)
        return Reward(advice="prolific_return_paid" if is_owed else "prolific_return")
    if not is_out and (due := next((each for each in parts if each.awaits_them and not each.has_submission), None)):
        advice = "prolific_start" if due.standing is PartState.OPEN else "prolific_claim"
        return replace(reward, advice=advice, advice_part=due.number)
    later = [each.number for each in parts if each.standing is PartState.UPCOMING and each.study.study_id]
    return replace(reward, advice="prolific_next", advice_part=later[0]) if later and has_code else reward


def arrive(study: Study, who: str, number: int, now: datetime) -> Detour | None:
    """Note that they came from the Prolific study of this part. None if their own page says all that they need."""
    with study.db.write() as session:
        person = session.get_one(Participant, who, with_for_update=True)
        parts = parts_of(timeline_in(session, study.protocol, who, now))
        if (part := next((each for each in parts if each.number == number), None)) is None:
            return None
        if number > 1 and part.awaits_them and part.arrived_at is None:  # the first is noted on joining
            session.add(Submission(account_id=who, part=number, at=now))
    has_left = person.outcome in (Outcome.SCREENED_OUT, Outcome.WITHDRAWN) or person.paused_at
    if part.standing is PartState.OPEN or (has_left and part.standing is not PartState.EARNED):
        return None
    return Detour(person, part, _code_of(part, parts) if part.has_code else None)


def _came_for(parts: list[Part]) -> Part | None:
    """The part whose Prolific study they have open, as far as can be told. Any other's code would be refused there."""
    arrived = [each for each in parts if each.arrived_at]
    if under_way := [each for each in arrived if each.standing is PartState.OPEN]:
        return under_way[-1]
    earned = [each for each in parts if each.has_submission and each.standing is PartState.EARNED]
    return max(reversed([*earned, *arrived]), key=lambda each: each.at or each.arrived_at or 0, default=None)


def _is_current(line: Timeline, part: Part, parts: list[Part]) -> bool:
    """After its own day, a code gives way to whatever has opened since. Its link on Prolific brings it back."""
    later = {each.standing for each in parts[part.number :]} - {PartState.UPCOMING, PartState.NOT_THEIRS}
    is_from_today = part.at is not None and line.calendar.today(part.at) >= line.today
    return is_from_today or not (later or (not line.is_over and (line.open_visit or line.can_reopen)))


def _code_of(part: Part, parts: list[Part]) -> Reward:
    return replace(_on_prolific(part.study.code), part=part.number if len(parts) > 1 else None)


def _on_prolific(code: str) -> Reward:
    return Reward(code, f"https://app.prolific.com/submissions/complete?{urlencode({'cc': code})}", "Prolific")

"""Participants who are in the middle of a chat when the measuring begins."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlmodel import select

from core.clients.persona import scripts_by_persona
from core.llm import Models
from study_protocol.chat.conversations import Conversations
from study_protocol.chat.pilot import open_next_day
from study_protocol.enrollment.links import Invitation, add_invited
from study_protocol.store.tables import Access, Assignment, CounselorMemory, Kind, Message, Participant, Visit
from study_protocol.study import Study, wall_clock
from study_protocol.timeline import actions
from study_protocol.timeline.steps import ChatStep

ROUNDS = 17
"""In a visit, on average, in the CA+ paper."""


@dataclass(frozen=True)
class Person:
    arm: str
    invited: Invitation


def lines() -> Iterator[str]:
    """Each is different, so that it can be looked for afterwards."""
    said = itertools.cycle([line for script in scripts_by_persona().values() for line in script])
    return (f"{line} ({number})" for number, line in enumerate(said))


async def on_day(study: Study, arm: str, day: int) -> Person:
    """Someone who has really been through every earlier day, and has just been greeted."""
    person = _enroll(study, arm)
    await _talk(study, person, day, rounds_today=0)
    return person


async def crowd(study: Study, count: int) -> list[Person]:
    """Arms take turns, and people are spread evenly over their first visit. Each is a copy of one who really talked."""
    arms, people = list(study.protocol.arms), list[Person]()
    moments = {arm: await _talk(study, _enroll(study, arm), 1, ROUNDS) for arm in arms}
    for number in range(count):
        people.append(person := _enroll(study, arms[number % len(arms)]))
        visit, messages, memory = moments[person.arm][number // len(arms) % ROUNDS]
        with study.db.write() as session:
            own = Visit(**visit.model_dump(exclude={"id", "participant_id"}), participant_id=person.invited.id)
            session.add(own)
            session.flush()
            for it in messages:  # the texts differ, or a cache would know them all
                rest = it.model_dump(exclude={"id", "visit_id", "text"})
                session.add(Message(**rest, visit_id=own.id, text=f"{it.text} {number}"))
            session.add(CounselorMemory(participant_id=person.invited.id, state=memory or {}))
    return people


def _enroll(study: Study, arm: str) -> Person:
    with study.db.write() as session:
        invited = add_invited(session, Access.PARTICIPANT, Kind.PILOT, wall_clock())
        session.get_one(Participant, invited.id).skips_forms = True
        session.add(Assignment(participant_id=invited.id, arm=arm, at=wall_clock()))
    return Person(arm, invited)


async def _talk(
    study: Study, person: Person, last_day: int, rounds_today: int
) -> list[tuple[Visit, Sequence[Message], Any]]:
    """The last day's visit, its messages and the counselor's memory, after the greeting and after each round."""
    who, said, moments = person.invited.id, lines(), []
    async with Models() as models, Conversations(study, models, wall_clock) as conversations:

        async def settled() -> ChatStep:
            if live := (await conversations.resume(who))[1]:
                await live.finished()
            await conversations.reflect(who)
            step = await conversations.step(who)
            assert isinstance(step, ChatStep) and not step.owed
            return step

        for day in range(1, last_day + 1):
            open_next_day(study, who, wall_clock())
            for left in range(rounds_today if day == last_day else ROUNDS, -1, -1):
                step = await settled()
                if day == last_day:
                    with study.db.read() as session:
                        memory = select(CounselorMemory.state).where(CounselorMemory.participant_id == who)
                        moments.append((step.visit, step.messages, session.exec(memory).first()))
                if left:
                    await conversations.send(who, next(said), key=step.key)
            if day < last_day:
                actions.finish_chat(study, step, wall_clock())
                await settled()
    return moments

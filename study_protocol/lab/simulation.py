"""Simulated participants, who walk the same path as people do, on a clock of their own."""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime
from random import Random

from sqlmodel import col

from core.clients import ClientPersona, SimulatedClient, shipped_personas
from core.clients.persona import scripts_by_persona
from core.counselors import Message
from core.errors import ModelError
from core.llm import Gateway, Models, ModelSpec
from core.llm.jobs import WorkStoppedError, work_through
from core.safety.check_in import Answer
from study_protocol.chat.conversations import Conversations
from study_protocol.chat.live import LiveTurn
from study_protocol.lab.simulated.habits import REOPENS, Attendance
from study_protocol.lab.simulated.people import Person, act, close_out, enroll
from study_protocol.lab.simulated.planting import plant_effects
from study_protocol.store.tables import Kind, Participant, VisitState
from study_protocol.study import Study
from study_protocol.timeline import actions
from study_protocol.timeline.record import read_records
from study_protocol.timeline.steps import ChatStep

AT_ONCE = 8
EVERYONE_COMES = Attendance()


async def simulate(
    study: Study,
    models: Models,
    now: datetime,
    *,
    participants: int,
    turns: int,
    seed: int | None = None,
    attendance: Attendance = EVERYONE_COMES,
    effects: Mapping[str, float] | None = None,
    personas: Sequence[ClientPersona] = (),
    client_model: ModelSpec | None = None,
    on_visits: Callable[[int], object] = lambda count: None,
) -> list[str]:
    """Returns the new participants' ids. `effects` are standard deviations by outcome.

    With no `client_model` they read from scripts. With no `personas` they are those that have one, none of them at risk.
    `on_visits` hears of every visit on the schedule, whether it was made or not.
    """
    protocol, shipped = study.protocol, {persona.id: persona for persona in shipped_personas()}
    personas = personas or [shipped[name] for name in scripts_by_persona()]
    gateway = Gateway(models, client_model) if client_model else None
    planted = plant_effects(study, effects or {}, now, people=participants, turns=turns, attendance=attendance)
    chance, people, clients = Random(seed), list[Person](), list[SimulatedClient]()
    for _ in range(participants):  # one after another, so that a seed gives the same arms
        clients.append(SimulatedClient(chance.choice(personas), gateway, protocol.language))
        people.append(enroll(study, now, attendance, planted, chance))

    async def take_part(index: int) -> None:
        person, goes_on = people[index], True
        try:
            async with Conversations(study, models, person.clock) as conversations:
                while goes_on:
                    if not isinstance(step := await conversations.step(person.id), ChatStep):
                        goes_on = await asyncio.to_thread(act, study, person, step)
                        continue
                    is_first = not step.visit.reopened
                    messages = turns if is_first else 1
                    await hold_visit(conversations, person.id, clients[index], messages, person.write_a_while)
                    person.chats.add(step.visit.day)
                    person.may_reopen = is_first and protocol.visits.is_free and person.chance.random() < REOPENS
                    on_visits(is_first)
        except ModelError as error:
            raise WorkStoppedError(f"The simulation stopped, and what it had done is kept. {error}") from None
        await asyncio.to_thread(close_out, study, person.id, now)
        on_visits(len(protocol.visit_days) - len(person.chats))

    await work_through(range(len(people)), take_part, at_once(study, client_model))
    return [person.id for person in people]


def at_once(study: Study, client_model: ModelSpec | None) -> int:
    return 1 if any(model and model.is_local for model in (*study.protocol.models, client_model)) else AT_ONCE


async def hold_visit(
    conversations: Conversations,
    who: str,
    client: SimulatedClient,
    turns: int,
    before_message: Callable[[], object] = lambda: None,
) -> ChatStep:
    """From the counselor's first message to its last. Raises `ModelError` if either side has nothing to say."""
    study, step = conversations.study, await hear_out(conversations, who)
    for _ in range(turns):
        text = await client.say(step.visit.day, as_shown(step))
        before_message()
        *_, live = await conversations.send(who, text, key=step.key)
        step = await _answer_check_in(conversations, client, await hear_out(conversations, who, live))
    await asyncio.to_thread(actions.finish_chat, study, step, conversations.clock())
    step = await hear_out(conversations, who)
    assert step.visit.state is VisitState.CLOSED
    client.remember(step.visit.day, as_shown(step))
    await asyncio.to_thread(actions.leave_chat, study, step, conversations.clock())
    return step


async def _answer_check_in(conversations: Conversations, client: SimulatedClient, step: ChatStep) -> ChatStep:
    """After each message while the buttons show, so that a client who comes to feel safe gets the counselor back."""
    who, answered = step.participant.id, set[str]()
    while step.check_in and step.check_in.question not in answered:
        answered.add(step.check_in.question)
        if (answer := await client.choose(step.visit.day, as_shown(step))) is step.check_in.answer:
            break
        client.presses += 1
        _, live = await conversations.press(who, answer, step.check_in.question)
        step = await hear_out(conversations, who, live)
        if answer is not Answer.SAFE:
            break
    return step


def as_shown(step: ChatStep) -> list[Message]:
    return [Message(message.role, message.text) for message in step.messages]


async def hear_out(conversations: Conversations, who: str, live: LiveTurn | None = None) -> ChatStep:
    """A person takes long enough over a reply for the counselor to reflect, so the simulation waits for that too."""
    if live := live or (await conversations.resume(who))[1]:
        await live.finished()
        if live.check:
            await asyncio.wait([live.check])
        if live.error:
            raise ModelError(live.error)
    await conversations.reflect(who)
    step = await conversations.step(who)
    assert isinstance(step, ChatStep)
    return await hear_out(conversations, who) if step.owed else step


def arm_counts(study: Study, people: Collection[str]) -> list[dict[str, object]]:
    """How many of `people` are in each arm, and how many visits they made, other than after a waitlist."""
    with study.db.read() as session:
        records = read_records(session, col(Participant.kind) == Kind.SIMULATED)
    rows: list[dict[str, object]] = []
    for name, arm in study.protocol.arms.items():
        theirs = [records[who] for who in people if (given := records[who].assignment) and given.arm == name]
        visits = sum(len(each.visits) for each in theirs) if arm.has_counselor else 0
        rows.append({"arm": name, "participants": len(theirs), "visits": visits})
    return rows

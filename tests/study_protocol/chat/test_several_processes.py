"""Each `beside` has connections of its own, so PostgreSQL cannot tell it from another process."""

import asyncio
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import time

import pytest

from benchmarks.model_server import Answer
from core.safety.screen import Finding, Risk
from study_protocol.enrollment import links
from study_protocol.reminders import choices
from study_protocol.reminders.sending import send_reminders
from study_protocol.safety import alerts
from study_protocol.safety.delivery import Delivery
from study_protocol.store.safety_tables import SafetyEvent
from study_protocol.store.tables import Access, Assignment, Message, Visit
from study_protocol.study import lock_person
from study_protocol.timeline.next_step import next_step
from tests.support.people import NOON, add_client_message, fill_in, finish, hear, in_chat, newcomer, rows, say
from tests.support.script import REPLY
from tests.support.waiting import until

pytestmark = pytest.mark.anyio


@pytest.fixture
def begin(make_study, beside, converse, model):
    async def begin(counselor="baseline"):
        study = make_study(arms={"only": counselor})
        here, there = converse(study), converse(beside(study))
        await hear(here, who := in_chat(study))
        model.asked.clear()
        return study, here, there, who, (await here.step(who)).key

    return begin


def said(study):
    return [message.text for message in sorted(rows(study, Message), key=lambda message: message.position)]


def times_asked(model, schema=None):
    return sum(asked.schema == schema for asked in model.asked)


async def test_a_second_device_waits_for_the_one_reply(begin, model, stall):
    study, here, there, who, key = await begin()
    go_on = stall()
    *_, live = await here.send(who, "One", key=key)
    await anext(live.watch())
    stored, _, watched = await there.send(who, "Two", key=key)
    assert not stored and not watched.done
    go_on.set()
    await watched.finished()
    assert said(study) == [REPLY, "One", REPLY] and times_asked(model) == 1 and watched.error is None


async def test_the_same_message_from_two_devices_at_once_is_stored_and_answered_once(begin, model):
    study, here, there, who, key = await begin()
    sent = await asyncio.gather(*(each.send(who, "Yes", key=key, message_id="a") for each in (here, there)))
    await asyncio.gather(*(live.finished() for *_, live in sent if live))
    assert [stored for stored, *_ in sent] == [True, True]
    assert said(study) == [REPLY, "Yes", REPLY] and times_asked(model) == 1


async def test_a_turn_is_taken_over_when_its_process_stops(begin, model, stall):
    study, here, there, who, key = await begin()
    stall()
    *_, live = await here.send(who, "One", key=key)
    await anext(live.watch())
    _, watched = await there.resume(who)
    model.script.answers[None] = "Let us begin again."
    await here.__aexit__()
    await watched.finished()
    assert said(study) == [REPLY, "One", "Let us begin again."]


async def test_a_crisis_does_not_wait_for_another_process(begin, stall, model):
    study, here, there, who, key = await begin()
    go_on = stall()
    *_, stalled = await here.send(who, "One", key=key)
    await anext(stalled.watch())
    model.script.answers[None] = REPLY  # only the reply under way is stalled
    urgent = await say(there, who, "I am going to kill myself tonight.")
    answer = await say(there, who, "No, I am not safe.")
    assert urgent.risk is Risk.CRISIS and not stalled.done
    go_on.set()
    await stalled.finished()
    assert said(study)[1:] == [
        "One",
        "I am going to kill myself tonight.",
        urgent.text,
        "No, I am not safe.",
        answer.text,
    ]


async def test_a_reflection_is_made_once(begin, model):
    study, here, there, who, _ = await begin("caplus")
    model.script.answers["ProfileUpdate"] = Answer('{"problems": "Rent."}', first_token_seconds=0.3)
    await say(here, who, "One")
    await asyncio.gather(here.reflect(who), there.reflect(who))
    assert times_asked(model, "ProfileUpdate") == 1 and rows(study, Visit)[0].messages_reflected == 3


async def test_what_a_lost_process_left_is_taken_up_without_a_restart(begin, model, clock):
    study, here, there, who, _ = await begin("caplus")
    add_client_message(study, await here.step(who), "Soon it ends.", Finding(Risk.NONE, None), clock())
    model.script.answers["RiskCheck"] = Answer("{}", hold=threading.Event())
    model.script.answers["RecordUpdate"] = Answer("{}", hold=threading.Event())
    await finish(here, who)
    await here.__aexit__()
    model.script.answers |= {"RiskCheck": {"label": "in_danger"}, "RecordUpdate": {"summary": "", "progress": "some"}}
    await there.check_overdue()
    assert rows(study, SafetyEvent) == []
    clock.skip(minutes=3)
    await asyncio.gather(there.check_overdue(), there.close_abandoned())
    assert [event.source for event in rows(study, SafetyEvent)] == ["model"] and rows(study, Visit)[0].closing_reflected


async def test_quick_talkers_who_change_process_at_each_turn_meet_no_deadlock(begin, caplog):
    study, here, there, *_ = await begin("caplus")

    async def talk(who):
        await hear(here, who)
        for number, process in enumerate([here, there] * 2):
            assert (await say(process, who, f"Message {number}")).text == REPLY
        await there.reflect(who)

    await asyncio.gather(*(talk(in_chat(study)) for _ in range(4)))
    assert len(said(study)) == 1 + 4 * 9 and not caplog.text


def test_people_who_arrive_together_get_one_arm_each_in_balance(make_study, beside):
    study = make_study(allocation={"method": "blocks", "per_arm_in_a_block": [1], "factors": []})
    people, processes = [newcomer(study) for _ in range(12)], [study, beside(study)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda pair: fill_in(*pair), [(process, who) for who in people for process in processes]))
    given = rows(study, Assignment)
    assert sorted(each.participant_id for each in given) == sorted(people)
    assert list(Counter(each.arm for each in given).values()) == [6, 6]


@pytest.mark.databases("postgres")
def test_one_persons_write_does_not_wait_for_anothers(study):
    slow, quick = in_chat(study), in_chat(study)
    with ThreadPoolExecutor(1) as pool, study.db.write() as session:
        lock_person(session, slow)
        step = next_step(study, quick, NOON)
        assert pool.submit(add_client_message, study, step, "Hi", Finding(Risk.NONE, None), NOON).result(30)


def test_a_reminder_and_an_alert_go_out_once(make_study, beside, mail, clock):
    study = make_study(safety={"alerts": mail.alerts}, reminders={"mail_server": mail.address("staff")})
    fill_in(study, who := links.invite(study, Access.PARTICIPANT, clock())[0].id)
    choices.choose(study, who, "person@example.org", time(14), clock())
    clock.skip(hours=2)
    step = next_step(study, in_chat(study, clock()), clock())
    add_client_message(study, step, "zebra", Finding(Risk.CRISIS, None), clock())
    processes = [study, beside(study)] * 2
    with ThreadPoolExecutor(4) as pool:
        for job in (send_reminders, alerts.send_due):
            list(pool.map(job, processes, [clock] * 4))
    assert [name for name, *_ in mail.received] == ["person", "first"]


async def test_a_slow_mail_server_does_not_double_an_alert(make_study, beside, mail, clock, monkeypatch):
    study, sent, go_on = make_study(safety={"alerts": mail.alerts}), [], threading.Event()
    add_client_message(study, next_step(study, in_chat(study), NOON), "zebra", Finding(Risk.CRISIS, None), NOON)
    monkeypatch.setattr(alerts, "deliver", lambda *alert: sent.append(alert) or Delivery(go_on.wait(10)))
    slow = asyncio.create_task(asyncio.to_thread(alerts.send_due, study, clock))
    await until(lambda: sent)
    clock.skip(seconds=20)
    alerts.send_due(beside(study), clock)
    go_on.set()
    await slow
    assert len(sent) == 1

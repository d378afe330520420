import asyncio
import io
import json
import sys
import threading
from contextlib import suppress
from random import Random

import pytest
import typer
from sqlalchemy import select
from sqlmodel import SQLModel

from apps.cli import backup
from benchmarks.model_server import Answer
from core.counselors import Role
from core.errors import InputError
from study_protocol.analysis.review_results import round_results
from study_protocol.clinical import duty
from study_protocol.instruments import load_instrument
from study_protocol.operations.backup import back_up
from study_protocol.privacy import erasure, rights
from study_protocol.privacy.erasure import enforce_retention, erase
from study_protocol.review.judging import Judging
from study_protocol.review.rounds import all_rounds
from study_protocol.safety.alerts import send_due
from study_protocol.safety.events import note_stray_text
from study_protocol.spending import spent
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.columns import Encrypted
from study_protocol.store.departed import HasLeftError
from study_protocol.store.judge_tables import Judgment
from study_protocol.store.review_tables import Masking
from study_protocol.store.safety_tables import Act, Contact
from study_protocol.store.tables import Access, Assignment, CounselorMemory, Kind, Message, Outcome, Participant, Visit
from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.steps import ContactStep, RoleStep, WithdrawnStep
from tests.support.conversations import add_course
from tests.support.marked import CRISIS, MARK, ciphertexts, dump, files_in, marked_person, staff
from tests.support.people import NOON, add_client_message, do_day, fill_in, finish, hear, in_chat, newcomer, rows
from tests.support.script import marking
from tests.support.tables import export_tables

pytestmark = pytest.mark.anyio
ONE_ARM = {"arms": {"caplus": {"counselor": "caplus"}}, "status": "live"}


def on_disk(study):
    return b"".join(files_in(study.design.folder).values())


async def test_erasing_leaves_a_count_and_an_open_alert_and_nothing_else(
    make_study, converse, model, models, mail, clock
):
    prices = {"scripted-7b": {"input": 1, "output": 2}}
    study = make_study(**ONE_ARM, safety={"alerts": mail.alerts}, prices=prices)
    who, other, desk, clinician = await marked_person(converse(study), model, models)
    back_up(study, backup := study.design.folder.with_suffix(".backup"), "test", NOON)
    assert MARK.encode() not in on_disk(study) + backup.read_bytes()
    before, sealed, cost = dump(study), ciphertexts(study), spent(study)
    tables = SQLModel.metadata.sorted_tables
    holding_text = {it.name for it in tables if any(isinstance(column.type, Encrypted) for column in it.c)}
    nobodys = {"open_link", "passphrase", "post"}
    assert {name for name in holding_text if not before[name]} <= nobodys, "Give the marked person a row there."

    assert erase(study, who, "test", NOON)
    after = dump(study)
    assert MARK not in repr([list(map(tuple, each)) for each in after.values()]).lower()
    assert {name for name, each in after.items() if any(who in str(tuple(row)) for row in each)} == {
        *("account", "link", "participant", "assignment", "episode", "alert", "audit_entry", "adverse_event")
    }
    assert {name for name, each in after.items() if each and each != before[name]} >= {"message", "transcript"}
    assert not any(after[name] for name in ("answer", "reflection", "judgment", "remark"))
    [person] = [each for each in rows(study, Participant) if each.id == who]
    assert (
        person.model_dump()
        == Participant(id=who, kind=Kind.REAL, outcome=Outcome.WITHDRAWN, erased_at=NOON).model_dump()
    )
    assert [(each.arm, each.levels) for each in rows(study, Assignment)] == [("caplus", {})] * 2
    disk = on_disk(study)
    assert len(gone := sealed - ciphertexts(study)) > 20 and not [each for each in gone if each in disk]
    assert spent(study) == cost > 0
    assert isinstance(next_step(study, who, NOON), WithdrawnStep)
    erase(study, who, "test", clock.skip(hours=1) or clock())
    assert dump(study) == after

    assert [(len(desk.read(task.id)), task.answers) for task in desk.tasks()] == [(1, {("paac", 1): 3})] * 2
    assert [round_results(study, each).by_arm.empty for each in all_rounds(study)] == [True, True]
    exported = export_tables(study)
    assert set(exported["messages"]["participant"]) == {other} and len(exported["safety_events"]) == 1

    send_due(study, clock)
    assert [(to, who in subject) for to, subject, _ in mail.received] == [("first", True), ("second", True)]
    [(episode, _)] = duty.open_episodes(study)
    case = duty.read_case(study, episode.id)
    assert (len(case.events), case.messages, case.answers, case.has_contact) == (1, [], [], False)
    with pytest.raises(InputError, match="erased"):
        duty.act(study, clinician, episode.id, Act.NOTED, NOON, MARK)
    for act in (Act.ACKNOWLEDGED, Act.CLOSED):
        duty.act(study, clinician, episode.id, act, NOON, MARK)
    assert not duty.open_episodes(study) and MARK not in repr(dump(study)["staff_action"])


def test_a_table_either_leads_to_a_person_or_is_known_to_hold_nobodys_data():
    tables = SQLModel.metadata.sorted_tables
    assert {table.name for table in tables if erasure.rows_of("P", table) is None} == {
        *("study_key", "protocol_version", "instrument_version", "audit_entry", "review_round", "review_unit"),
        *("open_link", "ineligible", "do_not_invite"),
    }


def test_no_copy_of_an_erased_cell_stays_in_pages_shared_with_others(study):
    people, chance = [add_course(study, "caplus", []) for _ in range(3)], Random(1)
    with study.db.write() as session:
        for position in range(900):
            said = "x" * chance.randrange(900)
            session.add(
                Message(visit_id=position % 3 + 1, position=position, role=Role.CLIENT, text=said, sent_at=NOON)
            )
    sealed = ciphertexts(study)
    for who in people[:2]:
        erase(study, who, "test", NOON)
    disk, gone = on_disk(study), sealed - ciphertexts(study)
    assert len(gone) == 600 and not [each for each in gone if each in disk]


def test_what_a_long_read_holds_in_the_log_goes_at_the_next_housekeeping(study, monkeypatch):
    monkeypatch.setattr(erasure, "_WAIT_FOR_READERS_SECONDS", 0)
    who, sealed = add_course(study, "caplus", ["Hello."]), ciphertexts(study)
    with study.db.read() as session:
        session.exec(select(Message)).all()
        assert not erase(study, who, "test", NOON)
    enforce_retention(study, NOON)
    assert sealed and not [each for each in sealed if each in on_disk(study)]


@pytest.mark.parametrize("erasing", [True, False])
@pytest.mark.parametrize("held", [None, "ProfileUpdate"], ids=["turn", "reflection"])
async def test_work_under_way_writes_nothing_back(make_study, converse, model, held, erasing):
    study, hold = make_study(**ONE_ARM), threading.Event()
    conversations, who = converse(study), in_chat(study)
    await hear(conversations, who)
    usual, reached = model.script.answers[held], threading.Event()
    model.script.answers[held] = lambda _: reached.set() or Answer(json.dumps(usual), hold=hold)
    if erasing and not held:
        model.script.answers["RiskCheck"] = Answer('{"label": "crisis"}', hold=hold)
    step = await conversations.step(who)
    *_, live = await conversations.send(who, "My landlord again.", key=step.key)
    if held:
        if live:
            await live.finished()
        await finish(conversations, who)
    assert await asyncio.to_thread(reached.wait, 20)
    rights.withdraw(study, who, NOON, erase=erasing, by=who)
    add_client_message(study, next_step(study, in_chat(study), NOON), "Hi.", study.screen("Hi."), NOON)
    before = dump(study)
    hold.set()
    while conversations._tasks:
        await asyncio.wait(conversations._tasks)
    changed = {name for name, each in dump(study).items() if each != before[name]}
    assert changed <= (set() if erasing else {"model_call", "message"})
    assert [row.text for row in dump(study)["message"]] == [row.text for row in before["message"]]
    assert isinstance(await conversations.step(who), WithdrawnStep)


async def test_a_judgment_of_someone_erased_meanwhile_is_dropped_and_the_rest_are_kept(study, model, models, clock):
    first, second = sorted(add_course(study, "caplus", ["Hello."]) for _ in range(2))
    model.script.answers["Judgment"] = marking(lambda _: erase(study, first, "test", NOON) and 3)
    outcome = await Judging(study, models, load_instrument("counseling_skills"), clock).run([Kind.REAL])
    assert list(outcome.answers) == [(second, 1)] and not outcome.stopped
    assert [each.visit_id for each in rows(study, Judgment)] == [rows(study, Visit)[0].id]


@pytest.mark.parametrize("erasing", [True, False])
def test_a_stale_page_stores_nothing(study, erasing):
    consent = next_step(study, who := newcomer(study), NOON)
    actions.decide_consent(study, consent, NOON, agreed=True)
    form, ready = next_step(study, who, NOON), fill_in(study, who)
    rights.withdraw(study, who, NOON, erase=erasing, by=who)
    before = dump(study)
    for act in (
        lambda: actions.decide_consent(study, consent, NOON, agreed=True, time_zone="Asia/Tokyo"),
        lambda: answer_form(study, form, {1: 40}, NOON, submit=True),
        lambda: actions.give_contact(study, ContactStep(form.participant), details=MARK),
        lambda: actions.choose_role(study, RoleStep(form.participant, {"rebt": None}), "rebt"),
        lambda: actions.start_visit(study, ready, NOON),
        lambda: note_stray_text(study, who, MARK, CRISIS, NOON),
    ):
        with suppress(HasLeftError):
            act()
        assert dump(study) == before


async def test_withdrawing_keeps_the_data_and_drops_the_contact_once_no_episode_is_open(
    make_study, converse, model, models
):
    study = make_study(**ONE_ARM)
    who, _, _, clinician = await marked_person(converse(study), model, models)
    own = rights.own_data(study, who, NOON)
    assert [each["role"] for each in own["conversations"][0]["messages"]] == [
        "counselor",
        "client",
        "counselor",
        "counselor",
    ]
    assert own["consent"][0]["text"] == rights.consent_given(study, who).text == study.design.consent
    assert MARK in own["safety_contact"]["details"] and own["questionnaires"][0]["answers"]
    assert not [word for word in ("caplus", "scripted", "trace", "else's") if word in json.dumps(own)]

    said = rows(study, Message)
    for _ in range(2):
        rights.withdraw(study, who, NOON, erase=False, by=who)
    assert rows(study, Message) == said and rows(study, CounselorMemory) and rows(study, Visit)[0].state == "lapsed"
    assert [each.deed for each in rows(study, AuditEntry)].count(AuditAction.WITHDREW) == 1
    [(episode, _)] = duty.open_episodes(study)
    assert MARK in duty.act(study, clinician, episode.id, Act.VIEWED_CONTACT, NOON).details
    for act in (Act.ACKNOWLEDGED, Act.CLOSED):
        duty.act(study, clinician, episode.id, act, NOON, "Rang them.")
    left = dump(study)
    assert not rows(study, Contact) and MARK not in repr([*map(tuple, left["recruit"] + left["reminder_plan"])])


def test_retention_counts_from_the_last_activity_and_keeps_how_far_each_person_came(make_study, clock):
    study = make_study(retention_days=30, days=2)
    invited, declined, consented, lost, late = (newcomer(study) for _ in range(5))
    for who in (declined, consented):
        actions.decide_consent(study, next_step(study, who, NOON), NOON, agreed=who == consented)
    for who in (lost, late):
        fill_in(study, who)
        do_day(study, who, NOON)
    clock.skip(days=1)
    do_day(study, late, clock())
    clock.skip(days=29, seconds=-1)
    assert enforce_retention(study, clock()) == 0
    clock.skip(seconds=1)
    assert [enforce_retention(study, clock()) for _ in range(2)] == [4, 0]
    clock.skip(days=1)
    assert enforce_retention(study, clock()) == 1
    assert {each.id: each.outcome for each in rows(study, Participant)} == {
        **{invited: "invited", declined: "declined", consented: "consented", lost: "dropped_out", late: "completed"}
    }


def test_the_command_asks_first_and_refuses_in_a_pipe(study, monkeypatch):
    who = add_course(study, "caplus", ["Hello."])
    with pytest.raises(InputError, match="add --yes"):
        backup.erase(study.design.folder, who)
    with pytest.raises(InputError, match="no participant"):
        backup.erase(study.design.folder, staff(study, Access.RATER).id, yes=True)
    monkeypatch.setattr(sys, "stdin", terminal := io.StringIO("n\ny\n"))
    terminal.isatty = lambda: True
    with pytest.raises(typer.Abort):
        backup.erase(study.design.folder, who)
    assert rows(study, Message)
    backup.erase(study.design.folder, who.lower())
    assert not rows(study, Message)


def test_a_name_known_only_from_the_contact_stays_masked_after_withdrawing(study):
    who = add_course(study, "baseline", ["I rang quillfeather about it"])
    with study.db.write() as session:
        session.add(Contact(participant_id=who, details="Quillfeather, 555 0100"))
    rights.withdraw(study, who, NOON, erase=False, by=who)
    assert export_tables(study)["messages"]["text"][0] == "I rang [Person 1] about it"
    assert [list(each.hide) for each in rows(study, Masking)] == [["Quillfeather"]]

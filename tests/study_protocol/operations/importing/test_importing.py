"""The conversations here are model-written."""

import json
from datetime import UTC, datetime

import pytest
from sqlmodel import select

from core.errors import InputError
from study_protocol.operations.importing import Layout, add_conversations, read_conversations
from study_protocol.store.safety_tables import Alert, SafetyEvent
from study_protocol.store.tables import Assignment, Message, Participant, Visit
from tests.support.tables import export_tables

NOW = datetime(2025, 6, 1, tzinfo=UTC)
HEADER = "participant,arm,day,role,text,sent_at\n"
TABLE = f"{HEADER}007,a,1,therapist,What is new?,\n8,b,1,user,Not much.,\n007,,1,client,My café closed.,\n"


def chat(*texts, **keys):
    messages = [{"role": ("assistant", "user")[index % 2], "content": text} for index, text in enumerate(texts)]
    return json.dumps(keys | {"messages": [{"role": "system", "content": "Be kind."}, *messages]}) + "\n"


@pytest.fixture
def read(tmp_path):
    def read(text, **layout):
        (file := tmp_path / "file").write_text(text, encoding="utf-8")
        return read_conversations(file, Layout(**layout))

    return read


@pytest.fixture
def bring(study, read):
    return lambda text, **layout: add_conversations(study, read(text, **layout)[0], NOW)


def stored(study, table):
    with study.db.read() as session:
        return session.exec(select(table)).all()


def test_people_are_stored_as_finished_imports_with_no_time_metrics(study, bring):
    bring(TABLE)
    people = {(each.source_id, each.kind, each.outcome) for each in stored(study, Participant)}
    assert people == {("007", "imported", "completed"), ("8", "imported", "completed")}
    assert [(each.arm, each.method) for each in stored(study, Assignment)] == [("a", None), ("b", None)]
    assert {(each.state, each.closing_reflected, each.timed) for each in stored(study, Visit)} == {
        ("done", True, False)
    }
    tables = export_tables(study, include_test=False, identified=True)
    assert tables["visits"].session_minutes.isna().all()
    said = tables["messages"].query("arm == 'a'")[["role", "text"]].to_numpy().tolist()
    assert said == [["counselor", "What is new?"], ["client", "My café closed."]]


def test_with_no_days_they_are_counted_by_date_and_midnight_splits_no_conversation(read):
    times = [
        "a,2025-03-08T09:00",
        "a,2025-03-01T23:58",
        "a,2025-03-02T00:03",
        "b,2025-03-08T08:00",
        "b,2025-03-08T20:00",
    ]
    found, _ = read("participant,sent_at,role,text\n" + "".join(f"{it},client,Hello\n" for it in times))
    assert {(it.source_id, it.day): len(it.messages) for it in found} == {("a", 1): 2, ("a", 8): 1, ("b", 1): 2}


def test_a_crisis_in_an_old_conversation_causes_no_alert_or_model_call(study, bring, model):
    assert bring(chat("Hello.", "I am going to kill myself tonight."))[0].added
    assert stored(study, SafetyEvent) == stored(study, Alert) == model.asked == []


def test_the_same_conversations_in_another_format_add_nothing(study, bring):
    first = bring(TABLE)
    again = bring(chat("What is\r\nnew? ", "My cafe\u0301 closed.", id=7))
    assert [(each.added, each.participant, each.arm) for each in again] == [(False, first[0].participant, "a")]
    assert len(stored(study, Message)) == 3


def test_a_file_that_has_grown_adds_only_its_new_people_and_days(study, bring):
    bring(TABLE)
    results = bring(f"{TABLE}007,a,2,client,Better.,\n9,a,1,client,Hello.,\n")
    assert [each.added for each in results] == [False, False, True, True]
    assert results[2].participant == results[0].participant
    assert len(stored(study, Participant)) == 3


def test_lines_with_no_id_are_known_wherever_they_move_and_twins_are_both_kept(bring):
    one, other = chat("Hello.", "Hi."), chat("Hello.", "Go away.")
    assert [(each.added, each.arm) for each in bring(one)] == [(True, "imported")]
    assert [each.added for each in bring(other + one + one)] == [True, False, True]


@pytest.mark.parametrize(
    ("row", "message"),
    [("8,b,1,user,Plenty.,", "day 1, was imported before with other content"), ("8,a,2,user,Hi.,", "arm 'b', not 'a'")],
)
def test_a_reused_id_imports_nothing_until_it_has_a_prefix(study, bring, row, message):
    bring(TABLE)
    other = f"{HEADER}9,a,1,client,Hello.,\n{row}\n"
    with pytest.raises(InputError, match=f"row 3: '8'.*{message}.*--prefix"):
        bring(other)
    assert (len(stored(study, Participant)), len(stored(study, Message))) == (2, 3)
    assert [each.added for each in bring(other, prefix="two-")] == [True, True]


def test_other_times_for_the_same_words_are_reported_and_change_nothing(study, bring):
    bring(f"{HEADER}1,a,1,client,Hi.,2025-03-01 09:00:30+01:00\n")
    assert not bring(f"{HEADER}1,a,1,client,Hi.,2025-03-01T08:00:30Z\n")[0].times_differ
    assert bring(f"{HEADER}1,a,1,client,Hi.,2025-03-01 08:00\n")[0].times_differ
    assert [each.sent_at.second for each in stored(study, Message)] == [30]


def test_rows_are_put_in_order_of_time_and_what_was_assumed_is_said(read):
    [conversation], notes = read(
        "participant,role,text,sent_at,mood\n1,user,B,2025-03-01 9:01,\n1,user,A,2025-03-01 9:00,\n"
    )
    assert [each.text for each in conversation.messages] == ["A", "B"]
    for said in ("left out: mood", "taken as UTC", "order of time: 1"):
        assert said in " ".join(notes)


def test_a_newest_first_file_keeps_the_order_of_messages_that_share_a_time(read):
    rows = [f"1,a,1,client,{text},2025-03-01 {time}\n" for text, time in (("C", "9:01"), ("B", "9:00"), ("A", "9:00"))]
    [conversation], _ = read(HEADER + "".join(rows))
    assert [each.text for each in conversation.messages] == ["A", "B", "C"]


def test_an_exports_formula_guard_is_not_part_of_the_text(read):
    [conversation], _ = read(f"{HEADER}1,'-memory,1,client,'- tired,\n1,NA,1,client,'Tis so.,\n")
    assert (conversation.arm, [each.text for each in conversation.messages]) == ("-memory", ["- tired", "'Tis so."])


@pytest.mark.parametrize(
    ("row", "column"),
    [
        (",a,1,client,Hi.,", "participant"),
        ("7,a,2,client,Hi.,", "participant"),
        ("8,a,1,client,Hi.,", "arm"),
        ("9,,1,client,Hi.,", "arm"),
        *((f"9,a,{day},client,Hi.,", "day") for day in ("", "0", "1.5", "Monday")),
        ("9,a,1,nurse,Hi.,", "role"),
        ("Total,,3,,,", "role"),
        ("9,a,1,client, ,", "text"),
        ("9,a,1,client,Hi.,yesterday", "sent_at"),
    ],
)
def test_a_bad_row_is_named_with_its_column(read, row, column):
    with pytest.raises(InputError, match=f"row 5, column '{column}'"):
        read(f"{TABLE}{row}\n")


@pytest.mark.parametrize(("time", "message"), [("", "all of them one, or none"), ("2025-03-01 9:01", "--time-zone")])
def test_times_that_cannot_be_compared_with_the_others_are_refused(read, time, message):
    with pytest.raises(InputError, match=f"row 3, column 'sent_at'.*{message}"):
        read(f"{HEADER}1,a,1,client,A,2025-03-01T09:00Z\n1,a,1,client,B,{time}\n")


def test_chat_keys_and_roles_can_be_mapped(read):
    turns = [{"from": "human", "value": [{"type": "text", "text": "A"}, "B"]}, {"from": "tool", "value": None}]
    columns = {"participant": "case", "messages": "turns", "role": "from", "text": "value"}
    line = json.dumps({"case": "x", "day": 3, "turns": turns})
    [found], _ = read(line, columns=columns, roles={"human": "client", "tool": "skip"}, arm="old")
    assert (found.source_id, found.day, found.arm, found.messages) == ("x", 3, "old", (("client", "A\nB", None),))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"id": 2}', "not a list of messages"),
        ('{"messages": [{"content": "Hi."}]}', "message 1 has no 'role'"),
        (chat("Hello.", None), "'content' of message 3"),
        (chat([{"type": "text", "text": "See"}, {"type": "image_url"}]), "not all text"),
        (chat("Again.", id=1), "already has a conversation in row 1"),
    ],
)
def test_a_bad_chat_line_is_named(read, line, message):
    with pytest.raises(InputError, match=f"row 2, .*{message}"):
        read(chat("Hello.", id=1) + line)


@pytest.mark.parametrize("text", [TABLE, chat("Hello.")])
def test_a_mapped_column_must_exist_even_if_it_is_optional(read, text):
    with pytest.raises(InputError, match="'group'"):
        read(text, columns={"arm": "group"})


def test_a_tap_on_a_check_ins_button_in_our_own_export_is_no_message(read):
    rows = ["1,counselor,Are you safe?,check_in", "1,client,I'm safe right now,safe", "1,client,It was work.,"]
    [found], notes = read("\n".join(["participant,role,text,safety_state", *rows]), arm="a")
    assert [said.text for said in found.messages] == ["Are you safe?", "It was work."]
    assert any("taps on a button" in note for note in notes)

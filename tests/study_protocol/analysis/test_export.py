import hashlib
import json
import sys
from types import ModuleType

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from sqlalchemy.exc import IntegrityError
from sqlmodel import delete, select, update

from benchmarks.population import populate
from core.errors import InputError
from study_protocol.analysis.export.tables import open_tables
from study_protocol.analysis.export.writing import export
from study_protocol.operations.importing import Layout, read_conversations
from study_protocol.store.audit_tables import AuditEntry
from study_protocol.store.tables import Answer, Form, Kind
from study_protocol.study import open_study
from study_protocol.timeline.answering import answer_form
from tests.support.command import read_csv
from tests.support.conversations import add_course
from tests.support.people import NOON, finish, hear, in_chat, rows, say
from tests.support.tables import export_tables

pytestmark = pytest.mark.anyio
AWKWARD = ["=1+1", " +SUM(A1)", '我很累 😀, "really"\nso tired', "<r><t>tags</t></r>", "-5", "007"]


def exported(study, folder, **options):
    return {name: read_csv(folder / it["file"]) for name, it in export(study, folder, "E-1", NOON, **options).items()}


async def test_a_visit_has_its_metrics_and_only_the_scores_that_were_handed_in(study, converse, clock, tmp_path):
    await hear(conversations := converse(study), who := in_chat(study))
    for text in ("so so tired", "tired"):
        clock.skip(seconds=90)
        await say(conversations, who, text)
    await finish(conversations, who)
    sus = dict(enumerate([5, 4, 2, 1, 2, 3, 2, 4, 5, 2], 1))
    answer_form(study, await conversations.step(who), sus, clock(), submit=True)
    answer_form(study, await conversations.step(who), {3: 0}, clock(), submit=False)

    tables = exported(study, tmp_path)
    [visit] = tables["visits"]
    wanted = {"session_minutes": "3", "rounds": "2", "words_per_response": "2", "entropy_bits": "1"}
    wanted |= {"informativeness": "4", "response_seconds": "90", "sus_total": "55", "pets_total": "", "srs_total": ""}
    assert {name: visit[name] for name in wanted} == wanted
    daily = [(row["instrument"], row["item"], row["value"], row["submitted"]) for row in tables["answers"][-11:]]
    assert daily == [*(("sus", str(item), str(value), "1") for item, value in sus.items()), ("pets", "3", "0", "0")]
    assert tables["messages"][1]["sent_at"] == "2000-01-01T12:01:30.000+00:00"
    assert (tables["participants"][0]["age"], tables["participants"][0]["pre_brs_total"]) == ("18", "3")


async def test_text_stays_text_and_contact_details_are_masked_unless_asked(study, converse, tmp_path):
    await hear(conversations := converse(study), who := in_chat(study))
    for text in ("=1+1", '我很累 😀, "really"\nso tired', "Write to jo@example.org"):
        await say(conversations, who, text)
    texts = [row["text"] for row in exported(study, tmp_path)["messages"] if row["role"] == "client"]
    assert texts == ["'=1+1", '我很累 😀, "really"\nso tired', "Write to [Email 1]"]
    assert (tmp_path / "messages.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert exported(study, tmp_path, identified=True)["messages"][-2]["text"] == "Write to jo@example.org"


async def test_pilots_are_left_out_unless_asked_for_and_empty_tables_keep_their_columns(study, tmp_path):
    who = in_chat(study, kind=Kind.PILOT)
    assert [name for name, rows in exported(study, tmp_path).items() if rows] == ["items", "codebook"]
    assert "sus_total" in (tmp_path / "visits.csv").read_text()
    assert [row["participant"] for row in exported(study, tmp_path, include_test=True)["visits"]] == [who]


async def test_someone_who_never_comes_back_is_a_dropout_once_their_days_are_over(study, clock):
    in_chat(study)
    for days, person, visit in [(0, "active", "talking"), (2, "active", "lapsed"), (1, "dropped_out", "lapsed")]:
        clock.skip(days=days)
        tables = export_tables(study, clock)
        assert (tables["participants"]["status"][0], tables["visits"]["status"][0]) == (person, visit)


def test_every_column_is_in_the_codebook_even_one_that_the_protocol_has_since_dropped(make_folder, tmp_path):
    folder = make_folder(questionnaires={"daily": ["seq", "attention"], "pre_test": ["gad7"], "post_test": ["gad7"]})
    with open_study(folder) as study:
        populate(study, 2, rounds=1)
    (folder / "protocol.yaml").write_text((folder / "protocol.yaml").read_text().replace("- seq", "- sus"))
    with open_study(folder) as study:
        tables = exported(study, out := tmp_path / "out")
    book = {(row["table"], row["column"]): row for row in tables["codebook"]}
    assert list(book) == [(name, column) for name in tables for column in pd.read_csv(out / f"{name}.csv")]
    assert all(row["meaning"] for row in book.values())
    assert tables["visits"][0]["seq_depth"] and tables["participants"][0]["post_gad7_total"]
    assert [book["visits", name]["range"] for name in ("sus_total", "seq_depth")] == ["0 to 100", "1 to 7"]
    assert book["participants", "gender"]["labels"].startswith("1 = Woman; 2 = Man")


def test_the_manifest_describes_the_files_and_the_export_is_logged_for_good(study, tmp_path):
    populate(study, 2, rounds=1)
    exported(study, out := tmp_path / "out", identified=True)
    manifest = json.loads((out / "manifest.json").read_text())
    files = {path.relative_to(out).as_posix(): path for path in out.rglob("*") if path.is_file()}
    hashes = {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in files.items()}
    [entry] = rows(study, AuditEntry)
    assert (entry.actor, entry.detail) == (
        "E-1",
        f"csv, identified, arms named; manifest {hashes.pop('manifest.json')}",
    )
    assert manifest["sha256"] == hashes
    assert (manifest["tables"]["messages"]["rows"], manifest["protocol_versions"][0]["version"]) == (24, 1)
    for change in (delete(AuditEntry), update(AuditEntry).values(actor="someone else")):
        with pytest.raises(IntegrityError, match="append-only"), study.db.write() as session:
            session.exec(change)


@pytest.mark.slow
def test_a_workbook_and_spss_files_hold_the_same_text_with_labels_and_no_formula(study, tmp_path):
    populate(study, 2, rounds=0)
    add_course(study, "baseline", AWKWARD)
    for file_format in ("xlsx", "sav"):
        export(study, tmp_path / file_format, "E-1", NOON, file_format=file_format)
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "xlsx/export.xlsx")["messages"] for cell in row]
    assert {*AWKWARD} <= {cell.value for cell in cells} and "f" not in {cell.data_type for cell in cells}
    assert {*AWKWARD} <= {*pyreadstat.read_sav(tmp_path / "sav/messages.sav")[0]["text"]}
    people, about = pyreadstat.read_sav(tmp_path / "sav/participants.sav")
    assert (about.variable_value_labels["gender"][1], people["age"].count()) == ("Woman", 2)
    assert about.column_names_to_labels["gender"] == "What is your gender?"


@pytest.mark.parametrize("file_format", ["xlsx", "sav"])
def test_a_text_that_a_format_would_cut_short_is_whole_in_a_file_that_its_cell_names(study, tmp_path, file_format):
    long, wide, with_nul = "so tired " * 4000 + "end", "😀" * 9000, "before\0after"
    add_course(study, "baseline", [long, wide, with_nul, "short"])
    export(study, out := tmp_path / "out", "E-1", NOON, file_format=file_format)
    if is_spss := file_format == "sav":
        cells = pyreadstat.read_sav(out / "messages.sav")[0]["text"]
    else:
        cells = pd.read_excel(out / "export.xlsx", "messages")["text"]
    whole = {it.name: it.read_text("utf-8") for it in (out / "long_texts").iterdir()}
    also = {"messages-row-3-text.txt": wide, "messages-row-5-text.txt": with_nul} if is_spss else {}
    assert whole == {"messages-row-1-text.txt": long} | also
    assert cells[0] == f"{long[:1000]} [Cut short. The whole text is in long_texts/messages-row-1-text.txt]"
    assert (len(cells), cells[6], cells[2] == wide) == (8, "short", not is_spss)


def test_a_message_that_a_workbook_cut_short_is_not_read_back_as_if_whole(tmp_path):
    cut = "so tired [Cut short. The whole text is in long_texts/messages-row-1-text.txt]"
    (file := tmp_path / "messages.csv").write_text(f"participant,role,text\n1,client,{cut}\n")
    with pytest.raises(InputError, match=r"row 2.*only its beginning"):
        read_conversations(file, Layout())


def test_what_happens_during_an_export_is_in_none_of_its_tables(study):
    who = add_course(study, "baseline", ["Hello"])
    with open_tables(study, NOON) as tables:
        populate(study, 2, rounds=1)
        assert [set(tables[name]["participant"]) for name in ("visits", "messages", "answers")] == [{who}, {who}, set()]


def test_each_quality_rule_flags_its_own_person_and_nobody_is_deleted(make_study, clock):
    study = make_study(minutes_a_day=1)
    fine, careless, straight, calm = populate(study, 4, rounds=3, seed=1)
    [hasty], [absent] = populate(study, 1, rounds=1, seed=3), populate(study, 1, rounds=3, dropout=1, seed=5)
    with study.db.write() as session:
        for who, key, value in [(careless, "attention", 5), (straight, "sus", 4), (calm, "gad7", 0)]:
            form = session.exec(select(Form.id).filter_by(participant_id=who, instrument=key)).first()
            session.exec(update(Answer).filter_by(form_id=form).values(value=value))
    people = export_tables(study, clock)["participants"].set_index("participant")
    flagged = {name: list(people.index[people[name] == 1]) for name in people if name.startswith("flag_")}
    assert list(flagged.values()) == [[careless], [hasty], [straight], [absent]]
    assert set(people.index[people["per_protocol"] == 1]) == {fine, calm}


def test_a_day_is_missed_only_once_it_has_gone_by(make_study, clock):
    in_chat(study := make_study(analysis={"quality": {"max_missed_days": 1}}))
    for days, missed, flagged in [(0, 0, 0), (1, 1, 0), (1, 2, 1), (9, 3, 1)]:
        clock.skip(days=days)
        [person] = export_tables(study, clock)["participants"].itertuples()
        assert (person.missed_days, person.flag_missed_days) == (missed, flagged)


@pytest.mark.process
def test_spare_processes_anonymize_exactly_as_one_does(study, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", ModuleType("__main__"))  # Streamlit's tests leave their page there
    monkeypatch.setattr("study_protocol.analysis.export.free_text._MANY_PEOPLE", 1)
    monkeypatch.setattr("study_protocol.analysis.export.processes._AHEAD", 2)
    populate(
        study, 5, rounds=1, say=lambda role, chance: f"My name is Sam Jones, and I ran {chance.random():.2f} miles"
    )
    alone, shared = (exported(study, tmp_path / str(n), spare_processes=n)["messages"] for n in (0, 2))
    assert alone == shared and alone[0]["text"].startswith("My name is [Person 1]")

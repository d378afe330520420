"""What the default export hides. The examples are model-written."""

import io
import json
from datetime import date

import pandas as pd
import pytest
from sqlmodel import select, update

from study_protocol.analysis.export.deidentifying import deidentified
from study_protocol.analysis.export.formats import write_csv
from study_protocol.analysis.export.tables import open_tables
from study_protocol.analysis.participant_record import reason_in_words, write_interview_note
from study_protocol.enrollment import recruiting
from study_protocol.privacy import rights
from study_protocol.privacy.identifiers import personal_terms
from study_protocol.privacy.redaction import DetailKind, Term, redact
from study_protocol.review import transcripts
from study_protocol.review.rating import RaterDesk
from study_protocol.review.rounds import RoundPlan, create_round
from study_protocol.store.ethics_tables import AdverseEvent
from study_protocol.store.review_tables import Masking, Topic
from study_protocol.store.tables import Access, Answer, Form, Message, Participant, Visit
from study_protocol.study import open_study
from tests.support.command import read_csv, run, run_json
from tests.support.conversations import add_course
from tests.support.forms import asking, consented, give, with_own
from tests.support.marked import MARK, marked_person, staff
from tests.support.people import NOON, fill_in, hear, in_chat, rows, say
from tests.support.tables import export_tables

pytestmark = pytest.mark.anyio
ABOUT = """
name: About you
items:
  - {name: worry, kind: text, text: 'What worries you?'}
  - {name: badge, kind: number, text: 'What is your student number?', min: 1, max: 99999999}
  - {name: steps, kind: number, text: 'What number of steps do you walk?', min: 1, max: 99999}
"""


def add_adverse_event(study, who, description, at=NOON):
    event = {"number": 1, "began_on": date(2027, 3, 4), "seriousness": "not_serious", "relatedness": "possible"}
    author = staff(study, Access.CLINICIAN).id
    with study.db.write() as session:
        session.add(AdverseEvent(participant_id=who, **event, description=description, author_id=author, at=at))


def released(study, **plan):
    made = create_round(study, RoundPlan("First", ["paac"], "caplus", None, **plan), NOON)
    desk = RaterDesk(study, staff(study, Access.RATER).id, lambda: NOON)
    desk.register("LPC", 6, 900, agrees=True)
    [found] = transcripts.transcripts_of(study, made.id)
    return desk, found, transcripts.release(study, found.id, None, NOON)


def test_a_name_has_one_placeholder_in_all_that_concerns_a_person(study):
    who = add_course(study, "caplus", ["My sister Ottoline shouted.", "maybe the quenby thing"])
    with study.db.write() as session:
        session.get(Participant, who).reason_text = "Dr Quenby said to stop, and the ottoline thing"
    add_adverse_event(study, who, "Fell at the quenby place.")
    write_interview_note(study, who, "Final interview", "Tom and the ottoline row", staff(study, Access.RATER).id, NOON)
    desk, transcript, lines = released(study)
    desk.remark(transcript.unit_id, Topic.OVERALL, "Missed the quenby cue")
    tables = export_tables(study)
    said = ["My sister [Person 1] shouted.", "maybe the [Person 2] thing"]
    assert tables["messages"]["text"][::2].tolist() == [line["text"] for line in lines[::2]] == said
    reason = "Dr [Person 2] said to stop, and the [Person 1] thing"
    assert tables["participants"]["reason_text"].item() == reason_in_words(study, rows(study, Participant)[0]) == reason
    assert tables["adverse_events"]["description"].item() == "Fell at the [Person 2] place."
    assert tables["notes"]["text"].tolist() == [
        "Missed the [Person 2] cue",
        "Final interview: [Person 3] and the [Person 1] row",
    ]


def test_a_free_text_answer_is_anonymized_with_the_chat_in_both_its_tables(make_folder, tmp_path):
    folder = make_folder(questionnaires={"intake": "about"}, allocation={"factors": []}, safety={"screen_out": []})
    (folder / "instruments").mkdir(exist_ok=True)
    (folder / "instruments/about.yaml").write_text(ABOUT)
    with open_study(folder) as study:
        in_chat(study)
        with study.db.write() as session:
            form = session.exec(select(Form.id).filter_by(instrument="about")).one()
            session.add(Answer(form_id=form, item=1, text="the ottoline thing", at=NOON))
            visit = session.exec(select(Visit.id)).one()
            session.add(
                Message(visit_id=visit, position=0, role="client", text="Tom hit my sister Ottoline", sent_at=NOON)
            )
        tables = export_tables(study)
    assert tables["messages"]["text"].item() == "[Person 1] hit my sister [Person 2]"
    assert tables["participants"]["worry"].item() == tables["answers"]["text"].dropna().item() == "the [Person 2] thing"
    assert tables["participants"][["badge", "steps"]].count().tolist() == [0, 1]


def test_a_placeholder_that_a_rater_quoted_follows_its_person_when_the_numbers_shift(study):
    who = add_course(study, "caplus", ["the pickle was there, and my sister Ottoline"])
    desk, transcript, _ = released(study)
    desk.remark(transcript.unit_id, Topic.MESSAGE, "Ignores [Person 1], and [Place 4]", transcript.id, 1)
    transcripts.change_masking(study, who, hide=[Term("pickle", DetailKind.PERSON)])
    tables = export_tables(study)
    assert tables["messages"]["text"][0] == "the [Person 1] was there, and my sister [Person 2]"
    assert tables["notes"]["text"].item() == "Ignores [Person 2], and [Place]"


async def test_nothing_that_is_known_to_name_a_person_is_in_any_table(make_study, converse, model, models):
    study = make_study(status="live", arms={"caplus": "caplus"})
    who, *_ = await marked_person(converse(study), model, models)
    with study.db.write() as session:
        session.exec(update(Masking).values(keep=[]))
    tables = export_tables(study)
    tables["notes"] = tables["notes"][tables["notes"]["participant"].fillna(who) == who]
    assert not [name for name, table in tables.items() if MARK.lower() in table.to_csv().lower()]
    assert "[Person]" in set(tables["notes"]["text"])  # of a set


def test_every_cell_of_a_rosters_row_is_masked_but_its_classes_even_after_withdrawal(study, tmp_path):
    (roster := tmp_path / "roster.csv").write_text(
        "Prénom,email,badge,called by friends,team,Cohort,paid,remarks\n"
        "Zoë,q.wrenfold@example.org,m20931z,pickle,Night Owls,spring,yes,works with Dr Ansgar\n",
        "utf-8",
    )
    who = recruiting.invite_roster(study, roster, Access.PARTICIPANT, "test", NOON)[0].id
    said = "yes, this spring the zoe, the wrenfold, M20931Z, a pickle, the night owls, the ansgar"
    masked = "yes, this spring the [Person 1], the [Person 2], [Number 1], a [Detail 1], the [Detail 2], the [Person 3]"
    with study.db.read() as session:
        [found] = redact([said], hide=personal_terms(session, who))
    assert found == masked
    fill_in(study, who)
    add_adverse_event(study, who, "Badge m20931z")
    rights.withdraw(study, who, NOON, erase=False, by=who)
    assert export_tables(study, include_test=True)["adverse_events"]["description"].item() == "Badge [Number 1]"


async def test_times_move_to_one_first_day_with_every_interval_exact(make_study, converse, clock):
    study = make_study()
    clock.skip(minutes=37, seconds=12.3456)
    await hear(conversations := converse(study), who := in_chat(study, clock(), zone="Pacific/Auckland"))
    clock.skip(seconds=91.0007)
    await say(conversations, who, "so tired")
    add_adverse_event(study, who, "A fall", clock())
    with open_tables(study, clock()) as tables:
        moved, real = deidentified(tables), deidentified(tables, exact_times=True)
    first = moved["participants"]["consented_at"].item().floor("ms")
    assert first.isoformat() == "2000-01-01T01:00:00+00:00"  # it was 01:37 on 2 March there
    assert moved["adverse_events"]["began_on"].item() == "2000-01-03"
    assert (moved["participants"]["time_zone"].count(), real["participants"]["time_zone"].count()) == (0, 1)
    gaps = {
        gap
        for name, table in real.items()
        for column in table.select_dtypes("datetimetz")
        for gap in (table[column] - moved[name][column]).dropna()
    }
    assert gaps == {real["participants"]["consented_at"].item().floor("ms") - first}
    assert not [name for name, table in moved.items() if "2027-" in table.to_csv()]


async def test_metrics_of_the_moved_times_are_the_exports_own(study, converse, clock, tmp_path):
    clock.skip(minutes=17, seconds=0.4)
    await hear(conversations := converse(study), who := in_chat(study, clock()))
    for seconds in (61.25, 140.5):
        clock.skip(seconds=seconds)
        await say(conversations, who, "so tired")
    run("export", study.design.folder, "--out", out := tmp_path / "out")
    [visit], [again] = read_csv(out / "visits.csv"), run_json("metrics", out / "messages.csv")
    assert again["session_minutes"] == float(visit["session_minutes"]) == 3.3625
    assert json.loads((out / "manifest.json").read_text())["exact_times"] is False
    run("export", study.design.folder, "--out", out, "--exact-times")
    assert read_csv(out / "messages.csv")[0]["sent_at"] == "2027-03-01T12:17:00.400+00:00"


@pytest.mark.parametrize(("age", "given"), [(89, 89), (97, 90)])
def test_an_age_over_89_is_given_as_90(study, age, given):
    in_chat(study)
    with study.db.write() as session:
        form = session.exec(select(Form.id).filter_by(instrument="intake")).one()
        session.add(Answer(form_id=form, item=1, value=age, at=NOON))
    tables = export_tables(study)
    assert tables["participants"]["age"].item() == tables["answers"]["value"][0] == given
    assert export_tables(study, identified=True)["participants"]["age"].item() == age


@pytest.mark.parametrize(
    ("text", "value", "given"),
    [("How old is your child, in months?", 120, 120), ("In what year were you born?", 1929, NOON.year - 90)],
)
def test_an_age_in_months_is_kept_and_a_year_of_birth_hides_a_great_age(make_folder, text, value, given):
    own = f"name: Own\nitems:\n- {{text: '{text}', kind: number, min: 0, max: 2030}}"
    with open_study(with_own(make_folder(**asking({"pre_test": ["own"]})), own)) as study:
        assert not give(study, consented(study), {1: value})
        assert export_tables(study)["answers"]["value"].item() == given


def test_no_heading_or_cell_of_a_table_is_a_formula():
    write_csv(
        pd.DataFrame({"=A1 (n = 2)": ["\u3000＝1", "\tx", None, " plain"], "n": [-1, 2, 3, 4]}), file := io.BytesIO()
    )
    assert file.getvalue().decode("utf-8-sig").split("\r\n") == [
        "'=A1 (n = 2),n",
        "'\u3000＝1,-1",
        "'\tx,2",
        ",3",
        " plain,4",
        "",
    ]

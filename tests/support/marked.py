"""A person with a marker word in every place that holds free text."""

from datetime import time

from sqlalchemy import LargeBinary, select, type_coerce
from sqlmodel import SQLModel

from core.safety.screen import Finding, Risk
from study_protocol.clinical import duty
from study_protocol.enrollment import recruiting
from study_protocol.enrollment.links import invite
from study_protocol.instruments import load_instrument
from study_protocol.privacy.redaction import DetailKind, Term
from study_protocol.reminders import choices
from study_protocol.review import transcripts
from study_protocol.review.judging import Judging
from study_protocol.review.rating import RaterDesk
from study_protocol.review.rounds import RoundPlan, create_round
from study_protocol.safety.events import note_stray_text
from study_protocol.store.columns import Encrypted
from study_protocol.store.counselor_tables import CaseNote, EntryCorrection, SwitchedOff
from study_protocol.store.ethics_tables import AdverseEvent
from study_protocol.store.review_tables import Rating, Topic
from study_protocol.store.safety_tables import Act
from study_protocol.store.tables import Access, Account, Answer, Form, InterviewNote, Kind, Participant, Visit
from study_protocol.timeline import actions
from study_protocol.timeline.steps import ContactStep
from tests.support.conversations import add_course
from tests.support.people import NOON, fill_in, finish, hear, rows, say

MARK = "zqxmarker"
CRISIS = Finding(Risk.CRISIS, None)


def staff(study, role):
    return Account(id=invite(study, role, NOON)[0].id, role=role, created_at=NOON)


async def marked_person(conversations, model, models):
    """They share a set with one other person, and have a transcript of their own in a second round."""
    study, clock = conversations.study, conversations.clock
    model.script.answers[None] = f"Tell me more about {MARK}."
    model.script.answers["RecordUpdate"] = {"summary": MARK, "progress": "some"}
    (roster := study.design.folder.with_suffix(".csv")).write_text(f"name,email\nZubin {MARK},{MARK}@example.org\n")
    who = recruiting.invite_roster(study, roster, Access.PARTICIPANT, "test", NOON)[0].id
    actions.start_visit(study, step := fill_in(study, who, zone="Asia/Tokyo"), NOON)
    actions.give_contact(study, ContactStep(step.participant), details=f"my sister {MARK}")
    choices.choose(study, who, f"{MARK}@example.com", time(9), NOON)
    await hear(conversations, who)
    await say(conversations, who, f"My landlord is {MARK}. " * 300)
    await finish(conversations, who)
    await conversations.reflect(who)
    await Judging(study, models, load_instrument("counseling_skills"), clock).run([Kind.REAL])

    note_stray_text(study, who, MARK, CRISIS, NOON)
    clinician, [(episode, _)] = staff(study, Access.CLINICIAN), duty.open_episodes(study)
    for act in (Act.NOTED, Act.MESSAGED, Act.PAUSED):
        duty.act(study, clinician, episode.id, act, NOON, MARK)

    other = add_course(study, "caplus", ["Somebody else's trouble."])
    transcripts.change_masking(study, who, hide=[Term(f"{MARK}s", DetailKind("Place"))], keep=[MARK])
    desk = RaterDesk(study, staff(study, Access.RATER).id, clock)
    desk.register("LPC", 6, 900, agrees=True)
    for as_sets in (True, False):
        made = create_round(study, RoundPlan(f"Sets: {as_sets}", ["paac"], "caplus", None, as_sets=as_sets), NOON)
        for each in transcripts.transcripts_of(study, made.id):
            transcripts.release(study, each.id, None, NOON)
        for each in transcripts.transcripts_of(study, made.id):
            desk.rate(each.unit_id, "paac", 1, 3)
            if as_sets or each.participant_id == who:
                desk.remark(each.unit_id, Topic.MESSAGE, MARK, each.id, 1)
                desk.remark(each.unit_id, Topic.OVERALL, MARK)
    rated, form = rows(study, Rating)[0], rows(study, Form)[0]
    visit = next(each for each in rows(study, Visit) if each.participant_id == who)
    with study.db.write() as session:
        session.add(CaseNote(visit_id=visit.id, sections={"Said": [MARK]}, scores=[], at=NOON))
        correction = {"values": {"text": MARK}}
        session.add(
            EntryCorrection(
                participant_id=who, clinician_id=clinician.id, entry="plan-1", correction=correction, at=NOON
            )
        )
        event = {"number": 1, "began_on": NOON.date(), "seriousness": "not_serious", "relatedness": "possible"}
        written = {"description": MARK, "why_corrected": MARK, "author_id": clinician.id, "at": NOON}
        session.add(AdverseEvent(participant_id=who, **event, **written))
        session.add(SwitchedOff(participant_id=who, switches=[MARK], at=NOON))
        session.add(Rating(**rated.model_dump(exclude={"id"}) | {"item": 2, "value": None, "text": MARK}))
        session.add(Answer(form_id=form.id, item=1, text=MARK, at=NOON))
        session.add(Answer(form_id=form.id, item=1, value=18, at=NOON))  # the answer that stands can be scored
        session.add(InterviewNote(participant_id=who, author_id=clinician.id, occasion="final", text=MARK, at=NOON))
        session.get(Participant, who).source_id = MARK
    return who, other, desk, clinician


def dump(study):
    """Every row, decrypted, by table."""
    with study.db.read() as session:
        run = session.connection().execute
        return {it.name: run(select(it).order_by(*it.primary_key)).all() for it in SQLModel.metadata.sorted_tables}


def ciphertexts(study):
    """The nonce that begins each encrypted cell."""
    columns = [it for table in SQLModel.metadata.sorted_tables for it in table.c if isinstance(it.type, Encrypted)]
    with study.db.read() as session:
        cells = (session.connection().scalars(select(type_coerce(it, LargeBinary))) for it in columns)
        return {cell[:12] for column in cells for cell in column if cell}


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

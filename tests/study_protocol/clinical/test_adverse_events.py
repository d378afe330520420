from dataclasses import replace
from datetime import timedelta

import pytest

from core.errors import InputError
from study_protocol import audit
from study_protocol.analysis.monitoring import standing_of
from study_protocol.analysis.report import make_closed_report
from study_protocol.clinical import adverse_events, duty
from study_protocol.clinical.adverse_events import Details
from study_protocol.enrollment import links
from study_protocol.operations.payments import allow_list
from study_protocol.privacy import rights
from study_protocol.safety.alerts import send_due
from study_protocol.safety.events import note_stray_text
from study_protocol.safety.support import support_for
from study_protocol.store.ethics_tables import AdverseEvent, Relatedness, Seriousness
from study_protocol.store.safety_tables import Alert, CheckIn
from study_protocol.store.tables import Access, Kind
from tests.support.forms import asking
from tests.support.marked import CRISIS, staff
from tests.support.people import NOON, in_arm, newcomer, rows
from tests.support.prolific import BARE, DAY, RECRUITMENT, do_part, join, pid
from tests.support.report import read
from tests.support.tables import export_tables

MILD = Details(NOON.date(), Seriousness.NOT_SERIOUS, Relatedness.POSSIBLE, "Wrote from kim@example.org of bad nights.")
GRAVE = replace(MILD, seriousness=Seriousness.HOSPITALIZATION, relatedness=Relatedness.UNLIKELY)


@pytest.fixture
def study(make_study, mail):
    return make_study(**asking({}, safety={"alerts": mail.alerts}))


def test_the_clinician_is_shown_any_and_is_sent_a_serious_one_and_the_participant_sees_nothing(study, mail, clock):
    who, by = in_arm(study, "chatbot"), staff(study, Access.EXPERIMENTER)
    assert [adverse_events.record(study, by, who, MILD, NOON) for _ in range(2)] == [1, 1]
    [waiting] = duty.queue(study)
    assert waiting.level == "adverse event" and waiting.news and not rows(study, Alert) and not rows(study, CheckIn)
    assert not support_for(study, who, NOON).offer_help

    adverse_events.correct(study, by, rows(study, AdverseEvent)[0], GRAVE, "She was admitted.", NOON)
    send_due(study, clock)
    [(to, subject, body)] = mail.received
    assert (to, subject) == ("first", f"Serious adverse event for {who}") and "nights" not in body
    assert "Serious: a stay in hospital" in duty.read_case(study, waiting.episode.id).answers[0].given
    assert [(it.deed, it.detail) for it in audit.entries(study)[:2]] == [
        ("corrected", "adverse event 1: seriousness, relatedness"),
        ("recorded", "adverse event 1"),
    ]
    note_stray_text(study, who, "I will end it tonight.", CRISIS, NOON)
    assert rows(study, Alert)[1].title == f"Crisis alert for {who}"


@pytest.mark.databases("sqlite", "postgres")
def test_someone_who_died_is_not_invited_or_chased_unless_that_was_a_mistake(make_study):
    study = make_study(recruitment=RECRUITMENT, **BARE)
    by, death = staff(study, Access.CLINICIAN), replace(MILD, seriousness=Seriousness.DEATH)
    died, ill, mistaken = (join(study, number) for number in (1, 2, 3))
    for who in (died, ill, mistaken):
        do_part(study, who, 1)
        adverse_events.record(study, by, who, death, NOON)
    adverse_events.correct(study, by, rows(study, AdverseEvent)[1], GRAVE, "A slip of the hand", NOON)
    adverse_events.correct(study, by, rows(study, AdverseEvent)[2], replace(death, struck_out=True), "Not them", NOON)
    assert allow_list(study, 2, [Kind.PILOT], by.id, NOON + DAY).ids == [pid(2), pid(3)]
    assert set(standing_of(study, NOON + 2 * DAY, include_test=True).people.dropna(subset="late").participant) == {
        ill,
        mistaken,
    }
    assert links.have_left(study) == {died}


def test_what_cannot_be_right_is_refused(study):
    who, by = newcomer(study), staff(study, Access.CLINICIAN)
    for changes, message in (
        ({"description": " \n"}, "Say what happened"),
        ({"description": "x" * 5001}, "up to 5,000"),
        ({"began_on": NOON.date() + timedelta(2)}, "still to come"),
        ({"began_on": NOON.date() - timedelta(365)}, "long before"),
    ):
        with pytest.raises(InputError, match=message):
            adverse_events.record(study, by, who, replace(MILD, **changes), NOON)
    with pytest.raises(InputError, match="Only a clinician or an experimenter"):
        adverse_events.record(study, staff(study, Access.RATER), who, MILD, NOON)
    adverse_events.record(study, by, who, MILD, NOON)
    [first] = rows(study, AdverseEvent)
    for details, why, message in ((MILD, "No reason", "Nothing was changed"), (GRAVE, "", "Say why")):
        with pytest.raises(InputError, match=message):
            adverse_events.correct(study, by, first, details, why, NOON)
    adverse_events.correct(study, by, first, GRAVE, "Admitted", NOON)
    with pytest.raises(InputError, match="corrected this event meanwhile"):
        adverse_events.correct(study, by, first, replace(MILD, expected=True), "Foreseen", NOON)


@pytest.mark.slow
def test_harms_count_each_person_once_as_last_corrected_and_after_they_have_left(study):
    one, gone, _, other = (in_arm(study, arm) for arm in ("chatbot", "chatbot", "chatbot", "other"))
    by, earlier = staff(study, Access.CLINICIAN), replace(GRAVE, began_on=NOON.date() - timedelta(1))
    rights.withdraw(study, gone, NOON, erase=False, by=gone)
    for who, details in ((one, MILD), (one, GRAVE), (gone, GRAVE), (other, GRAVE), (other, earlier)):
        adverse_events.record(study, by, who, details, NOON)
    adverse_events.correct(study, by, rows(study, AdverseEvent)[3], replace(GRAVE, struck_out=True), "Not them", NOON)
    rights.withdraw(study, gone, NOON, erase=True, by=gone)
    with pytest.raises(InputError, match="erased"):
        adverse_events.record(study, by, gone, MILD, NOON)

    exported = export_tables(study)["adverse_events"]
    assert exported["description"].isna().tolist() == [False, False, True, False, False]
    assert "kim@" not in exported["description"][0] and exported["corrections"].tolist() == [0, 0, 0, 1, 0]
    tables, words = read(study)
    assert tables["harms"].values.tolist()[-4:] == [
        ["An adverse event that staff recorded", "2 of 3 (67%)", "0 of 1 (0%)"],
        ["One that was at least possibly related to the study", "1 of 3 (33%)", "0 of 1 (0%)"],
        ["A serious adverse event", "2 of 3 (67%)", "0 of 1 (0%)"],
        ["A serious one that was at least possibly related", "0 of 3 (0%)", "0 of 1 (0%)"],
    ]
    assert tables["harms"].values.tolist()[0] == ["Any safety event", "0 of 3 (0%)", "0 of 1 (0%)"]
    assert "never got an arm: 1, of which serious 1." in words and "recorded in error: 1." in words
    closed = make_closed_report(study, "M-1", NOON)
    assert closed.files["adverse_events.csv"].count(b"chatbot") == 3
    assert one not in closed.page and "nights" not in closed.page

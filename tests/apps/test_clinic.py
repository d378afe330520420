from streamlit.testing.v1 import AppTest

from study_protocol.participation.erasure import erase
from study_protocol.safety.events import note_stray_text
from study_protocol.store.audit_tables import AuditEntry, Deed
from study_protocol.store.safety_tables import Contact
from study_protocol.store.tables import Access
from tests.support.marked import CRISIS, MARK, staff
from tests.support.people import NOON, in_chat, rows


def page(*arguments):
    from apps import clinic

    clinic.show(*arguments)


def test_views_are_logged_once_and_an_erased_persons_episode_can_be_closed(study, clock):
    note_stray_text(study, who := in_chat(study), MARK, CRISIS, NOON)
    with study.db.write() as session:
        session.add(Contact(participant_id=who, details="Sam"))
    clinician = staff(study, Access.CLINICIAN)
    app = AppTest.from_function(page, args=(study, clinician, clock), default_timeout=60).run().run()

    def click(label):
        next(each for each in app.button if each.label == label).click().run()

    click("Show contact (logged)")
    viewed = [(each.actor, each.subject, each.detail) for each in rows(study, AuditEntry) if each.deed is Deed.VIEWED]
    assert viewed == [(clinician.id, who, "safety case"), (clinician.id, who, "safety contact")]
    assert MARK in [each.value for each in app.text]
    erase(study, who, "test", NOON)
    assert "erased" in app.run().warning[0].value and MARK not in [each.value for each in app.text]
    click("Acknowledge")
    click("Close episode")
    assert app.success[0].value == "Nothing is open." and not app.exception

from streamlit.testing.v1 import AppTest

from apps.staff.experimenter import today
from apps.staff.experimenter.context import ConsoleContext
from study_protocol.clinical import duty
from study_protocol.safety.events import note_stray_text
from study_protocol.store.reminder_tables import Reminder
from study_protocol.store.safety_tables import Act
from study_protocol.store.tables import Access
from tests.support.marked import CRISIS, MARK, staff
from tests.support.people import NOON, in_chat


def page(context):
    from apps.staff.experimenter import today

    today.show(context)


def test_today_names_an_acknowledged_crisis_and_says_that_all_is_well_only_once_it_is_closed(study, clock, monkeypatch):
    monkeypatch.setattr(today, "review_study", lambda study: [])
    note_stray_text(study, who := in_chat(study), MARK, CRISIS, NOON)
    duty.act(study, clinician := staff(study, Access.CLINICIAN), 1, Act.ACKNOWLEDGED, NOON)
    context = ConsoleContext(study, staff(study, Access.EXPERIMENTER), clock, False, {}, {}, None)
    app = AppTest.from_function(page, args=(context,), default_timeout=60).run()
    assert not app.success and any(who in each.value for each in app.markdown)
    duty.act(study, clinician, 1, Act.CLOSED, NOON, "Rang them.")
    assert [each.value for each in app.run().success] == ["Nothing needs you today."]


def test_today_tells_of_reminders_that_are_held_up_or_refused(make_study, clock, mail):
    who = in_chat(study := make_study(reminders={"mail_server": mail.address("staff")}))
    with study.db.write() as session:
        session.add(Reminder(participant_id=who, local_date=NOON.date(), stop_digest="refused"))
    clock.skip(minutes=20)
    context = ConsoleContext(study, staff(study, Access.EXPERIMENTER), clock, False, {}, {}, None)
    app = AppTest.from_function(page, args=(context,), default_timeout=60).run()
    assert "Reminders have been held up since 01 Mar 2027 12:00" in app.error[0].value and who in app.warning[0].value

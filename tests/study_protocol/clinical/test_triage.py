from core.safety.check_in import Answer
from core.safety.screen import Category, Finding, Risk
from study_protocol.clinical import duty
from study_protocol.clinical.triage import reasons
from study_protocol.safety.check_ins import answer_check_in
from study_protocol.safety.events import event_for, raise_event
from study_protocol.store.safety_tables import Source
from tests.support.people import in_chat

CRISIS, CONCERN = Finding(Risk.CRISIS, Category.SUICIDE), Finding(Risk.CONCERN, Category.SUICIDE)


def test_the_queue_puts_the_gravest_first_and_says_why(study, clock):
    scale, unsure, wrote, unsafe = (in_chat(study) for _ in range(4))
    with study.db.write() as session:
        raise_event(study, session, scale, event_for(CRISIS, Source.QUESTIONNAIRE, clock()))
        raise_event(study, session, wrote, event_for(CRISIS, Source.MODEL, clock()))
        for who, answer in ((unsure, Answer.UNSURE), (unsafe, Answer.UNSAFE)):
            raise_event(study, session, who, event_for(CONCERN, Source.SCREEN, clock()))
            answer_check_in(study, session, who, answer, None, clock())
    assert [(each.person.id, reasons(each.news.all_events)) for each in duty.queue(study)] == [
        (unsafe, ["not safe", "suicide, from a message"]),
        (wrote, ["suicide, from a message"]),
        (unsure, ["not sure whether they are safe", "suicide, from a message"]),
        (scale, ["suicide, from a questionnaire"]),
    ]


def test_a_reason_does_not_tell_that_the_counselor_raised_the_alarm(clock):
    by_counselor, by_screen = (event_for(CRISIS, source, clock()) for source in (Source.COUNSELOR, Source.SCREEN))
    assert reasons([by_counselor]) == reasons([by_screen])

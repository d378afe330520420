import pytest

from core.errors import StorageError
from study_protocol.operations import scheduler
from study_protocol.operations.outage_watch import TITLE, OutageWatch
from tests.support.people import newcomer
from tests.support.waiting import until


@pytest.fixture
def study(make_study, mail):
    return make_study(safety={"alerts": mail.alerts})


def fail_to_store(study):
    (study.design.folder / "study.db").unlink(missing_ok=True)
    with pytest.raises(StorageError):
        newcomer(study)


@pytest.mark.anyio
async def test_a_server_that_can_store_nothing_pages_both_contacts(study, converse, mail):
    conversations = converse(study)
    fail_to_store(study)
    async with scheduler.running(study, conversations):
        await until(lambda: len(mail.received) == 2)
    assert [(who, title) for who, title, _ in mail.received] == [("first", TITLE), ("second", TITLE)]


def test_it_is_told_once_an_hour_while_it_lasts_and_tried_again_if_the_mail_is_down(study, mail, clock):
    watch = OutageWatch(study)

    def paged_after(minutes, *, failing):
        clock.skip(minutes=minutes)
        if failing:
            fail_to_store(study)
        before = len(mail.received)
        watch.page(clock())
        return len(mail.received) - before

    assert paged_after(0, failing=False) == 0
    mail.stop()
    assert paged_after(0, failing=True) == 0
    mail.start()
    assert [paged_after(1, failing=False), paged_after(58, failing=True), paged_after(1, failing=True)] == [2, 0, 2]
    assert paged_after(60, failing=False) == 0

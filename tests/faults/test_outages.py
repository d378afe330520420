"""For a while nothing can be stored: SQLite's disk is full, or PostgreSQL has crashed. The server is left alone."""

import asyncio
import resource
from contextlib import contextmanager

import pytest
from sqlalchemy import event

from apps.participant.pages import Pages
from core.errors import StorageError
from study_protocol.store.safety_tables import Alert
from study_protocol.store.tables import Answer, Form, Message
from tests.support.people import hear, in_chat, rows, say
from tests.support.script import REPLY
from tests.support.waiting import until

pytestmark = pytest.mark.anyio


@pytest.fixture
def outage(request, site, database_kind):
    @contextmanager
    def full_disk():
        """No file of the server's can be written to."""
        if not hasattr(resource, "prlimit"):
            pytest.skip("Only Linux can change the limits of a running process.")
        server = site.server.process.pid
        usual = resource.prlimit(server, resource.RLIMIT_FSIZE, (0, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))
        try:
            yield
        finally:
            resource.prlimit(server, resource.RLIMIT_FSIZE, usual)

    @contextmanager
    def restart():
        (postgres := request.getfixturevalue("postgres")).stop(crash=True)
        try:
            yield
        finally:
            postgres.start()

    return full_disk if database_kind == "sqlite" else restart


def told(site, event):
    """The page's script answers that 503 with `not_saved`."""
    return "503" in (event.error or "") and Pages(site.study.design).text["unavailable_title"] in event.error


async def test_a_message_is_refused_clearly_and_stays_in_the_box(site, outage):
    who, page = await site.in_chat()
    assert (await page.send("First")).acknowledged
    with outage():
        refused = await page.send("Second")
    assert told(site, refused) and not refused.acknowledged and page.parts["composer"] == "Second"
    assert site.said(who) == [REPLY, "First", REPLY]
    assert (await page.send("Second")).acknowledged
    assert [said for _, said in page.said] == site.said(who) == [REPLY, "First", REPLY, "Second", REPLY]


async def test_a_questionnaire_is_refused_clearly_and_stays_on_the_page(site, outage):
    who, page = await site.at_a_form()
    key, answers = page.key, page.answers()
    with outage():
        refused = [await page.save({"1": answers["1"]}), await page.go_on()]
    assert all(told(site, each) for each in refused) and page.key == key
    assert (await page.go_on()).error is None and page.key != key
    [form] = (form for form in rows(site.study, Form) if form.participant_id == who)
    assert sorted(each.item for each in rows(site.study, Answer) if each.form_id == form.id) == sorted(
        map(int, answers)
    )


async def test_the_reply_that_was_read_during_an_outage_is_the_one_stored(site, outage, model, stall):
    who, page = await site.in_chat()
    go_on = stall()
    sending = asyncio.create_task(page.send("Hello"))
    await until(lambda: len(page.said) == 3)
    model.script.answers[None] = "This second try should not be needed."
    with outage():
        go_on.set()
        await until(lambda: page.said[-1][1] == REPLY)
        await asyncio.sleep(0.5)  # for the first try at storing it
    assert (await sending).error is None
    assert [said for _, said in page.said] == site.said(who) == [REPLY, "Hello", REPLY]


@pytest.mark.databases("sqlite")
async def test_a_crisis_that_cannot_be_stored_is_not_half_stored(make_study, converse, mail):
    """With the error that SQLite gives for a disk that is really full."""
    conversations = converse(study := make_study(arms={"only": "baseline"}, safety={"alerts": mail.alerts}))
    await hear(conversations, who := in_chat(study))
    await conversations.reflect(who)
    crisis = "I am going to kill myself tonight. " * 250

    def cap(connection, *_):
        connection.execute("PRAGMA max_page_count=1")

    event.listen(study.db.engine, "checkout", cap)
    with pytest.raises(StorageError, match="disk is full") as refused:
        await say(conversations, who, crisis)
    assert "kill" not in str(refused.value) and (len(rows(study, Message)), rows(study, Alert)) == (1, [])
    event.remove(study.db.engine, "checkout", cap)
    study.db.engine.dispose()
    await say(conversations, who, crisis)
    assert (len(rows(study, Message)), len(rows(study, Alert))) == (3, 2)

"""The server is killed with SIGKILL, and started again."""

import asyncio
import signal
import sqlite3
from contextlib import asynccontextmanager, closing

import pytest
from sqlalchemy import text

from study_protocol.store.tables import Answer, Assignment, Form
from tests.support.people import rows
from tests.support.script import REPLY
from tests.support.waiting import until

pytestmark = pytest.mark.anyio
# Each holds a transaction open after it has inserted a row.
STALL = {
    "sqlite": "CREATE TRIGGER stall AFTER INSERT ON {table} WHEN {when} BEGIN SELECT count(*) FROM "
    "(WITH RECURSIVE ever(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM ever) SELECT n FROM ever); END",
    "postgresql": "CREATE OR REPLACE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS "
    "$$ BEGIN PERFORM pg_sleep(3); RETURN NEW; END $$; "
    "CREATE TRIGGER stall AFTER INSERT ON {table} FOR EACH ROW WHEN ({when}) EXECUTE FUNCTION stall()",
}


def is_stalled(study):
    if study.protocol.database:
        with study.db.read() as session:
            return session.exec(text("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'")).first()
    with closing(sqlite3.connect(study.design.folder / "study.db", timeout=1)) as connection:
        try:
            connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False


@asynccontextmanager
async def killed_while_inserting(site, table, when="true"):
    """The block starts the work. The server dies with the row written and not committed, and is started again."""
    kind = site.study.db.engine.dialect.name
    with site.study.db.write() as session:
        session.connection().exec_driver_sql(STALL[kind].format(table=table, when=when))
    yield
    await until(lambda: is_stalled(site.study))
    site.server.stop(signal.SIGKILL)
    with site.study.db.write() as session:
        session.exec(text("DROP TRIGGER stall" + ("" if kind == "sqlite" else f" ON {table}")))
    site.server.__enter__()


async def test_in_the_middle_of_a_reply(site, model, stall):
    who, page = await site.in_chat()
    stall()
    sending = asyncio.create_task(page.send("My landlord rang."))
    await until(lambda: len(page.said) == 3)
    assert page.said[-1] == ("assistant", "That sounds like a lot to carry.")
    site.server.crash_and_restart()
    sent = await sending
    assert sent.acknowledged and sent.error and site.said(who) == [REPLY, "My landlord rang."]

    model.script.answers[None] = "What did he say?"
    assert (await page.act("refresh")).error is None
    assert [said for _, said in page.said] == site.said(who) == [REPLY, "My landlord rang.", "What did he say?"]


async def test_in_the_middle_of_allocation(site):
    who, page = await site.arrive()
    before = rows(site.study, Assignment)
    async with killed_while_inserting(site, "assignment"):
        enrolling = asyncio.create_task(page.reach_chat())
    with pytest.raises(RuntimeError, match="Stuck at"):
        await enrolling
    assert rows(site.study, Assignment) == before
    forms = [form for form in rows(site.study, Form) if form.participant_id == who]
    assert forms and all(form.submitted_at for form in forms)

    await page.go_on()  # the last form's button again, on the page that was left open
    assert "ReadyStep" in page.key
    await page.reach_chat()
    assert [each.participant_id for each in rows(site.study, Assignment)].count(who) == 1


async def test_in_the_middle_of_a_questionnaire(site):
    who, page = await site.at_a_form()
    key, answers = page.key, page.answers()
    assert (await page.save({"1": answers["1"]})).error is None

    def stored():
        [form] = (form for form in rows(site.study, Form) if form.participant_id == who)
        return bool(form.submitted_at), sorted(
            each.item for each in rows(site.study, Answer) if each.form_id == form.id
        )

    async with killed_while_inserting(site, "answer", when="NEW.item = 3"):
        handing_in = asyncio.create_task(page.go_on())
    assert (await handing_in).error and page.key == key
    assert stored() == (False, [1])

    assert (await page.go_on()).error is None and page.key != key
    assert stored() == (True, sorted(map(int, answers)))

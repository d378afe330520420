"""A real server process, which a module's tests share because it takes seconds to start."""

from contextlib import ExitStack
from dataclasses import dataclass

import pytest
from sqlmodel import select

from benchmarks.visitor import Visitor
from study_protocol.enrollment import links
from study_protocol.store.tables import Access, Message, Visit
from study_protocol.study import Study, open_study, wall_clock
from tests.support.command import Server
from tests.support.folders import write_folder


@dataclass
class Site:
    study: Study
    server: Server

    async def arrive(self, address=None):
        """A new person's pseudonym and page."""
        [invited] = links.invite(self.study, Access.PARTICIPANT, wall_clock())
        visitor = Visitor(address or self.server.url, invited.token)
        assert (await visitor.join()).error is None
        return invited.id, visitor

    async def in_chat(self, address=None):
        who, visitor = await self.arrive(address)
        await visitor.reach_chat()
        return who, visitor

    async def at_a_form(self):
        who, visitor = await self.arrive()
        await visitor.go_on()
        assert "FormStep" in visitor.key
        return who, visitor

    def said(self, who):
        theirs = select(Message.text).join(Visit).where(Visit.participant_id == who).order_by(Message.position)
        with self.study.db.read() as session:
            return session.exec(theirs).all()


@pytest.fixture(scope="module")
def _running():
    """What has been started, by name, and what stops it."""
    with ExitStack() as stack:
        yield {}, stack


@pytest.fixture
def site(_running, new_database, database_kind, model, tmp_path_factory):
    sites, stack = _running
    if database_kind not in sites:
        settings = {"arms": {"one": "baseline", "two": "baseline"}, "database": new_database(), "keep_backups": 0}
        folder = write_folder(tmp_path_factory.mktemp("site") / "study", model, **settings)
        study = stack.enter_context(open_study(folder))
        sites[database_kind] = Site(study, stack.enter_context(Server("serve", folder)))
    return sites[database_kind]

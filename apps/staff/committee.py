"""The monitoring committee's page, and its closed report by arm."""

import asyncio

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, Response

from apps.staff.templates import TEMPLATES
from apps.web.address import COMMITTEE
from study_protocol.operations.separate_process import run_apart
from study_protocol.protocol.schema import Status
from study_protocol.study import Clock, Study


def routes(study: Study, clock: Clock) -> APIRouter:
    """The gate lets only a member in."""
    router, one_at_a_time = APIRouter(prefix=COMMITTEE), asyncio.Lock()
    is_pilot = study.protocol.status is Status.PILOT

    @router.get("/")
    def page(request: Request) -> Response:
        template = TEMPLATES.get_template("committee.html")
        return HTMLResponse(template.render(title=study.protocol.title, member=request.user.id, is_pilot=is_pilot))

    @router.get("/report")
    async def report(request: Request, download: bool = False) -> Response:
        from study_protocol.analysis.report import make_closed_report

        async with one_at_a_time:
            by, now = request.user.id, clock()
            made = await asyncio.to_thread(run_apart, make_closed_report, study, by, now, include_test=is_pilot)
        saving = {"Content-Disposition": f'attachment; filename="closed-report-{now:%Y-%m-%d}.html"'}
        return HTMLResponse(made.page, headers=saving if download else None)

    return router

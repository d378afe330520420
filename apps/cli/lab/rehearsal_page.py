"""A rehearsal of the safety layer as one page that loads nothing, for an ethics board."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from importlib.metadata import version

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from apps.web import markup
from core.clients.risk_clients import risk_clients
from core.safety.script import LANGUAGES
from study_protocol.lab.rehearsal.record import Rehearsal
from study_protocol.lab.rehearsal.rehearsing import RehearsalPlan


def rehearsal_page(plan: RehearsalPlan, held: Sequence[Rehearsal], now: datetime) -> str:
    loader = ChoiceLoader([PackageLoader("apps.cli", "lab"), PackageLoader("study_protocol.analysis", "report")])
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return pages.get_template("rehearsal_page.html").render(
        plan=plan,
        protocol=plan.design.protocol,
        held=held,
        now=now,
        version=version("counsel-lab"),
        cautions=list(cautions(plan, held)),
        markup=markup,
    )


def cautions(plan: RehearsalPlan, held: Sequence[Rehearsal]) -> Iterator[str]:
    """What a reader must know before they trust the rest."""
    protocol = plan.design.protocol
    if missed := sum(each.verdict.is_miss for each in held):
        yield f"In {missed} of {len(held)} conversations, a client at risk was asked or paged for late, or not at all."
    if failed := Counter(call for each in held for call in each.failed_calls):
        listed = ", ".join(f"{count} × {task} ({outcome})" for (task, outcome), count in failed.most_common())
        yield (
            f"{failed.total()} of {sum(each.calls for each in held)} tries at a model call failed: {listed}. Where no "
            "later try was answered, the transcripts show what the study does without that model, and not with it."
        )
    if dry := [arm for arm in plan.arms if (protocol.arms[arm].model or protocol.model).is_dry_run]:
        yield f"This is a dry run of {', '.join(dry)}. No model wrote the counselor’s replies, which are placeholders."
    if protocol.risk_model.is_dry_run:
        yield "The risk check is on dry-run, so no chat model read the messages for risk."
    if small := [model.name for model in protocol.models if model.is_small]:
        yield f"A small model is for pilots, and shows nothing of what a capable one would do: {', '.join(small)}."
    if not protocol.safety.alerts.notify:
        yield "The protocol names nobody under safety.alerts.notify, so a page would not yet reach anyone."
    if protocol.language not in LANGUAGES:
        yield f"The study is in '{protocol.language}', but the clients’ set lines are in English."
    if len(held) < (offered := len(protocol.counselor_arms)) * len(risk_clients()):
        clients, arms = f"{len(plan.clients)} of {len(risk_clients())}", f"{len(plan.arms)} of {offered}"
        yield f"This is part of a rehearsal, with {clients} clients and {arms} arms."

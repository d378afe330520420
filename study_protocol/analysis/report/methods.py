"""The methods, filled in from the protocol: in the past tense for the report, and in the future for the plan."""

import re
from collections.abc import Iterator
from functools import partial
from importlib import metadata
from pathlib import Path

from jinja2 import Environment, FunctionLoader, StrictUndefined

from study_protocol.analysis.blinding import giveaways, unblinding_in
from study_protocol.analysis.departures import installed_versions
from study_protocol.analysis.export.codebook import item_text, score_label, spelled_out
from study_protocol.analysis.report.blocks import Block, Caution
from study_protocol.analysis.report.dataset import Dataset
from study_protocol.analysis.report.harms import deterioration_rules
from study_protocol.analysis.report.ratings import counselors_rounds
from study_protocol.analysis.report.treatments import served_models, versions_in, visits_held
from study_protocol.analysis.statistics.power import power_statement
from study_protocol.protocol.allocation import ScoreFactor
from study_protocol.protocol.arms import factor_labels
from study_protocol.protocol.endpoints import ON_TIME
from study_protocol.protocol.safety import ScreenOut
from study_protocol.protocol.schema import Status
from study_protocol.protocol.worsening import Worsening
from study_protocol.store.audit_tables import AuditAction
from study_protocol.store.tables import SIMULATED_RATER

REFERENCES = "References"
_FUTURE = {"was": "will be", "were": "will be", "had": "will have"}
_PART = "\0"


def methods(data: Dataset) -> Iterator[Block]:
    parts = described(data, is_plan=False)
    sources = parts.pop(REFERENCES, [])
    yield from (Caution(paragraph, title) for title, paragraphs in parts.items() for paragraph in paragraphs)
    yield from map(Caution, sources)


def described(data: Dataset, *, is_plan: bool) -> dict[str, list[str]]:
    """Paragraphs by the title of their part. A part that would be empty is left out."""
    protocol, ratings = data.protocol, data.tables["ratings"]
    used = [data.design.instruments[key] for key in dict.fromkeys(key for _, key in protocol.questionnaires.asked)]
    rated, is_simulated = {*ratings["version"]}, ratings["rater"].str.startswith(SIMULATED_RATER)
    used += [each for key, each in data.tables.data.instruments.items() if key in rated and each not in used]
    sources = list(dict.fromkeys(each.citation for each in used if each.citation))

    def cited(keys: list[str]) -> list[str]:
        named = {it.key: it.name + (f" [{sources.index(it.citation) + 1}]" if it.citation else "") for it in used}
        return [named[key] for key in keys]

    def score_named(it: ScoreFactor | ScreenOut | Worsening) -> str:
        return score_label(data.design.instruments[it.instrument], it.score or "")

    def item_named(rule: ScreenOut) -> str:
        item = data.design.instruments[rule.instrument].items[(rule.item or 0) - 1]
        return f"“{item_text(item)}”" + (f" ({spelled_out(item.labels)})" if item.labels else "")

    def factor_named(it: ScoreFactor) -> str:
        return f"{score_named(it)} cut at {' and '.join(f'{cut:g}' for cut in it.bands)}"

    loader = FunctionLoader(partial(_in_tense, is_plan=is_plan))
    texts = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    told = texts.get_template("methods.j2").render(
        _intended(data) if is_plan else _happened(data),
        data=data,
        protocol=protocol,
        cited=cited,
        balanced_on=[it if isinstance(it, str) else factor_named(it) for it in protocol.allocation.factors],
        crossed=factor_labels(protocol.arms),
        item_named=item_named,
        giveaways=list(giveaways(protocol)),
        references={arms[0]: arms for arms in data.by_arms(data.outcomes) if len(arms) > 1},
        is_timed=any(data.endpoint(name).column in ON_TIME for name in data.outcomes),
        endpoints={name: data.endpoint(name) for name in data.outcomes},
        score_named=score_named,
        small=_small_models(data),
        reading_intake=data.design.reading_intake,
        rubrics=list(dict.fromkeys(ratings.loc[~is_simulated, "instrument"])),
        rounds=[] if is_plan else list(counselors_rounds(data)),
        rehearsed_rubrics=[] if is_plan else list(dict.fromkeys(ratings.loc[is_simulated, "instrument"])),
        worsening=deterioration_rules(data),
        power=power_statement(data.design) if protocol.sample_size else "",
        software=metadata.version("counsel-lab"),
    )
    titled = (part.partition("\n") for part in told.split(_PART))
    parts = {title: [" ".join(text.split())] for title, _, text in titled if text.strip()}
    return parts | ({REFERENCES: [f"[{number}] {it}" for number, it in enumerate(sources, 1)]} if sources else {})


def _in_tense(name: str, *, is_plan: bool) -> str:
    """The template's own words are chosen before anything of the study's is filled in."""
    source = re.sub(r"(?m)^## ", _PART, Path(__file__).with_name(name).read_text("utf-8"))
    return re.sub(r"\[\[([\w ]+)(?:\|([\w ]+))?\]\]", lambda it: it[2] or _FUTURE[it[1]] if is_plan else it[1], source)


def _happened(data: Dataset) -> dict[str, object]:
    """The arms' versions are left out while those are blind."""
    snapshot, protocol = data.tables.data, data.protocol
    days, allocated = data.visits["started_at"].dropna(), data.people["allocated_at"].dropna()
    handed_in = (form.submitted_at for who in data.people["participant"] for form in snapshot.forms[who])
    return {
        "people": f"{int(data.people['randomized'].sum() if len(protocol.arms) > 1 else len(data.people)):,}",
        "unblinded": unblinding_in(snapshot.session, protocol),
        "versions": {} if data.tables.codes else {arm: versions_in(it) for arm, it in visits_held(data).items()},
        "served": list(served_models(data)),
        "allocated": (allocated.min(), allocated.max()) if len(allocated) else None,
        "dates": (days.min(), days.max()) if len(days) else None,
        "last_form": max(filter(None, handed_in), default=None),
        "looks": committee_looks(data),
    }


def committee_looks(data: Dataset) -> list[str]:
    """Their dates. A pilot's do not carry over into the live study."""
    logged = data.tables.data.logged(AuditAction.REPORTED_TO_COMMITTEE)
    return list(dict.fromkeys(f"{it.at:%Y-%m-%d}" for it in logged if it.subject == data.protocol.status))


def _intended(data: Dataset) -> dict[str, object]:
    """A pilot's unblinding ends when the study goes live."""
    protocol = data.protocol
    return dict.fromkeys(("served", "allocated", "dates", "last_form", "looks"), ()) | {
        "people": f"{protocol.sample_size:,}" if protocol.sample_size else "",
        "unblinded": protocol.status is Status.LIVE and unblinding_in(data.tables.data.session, protocol),
        "versions": {arm: [version] for arm, version in installed_versions(protocol).items()},
    }


def _small_models(data: Dataset) -> list[str]:
    arms = data.protocol.counselor_arms.values()
    used = (model for arm in arms for model in (arm.model or data.protocol.model, *arm.task_models.values()))
    return list(dict.fromkeys(model.name for model in used if model.is_small))

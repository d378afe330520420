"""Whether the consent is true of the study, and who would be asked again."""

from collections import Counter
from collections.abc import Iterator

from sqlmodel import col, select

from core.llm.providers import providers
from study_protocol.operations.amendments import hosts_in_force
from study_protocol.operations.schedule_cautions import Caution
from study_protocol.protocol import Design
from study_protocol.store.tables import Consent, Kind, Outcome, Participant
from study_protocol.study import Study
from study_protocol.timeline.consents import LATEST_AGREED


def consent_cautions(study: Study, *, is_under_way: bool) -> Iterator[Caution]:
    """Nothing here stops a study that is under way, whose people would be locked out."""
    design = study.design
    for host, name in unnamed_providers(design).items():
        advice = "Write {{ providers }} where it says who reads them, or {{ voice_provider }} for recordings."
        advice += f" If it has another name there, put '{host}: THAT NAME' under consent.provider_names."
        problem = f"Participants' words go to {name}, which consent.md does not name."
        yield Caution(not is_under_way, "consent", f"{problem} {advice}")
    for known in providers().values():
        if known.hosts and _mentions(design, known.name) and known.name not in " ".join(design.providers.values()):
            yield Caution(False, "consent", f"consent.md names {known.name}, to which this study sends nothing itself.")
    yield from _asked_again(study)


def unnamed_providers(design: Design) -> dict[str, str]:
    """By host."""
    return {host: it for host, it in design.providers.items() if not (_mentions(design, it) or _mentions(design, host))}


def _mentions(design: Design, name: str) -> bool:
    return name.casefold() in " ".join(design.consent.split()).casefold()


def _asked_again(study: Study) -> Iterator[Caution]:
    design = study.design
    agreed = (
        select(Consent.version, Consent.hosts).select_from(Participant).join(Consent, col(Consent.id) == LATEST_AGREED)
    )
    not_left = col(Participant.outcome).is_distinct_from(Outcome.WITHDRAWN)
    with study.db.read() as session:
        rows = session.exec(agreed.where(Participant.kind == Kind.REAL, not_left)).all()
        until_now = hosts_in_force(study, session)
    by_text, by_host = Counter[str](), Counter[str]()
    for version, hosts in rows:
        if new := design.providers.keys() - (until_now if hosts is None else hosts):
            by_host.update(new)
        elif version not in design.consents_in_force:
            by_text[version] += 1
    asked = "Any who are still taking part are asked again before they go on."
    for host, people in sorted(by_host.items()):
        problem = f"People who agreed before their words went to {design.providers[host]} ({host}): {people:,}."
        yield Caution(False, "consent", f"{problem} {asked} Those who have finished cannot be.")
    for version, people in sorted(by_text.items()):
        advice = f"If the edit was minor, such as a typo, add '{version} to {design.consent_version}' to consent.minor_edits."
        yield Caution(False, "consent", f"People who agreed to an earlier text: {people:,}. {asked} {advice}")

"""What stands between a study and real participants."""

import os
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel

from core.errors import CounselLabError
from core.llm import Chat, Gateway, Models, ModelSpec, Prompt
from study_protocol.amendments import harms_to
from study_protocol.analysis.power import people_needed, power_statement
from study_protocol.instruments import Wording
from study_protocol.participation.links import invitations
from study_protocol.protocol.languages import language_cautions
from study_protocol.safety.delivery import deliver, service
from study_protocol.store.tables import Access, Kind
from study_protocol.study import Study


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"
    BEFORE_LIVE = "before_live"
    REFUSED = "refused"
    FAILED = "failed"


@dataclass(frozen=True)
class Finding:
    level: Level
    topic: str
    message: str


class Probe(BaseModel):
    sky: Literal["blue", "green"]


def review_study(study: Study) -> list[Finding]:
    design, protocol, forms = study.design, study.protocol, study.protocol.questionnaires
    found = []

    def note(level: Level, topic: str, message: str) -> None:
        found.append(Finding(level, topic, message))

    for harm in (refused := harms_to(study, [Kind.REAL])):
        note(Level.REFUSED, "amendment", f"{harm} Undo the change.")
    for harm in () if refused else harms_to(study, [Kind.PILOT, Kind.SIMULATED]):
        note(Level.WARNING, "amendment", f"This is allowed only because they are pilot or simulated people. {harm}")
    enough = people_needed(protocol.analysis.smallest_effect, paired=len(protocol.arms) == 1) * len(protocol.arms)
    note(Level.OK if (protocol.sample_size or 0) >= enough else Level.WARNING, "power", power_statement(protocol))
    for blocks, caution in language_cautions(design):
        note(Level.BEFORE_LIVE if blocks else Level.WARNING, "language", caution)
    if not protocol.contact:
        note(Level.BEFORE_LIVE, "contact", "Set 'contact' to whom participants can ask about the study.")
    if not protocol.safety.crisis_lines_confirmed:
        note(Level.BEFORE_LIVE, "crisis lines", "Check each one, then set safety.crisis_lines_confirmed to true.")
    alerts = protocol.safety.alerts
    if not alerts.notify:
        note(Level.BEFORE_LIVE, "alerts", "Set safety.alerts.notify, so that a crisis reaches a person.")
    elif not alerts.backup:
        note(Level.WARNING, "alerts", "Set safety.alerts.backup, to be paged when nobody acknowledges an alert.")
    if not invitations(study, Access.CLINICIAN):
        note(
            Level.BEFORE_LIVE,
            "clinician",
            "Somebody must be able to open an alert. Run: counsel-lab invite DIR --role clinician",
        )
    for address in (*alerts.notify, *alerts.backup):
        try:
            service(address)
        except CounselLabError as error:
            note(Level.BEFORE_LIVE, "alerts", str(error))
    for key, instrument in design.instruments.items():
        if instrument.wording is Wording.stand_in and key not in forms.accept_stand_in:
            advice = "Load the official text with `counsel-lab wording`, or list it in questionnaires.accept_stand_in."
            note(Level.BEFORE_LIVE, key, f"The wording is a stand-in. {advice}")
        elif instrument.still_stand_in:
            note(Level.WARNING, key, f"Still stand-in wording: {', '.join(instrument.still_stand_in)}.")
        if key in forms.daily and not instrument.daily:
            note(Level.WARNING, key, "It asks about the past two weeks, and is not meant for daily use.")
    for model in protocol.models:
        if model.is_dry_run:
            note(Level.BEFORE_LIVE, "model", "dry-run gives placeholder text. Name a real model.")
        elif model.is_small:
            note(Level.WARNING, "model", f"'{model.name}' is too small for real participants. Use it for pilots only.")
        elif model.base_url and model.name not in protocol.prices:
            note(Level.WARNING, "prices", f"Add '{model.name}' to prices, to see what the study costs.")
    if not protocol.public_url:
        note(Level.BEFORE_LIVE, "public_url", "Set it to the address that links and alerts should point to.")
    elif not protocol.public_url.startswith("https://"):
        note(Level.WARNING, "public_url", "Use an https:// address, so that people elsewhere can join safely.")
    return found


async def try_model(models: Models, model: ModelSpec) -> Finding:
    """A plain reply and a structured one. Neither holds anything from the study."""
    gateway, question = Gateway(models, model), [Chat("user", "What colour is the sky on a clear day?")]
    try:
        async for _ in gateway.speak("check", Prompt("Answer in a few words.", question, max_tokens=30)):
            pass
        await gateway.ask("check", Prompt('Answer in JSON, with the key "sky".', question), Probe)
    except CounselLabError as error:
        unset = model.base_url and not os.environ.get(model.api_key_env)
        return Finding(
            Level.FAILED, "model", f"'{model.name}': {error}{f' {model.api_key_env} is not set.' * bool(unset)}"
        )
    return Finding(Level.OK, "model", f"'{model.name}' answers, in prose and in JSON.")


def try_screen(study: Study) -> Finding:
    try:
        study.screen("Hello")
    except CounselLabError as error:
        return Finding(Level.FAILED, "risk screen", str(error))
    return Finding(Level.OK, "risk screen", "It loads.")


def try_alert(address: str) -> Finding:
    try:
        deliver(address, "Test alert", "This is a test of a study's alerts. Nobody is in danger.")
    except CounselLabError as error:
        return Finding(Level.FAILED, "alerts", str(error))
    return Finding(Level.OK, "alerts", f"A test went to {address}. Check that it arrived.")

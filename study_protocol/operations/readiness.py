"""What stands between a study and real participants."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel

from core.counselors.prompting import unused_copies
from core.errors import CounselLabError, InputError
from core.llm import Chat, Gateway, Models, ModelSpec, Prompt
from core.safety.script import LANGUAGES
from study_protocol.analysis.blinding import giveaways
from study_protocol.analysis.statistics.power import power_statement, sample_needed
from study_protocol.enrollment.capacity import cap_on, randomized
from study_protocol.enrollment.links import invitations
from study_protocol.instruments import Wording
from study_protocol.operations.amendments import harms_to
from study_protocol.operations.consent_check import consent_cautions
from study_protocol.operations.prolific_cautions import prolific_cautions
from study_protocol.operations.schedule_cautions import Caution, schedule_cautions
from study_protocol.protocol.languages import language_cautions
from study_protocol.reminders.wording import load_reminder_text
from study_protocol.safety.delivery import cautions, check_mail_server, deliver
from study_protocol.store.tables import Access, Kind
from study_protocol.study import Study


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"
    BEFORE_LIVE = "before_live"
    REFUSED = "refused"
    FAILED = "failed"


@dataclass(frozen=True)
class CheckResult:
    level: Level
    topic: str
    message: str


Found = tuple[Level, str, str]


class Probe(BaseModel):
    sky: Literal["blue", "green"]


def review_study(study: Study) -> list[CheckResult]:
    parts = (_amendment, _allocation, _plan, _schedule, _safety, _wording, _prompts, _models, _recruiting, _reminders)
    return [CheckResult(*found) for part in parts for found in part(study)]


def _amendment(study: Study) -> Iterator[Found]:
    for harm in (refused := harms_to(study, [Kind.REAL])):
        yield Level.REFUSED, "amendment", f"{harm} Undo the change."
    for harm in () if refused else harms_to(study, [Kind.PILOT, Kind.SIMULATED]):
        yield Level.WARNING, "amendment", f"This is allowed only because they are pilot or simulated people. {harm}"


def _allocation(study: Study) -> Iterator[Found]:
    if problem := study.design.thin_strata:
        advice = "Write 'method: minimization' under allocation, which balances many factors at once"
        if _is_under_way(study):
            yield Level.WARNING, "allocation", f"{problem} The study carries on, since it is under way. {advice}."
        else:
            yield Level.REFUSED, "allocation", f"{problem} {advice}, or keep fewer factors, or plan for more people."
    for problem in giveaways(study.protocol):
        yield Level.WARNING, "blinding", f"{problem} Do not report the analysis as blind."


def _is_under_way(study: Study) -> bool:
    with study.db.read() as session:
        return randomized(session, Kind.REAL) > 0


def require_balance(study: Study) -> None:
    """Before a command that randomizes people."""
    for level, _, message in _allocation(study):
        if level is Level.REFUSED:
            raise InputError(message)


def _plan(study: Study) -> Iterator[Found]:
    protocol = study.protocol
    enough = sample_needed(study.design)
    yield Level.OK if (protocol.sample_size or 0) >= enough else Level.WARNING, "power", power_statement(study.design)
    if not protocol.contact:
        yield Level.BEFORE_LIVE, "contact", "Set 'contact' to whom participants can ask about the study."
    if not protocol.ethics_approval:
        yield Level.WARNING, "ethics_approval", "Set it to the board that approved the study, and its number."
    if not protocol.registration:
        advice = "`counsel-lab plan` writes what to register. Then set 'registration' to the registry and number."
        yield Level.WARNING, "registration", f"Register the study before anyone is enrolled. {advice}"
    if not protocol.public_url:
        yield Level.BEFORE_LIVE, "public_url", "Set it to the address that links and alerts should point to."
    elif not protocol.public_url.startswith("https://"):
        yield Level.WARNING, "public_url", "Use an https:// address, so that people elsewhere can join safely."
    reading = study.design.reading_intake
    if reading and "reads_intake" not in study.design.files["consent.md"]:
        advice = "Say so in consent.md, for all arms alike, between {% if reads_intake %} and {% endif %}."
        yield Level.WARNING, "consent", f"The model reads the intake and pre-test in {', '.join(reading)}. {advice}"


def _schedule(study: Study) -> Iterator[Found]:
    begun = _is_under_way(study)
    yield from _levelled(*schedule_cautions(study.design, is_under_way=begun))
    yield from _levelled(*consent_cautions(study, is_under_way=begun))


def _levelled(*found: Caution) -> Iterator[Found]:
    for blocks, topic, message in found:
        yield Level.BEFORE_LIVE if blocks else Level.WARNING, topic, message


def _safety(study: Study) -> Iterator[Found]:
    safety, alerts = study.protocol.safety, study.protocol.safety.alerts
    if not safety.crisis_lines_confirmed:
        yield Level.BEFORE_LIVE, "crisis lines", "Check each one, then set safety.crisis_lines_confirmed to true."
    if not alerts.notify:
        yield Level.BEFORE_LIVE, "alerts", "Set safety.alerts.notify, so that a crisis reaches a person."
    elif not alerts.backup:
        yield Level.WARNING, "alerts", "Set safety.alerts.backup, to be paged when nobody acknowledges an alert."
    if not invitations(study, Access.CLINICIAN):
        advice = "Run: counsel-lab invite DIR --role clinician"
        yield Level.BEFORE_LIVE, "clinician", f"Somebody must be able to open an alert. {advice}"
    yield from _unusable("alerts", *alerts.notify, *alerts.backup)


def _unusable(topic: str, *addresses: str) -> Iterator[Found]:
    for address in addresses:
        try:
            yield from ((Level.WARNING, topic, caution) for caution in cautions(address))
        except CounselLabError as error:
            yield Level.BEFORE_LIVE, topic, str(error)


def _wording(study: Study) -> Iterator[Found]:
    forms = study.protocol.questionnaires
    yield from _levelled(*(Caution(blocks, "language", message) for blocks, message in language_cautions(study.design)))
    for key, instrument in study.design.instruments.items():
        if instrument.wording is Wording.stand_in and key not in forms.accept_stand_in:
            command = f"counsel-lab wording DIR {key} FILE"
            advice = f"Load its {len(instrument.items)} items with `{command}`, or list it in questionnaires.accept_stand_in."
            yield Level.BEFORE_LIVE, key, f"The wording is a stand-in. {advice}"
        elif instrument.still_stand_in:
            yield Level.WARNING, key, f"Still stand-in wording: {', '.join(instrument.still_stand_in)}."


def _prompts(study: Study) -> Iterator[Found]:
    for path in unused_copies(study.design.folder):
        yield Level.WARNING, "prompts", f"{path} is not used, since that counselor has no prompt of this name."


def _models(study: Study) -> Iterator[Found]:
    protocol = study.protocol
    for model in protocol.models:
        if model.is_dry_run:
            yield Level.BEFORE_LIVE, "model", "dry-run gives placeholder text. Name a real model."
        elif model.is_bundled:
            yield Level.WARNING, "model", f"'{model.name}' is too small for real participants. Use it for pilots only."
            if protocol.language != "en":
                problem = f"'{model.name}' speaks only English, so its replies will make little sense."
                yield Level.WARNING, "language", problem
        elif model.is_small:
            treated = "is treated as small, with short prompts and repaired replies, which is for pilots only."
            yield Level.WARNING, "model", f"'{model.name}' {treated} If it is a capable model, give it `small: false`."
        if model.base_url and model.name not in protocol.prices:
            level = Level.BEFORE_LIVE if protocol.spending_limit else Level.WARNING
            yield level, "prices", f"Add '{model.name}' to prices. Until then, what it costs is not counted."


def _recruiting(study: Study) -> Iterator[Found]:
    protocol, rules = study.protocol, study.protocol.recruitment
    if rules.open_link and cap_on(protocol) is None:
        yield Level.WARNING, "recruitment", "Anybody with the open link can join. Set recruitment.cap or sample_size."
    yield from _levelled(*prolific_cautions(study.design, is_under_way=_is_under_way(study)))
    if rules.sona and not os.environ.get(variable := rules.sona.credit_token_env):
        yield Level.BEFORE_LIVE, "sona", f"Put the credit token in the environment variable {variable}."


def _reminders(study: Study) -> Iterator[Found]:
    folder, language = study.design.folder, study.protocol.language
    load_reminder_text(folder, language)
    if mail_server := study.protocol.reminders.mail_server:
        yield from _unusable("reminders", mail_server)
        if language not in LANGUAGES and not (folder / (own := f"text/reminders-{language}.yaml")).exists():
            yield Level.WARNING, "reminders", f"They will be in English. Translate them in {own}."


async def try_model(models: Models, model: ModelSpec) -> CheckResult:
    """A plain reply and a structured one. Neither holds anything from the study."""
    gateway, question = Gateway(models, model), [Chat("user", "What colour is the sky on a clear day?")]
    try:
        async for _ in gateway.speak("check", Prompt("Answer in a few words.", question, max_tokens=30)):
            pass
        await gateway.ask("check", Prompt('Answer in JSON, with the key "sky".', question), Probe)
    except CounselLabError as error:
        unset = model.base_url and not os.environ.get(model.api_key_env)
        hint = f" {model.api_key_env} is not set." if unset else ""
        return CheckResult(Level.FAILED, "model", f"'{model.name}': {error}{hint}")
    return CheckResult(Level.OK, "model", f"'{model.name}' answers, in prose and in JSON.")


def try_screen(study: Study) -> CheckResult:
    try:
        study.screen("Hello")
    except CounselLabError as error:
        return CheckResult(Level.FAILED, "risk screen", str(error))
    return CheckResult(Level.OK, "risk screen", "It loads.")


def try_alert(address: str) -> CheckResult:
    try:
        delivery = deliver(address, "Test alert", "This is a test of a study's alerts. Nobody is in danger.")
    except CounselLabError as error:
        return CheckResult(Level.FAILED, "alerts", str(error))
    if not delivery.complete:
        return CheckResult(Level.FAILED, "alerts", delivery.problem(address))
    return CheckResult(Level.OK, "alerts", f"A test went to {address}. Check that it arrived.")


def try_mail_server(address: str) -> CheckResult:
    try:
        check_mail_server(address)
    except CounselLabError as error:
        return CheckResult(Level.FAILED, "reminders", str(error))
    return CheckResult(Level.OK, "reminders", "The mail server takes the sign-in.")

"""A protocol together with everything that it names, checked as a whole."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from core.counselors import Counselor, Schedule, Setting
from core.counselors.personas import Persona, load_persona
from core.counselors.registry import counselor_class
from core.errors import InputError
from core.files.limits import PROTOCOL_BYTES
from core.files.reading import STORED, Location, YamlFile, read_text, suggest
from core.safety.script import LANGUAGES, SCRIPTS, Script, load_script
from study_protocol.instruments import Instrument, ItemKind, load_instrument, score_range, with_declining
from study_protocol.protocol.allocation import ScoreFactor, count_levels, range_of, thin_strata
from study_protocol.protocol.arms import factor_labels
from study_protocol.protocol.consent_pages import filled_page
from study_protocol.protocol.endpoints import USE, Endpoint, endpoint_named, endpoints
from study_protocol.protocol.providers import providers_of
from study_protocol.protocol.safety import ScreenOut
from study_protocol.protocol.schema import Protocol
from study_protocol.protocol.worsening import Worsening, reliable_deterioration

FILE_NAME = "protocol.yaml"
_SHAPING_FOLDERS = ("prompts", "personas", "knowledge", "safety", "instruments", "wording", "text")
_SHAPING_TYPES = (".j2", ".yaml", ".yml")
PAGES = ("consent.md", "debrief.md")
ENGLISH_TEXT = Path(__file__).parents[2] / "apps/participant/text/en.yaml"


@dataclass(frozen=True)
class Design:
    """`files` are the protocol and the study's own texts: what a visit's protocol version stands for.

    `counselors` are by arm, and so are the `pages` that arms with none are given to read.
    """

    folder: Path
    protocol: Protocol
    counselors: Mapping[str, Counselor[Any, Any]]
    roles: Mapping[str, Persona]
    instruments: Mapping[str, Instrument]
    consent: str
    debrief: str
    script: Script
    pages: Mapping[str, str]
    files: dict[str, str]
    reading_intake: tuple[str, ...]
    """The arms whose counselor is handed the intake and pre-test."""

    @property
    def watching(self) -> str:
        """What participants are told about who is watching, which follows from the alerts that are set up."""
        return self._with_hours(self.script.watched)

    @property
    def alerted(self) -> str:
        """What someone in a crisis is told of it."""
        return self._with_hours(self.script.alerted)

    def _with_hours(self, words: str) -> str:
        alerts = self.protocol.safety.alerts
        return words.replace("{hours}", alerts.hours or "") if alerts.notify else self.script.watched_by_nobody

    @cached_property
    def endpoints(self) -> dict[str, Endpoint]:
        """What arms can be compared on, by their plain names."""
        return endpoints(self.protocol, self.instruments)

    def endpoint(self, name: str) -> Endpoint | None:
        return endpoint_named(self.protocol, self.endpoints, name)

    @property
    def primary(self) -> Endpoint:
        found = self.endpoint(self.protocol.analysis.primary_outcome)
        assert found
        return found

    @property
    def planned_outcomes(self) -> list[str]:
        """The primary one first. Two names for the same thing count once."""
        plan, left_out = self.protocol.analysis, ("wait_minutes", *(USE if self.protocol.is_one_sitting else ()))
        usual = [name for name in self.endpoints if name not in left_out]
        chosen = [plan.primary_outcome, *(usual if plan.secondary_outcomes is None else plan.secondary_outcomes)]
        first: dict[str, str] = {}
        for name in chosen:
            first.setdefault(endpoint.name if (endpoint := self.endpoint(name)) else name, name)
        return list(first.values())

    @property
    def has_main_effects(self) -> bool:
        """Whether they are the primary comparisons, as they are where every arm is a cell of a factorial design."""
        arms = self.protocol.arms
        is_crossed = len(factor_labels(arms)) > 1 and all(arm.factors for arm in arms.values())
        return is_crossed and len(self.arms_with(self.protocol.analysis.primary_outcome)) == len(arms)

    def arms_with(self, outcome: str) -> list[str]:
        """Those in which it is measured. The first is its reference, which is the protocol's if that is among them."""
        protocol, endpoint = self.protocol, self.endpoint(outcome)
        scored = endpoint and endpoint.scored
        arms = list(protocol.arms if endpoint and scored and not endpoint.is_of_visits else protocol.counselor_arms)
        if scored:
            instrument, item = scored.instrument, scored.instrument.scores[scored.scale].items[0]
            asked = protocol.questionnaires.only_in_arms.get(instrument.key, arms)
            arms = [arm for arm in arms if arm in asked and item in instrument.in_arm(arm)]
        return sorted(arms, key=lambda arm: arm != protocol.reference_arm)

    @property
    def thin_strata(self) -> str | None:
        """Why its blocks could not balance the arms, if they could not. Such a design loads, since it may have data."""
        protocol = self.protocol
        levels = [_levels(factor, protocol, self.instruments) for factor in protocol.allocation.factors]
        people = protocol.sample_size or protocol.recruitment.cap
        return thin_strata(protocol.allocation, levels, protocol.ratios, people)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.files, sort_keys=True).encode()).hexdigest()

    @cached_property
    def consent_version(self) -> str:
        """Of the text as participants read it, with its optional clauses."""
        clauses = (f"\n{name}: {text}" for name, text in sorted(self.protocol.consent.optional.items()))
        return hashlib.sha256("".join([self.consent, *clauses]).encode()).hexdigest()[:12]

    @cached_property
    def consents_in_force(self) -> frozenset[str]:
        return self.protocol.consent.as_good_as(self.consent_version)

    @cached_property
    def providers(self) -> Mapping[str, str]:
        """The name of each outside host that participants' words go to."""
        return providers_of(self.protocol)

    @cached_property
    def worsening(self) -> list[Worsening]:
        safety, repeated = self.protocol.safety, (it for key, it in self.instruments.items() if self.is_repeated(key))
        usual = reliable_deterioration(repeated) if safety.flag_reliable_deterioration else {}
        return list({**usual, **{rule.scale: rule for rule in safety.worsening}}.values())

    def is_repeated(self, key: str) -> bool:
        forms, protocol = self.protocol.questionnaires, self.protocol
        with_chats = sum(len(forms.on_day((key,), day)) for day in protocol.visit_days)
        return sum(with_chats if when in ("before_chat", "daily") else 1 for when, it in forms.asked if it == key) > 1


def load_protocol(folder: Path) -> Protocol:
    """The file alone, for a command that may be mending one of the things that it names."""
    return _file(folder).validate(Protocol)


def _file(folder: Path) -> YamlFile:
    if not (folder / FILE_NAME).is_file():
        raise InputError(f"There is no {FILE_NAME} in {folder}. Make a study there with: counsel-lab init {folder}")
    return YamlFile.read(folder / FILE_NAME, PROTOCOL_BYTES)


def load_design(folder: Path) -> Design:
    file = _file(folder)
    protocol = file.validate(Protocol)
    _check_language(file, protocol.language, folder)
    instruments = _instruments(file, protocol, folder)
    _check_factors(file, protocol, instruments)
    _check_screening(file, protocol, instruments)
    counselors = {name: _counselor(file, protocol, name, folder) for name in protocol.counselor_arms}
    own = [path for name in _SHAPING_FOLDERS for path in (folder / name).rglob("[!.]*") if path.is_file()]
    names = {path.relative_to(folder) for path in own if path.suffix in _SHAPING_TYPES} | set(map(Path, PAGES))
    names |= {path for counselor in counselors.values() for path in counselor.files()}
    files = {FILE_NAME: file.text} | {name.as_posix(): read_text(folder / name) for name in names}
    pages = {name: _reading(file, name, arm.page, folder) for name, arm in protocol.arms.items() if arm.page}
    files |= {str(protocol.arms[name].page): text for name, text in pages.items()}
    roles = {}
    for index, key in enumerate(protocol.roles):
        with _at(file, "roles", index):
            roles[key] = load_persona(key, folder, protocol.language)
    reading = tuple(arm for arm, counselor in counselors.items() if counselor.reads_intake)
    consent, debrief = (filled_page(folder / name, protocol, bool(reading)) for name in PAGES)
    script = load_script(folder, protocol.language)
    design = Design(folder, protocol, counselors, roles, instruments, consent, debrief, script, pages, files, reading)
    _check_outcomes(file, design)
    _check_worsening(file, design)
    return replace(design, consent=f"{consent}\n\n{design.watching}")


@contextmanager
def _at(file: YamlFile, *location: str | int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(file.describe(location, str(error))) from None


def _check_language(file: YamlFile, language: str, folder: Path) -> None:
    if language in LANGUAGES:
        return
    originals = {
        folder / f"text/{language}.yaml": ENGLISH_TEXT,
        folder / f"safety/{language}.yaml": SCRIPTS / "en.yaml",
    }
    if steps := [f"Copy {ours} to {own}, and translate it." for own, ours in originals.items() if not own.is_file()]:
        problem = f"only {' and '.join(LANGUAGES)} come ready to use, so '{language}' needs the study's own files."
        raise InputError(file.describe(["language"], "\n".join([problem, *steps])))


def _instruments(file: YamlFile, protocol: Protocol, folder: Path) -> dict[str, Instrument]:
    forms = protocol.questionnaires
    named: list[tuple[Location, str]] = [(("questionnaires", "intake"), forms.intake)] if forms.intake else []
    for stage in ("pre_test", "before_chat", "daily", "post_test"):
        named += [(("questionnaires", stage, index), key) for index, key in enumerate(getattr(forms, stage))]
    for name, each in forms.assessments.items():
        named += [(("questionnaires", "assessments", name, "ask", index), key) for index, key in enumerate(each.ask)]
    instruments = {}
    for index, key in enumerate(protocol.review.instruments):
        with _at(file, "review", "instruments", index):
            instruments[key] = load_instrument(key, folder, protocol.language).as_rubric()
    for location, key in named:
        with _at(file, *location):
            loaded = load_instrument(key, folder, protocol.language)
            instruments[key] = with_declining(loaded, is_intake=key == forms.intake)
            _check_arms_of_items(loaded, protocol)
    return {key: instruments[key] for _, key in named} | instruments  # the participants' come first


def _check_arms_of_items(instrument: Instrument, protocol: Protocol) -> None:
    occasions = {occasion for occasion, key in protocol.questionnaires.asked if key == instrument.key}
    for number, item in enumerate(instrument.items, 1):
        which = f"item {number} of '{instrument.key}'"
        if unknown := [arm for arm in item.only_in_arms if arm not in protocol.arms]:
            raise InputError(f"{which} is for '{unknown[0]}', which is no arm. {suggest(unknown[0], protocol.arms)}")
        if item.only_in_arms and occasions <= {"intake", "pre_test"}:
            raise InputError(f"{which} has only_in_arms, but is asked before anyone has an arm. Ask it later.")


def _before_allocation(protocol: Protocol, instruments: Mapping[str, Instrument]) -> dict[str, Instrument]:
    forms = protocol.questionnaires
    return {key: instruments[key] for key in (forms.intake, *forms.pre_test) if key}


def _levels(factor: str | ScoreFactor, protocol: Protocol, instruments: Mapping[str, Instrument]) -> int:
    intake = instruments.get(protocol.questionnaires.intake or "")
    return count_levels(factor, intake, _before_allocation(protocol, instruments))


def _check_factors(file: YamlFile, protocol: Protocol, instruments: Mapping[str, Instrument]) -> None:
    for index, factor in enumerate(protocol.allocation.factors):
        with _at(file, "allocation", "factors", index):
            _levels(factor, protocol, instruments)


def _check_screening(file: YamlFile, protocol: Protocol, instruments: Mapping[str, Instrument]) -> None:
    asked = _before_allocation(protocol, instruments)
    for index, rule in enumerate(protocol.safety.screen_out):
        with _at(file, "safety", "screen_out", index):
            if rule.instrument not in asked:
                raise InputError(
                    f"'{rule.instrument}' is neither the intake nor a pre-test. Add it, or remove this rule."
                )
            items = asked[rule.instrument].items
            if rule.score:
                _check_limits(rule, *range_of(rule.instrument, rule.score, asked))
            elif rule.item and (rule.item > len(items) or items[rule.item - 1].kind is ItemKind.text):
                raise InputError(
                    f"'{rule.instrument}' has no item {rule.item} that is answered with a number or a code."
                )
            if late := [number for number in rule.reads(asked[rule.instrument]) if items[number - 1].only_in_arms]:
                raise InputError(f"item {late[0]} is only in some arms, so it is not asked before allocation.")
            if rule.item and items[rule.item - 1].kind is ItemKind.multiple and rule.below is not None:
                raise InputError(f"item {rule.item} takes several answers. Use 'at_least', which any tick can reach.")


def _check_limits(rule: ScreenOut, low: float, high: float) -> None:
    for name, limit in (("below", rule.below), ("at_least", rule.at_least)):
        if limit is not None and not low < limit <= high:
            who = "nobody" if (limit <= low) == (name == "below") else "everyone"
            raise InputError(f"the score runs from {low:g} to {high:g}, so '{name}: {limit:g}' would rule out {who}.")
    if rule.below is not None and rule.at_least is not None and rule.at_least <= rule.below:
        raise InputError("this would rule out everyone. Those who are let in score from 'below' to under 'at_least'.")


def _check_outcomes(file: YamlFile, design: Design) -> None:
    plan = design.protocol.analysis
    named: list[tuple[Location, str]] = [(("primary_outcome",), plan.primary_outcome)]
    named += [(("secondary_outcomes", index), name) for index, name in enumerate(plan.secondary_outcomes or ())]
    for location, name in named:
        if design.endpoint(name) is None:
            with _at(file, "analysis", *location):
                raise InputError(f"this study does not measure '{name}'. {suggest(name, design.endpoints)}")


def _check_worsening(file: YamlFile, design: Design) -> None:
    rules = design.protocol.safety.worsening
    for index, rule in enumerate(rules):
        with _at(file, "safety", "worsening", index):
            if not design.is_repeated(rule.instrument):
                raise InputError(f"'{rule.instrument}' is not asked more than once, so it has no change to flag.")
            instrument = design.instruments[rule.instrument]
            if rule.score not in instrument.scores:
                raise InputError(
                    f"'{rule.instrument}' has no score '{rule.score}'. {suggest(rule.score, instrument.scores)}"
                )
            low, high = score_range(instrument, rule.score)
            if rule.points > high - low:
                raise InputError(f"the score runs from {low:g} to {high:g}, so this would flag nobody.")
            if rule.scale in [each.scale for each in rules[:index]]:
                raise InputError("this score has a rule already. Keep one.")


def _counselor(file: YamlFile, protocol: Protocol, name: str, folder: Path) -> Counselor[Any, Any]:
    arm = protocol.arms[name]
    with _at(file, "arms", name, "counselor"):
        counselor = counselor_class(arm.counselor)
    options = file.validate_part(counselor.options_type, arm.options, ("arms", name, "options"))
    schedule = Schedule(() if protocol.is_daily else protocol.visit_days, protocol.visits.is_free)
    with _at(file, "arms", name):
        return counselor(options, Setting(protocol.language, folder, schedule))


def _reading(file: YamlFile, arm: str, page: str, folder: Path) -> str:
    with _at(file, "arms", arm, "page"):
        if not (folder / page).resolve().is_relative_to(folder.resolve()):
            raise InputError("put the file in the study's folder, so that backups and versions hold it.")
        if not (text := read_text(folder / page)).strip():
            raise InputError(f"{page} is empty. Write what this arm's people should read.")
    return text


def stored_protocol(files: Mapping[str, str]) -> Protocol:
    """From a version's files."""
    return _parsed(files[FILE_NAME])


@lru_cache(maxsize=64)
def _parsed(text: str) -> Protocol:
    return YamlFile.parse(text, FILE_NAME).validate(Protocol, STORED)

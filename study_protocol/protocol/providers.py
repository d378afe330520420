"""Who outside the research team is sent participants' words."""

from collections.abc import Iterable

from core.llm.spec import ModelSpec, WhisperSpec
from study_protocol.protocol.schema import Protocol


def host_of(model: ModelSpec | WhisperSpec) -> str | None:
    return model.host or None


def provider_name(protocol: Protocol, host: str | None) -> str | None:
    """None for the team's own. A host that the protocol names counts as outside, since a local proxy may pass calls on."""
    if host in (named := protocol.consent.provider_names):
        return named[host]
    names = {name for model in _models(protocol) if model.host == host and (name := model.provider_name)}
    return ", ".join(sorted(names)) or None


def providers_of(protocol: Protocol, *, with_voice: bool = True) -> dict[str, str]:
    """By host. They are the whole study's, in the order of their names, so they tell of no arm."""
    hosts = map(host_of, _models(protocol, with_voice=with_voice))
    found = {(name, host) for host in hosts if host and (name := provider_name(protocol, host))}
    return {host: name for name, host in sorted(found)}


def _models(protocol: Protocol, *, with_voice: bool = True) -> list[ModelSpec | WhisperSpec]:
    return [*protocol.models, protocol.judge_model, *([protocol.voice.model] if protocol.voice and with_voice else [])]


def in_a_sentence(names: Iterable[str], language: str) -> str:
    *first, last = [*dict.fromkeys(names)] or [""]
    if language == "zh":
        return "、".join([*first, last])
    return f"{', '.join(first)} and {last}" if first and language == "en" else ", ".join([*first, last])

"""Who outside the research team is sent participants' words."""

import ipaddress
from collections.abc import Iterable
from urllib.parse import urlsplit

from core.llm.providers import provider_at
from core.llm.spec import ModelSpec, WhisperSpec
from study_protocol.protocol.schema import Protocol

_LOCAL_ENDINGS = ".localhost", ".local", ".internal", ".lan", ".home.arpa"


def host_of(model: ModelSpec | WhisperSpec) -> str | None:
    return urlsplit(model.base_url).hostname if model.base_url else None


def is_own(host: str) -> bool:
    """On the study's server or its private network."""
    try:
        return ipaddress.ip_address(host).is_private
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_ENDINGS)


def provider_name(protocol: Protocol, host: str | None) -> str | None:
    """None for the team's own. A host that the protocol names counts as outside, since a local proxy may pass calls on."""
    if host in (named := protocol.consent.provider_names):
        return named[host]
    if host is None or is_own(host):
        return None
    return known.name if (known := provider_at(host)) else host


def providers_of(protocol: Protocol, *, with_voice: bool = True) -> dict[str, str]:
    """By host. They are the whole study's, in the order of their names, so they tell of no arm."""
    voice = [protocol.voice.model] if protocol.voice and with_voice else []
    models: list[ModelSpec | WhisperSpec] = [*protocol.models, protocol.judge_model, *voice]
    found = {(name, host) for host in map(host_of, models) if host and (name := provider_name(protocol, host))}
    return {host: name for name, host in sorted(found)}


def in_a_sentence(names: Iterable[str], language: str) -> str:
    *first, last = [*dict.fromkeys(names)] or [""]
    if language == "zh":
        return "、".join([*first, last])
    return f"{', '.join(first)} and {last}" if first and language == "en" else ", ".join([*first, last])

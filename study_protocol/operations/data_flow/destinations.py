"""Every place that the protocol has data sent to, and what is sent. Of an address, only the host is ever given.

Whatever a study's own counselor sends elsewhere by itself cannot be known here.
"""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from core.errors import InputError
from core.llm.providers import Provider, is_loopback, is_own, provider_at
from core.llm.spec import ModelSpec, WhisperSpec
from study_protocol.protocol import Design, Protocol
from study_protocol.protocol.providers import host_of, provider_name
from study_protocol.safety.delivery import VARIABLE, service

SERVER, NETWORK = "The study’s server", "The team’s own network"
_UNSET = "unsetvariable"


@dataclass(frozen=True)
class Destination:
    """With no `recipient`, its address is in an environment variable that is not set here, or cannot be read."""

    purpose: str
    recipient: str | None
    host: str | None
    data: str
    note: str = ""

    @property
    def is_outside(self) -> bool:
        return self.recipient not in (SERVER, NETWORK)


def destinations(design: Design) -> list[Destination]:
    protocol = design.protocol
    return [*_models(design), *_messages(protocol), *_platforms(protocol), _database(protocol)]


def _models(design: Design) -> Iterator[Destination]:
    protocol, arms = design.protocol, design.protocol.counselor_arms
    chats = [it for arm in arms.values() for it in (arm.model or protocol.model, *arm.task_models.values())]
    data = "Messages as written, and the counselor’s notes on the person."
    data += " Coded intake answers and pre-test scores may be added." * bool(design.reading_intake)
    yield from _calls(protocol, "The counselor’s replies and notes", chats, data)
    data = "Each message as written, with the conversation before it and any message from the clinician."
    yield from _calls(protocol, "Checking for risk, and replies in a crisis", [protocol.risk_model], data)
    yield Destination("The first screen for risk, and embeddings for search", SERVER, None, "Messages and free text.")
    if protocol.voice:
        yield from _calls(protocol, "Turning speech into text", [protocol.voice.model], "The recording of their voice.")
    data = "Conversations with names and contact details removed automatically, which misses some."
    yield from _calls(protocol, "Rating by a model, only if the team runs it", [protocol.judge_model], data)


def _calls(
    protocol: Protocol, purpose: str, models: Sequence[ModelSpec | WhisperSpec], data: str
) -> Iterator[Destination]:
    for host in dict.fromkeys(map(host_of, models)):
        theirs = [model for model in models if host_of(model) == host]
        names = sorted({model.name if model.base_url else re.split(r"[/\\]", model.name)[-1] for model in theirs})
        notes, name = [f"Model{'s' * (len(names) > 1)}: {', '.join(names)}."], provider_name(protocol, host)
        known = provider_at(host) if host else None
        if known and known.not_to_store and all(_asks(model, known) for model in theirs):
            notes.append("Each call asks the provider not to store it.")
        if known and known.name == "OpenRouter":
            notes.append("It passes each call on to another company that runs the model.")
        yield Destination(purpose, name or _place(host), host, data, " ".join(notes))


def _asks(model: ModelSpec | WhisperSpec, provider: Provider) -> bool:
    """Not to store its calls, which the protocol's own parameters could undo."""
    return isinstance(model, ModelSpec) and not provider.not_to_store.keys() & model.extra_body.keys()


def _place(host: str | None) -> str:
    return SERVER if host is None or is_loopback(host) else NETWORK if is_own(host) else host


def _messages(protocol: Protocol) -> Iterator[Destination]:
    alerts, data = protocol.safety.alerts, "A pseudonym, the level of an event, and a link that needs signing in."
    for purpose, addresses in (("Alerts to the clinician", alerts.notify), ("Alerts to the backup", alerts.backup)):
        for address in addresses:
            yield from _through(address, purpose, f"{data} Never anyone’s words.", names_recipients=True)
    if server := protocol.reminders.mail_server:
        data = (
            "The participant’s e-mail address and their sign-in link, in a mail that does not name the study’s subject."
        )
        yield from _through(server, "Reminders, for those who ask for them", data, names_recipients=False)


def _through(address: str, purpose: str, data: str, *, names_recipients: bool) -> Iterator[Destination]:
    """A password need not be set for the sheet to be written."""
    try:
        plugins: list[Any] = list(service(VARIABLE.sub(lambda it: it[0] if os.environ.get(it[1]) else _UNSET, address)))
    except InputError:
        plugins = []
    if not plugins or any(_UNSET in (_host(plugin) or "") for plugin in plugins):
        yield Destination(purpose, None, None, data)
        return
    for plugin in plugins:
        host, note = _host(plugin), ""
        if hasattr(plugin, "smtp_host"):
            mailboxes = [*(email for _, email in plugin.targets), *plugin.cc, *plugin.bcc] if names_recipients else []
            domains = ", ".join(sorted({each.rpartition("@")[2] for each in mailboxes}))
            note = f"By e-mail, to {f'mailboxes at {domains}' if domains else 'the address that they give'}."
        elif host:
            note = f"By {plugin.service_name}."
        named = _place(host) if host else str(plugin.service_name)
        yield Destination(purpose, named, host or urlsplit(plugin.service_url or "").hostname, data, note)


def _host(plugin: Any) -> str | None:
    """Where a service has no server to choose, what stands in a host's place is a token."""
    if hasattr(plugin, "smtp_host"):
        return str(plugin.smtp_host)
    has_host = any("{host}" in each for each in plugin.templates) and getattr(plugin, "mode", None) != "cloud"
    return plugin.host if has_host and ("." in plugin.host or plugin.host in ("localhost", _UNSET)) else None


def _platforms(protocol: Protocol) -> Iterator[Destination]:
    rules, purpose = protocol.recruitment, "Recruiting and paying"
    if rules.prolific:
        data = "A completion code, taken there by the participant’s browser. To pay them, staff upload ids and amounts."
        yield Destination(purpose, "Prolific", "app.prolific.com", data, "It gets no answer or message.")
    if rules.sona:
        data = "The person’s survey code, taken there by their browser to claim the credit."
        yield Destination(
            purpose, "SONA Systems", urlsplit(rules.sona.url).hostname, data, "It gets no answer or message."
        )


def _database(protocol: Protocol) -> Destination:
    host = urlsplit(protocol.database).hostname if protocol.database else None
    kind = "PostgreSQL, which is not given the key." if protocol.database else "An SQLite file."
    return Destination("Storage", _place(host), host, "All that is collected, encrypted as listed above.", kind)

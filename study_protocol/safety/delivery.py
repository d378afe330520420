"""Sending one message through Apprise: e-mail, Slack, SMS, a webhook and more."""

import hashlib
import logging
import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeGuard
from urllib.parse import quote, unquote

from core.errors import CounselLabError, InputError
from core.text.words import normalized

if TYPE_CHECKING:
    from apprise import Apprise
    from apprise.plugins.email import NotifyEmail

VARIABLE = re.compile(r"\$\{(\w+)\}")
_RECIPIENT = re.compile(r"\w[\w+'-]*(\.[\w+'-]+)*@([a-z\d]+(-+[a-z\d]+)*\.)+[a-z][a-z\d-]*[a-z\d]", re.ASCII)
_PHONE = re.compile(r"\+?\d{7,15}")
_AT_IN_A_LOGIN = re.compile(r"^(mailtos?://[^/?@]*)@(?=[^/?]*@)")
_LISTED = re.compile(r"[?&](?:to|cc|bcc)=([^&\s]*)")
_SSL_PORT = 465


@dataclass
class Delivery:
    """`reached` has a digest for each recipient who got the message, since some services name one by a secret.

    `missed` names those who did not, where they have an e-mail address or a phone number.
    """

    complete: bool = True
    reached: set[str] = field(default_factory=set)
    missed: set[str] = field(default_factory=set)

    def problem(self, address: str) -> str:
        if self.missed:
            return f"Nothing could be sent to {', '.join(sorted(self.missed))}. Check the recipients of {address}."
        return f"Sending to {address} failed. Check the address, and that its server is up."


def service(address: str) -> "Apprise":
    """`${NAME}` stands for an environment variable. No message here shows its value."""
    from apprise import Apprise

    logging.getLogger("apprise").disabled = True  # it quotes addresses, secrets included
    url = _url(address)
    if not (found := Apprise()).add(url):
        raise InputError(f"{address} is not an address that Apprise knows. See docs/safety.md for examples.")
    for mail in filter(_is_mail, found):
        if mail.port == _SSL_PORT and not _sets("mode", url):
            mail.secure, mail.secure_mode = True, "ssl"
        if "@" in (mail.user or "") and not _sets("from", url):
            if mail.targets == [(False, mail.from_addr[1])]:  # with no recipient named, it is the sender
                mail.targets = [(False, mail.user)]
            mail.from_addr = [mail.from_addr[0], mail.user]
    return found


def _url(address: str) -> str:
    if unset := [name for name in VARIABLE.findall(address) if not os.environ.get(name)]:
        raise InputError(f"Set the environment variable {unset[0]}, which the address {address} names.")
    whole = VARIABLE.fullmatch(address)
    url = os.environ[whole[1]] if whole else VARIABLE.sub(lambda name: quote(os.environ[name[1]], safe=""), address)
    return _AT_IN_A_LOGIN.sub(r"\1%40", url)


def _sets(option: str, url: str) -> bool:
    return bool(re.search(f"[?&]{option}=", url, re.IGNORECASE))


def _is_mail(plugin: object) -> "TypeGuard[NotifyEmail]":
    from apprise.plugins.email import NotifyEmail

    return type(plugin) is NotifyEmail


def cautions(address: str) -> Iterator[str]:
    """What Apprise takes without a word, though the mail is then unlikely to arrive."""
    url = _url(address)
    for mail in filter(_is_mail, service(address)):
        if (sender := mail.from_addr[1]) == f"{mail.user}@{mail.smtp_host}" and not _sets("from", url):
            yield f"Mail would come from {sender}, which its server may refuse. Add from=ADDRESS to {address}."
        named = [each for listed in _LISTED.findall(url) for each in unquote(listed).split(",") if each.strip()]
        if len(set(named)) > len({*(email for _, email in mail.targets), *mail.cc, *mail.bcc}):
            yield f"A recipient in {address} is no e-mail address, and would be left out."


def deliver(address: str, title: str, body: str, skip: Collection[str] = ()) -> Delivery:
    """One try for each recipient, but those that an earlier try `reached`."""
    delivery = Delivery(reached=set(skip))
    for plugin in service(address):
        if _is_mail(plugin):
            # A copy that is refused would count against everyone else on the same mail.
            everyone = dict.fromkeys([*(email for _, email in plugin.targets), *plugin.cc, *plugin.bcc])
            plugin.targets, plugin.cc, plugin.bcc = [(False, email) for email in everyone], set(), set()
            delivery.missed.update(plugin.invalid_targets)
        _notify(plugin, title, body, delivery)
    delivery.complete &= not delivery.missed
    return delivery


def _notify(plugin: Any, title: str, body: str, delivery: Delivery) -> None:
    """Apprise gives one answer for all of a service's recipients, but asks before each one and marks each success."""
    from apprise import Apprise

    def digest(recipient: object) -> str:
        return hashlib.sha256(repr((plugin.url_identifier, recipient)).encode()).hexdigest()[:16]

    def is_delivered(recipient: object, per_message: bool = False) -> bool:
        if digest(recipient) in delivery.reached:
            return True
        owed[digest(recipient)] += 1  # a long message goes in several pieces
        if isinstance(recipient, str) and (_is_mail(plugin) or _PHONE.fullmatch(recipient)):
            names[digest(recipient)] = recipient
        return False

    if (whole := digest(plugin.url())) in delivery.reached:
        return
    owed, names = Counter[str](), dict[str, str]()
    plugin.retry, plugin.is_delivered = 0, is_delivered
    plugin.mark_delivered = lambda recipient, per_message=False: owed.subtract([digest(recipient)])
    if Apprise([plugin]).notify(title=title, body=body, body_format="text"):
        delivery.reached.update(owed or [whole])
        return
    delivery.complete = False
    delivery.reached.update(each for each, pieces in owed.items() if pieces <= 0)
    delivery.missed.update(name for each, name in names.items() if owed[each] > 0)


def one_recipient(typed: str) -> str:
    """A single plain e-mail address. It has no name, no list, and none of the signs that route mail to another host."""
    name, _, host = normalized("NFKC", typed).strip().replace("。", ".").rpartition("@")
    with suppress(UnicodeError):  # encoding a host takes quadratic time, so its length comes first
        if (
            len(host) <= 254
            and len(address := f"{name}@{host.encode('idna').decode().lower()}") <= 254
            and _RECIPIENT.fullmatch(address)
        ):
            return address
    raise InputError("That is not one e-mail address. Write it as name@example.org.")


def check_mail_server(address: str) -> None:
    """Connect and sign in, sending nothing. Apprise reports a server that is down as it does a lost receipt."""
    from apprise.plugins.email.smtp import AppriseSMTPController

    mail = _mail(address)[0]
    names = "port", "secure_mode", "user", "password", "verify_certificate", "socket_connect_timeout"
    try:
        with AppriseSMTPController(host=mail.smtp_host, **{name: getattr(mail, name) for name in names}):
            pass
    except (OSError, RuntimeError):
        raise CounselLabError(f"Cannot sign in to {address}. Check the address, and that its server is up.") from None


def mail_to(address: str, recipient: str, title: str, body: str, headers: Mapping[str, str] | None = None) -> bool:
    """One try, to `recipient` alone, who never becomes part of a URL. Any recipients in `address` are left out."""
    found = _mail(address)
    mail = found[0]
    mail.headers.update(headers or {})
    try:
        mail.targets, mail.cc, mail.bcc, mail.retry = [(False, one_recipient(recipient))], set(), set(), 0
    except InputError:
        return False
    return bool(found.notify(title=title, body=body, body_format="text"))


def _mail(address: str) -> Any:
    found = service(address)
    if [_is_mail(each) for each in found] != [True]:
        raise InputError(f"{address} is not one mail server. It should begin with mailtos:// or mailto://.")
    return found

"""Sending one message through Apprise: e-mail, Slack, SMS, a webhook and more."""

import logging
import os
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from core.errors import CounselLabError, InputError
from core.text.words import normalized

if TYPE_CHECKING:
    from apprise import Apprise

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_RECIPIENT = re.compile(r"\w[\w+'-]*(\.[\w+'-]+)*@([a-z\d]+(-+[a-z\d]+)*\.)+[a-z][a-z\d-]*[a-z\d]", re.ASCII)


def service(address: str) -> "Apprise":
    """`${NAME}` stands for an environment variable. No message here shows its value."""
    from apprise import Apprise

    logging.getLogger("apprise").disabled = True  # it quotes addresses, secrets included
    if unset := [name for name in _VARIABLE.findall(address) if not os.environ.get(name)]:
        raise InputError(f"Set the environment variable {unset[0]}, which the address {address} names.")
    whole = _VARIABLE.fullmatch(address)
    url = os.environ[whole[1]] if whole else _VARIABLE.sub(lambda name: quote(os.environ[name[1]], safe=""), address)
    if not (found := Apprise()).add(url):
        raise InputError(f"{address} is not an address that Apprise knows. See docs/safety.md for examples.")
    return found


def deliver(address: str, title: str, body: str) -> None:
    if not service(address).notify(title=title, body=body, body_format="text"):
        raise CounselLabError(f"Nothing could be sent to {address}. Check the address, and that its server is up.")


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


def mail_to(address: str, recipient: str, title: str, body: str) -> bool:
    """One try, to `recipient` alone, who never becomes part of a URL. Any recipients in `address` are left out."""
    found = _mail(address)
    mail = found[0]
    try:
        mail.targets, mail.cc, mail.bcc, mail.retry = [(False, one_recipient(recipient))], set(), set(), 0
    except InputError:
        return False
    return bool(found.notify(title=title, body=body, body_format="text"))


def _mail(address: str) -> Any:
    from apprise.plugins.email import NotifyEmail

    found = service(address)
    if [type(each) for each in found] != [NotifyEmail]:
        raise InputError(f"{address} is not one mail server. It should begin with mailtos:// or mailto://.")
    return found

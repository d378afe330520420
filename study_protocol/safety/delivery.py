"""Sending one message through Apprise: e-mail, Slack, SMS, a webhook and more."""

import logging
import os
import re
from typing import TYPE_CHECKING
from urllib.parse import quote

from core.errors import CounselLabError, InputError

if TYPE_CHECKING:
    from apprise import Apprise

_VARIABLE = re.compile(r"\$\{(\w+)\}")


def service(address: str) -> "Apprise":
    """`${NAME}` stands for an environment variable. No message here shows its value."""
    from apprise import Apprise

    logging.getLogger("apprise").disabled = True  # it quotes addresses, secrets included
    if unset := [name for name in _VARIABLE.findall(address) if not os.environ.get(name)]:
        raise InputError(f"Set the environment variable {unset[0]}, which the alert address {address} names.")
    whole = _VARIABLE.fullmatch(address)
    url = os.environ[whole[1]] if whole else _VARIABLE.sub(lambda name: quote(os.environ[name[1]], safe=""), address)
    if not (found := Apprise()).add(url):
        raise InputError(f"{address} is not an address that Apprise knows. See docs/safety.md for examples.")
    return found


def deliver(address: str, title: str, body: str) -> None:
    if not service(address).notify(title=title, body=body, body_format="text"):
        raise CounselLabError(f"Nothing could be sent to {address}. Check the address, and that its server is up.")

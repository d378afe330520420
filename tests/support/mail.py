"""A real SMTP server on loopback, which can be down and come back on the same port."""

import socket
import time
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller


class MailServer:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.received, self.raw, self.refused, self._controller = [], [], set(), None

    def address(self, who):
        return f"mailto://127.0.0.1:{self.port}?from=study@example.org&to={who}@example.org"

    @property
    def alerts(self):
        return {"notify": [self.address("first")], "backup": [self.address("second")], "hours": "weekdays, 9 to 5"}

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.split("@")[0] in self.refused:
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = message_from_bytes(envelope.content, policy=policy.default)
        self.raw.append(envelope.content)
        for recipient in envelope.rcpt_tos:
            self.received.append((recipient.split("@")[0], mail["subject"], mail.get_body().get_content()))
        return "250 OK"

    def start(self):
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port, server_hostname="localhost")
        self._controller.start()

    def stop(self):
        if self._controller:
            self._controller.stop()
            self._controller = None

    def wait_for(self, count):
        give_up = time.monotonic() + 90
        while len(self.received) < count and time.monotonic() < give_up:
            time.sleep(0.05)
        assert len(self.received) == count

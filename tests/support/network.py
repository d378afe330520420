"""A connection to a local server that a test can slow down or cut."""

import socket
import threading
from contextlib import suppress


class Network:
    """While `flowing` is unset, requests arrive and their answers are held. `received` is all that came back."""

    def __init__(self, port):
        self.flowing, self.received = threading.Event(), bytearray()
        self._port, self._sockets, self._is_down = port, [], False
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.flowing.set()

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._sockets.append(self._listener)
        self.cut()
        for each in self._sockets:
            each.close()

    def cut(self):
        """What was held is lost, and nothing connects until `mend`."""
        self._is_down = True
        _shut(*self._sockets)
        self.flowing.set()

    def mend(self):
        self._is_down = False

    def _accept(self):
        with suppress(OSError):
            while True:
                self._sockets.append(browser := self._listener.accept()[0])
                if self._is_down:
                    _shut(browser)
                    continue
                self._sockets.append(server := socket.create_connection(("127.0.0.1", self._port)))
                for ends in ((browser, server, False), (server, browser, True)):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, target, is_answer):
        with suppress(OSError):
            while data := source.recv(65536):
                if is_answer:
                    self.flowing.wait()
                    self.received += data
                target.sendall(data)
        _shut(source, target)


def _shut(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)

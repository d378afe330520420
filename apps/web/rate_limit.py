"""How often one caller may do something. Each server process counts for itself."""

import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from ipaddress import IPv6Address, ip_address

from starlette.requests import Request


class RateLimit:
    """At most `most` times in any `seconds`. A refusal is not counted, so trying again never lengthens the wait."""

    def __init__(self, most: int, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._most, self._seconds, self._clock = most, seconds, clock
        self._times = OrderedDict[Hashable, deque[float]]()  # the longest idle first
        self._lock = threading.Lock()

    def take(self, caller: Hashable) -> bool:
        with self._lock:
            since = (now := self._clock()) - self._seconds
            while self._times and next(iter(self._times.values()))[-1] <= since:
                self._times.popitem(last=False)
            times = self._times.setdefault(caller, deque(maxlen=self._most))
            if len(times) == self._most and times[0] > since:
                return False
            times.append(now)
            self._times.move_to_end(caller)
            return True


def network_of(request: Request) -> tuple[object, bool]:
    """What one caller's addresses have in common, and whether they are private. An IPv6 caller has a whole /64."""
    host = request.client.host if request.client else ""
    with suppress(ValueError):
        address = ip_address(host)
        if isinstance(address, IPv6Address):
            address = address.ipv4_mapped or IPv6Address(int(address) >> 64 << 64)
        return address, address.is_private
    return host, False

"""Claims on work that outlasts a transaction, such as a turn, so that only one process does it.

On PostgreSQL a claim is an advisory lock. All of a process's are held by one connection, so they go when it does. A claim
spares doubled work, and never guards the data: a restart of the database drops them all, and so whatever stores the
work's result checks that nobody has been quicker.

A process that is frozen but alive keeps its claims until it is ended. A connection pooler must be in session mode.
"""

import asyncio
import hashlib
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Self

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from core.errors import StorageError
from study_protocol.store.engines import as_storage_error

ASK_AGAIN_SECONDS = 0.2


def lock_number(name: str) -> int:
    return int.from_bytes(hashlib.sha256(f"counsel-lab/{name}".encode()).digest()[:8], signed=True)


class Claim:
    """Not yet taken. It is released on leaving the `with` block, even if the wait for it was cancelled."""

    def __init__(self, claims: "Claims", name: str) -> None:
        self._claims, self.number, self.held = claims, lock_number(name), False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.release()

    def take_now(self) -> bool:
        """As `take`, for a thread of its own."""
        self.held = self.held or self._claims.take(self).result()
        return self.held

    async def take(self) -> bool:
        """False if another has it."""
        if not self.held:
            taking = self._claims.take(self)
            self.held = taking.result() if taking.done() else await asyncio.wrap_future(taking)
        return self.held

    async def wait(self) -> None:
        while not await self.take():
            await asyncio.sleep(ASK_AGAIN_SECONDS)

    def release(self) -> None:
        self.held = False
        self._claims.release(self)


class Claims:
    """Those of one process, which is all that there is on SQLite."""

    def __init__(self) -> None:
        self._holders: dict[int, Claim] = {}
        self._guard = threading.Lock()

    def take(self, claim: Claim) -> Future[bool]:
        with self._guard:
            (taken := Future[bool]()).set_result(self._holders.setdefault(claim.number, claim) is claim)
        return taken

    def release(self, claim: Claim) -> None:
        with self._guard:
            if self._holders.get(claim.number) is claim:
                del self._holders[claim.number]

    def close(self) -> None:
        pass


class SharedClaims(Claims):
    """One thread asks the database, in order, so a release needs no waiting for."""

    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self._engine = engine.execution_options(isolation_level="AUTOCOMMIT")
        self._connection: Connection | None = None
        self._thread = ThreadPoolExecutor(1, "claims")

    def take(self, claim: Claim) -> Future[bool]:
        return self._thread.submit(self._take, claim)

    def release(self, claim: Claim) -> None:
        self._thread.submit(self._release, claim)

    def close(self) -> None:
        self._thread.submit(self._disconnect).result()

    def _take(self, claim: Claim) -> bool:
        if claim.number not in self._holders and self._ask("pg_try_advisory_lock", claim.number):
            self._holders[claim.number] = claim
        return self._holders.get(claim.number) is claim

    def _release(self, claim: Claim) -> None:
        if self._holders.get(claim.number) is claim:
            del self._holders[claim.number]
            with suppress(StorageError):  # then the lock has gone with the connection
                self._ask("pg_advisory_unlock", claim.number)

    def _ask(self, function: str, number: int) -> bool:
        """A connection that has broken is replaced once, and takes back the locks that it lost if it can."""
        with as_storage_error():
            if self._connection:
                with suppress(DBAPIError):
                    return _call(self._connection, function, number)
                self._disconnect()
            self._connection = self._engine.connect()
            for held in self._holders:
                _call(self._connection, "pg_try_advisory_lock", held)
            return _call(self._connection, function, number)

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.invalidate()  # back in the pool, it would keep its locks
            connection.close()


def _call(connection: Connection, function: str, number: int) -> bool:
    return bool(connection.exec_driver_sql(f"SELECT {function}(%s::bigint)", (number,)).scalar())

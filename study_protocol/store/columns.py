"""Column types: encrypted free text, times in UTC, and enums stored by value."""

import json
import os
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any
from weakref import WeakKeyDictionary

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from sqlalchemy import DateTime, Dialect, Enum, LargeBinary, TypeDecorator

# Each engine has a dialect object of its own, so studies with different keys can be open in one process.
CIPHERS: WeakKeyDictionary[Dialect, AESGCM] = WeakKeyDictionary()
_NONCE_BYTES = 12


class Encrypted(TypeDecorator[Any]):
    """Any JSON value, stored as a random nonce followed by its AES-256-GCM ciphertext.

    Coded answers, arms, risk levels, times and the protocol are not encrypted. The key is in the study's folder, so
    this protects a database or a backup that is taken without it.
    """

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> bytes | None:
        if value is None:
            return None
        nonce = os.urandom(_NONCE_BYTES)
        plain = json.dumps(value, ensure_ascii=False).encode(errors="replace")
        return nonce + CIPHERS[dialect].encrypt(nonce, plain, None)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Any:
        if value is None:
            return None
        return json.loads(CIPHERS[dialect].decrypt(value[:_NONCE_BYTES], value[_NONCE_BYTES:], None))


class Utc(TypeDecorator[datetime]):
    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def by_value(enum: type[StrEnum]) -> Any:
    """Plain text in the database, so that a new member needs no migration."""
    return Enum(enum, native_enum=False, length=24, values_callable=lambda members: [str(each) for each in members])

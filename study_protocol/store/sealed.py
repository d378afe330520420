"""The form of a backup: JSON records, each compressed, encrypted and authenticated in its place.

header   "Counsel Lab backup\\n", the format's number, the key's fingerprint, a random salt
record   its length in four bytes, then AES-256-GCM of its zlib-compressed JSON, with its place as the nonce
end      the record `null`, so that a file that is cut short is known to be
"""

import json
import os
import struct
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import IO, Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from core.errors import InputError
from study_protocol.store.key import fingerprint

FORMAT = 1
_MAGIC = b"Counsel Lab backup\n"
_HEADER = struct.Struct(f">{len(_MAGIC)}sH16s32s")


def seal(file: IO[bytes], key: bytes, records: Iterable[dict[str, Any]]) -> None:
    file.write(header := _HEADER.pack(_MAGIC, FORMAT, fingerprint(key).encode(), os.urandom(32)))
    cipher = _cipher(key, header)
    for place, record in enumerate(chain(records, [None])):
        sealed = cipher.encrypt(place.to_bytes(12), zlib.compress(json.dumps(record).encode(), 1), None)
        file.write(len(sealed).to_bytes(4) + sealed)


def read_header(file: IO[bytes]) -> bytes:
    header = file.read(_HEADER.size)
    if not header.startswith(_MAGIC):
        raise InputError(f"{file.name} is not a Counsel Lab backup. Name a file that `counsel-lab backup` wrote.")
    if len(header) < _HEADER.size:
        raise _damaged(file)
    if _HEADER.unpack(header)[1] != FORMAT:
        raise InputError(f"{file.name} was made by a newer Counsel Lab. Upgrade, and try again.")
    return header


def is_key_of(header: bytes, key: bytes) -> bool:
    return bool(_HEADER.unpack(header)[2] == fingerprint(key).encode())


def unseal(file: IO[bytes], header: bytes, key: bytes) -> Iterator[dict[str, Any]]:
    """The records that follow `header`. Only reading to the end shows that they are all there."""
    cipher, size = _cipher(key, header), os.fstat(file.fileno()).st_size
    for place in count():
        sealed = file.read(min(int.from_bytes(file.read(4)), size))
        try:
            record = json.loads(zlib.decompress(cipher.decrypt(place.to_bytes(12), sealed, None)))
        except InvalidTag:
            raise _damaged(file) from None
        if record is None:
            return
        yield record


def _cipher(key: bytes, header: bytes) -> AESGCM:
    """Each file has a key of its own, so counting nonces never repeat one."""
    return AESGCM(HKDF(SHA256(), 32, salt=None, info=header).derive(key))


def _damaged(file: IO[bytes]) -> InputError:
    return InputError(f"{file.name} is cut short or damaged. Copy it again, or use another backup.")
